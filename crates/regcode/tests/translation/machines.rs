//! Two plain evaluators for a subset of the instructions: one of bytecode, and one of the register form.
//!
//! Each returns the values that the method passed to calls, and whether it ended before its fuel did.

use classfile::{BinaryOp, Bytecode, ClassFile, Kind, MethodType};
use stacklift_regcode::{Body, Immediate, Instr, Liveness, Operand, Reg, SlotKinds};

use crate::method::code;

const FUEL: usize = 2000;

/// `None` is a slot that holds no value of its own.
type Slot = Option<(Kind, i64)>;

const EXCEPTION: Slot = Some((Kind::Reference, -1));

fn of_kind(kind: Kind, value: i64) -> Slot {
    Some((kind, if kind == Kind::Int { (value as i32).into() } else { value }))
}

/// `None` if it throws.
fn binary(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => Some(left.wrapping_add(right)),
        BinaryOp::Sub => Some(left.wrapping_sub(right)),
        BinaryOp::Shl => Some(left << (right & 31)),
        BinaryOp::Div => (right != 0).then(|| left.wrapping_div(right)),
        other => panic!("{other:?} is not in the subset"),
    }
}

/// What every call returns.
fn digest(passed: &[i64]) -> i64 {
    passed.iter().fold(17, |sum: i64, &value| sum.wrapping_mul(31).wrapping_add(value))
}

fn push(stack: &mut Vec<Slot>, kind: Kind, value: i64) {
    stack.extend(&[of_kind(kind, value), None][..kind.slots().into()]);
}

fn pop(stack: &mut Vec<Slot>) -> i64 {
    stack.pop().unwrap().or_else(|| stack.pop().unwrap()).unwrap().1
}

pub fn run_bytecode(file: &ClassFile) -> (Vec<i64>, bool) {
    let code = code(file);
    let (mut locals, stack, mut passed) = (vec![0; code.max_locals.into()], &mut Vec::new(), Vec::new());
    let mut next = 0;
    for _ in 0..FUEL {
        let (offset, bytecode);
        (offset, (bytecode, next)) = (next as u16, Bytecode::decode(code.bytes, next).unwrap());
        match bytecode {
            Bytecode::Nop => {}
            Bytecode::Null => push(stack, Kind::Reference, 0),
            Bytecode::Int(value) => push(stack, Kind::Int, value.into()),
            Bytecode::Long(value) => push(stack, Kind::Long, value),
            Bytecode::Load { kind, slot } => push(stack, kind, locals[usize::from(slot)]),
            Bytecode::Store { slot, .. } => locals[usize::from(slot)] = pop(stack),
            Bytecode::Increment { slot, by } => {
                locals[usize::from(slot)] = (locals[usize::from(slot)] as i32).wrapping_add(by.into()).into();
            }
            Bytecode::Pop { slots } => stack.truncate(stack.len() - usize::from(slots)),
            Bytecode::Dup { slots, below } => {
                let (top, under) = (stack.len() - usize::from(slots), stack.len() - usize::from(slots + below));
                stack.splice(under..under, stack[top..].to_vec());
            }
            Bytecode::Swap => stack.last_chunk_mut::<2>().unwrap().reverse(),
            Bytecode::Binary(op, kind) => {
                let (right, left) = (pop(stack), pop(stack));
                let handler = code.handlers.iter().find(|handler| (handler.start..handler.end).contains(&offset));
                match (binary(op, left, right), handler) {
                    (Some(result), _) => push(stack, kind, result),
                    (None, Some(handler)) => (*stack, next) = (vec![EXCEPTION], handler.target.into()),
                    (None, None) => return (passed, true),
                }
            }
            Bytecode::Convert { to, .. } => {
                let value = pop(stack);
                push(stack, to.kind(), value);
            }
            Bytecode::Compare { .. } => {
                let (right, left) = (pop(stack), pop(stack));
                push(stack, Kind::Int, left.cmp(&right) as i64);
            }
            Bytecode::IfZero { condition, target, .. } | Bytecode::If { condition, target, .. } => {
                let right = if matches!(bytecode, Bytecode::If { .. }) { pop(stack) } else { 0 };
                next = if condition.holds(pop(stack), right) { target } else { next };
            }
            Bytecode::Switch(switch) => {
                let key = pop(stack) as i32;
                next = switch.cases().find(|case| case.0 == key).map_or(switch.default, |case| case.1);
            }
            Bytecode::Goto(target) => next = target,
            Bytecode::Jsr(entry) => push(stack, Kind::Reference, std::mem::replace(&mut next, entry).into()),
            Bytecode::Ret { slot } => next = locals[usize::from(slot)] as u32,
            Bytecode::Invoke(_, index) => {
                let ty = MethodType::parse(file.pool().method(index).unwrap().descriptor).unwrap();
                let arguments = stack.split_off(stack.len() - usize::from(ty.parameter_slots));
                passed.extend(arguments.iter().flatten().map(|(_, value)| value));
                ty.result.inspect(|result| push(stack, result.kind(), digest(&passed)));
            }
            Bytecode::Return(None) => return (passed, true),
            other => panic!("{other:?} is not in the subset"),
        }
    }
    (passed, false)
}

