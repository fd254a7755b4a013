//! Comparisons, and what is done with their masks.
//!
//! In a mask register, the bits beyond the lanes are zero. In a vector register, what is beyond them is undefined.

use classfile::BinaryOp;
use iced_x86::Mnemonic::*;
use optimizer::ir::kernel::{Lanes, Operation, Relation, Var};

use super::{Selector, bits_of, by_precision, by_size, integers, ones, width};
use crate::wide::machine::{Arg, Reg, Role};

/// The predicate for when either number is NaN.
pub const UNORDERED: i32 = 3;

/// The last operand of a comparison.
fn predicate(relation: Relation) -> i32 {
    match relation {
        Relation::Equal => 0,
        Relation::Less | Relation::Below => 1,
        Relation::LessOrEqual | Relation::BelowOrEqual => 2,
        Relation::NotEqual => 4,
    }
}

impl Selector<'_> {
    pub(super) fn mask(
        &mut self,
        operation: &Operation,
        lanes: Lanes,
        args: &[Arg],
        from: Option<Lanes>,
    ) -> Option<Reg> {
        let reg = |number: usize| if let Some(&Arg::Reg(reg)) = args.get(number) { Some(reg) } else { None };
        Some(match (operation, self.is_avx512) {
            (Operation::Constant(truths), true) => {
                let lanes = truths.iter().cycle().zip(0..lanes.count);
                self.mask_constant(
                    lanes.map(|(&truth, lane)| i64::from(truth != 0) << lane).fold(0, |all, bit| all | bit),
                )
            }
            (Operation::Constant(truths), false) => {
                self.constant(lanes, &truths.iter().map(|&truth| -i64::from(truth != 0)).collect::<Vec<_>>())
            }
            (Operation::Binary(BinaryOp::And), true) => self.mask_op(Kandq, args),
            (Operation::Binary(BinaryOp::Or), true) => self.mask_op(Korq, args),
            (Operation::Binary(BinaryOp::Xor), true) => self.mask_op(Kxorq, args),
            (&Operation::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)), false) => {
                self.bitwise(op, reg(0)?, args[1])
            }
            (Operation::AndNot, true) => self.mask_op(Kandnq, args![args[1], args[0]]),
            (Operation::AndNot, false) => self.and_not(reg(0)?, reg(1)?),
            (Operation::Convert, true) => reg(0)?,
            (Operation::Convert, false) => self.resize(from?, lanes, reg(0)?),
            (&Operation::Compare(relation), _) => self.compare(relation, from?, reg(0)?, reg(1)?),
            (Operation::FirstLanes, true) => {
                let (all, count) = (self.word_constant(-1), self.in_register(args[0]));
                let bits = self.word_op(Bzhi, args![all, count]);
                self.mask_op(Kmovq, args![bits])
            }
            (Operation::FirstLanes, false) => {
                let (numbers, count) = (self.pooled(lanes, &Vec::from_iter(0..32)), self.in_register(args[0]));
                let counts = self.splat(lanes, count);
                self.op2(by_size(lanes, [Vpcmpgtb, Vpcmpgtw, Vpcmpgtd, Vpcmpgtq]), counts, numbers)
            }
            (Operation::MaskOfBits, true) => {
                let bits = self.low_bits(reg(0)?, lanes.count);
                self.mask_op(Kmovq, args![bits])
            }
            (Operation::MaskOfBits, false) => self.spread_bits(lanes, reg(0)?),
            _ => return None,
        })
    }

    pub(super) fn mask_constant(&mut self, bits: i64) -> Reg {
        let place = self.pooled(Lanes { ty: classfile::BasicType::Long, count: 1 }, &[bits]);
        self.mask_op(Kmovq, args![place])
    }

    fn low_bits(&mut self, word: Reg, count: u32) -> Reg {
        match count {
            64 => word,
            32 => self.half_word_op(Mov, args![word.sized(4)]),
            _ => self.update(And, word, &[Arg::Immediate(ones(count))]),
        }
    }

    /// Each byte gets the byte of the word that has its lane's bit, and tests that bit.
    fn spread_bits(&mut self, lanes: Lanes, word: Reg) -> Reg {
        let (bytes, words) = (integers(lanes, 1), self.splat(integers(lanes, 4), word));
        let numbers = (0..bytes.count).map(|byte| i64::from(byte / lanes.ty.size()));
        let (picks, bits): (Vec<i64>, Vec<i64>) = numbers.map(|lane| (lane / 8, 1 << (lane % 8))).unzip();
        let (picks, bits) = (self.pooled(bytes, &picks), self.pooled(bytes, &bits));
        let spread = self.op2(Vpshufb, words, picks);
        let tested = self.bitwise(BinaryOp::And, spread, bits);
        self.op2(Vpcmpeqb, tested, bits)
    }

    pub(super) fn compare(&mut self, relation: Relation, lanes: Lanes, left: Reg, right: Reg) -> Reg {
        let is_unsigned = matches!(relation, Relation::Below | Relation::BelowOrEqual);
        if lanes.is_floating() {
            return self.compare_floating(predicate(relation), lanes, left, right);
        }
        if self.is_avx512 {
            let names =
                if is_unsigned { [Vpcmpub, Vpcmpuw, Vpcmpud, Vpcmpuq] } else { [Vpcmpb, Vpcmpw, Vpcmpd, Vpcmpq] };
            return self.compare_into_mask(by_size(lanes, names), lanes, args![left, right, predicate(relation)]);
        }
        let sign = 1 << (bits_of(lanes) - 1);
        let [left, right] = [left, right]
            .map(|side| if is_unsigned { self.bitwise_with(BinaryOp::Xor, lanes, side, sign) } else { side });
        let equal = by_size(lanes, [Vpcmpeqb, Vpcmpeqw, Vpcmpeqd, Vpcmpeqq]);
        let greater = by_size(lanes, [Vpcmpgtb, Vpcmpgtw, Vpcmpgtd, Vpcmpgtq]);
        let opposite = match relation {
            Relation::Equal => return self.op2(equal, left, right),
            Relation::Less | Relation::Below => return self.op2(greater, right, left),
            Relation::NotEqual => self.op2(equal, left, right),
            Relation::LessOrEqual | Relation::BelowOrEqual => self.op2(greater, left, right),
        };
        self.bitwise_with(BinaryOp::Xor, lanes, opposite, -1)
    }

    pub(super) fn compare_floating(&mut self, predicate: i32, lanes: Lanes, left: Reg, right: Reg) -> Reg {
        let (name, args) = (by_precision(lanes, [Vcmpps, Vcmppd]), args![left, right, predicate]);
        if self.is_avx512 { self.compare_into_mask(name, lanes, args) } else { self.op(name, width(lanes), args) }
    }

    fn compare_into_mask(&mut self, name: iced_x86::Mnemonic, lanes: Lanes, args: &[Arg]) -> Reg {
        let within = (lanes.bytes() < width(lanes)).then(|| self.mask_constant(ones(lanes.count)));
        let mask = self.mask_op(name, args);
        within.into_iter().for_each(|within| self.mask_last(within));
        mask
    }

    pub(super) fn blend(&mut self, lanes: Lanes, mask: Reg, if_true: Reg, if_false: Reg) -> Reg {
        if !self.is_avx512 {
            return self.op(Vpblendvb, width(lanes), args![if_false, if_true, mask]);
        }
        let name = by_size(lanes, [Vpblendmb, Vpblendmw, Vpblendmd, Vpblendmq]);
        let result = self.masked_op(name, width(lanes), mask, args![if_false, if_true]);
        // Here the mask chooses, and nothing is to become zero.
        self.program.instructions.last_mut().expect("it has just been emitted").role = Role::Choose;
        result
    }

    pub(super) fn mask_bits(&mut self, lanes: Lanes, mask: Reg) -> Reg {
        if self.is_avx512 {
            return self.word_op(Kmovq, args![mask]);
        }
        let bits = self.half_word_op(by_size(lanes, [Vpmovmskb, Vpmovmskb, Vmovmskps, Vmovmskpd]), args![mask]);
        if lanes.ty.size() == 2 {
            let one_of_each = self.word_constant(0x5555_5555 & ones(lanes.bytes()));
            return self.word_op(Pext, args![bits, one_of_each]);
        }
        if lanes.bytes() < width(lanes) { self.low_bits(bits, lanes.count) } else { bits }
    }

    /// Sets the flag for zero if no lane holds.
    pub(super) fn test_mask(&mut self, mask: Var) -> Option<()> {
        let (lanes, mask) = (self.kernel.vars[mask].lanes()?, self.vars[mask]);
        let tested = if self.is_avx512 {
            mask
        } else {
            self.mask_bits(Lanes { count: lanes.bytes(), ..integers(lanes, 1) }, mask)
        };
        self.emit(if self.is_avx512 { Kortestq } else { Test }, Role::Read, args![tested, tested]);
        Some(())
    }
}
