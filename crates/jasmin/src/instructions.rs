//! Instructions and their operands.

use std::collections::HashMap;
use std::sync::LazyLock;

use classfile::opcode::*;
use classfile::{BasicType, InvokeKind, Label, MethodType};

use crate::code::Body;
use crate::constants::{ONE_SLOT, TWO_SLOTS, Words};
use crate::{Result, Statement};

/// Older names that Jasmin knows. Whether an instruction is wide follows from its operands.
const ALIASES: [(&str, u8); 6] = [
    ("invokenonvirtual", INVOKESPECIAL),
    ("int2byte", I2B),
    ("int2char", I2C),
    ("int2short", I2S),
    ("ret_w", RET),
    ("iinc_w", IINC),
];

static OPCODES: LazyLock<HashMap<String, u8>> = LazyLock::new(|| {
    let named = (0..=u8::MAX).filter_map(|opcode| Some((mnemonic(opcode)?, opcode)));
    named.chain(ALIASES.map(|(name, opcode)| (name.into(), opcode))).collect()
});

fn opcode(statement: &Statement) -> Result<u8> {
    let typed = statement.keyword();
    OPCODES.get(typed).copied().ok_or_else(|| {
        let nearest = OPCODES
            .keys()
            .map(|name| (strsim::osa_distance(name, &typed.to_lowercase()), !name.starts_with(typed), name))
            .min();
        let hint = nearest.filter(|nearest| nearest.0 <= 2).map(|(.., name)| format!(" (did you mean `{name}`?)"));
        statement.error(format_args!("there is no instruction `{typed}`{}", hint.unwrap_or_default()))
    })
}

pub fn write<'a>(body: &mut Body<'a, '_>, words: Words<'a>) -> Result<()> {
    let (statement, opcode) = (words.statement, opcode(words.statement)?);
    let only = |example| statement.exactly::<1>(example).map(|[word]| word);
    match opcode {
        WIDE => return statement.exactly::<0>("").map(drop),
        BIPUSH => body.code.bytes(&[opcode, statement.number(only("100")?, i8::MIN..=i8::MAX)? as u8]),
        SIPUSH => body.code.indexed(opcode, statement.number(only("1000")?, i16::MIN..=i16::MAX)? as u16),
        LDC | LDC_W | LDC2_W => {
            let kinds = if opcode == LDC2_W && !words.is_verbatim() { TWO_SLOTS } else { ONE_SLOT };
            match words.constant(body.code.pool, only("7")?, kinds)? {
                index @ ..256 if opcode == LDC => body.code.bytes(&[LDC, index as u8]),
                index => body.code.indexed(opcode.max(LDC_W), index),
            }
        }
        ILOAD..=ALOAD | ISTORE..=ASTORE | RET => body.code.on_slot(opcode, statement.unsigned(only("4")?)?),
        IINC => {
            let [slot, by] = statement.exactly("4 -1")?;
            let (slot, by) = (statement.unsigned(slot)?, statement.number(by, i16::MIN..=i16::MAX)?);
            match (u8::try_from(slot), i8::try_from(by)) {
                (Ok(slot), Ok(by)) => body.code.bytes(&[IINC, slot, by as u8]),
                _ => body.code.op(WIDE).indexed(IINC, slot).bytes(&by.to_be_bytes()),
            }
        }
        IFEQ..=JSR | IFNULL..=JSR_W => {
            let branch = (opcode < GOTO_W).then(|| body.code.offset());
            let target = body.label(statement, only("Loop")?, branch);
            body.code.branch(opcode, target)
        }
        TABLESWITCH => return table_switch(body, statement),
        LOOKUPSWITCH => return lookup_switch(body, words),
        GETSTATIC..=PUTFIELD => {
            let [name, descriptor] = statement.exactly("java/lang/System/out Ljava/io/PrintStream;")?;
            let index = words.field(body.code.pool, name, descriptor)?;
            body.code.indexed(opcode, index)
        }
        INVOKEVIRTUAL..=INVOKEDYNAMIC => return invoke(body, words, opcode),
        NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => {
            body.code.on_class(opcode, &words.class(only("java/lang/Object")?)?)
        }
        MULTIANEWARRAY => {
            let [class, dimensions] = statement.exactly("[[I 2")?;
            body.code.on_class(opcode, &words.class(class)?).bytes(&[statement.number(dimensions, 0..=u8::MAX)?])
        }
        NEWARRAY => {
            let typed = only("int")?;
            let element = BasicType::PRIMITIVES.iter().position(|element| element.name() == typed);
            body.code.bytes(&[opcode, element.ok_or_else(|| statement.usage("int"))? as u8 + 4])
        }
        _ => statement.exactly::<0>("").map(|[]| body.code.op(opcode))?,
    };
    Ok(())
}

