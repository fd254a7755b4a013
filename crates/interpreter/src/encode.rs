//! Encodes the register form, one instruction for one, so that positions stay what they were.

use std::sync::atomic::AtomicU64;

use classfile::{BasicType, Kind};
use regcode::{Body, Element, Instr, Operand, Position, Reg};
use runtime::arena::{INSTRUCTIONS, METADATA, Slice};
use runtime::linking::resolve::FieldUse;
use runtime::{Class, Id, Owner};

use crate::cells::{BranchCell, Counter, new_cells};
use crate::op::{Op, Operands};
use crate::operation::{Form, Operation, Unlinked, loaded_as, returned_as, stored_as};

pub struct SwitchTable {
    keys: Slice<i32>,
    /// The first key, if the keys have no gaps.
    dense_from: Option<i32>,
    /// The address for each key, and last the default.
    pub targets: Slice<u32>,
}

impl SwitchTable {
    /// The index of a key's target.
    #[inline(always)]
    pub fn index_of(&self, key: i32) -> usize {
        match self.dense_from {
            Some(first) => (key.wrapping_sub(first) as u32 as usize).min(self.keys.len()),
            None => self.keys.binary_search(&key).unwrap_or(self.keys.len()),
        }
    }
}

pub fn encode(body: &Body, owner: Owner) -> Slice<Op> {
    INSTRUCTIONS.of(owner).place(body.instrs.len(), |first, position| {
        let (operation, operands) = Encoder { body, owner, first }.instruction(position as Position);
        Op::new(operation, operands)
    })
}

struct Encoder<'a> {
    body: &'a Body,
    owner: Owner,
    /// The address of the first instruction.
    first: u32,
}

fn regs(a: Reg, b: Reg, c: u16) -> Operands {
    Operands { a: a.0, b: b.0, c, ..Operands::default() }
}

/// Completes the operands with one that may be a register or a constant.
fn either(operand: Operand, others: Operands, place: impl FnOnce(&mut Operands) -> &mut u16) -> (Form, Operands) {
    match operand {
        Operand::Immediate(value) => (Form::Immediate, others.with_immediate(value.bits())),
        Operand::Reg(reg) => {
            let mut operands = others;
            *place(&mut operands) = reg.0;
            (Form::Register, operands)
        }
    }
}

