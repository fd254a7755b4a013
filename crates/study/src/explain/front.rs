//! The panes of the bytecode and of the register form.

use std::collections::BTreeSet;

use classfile::{Bytecode, ClassFile, Code};
use regcode::Body;
use regcode::verify::{self, Unloaded};
use runtime::Method;

use super::Part;
use super::report::{Line, Pane};
use crate::inspect::{method, text::stack_words};
use crate::terminal::counted;
use crate::{Result, bytecode};

pub fn panes(method: Method, code: &Code, body: &Body) -> Result<[Pane; 2]> {
    let file = ClassFile::parse(method.holder().file_bytes())?;
    let member = &file.methods[method.index() as usize];
    let facts = method::describe(&file, member, verify::examine(&file, member, &mut Unloaded))?;
    let facts = facts.map_or(Vec::new(), |facts| facts.instructions);
    let decoded: Vec<(u32, Bytecode)> = code.instructions().flatten().collect();
    let emitted: BTreeSet<u16> = body.offsets.iter().copied().collect();
    let bytecodes = facts.iter().enumerate().map(|(index, line)| {
        let (offset, stack) = (line.instruction.offset, line.stack.as_deref().map_or(String::new(), stack_words));
        let host = (!emitted.contains(&offset)).then(|| host_of(index, decoded[index].1, &facts)).flatten();
        let host = host.filter(|host| emitted.contains(host));
        Line {
            label: offset.to_string(),
            text: line.instruction.resolved_text(),
            note: host.map_or(stack.clone(), |host| format!("{stack}, folded into @{host}")),
            offsets: [offset].into_iter().chain(host).collect(),
            ..Line::default()
        }
    });
    let instructions = body.positions().map(|position| {
        let offset = body.offsets[position as usize];
        let line = facts.binary_search_by_key(&offset, |line| line.instruction.offset).ok().map(|index| &facts[index]);
        let text = body.describe(position);
        let constant = line.and_then(|line| line.instruction.constant.clone()).filter(|_| text.contains('#'));
        let mut registers = BTreeSet::new();
        body.instr(position).for_each_use(|reg| _ = registers.insert((reg, offset)));
        registers.extend(body.instr(position).definition().map(|(_, reg)| (reg, offset_after(body, position))));
        let names = registers.into_iter().filter_map(|(reg, offset)| {
            Some(format!("{}={}", body.reg_name(reg), bytecode::local_variable(code, file.pool(), reg.0, offset)?.0))
        });
        let note = constant.into_iter().chain(names.collect::<BTreeSet<_>>()).collect::<Vec<_>>().join(" ");
        Line { label: position.to_string(), text, note, offsets: vec![offset], ..Line::default() }
    });
    let handlers = body.handlers.iter().map(|handler| {
        let class = bytecode::constant(file.pool(), handler.catch_type, true).unwrap_or("anything".into());
        Line {
            text: format!("catch {class} in {}..{} at {}", handler.start, handler.end, handler.target),
            ..Line::default()
        }
    });
    let title = |name, count: usize| format!("{name} ({})", counted(count as u64, "instruction"));
    Ok([
        Pane { part: Part::Bytecode, title: title("Bytecode", facts.len()), lines: bytecodes.collect() },
        Pane {
            part: Part::Registers,
            title: title("Register form", body.instrs.len()),
            lines: instructions.chain(handlers).collect(),
        },
    ])
}

/// Where a variable that the instruction writes is in scope.
pub fn offset_after(body: &Body, position: regcode::Position) -> u16 {
    *body.offsets.get(position as usize + 1).unwrap_or(&body.offsets[position as usize])
}

/// The bytecode whose instruction does the work of one that has none: a store goes with the producer of its value,
/// and anything that pushes with its consumer.
fn host_of(index: usize, bytecode: Bytecode, lines: &[method::Line]) -> Option<u16> {
    let depth = lines[index].depth?;
    let host = match bytecode {
        Bytecode::Store { .. } => lines.get(index.checked_sub(1)?),
        Bytecode::Pop { .. } | Bytecode::Nop | Bytecode::Swap => None,
        _ => lines[index + 1..].iter().find(|later| later.depth.is_some_and(|later| later <= depth)),
    };
    Some(host?.instruction.offset)
}
