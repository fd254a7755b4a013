//! Operations that yield a word.

use classfile::{BasicType, BinaryOp};
use iced_x86::Code;
use iced_x86::Mnemonic::{self, *};
use optimizer::ir::Function;
use optimizer::ir::kernel::{Lanes, Operation, Relation};

use super::Selector;
use crate::wide::machine::{Arg, Base, Memory, Reg, Role};

/// The instructions that act if a comparison has held.
pub struct Condition {
    pub jump: Code,
    copy: Mnemonic,
}

impl Selector<'_> {
    pub(super) fn word(&mut self, operation: &Operation, args: &[Arg], from: Option<Lanes>) -> Option<Reg> {
        let reg = |number: usize| if let Some(&Arg::Reg(reg)) = args.get(number) { Some(reg) } else { None };
        Some(match *operation {
            Operation::Words => self.words,
            Operation::Constant(ref bits) => self.word_constant(bits[0]),
            Operation::Binary(op) => self.word_binary(op, reg(0)?, args[1])?,
            Operation::Function(function @ (Function::Min | Function::Max)) => {
                let (left, right) = (reg(0)?, self.in_register(args[1]));
                self.emit(Cmp, Role::Read, args![left, right]);
                self.update(if function == Function::Min { Cmovg } else { Cmovl }, left, args![right])
            }
            Operation::Function(Function::Negate) => self.update(Neg, reg(0)?, &[]),
            Operation::Select(relation) => {
                let [if_true, if_false] = [args[2], args[3]].map(|arg| self.in_register(arg));
                let condition = self.compare_words(relation, reg(0)?, args[1]);
                self.update(condition.copy, if_false, args![if_true])
            }
            Operation::Extend(ty) => {
                let low = reg(0)?.sized(ty.size());
                match ty {
                    BasicType::Boolean | BasicType::Char => self.half_word_op(Movzx, args![low]),
                    BasicType::Byte | BasicType::Short => self.word_op(Movsx, args![low]),
                    BasicType::Int => self.word_op(Movsxd, args![low]),
                    _ => low,
                }
            }
            Operation::CountBits(Function::BitCount) => self.word_op(Popcnt, args),
            Operation::CountBits(Function::LeadingZeros) => self.word_op(Lzcnt, args),
            Operation::CountBits(Function::TrailingZeros) => self.word_op(Tzcnt, args),
            Operation::MaskBits => self.mask_bits(from?, reg(0)?),
            Operation::FirstLane => self.first_lane(reg(0)?),
            Operation::Reduce(fold) => {
                let folded = self.reduce(fold, from?, reg(0)?)?;
                self.first_lane(folded)
            }
            Operation::LoadWord(ty, at) => self.load_word(ty, self.address(at)),
            _ => return None,
        })
    }

    pub(super) fn word_constant(&mut self, bits: i64) -> Reg {
        let is_short = (0..=i32::MAX.into()).contains(&bits);
        if is_short {
            self.half_word_op(Mov, &[Arg::Immediate(bits)])
        } else {
            self.word_op(Mov, &[Arg::Immediate(bits)])
        }
    }

    pub(super) fn in_register(&mut self, word: Arg) -> Reg {
        match word {
            Arg::Reg(reg) => reg,
            Arg::Immediate(bits) => self.word_constant(bits),
            Arg::Memory(_) => self.word_op(Mov, &[word]),
        }
    }

    pub(super) fn word_binary(&mut self, op: BinaryOp, left: Reg, right: Arg) -> Option<Reg> {
        let sum = |index, offset| Memory { base: Base::Reg(left), index, scale: 1, offset };
        Some(match (op, right) {
            (BinaryOp::Add, Arg::Reg(right)) => self.word_op(Lea, args![sum(Some(right), 0)]),
            (BinaryOp::Add, Arg::Immediate(right)) => self.word_op(Lea, args![sum(None, right as i32)]),
            (BinaryOp::Mul, Arg::Immediate(_)) => self.word_op(Imul, args![left, right]),
            (BinaryOp::Shl, Arg::Reg(_)) => self.word_op(Shlx, args![left, right]),
            (BinaryOp::Shr, Arg::Reg(_)) => self.word_op(Sarx, args![left, right]),
            (BinaryOp::Ushr, Arg::Reg(_)) => self.word_op(Shrx, args![left, right]),
            _ => {
                let name = match op {
                    BinaryOp::Add => Add,
                    BinaryOp::Sub => Sub,
                    BinaryOp::Mul => Imul,
                    BinaryOp::Shl => Shl,
                    BinaryOp::Shr => Sar,
                    BinaryOp::Ushr => Shr,
                    BinaryOp::And => And,
                    BinaryOp::Or => Or,
                    BinaryOp::Xor => Xor,
                    BinaryOp::Div | BinaryOp::Rem => return None,
                };
                self.update(name, left, &[right])
            }
        })
    }

    /// Sets the flags, which no move changes.
    pub(super) fn compare_words(&mut self, relation: Relation, left: Reg, right: Arg) -> Condition {
        self.emit(Cmp, Role::Read, args![left, right]);
        let (jump, copy) = match relation {
            Relation::Equal => (Code::Je_rel32_64, Cmove),
            Relation::NotEqual => (Code::Jne_rel32_64, Cmovne),
            Relation::Less => (Code::Jl_rel32_64, Cmovl),
            Relation::LessOrEqual => (Code::Jle_rel32_64, Cmovle),
            Relation::Below => (Code::Jb_rel32_64, Cmovb),
            Relation::BelowOrEqual => (Code::Jbe_rel32_64, Cmovbe),
        };
        Condition { jump, copy }
    }

    fn first_lane(&mut self, vector: Reg) -> Reg {
        self.word_op(Vmovq, args![vector.sized(16)])
    }
}
