//! The body of a method: its labels, and the directives that make its tables.

use std::collections::HashMap;

use classfile::{Assembler, Label};

use crate::constants::Words;
use crate::{Dialect, Error, Result, Statement, instructions, stack_maps};

const DIRECTIVES: &str = ".bytecode .source .super .implements .field .bootstrap .class-attribute \
                          .limit .line .var .catch .throws .stack .bytes .code-attribute .end";

pub struct Body<'a, 'p> {
    pub code: &'a mut Assembler<'p>,
    /// The statements that have not been read.
    pub rest: &'a [&'a Statement],
    labels: HashMap<&'a str, Label>,
    offsets: HashMap<&'a str, usize>,
    /// Each use of a label, with the offset of the branch if its distance must fit 16 bits.
    uses: Vec<(&'a Statement, &'a str, Option<usize>)>,
    /// Pairs of an offset and a line for the class file.
    lines: Vec<[u16; 2]>,
    variables: Vec<Words<'a>>,
    frames: Vec<stack_maps::Frame<'a>>,
}

pub fn big_endian(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// For a statement that cannot stand where it does. `why` is for one that could stand elsewhere.
pub fn misplaced(statement: &Statement, why: &str) -> Error {
    let keyword = statement.keyword();
    match keyword {
        ".annotation" | ".attribute" | ".debug" | ".deprecated" | ".enclosing" | ".inner" | ".signature" => {
            statement.error(format_args!("the directive `{keyword}` is not supported"))
        }
        _ if keyword.starts_with('.') && !DIRECTIVES.split(' ').any(|known| known == keyword) => {
            statement.error(format_args!("there is no directive `{keyword}`"))
        }
        _ => statement.error(format_args!("`{keyword}` {why}")),
    }
}

/// Returns the offset and the line of each instruction.
pub fn write<'a>(
    code: &'a mut Assembler,
    statements: &'a [&'a Statement],
    dialect: Dialect<'a>,
    has_own_lines: bool,
) -> Result<Vec<(usize, usize)>> {
    (code.max_stack, code.max_locals) = (1, code.max_locals.max(1));
    let (labels, offsets, uses, lines, variables, frames) = Default::default();
    let mut body = Body { code, rest: statements, labels, offsets, uses, lines, variables, frames };
    let mut origins = Vec::new();
    while let Some(&statement) = body.rest.split_off_first() {
        let (words, offset) = (Words { statement, dialect }, body.code.offset());
        words.make_room(body.code.pool)?;
        if let Some(name) = statement.label() {
            body.bind(statement, name)?;
        } else if statement.keyword().starts_with('.') {
            body.directive(words)?;
        } else {
            instructions::write(&mut body, words)?;
        }
        if body.code.offset() > usize::from(u16::MAX) && !words.is_verbatim() {
            return Err(statement.error("the method is longer than the 65,535 bytes that a class file allows"));
        } else if body.code.offset() > offset {
            origins.push((offset, statement.line));
            body.lines
                .extend(u16::try_from(statement.line).ok().filter(|_| has_own_lines).map(|at| [offset as u16, at]));
        }
    }
    body.finish().map(|()| origins)
}