fn invoke(body: &mut Body, words: Words, opcode: u8) -> Result<()> {
    use InvokeKind::*;
    let (statement, operands) = (words.statement, words.statement.operands());
    let kind = [Virtual, Special, Static, Interface, Dynamic][usize::from(opcode - INVOKEVIRTUAL)];
    let example = if kind == Dynamic { "0 name(I)V" } else { "java/io/PrintStream/println(I)V" };
    let (bootstrap, rest) = operands.split_at_checked(usize::from(kind == Dynamic)).unwrap_or_default();
    let (name, descriptor, rest) = words.signature(rest, example)?;
    let slots = MethodType::parse(descriptor).map_or(0, |method| method.parameter_slots);
    if slots >= u8::MAX.into() && kind == Interface {
        return Err(statement.error("a call can have at most 255 slots of arguments"));
    }
    let index = match (bootstrap, rest) {
        ([bootstrap], []) => body.code.pool.call_site(statement.unsigned(bootstrap)?, name, descriptor),
        ([], []) => words.method(body.code.pool, name, descriptor, kind == Interface)?,
        ([], ["interface" | "class"]) => words.method(body.code.pool, name, descriptor, rest == ["interface"])?,
        ([], [count]) if kind == Interface && statement.unsigned(count)? == slots + 1 => {
            words.method(body.code.pool, name, descriptor, true)?
        }
        ([], [_]) if kind == Interface => {
            return Err(
                statement.error(format_args!("the count must be {}: the receiver and the arguments", slots + 1))
            );
        }
        _ => return Err(statement.usage(example)),
    };
    body.code.invoke_index(kind, index, descriptor);
    Ok(())
}

/// One line of a switch, `key : Label` or `Label`.
struct Case<'a> {
    statement: &'a Statement,
    key: Option<&'a str>,
    target: Label,
}

/// Reads the lines of a switch, and returns them with the label of the last, which is `default : Label`.
fn cases<'a>(body: &mut Body<'a, '_>, switch: &Statement) -> Result<(Vec<Case<'a>>, Label)> {
    let mut cases = Vec::new();
    loop {
        let key = body.rest.first().and_then(|first| first.label());
        body.rest = &body.rest[usize::from(key.is_some())..];
        let statement = body.rest.split_off_first().filter(|statement| statement.words.len() == 1);
        let &statement = statement.ok_or_else(|| switch.error("a switch ends with a line like `default : Label`"))?;
        let target = body.label(statement, statement.keyword(), None);
        if key == Some("default") {
            return Ok((cases, target));
        }
        cases.push(Case { statement, key, target });
    }
}

fn table_switch(body: &mut Body, statement: &Statement) -> Result<()> {
    let (low, high) = match statement.operands()[..] {
        [low] => (low, None),
        [low, high] => (low, Some(high)),
        _ => return Err(statement.usage("0`, and a line for each label from that key on, then `default : Label")),
    };
    let (low, (cases, default)) = (statement.number(low, i32::MIN..=i32::MAX)?, cases(body, statement)?);
    let last = i32::try_from(i64::from(low) + cases.len() as i64 - 1).ok().filter(|_| !cases.is_empty());
    let high = high.map(|high| statement.number(high, i32::MIN..=i32::MAX)).transpose()?;
    if last.is_none() || high.is_some() && high != last {
        return Err(statement.error("a `tableswitch` needs one label for each key from the lowest to the highest"));
    }
    if let Some(case) = cases.iter().find(|case| case.key.is_some()) {
        return Err(case
            .statement
            .error("a line of a `tableswitch` has only a label, and the last is `default : Label`"));
    }
    body.code.table_switch(low, &Vec::from_iter(cases.iter().map(|case| case.target)), default);
    Ok(())
}

fn lookup_switch(body: &mut Body, words: Words) -> Result<()> {
    words.statement.exactly::<0>("")?;
    let (cases, default) = cases(body, words.statement)?;
    let keyed = |Case { statement, key, target }| {
        let key = key.ok_or_else(|| Statement::error(statement, "a line of a `lookupswitch` is like `7 : Label`"))?;
        Ok((statement.number(key, i32::MIN..=i32::MAX)?, target))
    };
    let mut cases = cases.into_iter().map(keyed).collect::<Result<Vec<_>>>()?;
    if !words.is_verbatim() {
        cases.sort_by_key(|case| case.0);
    }
    body.code.lookup_switch(&cases, default);
    Ok(())
}