/// Also checks the analyses: a register that is not live is wiped, and a live one must have its predicted kind.
pub fn run_registers(body: &Body) -> (Vec<i64>, bool) {
    let (kinds, liveness) = (SlotKinds::of(body), Liveness::of(body));
    let (mut frame, mut passed): (Vec<Slot>, _) = (vec![None; body.frame_size.into()], Vec::new());
    let mut next = 0;
    for _ in 0..FUEL {
        let (position, instr) = (next, body.instr(next));
        let predicted = kinds.at(body, position);
        for (number, slot) in frame.iter_mut().enumerate() {
            *slot = slot.filter(|_| liveness.before(position).contains(Reg(number as u16)));
            assert!(slot.is_none_or(|(kind, _)| predicted[number] == Some(kind)), "register {number} at {position}");
        }
        let get = |reg: Reg| frame[reg.index()].unwrap_or_else(|| panic!("{reg:?} is unset at {position}")).1;
        let value = |operand| match operand {
            Operand::Reg(reg) => get(reg),
            Operand::Immediate(Immediate::Int(value)) => value.into(),
            Operand::Immediate(other) => other.bits() as i64,
        };
        next += 1;
        let mut result = 0;
        match *instr {
            Instr::Step { .. } => {}
            Instr::Move { src, .. } => result = value(src),
            Instr::Convert { src, .. } => result = get(src),
            Instr::Compare { left, right, .. } => result = get(left).cmp(&get(right)) as i64,
            Instr::Binary { op, left, right, .. } => match binary(op, get(left), value(right)) {
                Some(value) => result = value,
                None => {
                    let Some(handler) = body.handlers_at(position).next() else { return (passed, true) };
                    (frame[body.stack_base().index()], next) = (EXCEPTION, handler.target);
                    continue;
                }
            },
            Instr::If { condition, left, right, target, .. } => {
                next = if condition.holds(get(left), value(right)) { target } else { next };
            }
            Instr::Switch { key, table } => {
                let table = &body.switches[table as usize];
                next = table.cases.iter().find(|case| get(key) == case.0.into()).map_or(table.default, |case| case.1);
            }
            Instr::Goto { target } => next = target,
            Instr::Invoke { arguments, slots, .. } => {
                passed.extend(frame[arguments.index()..][..slots.into()].iter().flatten().map(|(_, value)| value));
                frame[arguments.index()..].fill(None);
                result = digest(&passed);
            }
            Instr::Return { value: None } => return (passed, true),
            other => panic!("{other:?} is not in the subset"),
        }
        if let Some((kind, dst)) = instr.definition() {
            frame[dst.index()..][..kind.slots().into()].fill(None);
            frame[dst.index()] = of_kind(kind, result);
        }
    }
    (passed, false)
}