impl<'a> Body<'a, '_> {
    /// `branch` is the offset of an instruction that has 16 bits for the distance.
    pub fn label(&mut self, statement: &'a Statement, name: &'a str, branch: Option<usize>) -> Label {
        self.uses.push((statement, name, branch));
        *self.labels.entry(name).or_insert_with(|| self.code.label())
    }

    pub fn offset_of(&self, statement: &Statement, name: &str) -> Result<usize> {
        let missing = || statement.error(format_args!("the method has no label `{name}`"));
        self.offsets.get(name).copied().ok_or_else(missing)
    }

    fn bind(&mut self, statement: &'a Statement, name: &'a str) -> Result<()> {
        if self.offsets.insert(name, self.code.offset()).is_some() {
            return Err(statement.error(format_args!("the method already has a label `{name}`")));
        }
        let label = self.label(statement, name, None);
        self.code.bind(label);
        Ok(())
    }

    fn directive(&mut self, words: Words<'a>) -> Result<()> {
        let statement = words.statement;
        match (statement.keyword(), &statement.operands()[..]) {
            (".limit", ["stack", slots]) => self.code.max_stack = statement.unsigned(slots)?,
            (".limit", ["locals" | "vars", slots]) => self.code.max_locals = statement.unsigned(slots)?,
            (".limit", _) => return Err(statement.usage("stack 2` or `.limit locals 2")),
            (".line", _) => {
                self.lines.push([self.code.offset() as u16, statement.unsigned(statement.exactly::<1>("7")?[0])?])
            }
            (".var", _) => self.variables.push(words),
            (".catch", &[class, "from", start, "to", end, "using", target]) => {
                let [start, end, target] = [start, end, target].map(|name| self.label(statement, name, None));
                let class = (class != "all").then(|| words.class(class)).transpose()?;
                self.code.handler(start, end, target, class.as_deref());
            }
            (".catch", _) => return Err(statement.usage("java/lang/Exception from Start to End using Handler")),
            (".stack", _) => {
                let frame = stack_maps::read(words, &mut self.rest, self.code.offset(), self.frames.last())?;
                self.frames.push(frame);
            }
            (".bytes", data) => {
                let bytes = words.bytes(self.code.pool, data)?;
                self.code.bytes(&bytes);
            }
            (".code-attribute", [name, data @ ..]) => {
                let data = words.bytes(self.code.pool, data)?;
                self.code.attribute(name, &data);
            }
            _ => return Err(misplaced(statement, "is out of place in a method")),
        }
        Ok(())
    }

    fn variable(&mut self, words: Words) -> Result<[u16; 5]> {
        let statement = words.statement;
        let (slot, name, descriptor, start, end) = match statement.operands()[..] {
            [slot, "is", name, descriptor] => (slot, name, descriptor, 0, self.code.offset()),
            [slot, "is", name, descriptor, "from", start, "to", end] => {
                (slot, name, descriptor, self.offset_of(statement, start)?, self.offset_of(statement, end)?)
            }
            _ => return Err(statement.usage("1 is count I from Start to End")),
        };
        words.member_name(name).and(words.field_descriptor(descriptor)).and(words.make_room(self.code.pool))?;
        let last_slot = self.code.max_locals.saturating_sub(1 + u16::from(matches!(descriptor, "J" | "D")));
        let slot = statement.number(slot, 0..=last_slot)?;
        let length = end.checked_sub(start).filter(|_| start < self.code.offset());
        let length = length.ok_or_else(|| statement.error("the variable's range has no instruction"))?;
        Ok([start as u16, length as u16, self.code.pool.text(name), self.code.pool.text(descriptor), slot])
    }

    fn table<const N: usize>(&mut self, name: &str, rows: &[[u16; N]]) {
        if !rows.is_empty() {
            self.code.attribute(name, &big_endian(&[&[rows.len() as u16], rows.as_flattened()].concat()));
        }
    }

    fn finish(mut self) -> Result<()> {
        for &(statement, name, branch) in &self.uses {
            let target = self.offset_of(statement, name)?;
            if branch.is_some_and(|branch| i16::try_from(target as isize - branch as isize).is_err()) {
                return Err(statement.error(format_args!("`{name}` is too far away; `goto_w` reaches any label")));
            }
        }
        let mut lines = std::mem::take(&mut self.lines);
        lines.retain(|&[offset, _]| usize::from(offset) < self.code.offset());
        self.table("LineNumberTable", &lines);
        let variables = std::mem::take(&mut self.variables).into_iter().map(|words| self.variable(words));
        let variables = variables.collect::<Result<Vec<_>>>()?;
        self.table("LocalVariableTable", &variables);
        stack_maps::write(&std::mem::take(&mut self.frames), &mut self)
    }
}