impl Encoder<'_> {
    fn address(&self, position: Position) -> u32 {
        self.first + position * size_of::<Op>() as u32
    }

    /// Where the order of two operands is free, puts first the one that has just been computed. Fused handlers then
    /// need only that order.
    fn with_fresh_operand_first(&self, position: Position) -> Instr {
        let fresh =
            position.checked_sub(1).and_then(|previous| self.body.instr(previous).definition()).map(|(_, dst)| dst);
        let mut instr = *self.body.instr(position);
        match &mut instr {
            Instr::Binary { op, left, right: Operand::Reg(right), .. }
                if op.is_commutative() && fresh == Some(*right) =>
            {
                std::mem::swap(left, right);
            }
            Instr::If { condition, left, right: Operand::Reg(right), .. } if fresh == Some(*right) => {
                std::mem::swap(left, right);
                *condition = condition.swapped();
            }
            _ => {}
        }
        instr
    }

    fn instruction(&self, position: Position) -> (Operation, Operands) {
        const NONE: Reg = Reg(0);
        let unlinked = |what, a, b, index| (Operation::Unlinked(what), regs(a, b, index));
        let field = |is_static, writes| Unlinked::Field(FieldUse { is_static, writes });
        match self.with_fresh_operand_first(position) {
            Instr::Step { stack, slots } => (Operation::Step, regs(NONE, stack, slots)),
            Instr::Move { dst, src, .. } => {
                let (form, operands) = either(src, regs(dst, NONE, 0), |operands| &mut operands.b);
                (Operation::Move(form), operands)
            }
            Instr::LoadConstant { dst, index, .. } => unlinked(Unlinked::Constant, dst, NONE, index),
            Instr::Binary { op, kind, dst, left, right } => {
                let (form, operands) = either(right, regs(dst, left, 0), |operands| &mut operands.c);
                (Operation::Binary(op, kind, form), operands)
            }
            Instr::Negate { kind, dst, src } => (Operation::Negate(kind), regs(dst, src, 0)),
            Instr::Convert { from, to, dst, src } => (Operation::Convert(from, to), regs(dst, src, 0)),
            Instr::Compare { kind, if_nan, dst, left, right } => {
                (Operation::Compare(kind), Operands { x: if_nan as u32, ..regs(dst, left, right.0) })
            }
            Instr::If { kind, condition, jumps_on_nan, left, right, target } => {
                let branch = Operands {
                    a: left.0,
                    x: self.address(target),
                    y: new_cells::<BranchCell>(self.owner, 1),
                    ..Operands::default()
                };
                let (form, operands) = match right {
                    Operand::Reg(right) => (Form::Register, Operands { b: right.0, ..branch }),
                    Operand::Immediate(value) if kind.slots() == 1 => {
                        (Form::Immediate, branch.with_bc(value.bits() as u32))
                    }
                    Operand::Immediate(value) => (
                        Form::Immediate,
                        branch.with_bc(METADATA.of(self.owner).add(AtomicU64::new(value.bits())).bits()),
                    ),
                };
                // A compressed reference compares as its bits do.
                let kind = if kind == Kind::Reference { Kind::Int } else { kind };
                (Operation::If { kind, condition, jumps_on_nan, form }, operands)
            }
            Instr::Goto { target } => {
                let jump = Operands { x: self.address(target), ..Operands::default() };
                match target <= position {
                    true => (Operation::Loop, Operands { y: new_cells::<BranchCell>(self.owner, 1), ..jump }),
                    false => (Operation::Goto, jump),
                }
            }
            Instr::Switch { key, table } => (Operation::Switch, self.switch(key, &self.body.switches[table as usize])),
            Instr::Return { value: None } => (Operation::ReturnVoid, Operands::default()),
            Instr::Return { value: Some((ty, Operand::Reg(value))) } => {
                (Operation::Return(returned_as(ty)), regs(NONE, value, 0))
            }
            Instr::Return { value: Some((ty, Operand::Immediate(value))) } => {
                let bits =
                    if ty.kind() == Kind::Int { (ty.narrow(value.bits() as i32) as u32).into() } else { value.bits() };
                (Operation::ReturnImmediate, Operands::default().with_immediate(bits))
            }
            Instr::GetStatic { dst, index, .. } => unlinked(field(true, false), dst, NONE, index),
            Instr::PutStatic { value, index, .. } => unlinked(field(true, true), value, NONE, index),
            Instr::GetField { dst, object, index, .. } => unlinked(field(false, false), dst, object, index),
            Instr::PutField { object, value, index, .. } => unlinked(field(false, true), value, object, index),
            Instr::ArrayLoad { ty, dst, array, at } => {
                let (form, operands) = either(at, regs(dst, array, 0), |operands| &mut operands.c);
                (Operation::ArrayLoad(loaded_as(ty), form), operands)
            }
            Instr::ArrayStore { ty, array, at, value } => {
                let (form, operands) = either(value, regs(NONE, array, at.0), |operands| &mut operands.a);
                (Operation::ArrayStore(stored_as(ty), form), operands)
            }
            Instr::ArrayLength { dst, array } => (Operation::ArrayLength, regs(dst, array, 0)),
            // A call without a result may write to its first argument's register, which is dead by then.
            Instr::Invoke { kind, index, arguments, result, .. } => {
                unlinked(Unlinked::Invoke(kind), result.map_or(arguments, |(_, dst)| dst), arguments, index)
            }
            Instr::New { dst, class } => unlinked(Unlinked::New, dst, NONE, class),
            Instr::NewArray { dst, element: Element::Class(class), length } => {
                unlinked(Unlinked::NewArray, dst, length, class)
            }
            Instr::NewArray { dst, element: Element::Primitive(ty), length } => {
                (Operation::NewArray, Operands { x: primitive_array(ty).bits(), ..regs(dst, length, 0) })
            }
            Instr::NewMultiArray { dst, class, lengths, dimensions } => {
                (Operation::NewMultiArray, Operands { x: dimensions.into(), ..regs(dst, lengths, class) })
            }
            Instr::CheckCast { object, class } => unlinked(Unlinked::CheckCast, NONE, object, class),
            Instr::InstanceOf { dst, object, class } => unlinked(Unlinked::InstanceOf, dst, object, class),
            Instr::Throw { exception } => (Operation::Throw, regs(NONE, exception, 0)),
            Instr::MonitorEnter { object } => (Operation::MonitorEnter, regs(NONE, object, 0)),
            Instr::MonitorExit { object } => (Operation::MonitorExit, regs(NONE, object, 0)),
        }
    }

    fn switch(&self, key: Reg, regcode::SwitchTable { cases, default }: &regcode::SwitchTable) -> Operands {
        let keys = METADATA.of(self.owner).collect(cases.iter().map(|&(key, _)| key));
        let has_no_gaps = |&first: &i32| keys[keys.len() - 1].abs_diff(first) as usize == keys.len() - 1;
        let targets: Vec<u32> =
            cases.iter().map(|(_, target)| target).chain([default]).map(|&target| self.address(target)).collect();
        let table = SwitchTable {
            keys,
            dense_from: keys.first().copied().filter(has_no_gaps),
            targets: METADATA.of(self.owner).copy(&targets),
        };
        Operands {
            a: key.0,
            x: METADATA.of(self.owner).add(table).bits(),
            y: new_cells::<Counter>(self.owner, targets.len()),
            ..Operands::default()
        }
    }
}

fn primitive_array(ty: BasicType) -> Class {
    Class::primitive(Some(ty)).array_class()
}
