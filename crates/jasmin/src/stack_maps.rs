//! Stack map frames, each written between `.stack` and `.end stack`.

use crate::code::{Body, big_endian};
use crate::constants::Words;
use crate::{Result, Statement};

/// In the order of their tags.
const TYPES: [&str; 9] =
    ["Top", "Integer", "Float", "Double", "Long", "Null", "UninitializedThis", "Object", "Uninitialized"];
const FULL_FRAME: u8 = 255;

pub struct Frame<'a> {
    opening: Words<'a>,
    /// Of the next instruction, which is the frame's unless an `offset` line says otherwise.
    here: usize,
    offset: Option<&'a Statement>,
    locals: Vec<&'a Statement>,
    stack: Vec<&'a Statement>,
}

/// Takes the lines up to `.end stack` from `rest`.
pub fn read<'a>(
    opening: Words<'a>,
    rest: &mut &'a [&'a Statement],
    here: usize,
    previous: Option<&Frame<'a>>,
) -> Result<Frame<'a>> {
    let inherited = previous.map_or(&[][..], |previous| &previous.locals);
    let kept = match opening.statement.operands()[..] {
        [] => 0,
        ["use", "locals"] => inherited.len(),
        ["use", count, "locals"] => opening.statement.number(count, 0..=inherited.len())?,
        _ => return Err(opening.statement.usage("use 2 locals")),
    };
    let mut frame = Frame { opening, here, offset: None, locals: inherited[..kept].to_vec(), stack: Vec::new() };
    loop {
        match rest.split_off_first().copied() {
            Some(line) if line.ends("stack") => return Ok(frame),
            Some(line) if line.keyword() == "offset" => frame.offset = Some(line),
            Some(line) if line.keyword() == "locals" => frame.locals.push(line),
            Some(line) if line.keyword() == "stack" => frame.stack.push(line),
            line => return Err(line.unwrap_or(opening.statement).error("expected `locals`, `stack` or `.end stack`")),
        }
    }
}

pub fn write(frames: &[Frame], body: &mut Body) -> Result<()> {
    let (mut table, mut next) = (big_endian(&[frames.len() as u16]), 0);
    for frame in frames {
        let offset = match frame.offset {
            Some(line) => place(body, line, line.exactly::<1>("Loop")?[0])?,
            None => frame.here as u16,
        };
        let delta = usize::from(offset).checked_sub(next);
        let delta = delta.ok_or_else(|| frame.opening.statement.error("each frame must lie after the one before"))?;
        next = usize::from(offset) + 1;
        table.extend([FULL_FRAME].into_iter().chain(big_endian(&[delta as u16])));
        for lines in [&frame.locals, &frame.stack] {
            table.extend(big_endian(&[lines.len() as u16]));
            for statement in lines {
                table.extend(entry(body, Words { statement, ..frame.opening })?);
            }
        }
    }
    if !frames.is_empty() {
        body.code.attribute("StackMapTable", &table);
    }
    Ok(())
}

/// A label, or else an offset.
fn place(body: &Body, statement: &Statement, word: &str) -> Result<u16> {
    body.offset_of(statement, word).map(|offset| offset as u16).or_else(|missing| word.parse().map_err(|_| missing))
}

fn entry(body: &mut Body, words: Words) -> Result<Vec<u8>> {
    let (statement, operands) = (words.statement, words.statement.operands());
    words.make_room(body.code.pool)?;
    let tag = TYPES.iter().position(|name| operands.first() == Some(name));
    let (tag, detail) = match (tag, &operands[..]) {
        (Some(tag), ["Object", class]) => (tag, Some(body.code.pool.class(&words.class(class)?))),
        (Some(tag), ["Uninitialized", new]) => (tag, Some(place(body, statement, new)?)),
        (Some(tag @ ..7), [_]) => (tag, None),
        _ => {
            let plain = TYPES[..7].join(", ");
            return Err(statement.error(format_args!("a type is {plain}, Object <class> or Uninitialized <label>")));
        }
    };
    Ok([vec![tag as u8], big_endian(detail.as_slice())].concat())
}
