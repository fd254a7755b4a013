//! Arithmetic on vectors.

// There is an instruction of this name too.
use std::convert::Into;

use classfile::BasicType::{Byte, Int, Long, Short};
use classfile::BinaryOp;
use iced_x86::Mnemonic::*;
use optimizer::ir::Function;
use optimizer::ir::kernel::{Fold, Lanes, Relation};

use super::masks::UNORDERED;
use super::{Selector, bits_of, by_precision, by_size, integers, width};
use crate::wide::machine::{Arg, Reg, Role};

/// For `vroundps` and `vrndscaleps`, each with the bit that silences the exception for an inexact result.
const TO_EVEN: i32 = 8;
const DOWN: i32 = 9;
const UP: i32 = 10;
/// For `vrangeps`, which orders the zeros as Java does.
const LESSER: i32 = 4;
const GREATER: i32 = 5;

impl Selector<'_> {
    /// Not for shifts.
    pub(super) fn binary(&mut self, op: BinaryOp, lanes: Lanes, left: Reg, right: Arg) -> Option<Reg> {
        let name = match (op, lanes.is_floating(), right) {
            (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor, ..) => return Some(self.bitwise(op, left, right)),
            (BinaryOp::Add, true, _) => by_precision(lanes, [Vaddps, Vaddpd]),
            (BinaryOp::Sub, true, _) => by_precision(lanes, [Vsubps, Vsubpd]),
            (BinaryOp::Mul, true, _) => by_precision(lanes, [Vmulps, Vmulpd]),
            (BinaryOp::Div, true, _) => by_precision(lanes, [Vdivps, Vdivpd]),
            (BinaryOp::Add, false, _) => return Some(self.add(lanes, left, right)),
            (BinaryOp::Sub, false, _) => return Some(self.subtract(lanes, left, right)),
            (BinaryOp::Mul, false, Arg::Reg(right)) => return Some(self.multiply(lanes, left, right)),
            _ => return None,
        };
        Some(self.op2(name, left, right))
    }

    pub(super) fn add(&mut self, lanes: Lanes, left: Reg, right: impl Into<Arg>) -> Reg {
        self.op2(by_size(lanes, [Vpaddb, Vpaddw, Vpaddd, Vpaddq]), left, right)
    }

    pub(super) fn subtract(&mut self, lanes: Lanes, left: Reg, right: impl Into<Arg>) -> Reg {
        self.op2(by_size(lanes, [Vpsubb, Vpsubw, Vpsubd, Vpsubq]), left, right)
    }

    fn multiply(&mut self, lanes: Lanes, left: Reg, right: Reg) -> Reg {
        match lanes.ty {
            Byte => {
                let shorts = integers(lanes, 2);
                let (even, odd_left) = (self.op2(Vpmullw, left, right), self.op2(Vpsrlw, left, 8));
                let odd_right = self.bitwise_with(BinaryOp::And, shorts, right, !0xff);
                let (even, odd) =
                    (self.bitwise_with(BinaryOp::And, shorts, even, 0xff), self.op2(Vpmullw, odd_left, odd_right));
                self.bitwise(BinaryOp::Or, even, odd)
            }
            Long if !self.is_avx512 => {
                let [across, back] = [[left, right], [right, left]].map(|[high, low]| {
                    let high = self.op2(Vpsrlq, high, 32);
                    self.op2(Vpmuludq, high, low)
                });
                let (middle, low) = (self.add(lanes, across, back), self.op2(Vpmuludq, left, right));
                let middle = self.op2(Vpsllq, middle, 32);
                self.add(lanes, low, middle)
            }
            _ => self.op2(by_size(lanes, [INVALID, Vpmullw, Vpmulld, Vpmullq]), left, right),
        }
    }

    pub(super) fn function(&mut self, function: Function, lanes: Lanes, args: [Option<Reg>; 3]) -> Option<Reg> {
        let (value, sign) = (args[0]?, 1 << (bits_of(lanes) - 1));
        Some(match (function, lanes.is_floating()) {
            (Function::Reinterpret, _) => value,
            (Function::Min | Function::Max, _) => self.extreme(function == Function::Min, lanes, value, args[1]?),
            (Function::Negate, true) => self.bitwise_with(BinaryOp::Xor, lanes, value, sign),
            (Function::Abs, true) => self.bitwise_with(BinaryOp::And, lanes, value, !sign),
            (Function::Sqrt, true) => self.op(by_precision(lanes, [Vsqrtps, Vsqrtpd]), value.bytes, args![value]),
            (Function::Floor, true) => self.round(lanes, value, DOWN),
            (Function::Ceil, true) => self.round(lanes, value, UP),
            (Function::Rint, true) => self.round(lanes, value, TO_EVEN),
            (Function::Fma, true) => {
                self.update(by_precision(lanes, [Vfmadd231ps, Vfmadd231pd]), args[2]?, args![value, args[1]?])
            }
            (Function::Negate, false) => {
                let zero = self.constant(lanes, &[0]);
                self.subtract(lanes, zero, value)
            }
            (Function::Abs, false) if lanes.ty == Long && !self.is_avx512 => {
                let zero = self.constant(lanes, &[0]);
                let is_negative = self.op2(Vpcmpgtq, zero, value);
                self.flip_and_subtract(lanes, value, is_negative)
            }
            (Function::Abs, false) => {
                self.op(by_size(lanes, [Vpabsb, Vpabsw, Vpabsd, Vpabsq]), value.bytes, args![value])
            }
            (Function::MultiplyHigh, false) => self.multiply_high(lanes, value, args[1]?)?,
            (Function::BitCount, false) => self.bit_count(lanes, value),
            (Function::LeadingZeros, false) => self.leading_zeros(lanes, value),
            (Function::TrailingZeros, false) => self.trailing_zeros(lanes, value),
            (Function::ReverseBytes, false) => self.reverse_bytes(lanes, value),
            _ => return None,
        })
    }

    /// `(value ^ bits) - bits`, which negates where `bits` is all ones, and extends a sign where it is the sign's bit.
    pub(super) fn flip_and_subtract(&mut self, lanes: Lanes, value: Reg, bits: Reg) -> Reg {
        let flipped = self.bitwise(BinaryOp::Xor, value, bits);
        self.subtract(lanes, flipped, bits)
    }

    fn round(&mut self, lanes: Lanes, value: Reg, direction: i32) -> Reg {
        let names = if self.is_avx512 { [Vrndscaleps, Vrndscalepd] } else { [Vroundps, Vroundpd] };
        self.op2(by_precision(lanes, names), value, direction)
    }

    fn multiply_high(&mut self, lanes: Lanes, left: Reg, right: Reg) -> Option<Reg> {
        if lanes.ty != Int {
            return (lanes.ty == Short).then(|| self.op2(Vpmulhw, left, right));
        }
        let [odd_left, odd_right] = [left, right].map(|factor| self.op2(Vpsrlq, factor, 32));
        let (even, odd) = (self.op2(Vpmuldq, left, right), self.op2(Vpmuldq, odd_left, odd_right));
        let (even, odd) =
            (self.op2(Vpsrlq, even, 32), self.bitwise_with(BinaryOp::And, integers(lanes, 8), odd, -1 << 32));
        Some(self.bitwise(BinaryOp::Or, even, odd))
    }

    fn extreme(&mut self, is_min: bool, lanes: Lanes, left: Reg, right: Reg) -> Reg {
        if lanes.is_floating() {
            return self.floating_extreme(is_min, lanes, left, right);
        }
        if lanes.ty == Long && !self.is_avx512 {
            let is_less = self.compare(Relation::Less, lanes, left, right);
            return if is_min {
                self.blend(lanes, is_less, left, right)
            } else {
                self.blend(lanes, is_less, right, left)
            };
        }
        let names = if is_min { [Vpminsb, Vpminsw, Vpminsd, Vpminsq] } else { [Vpmaxsb, Vpmaxsw, Vpmaxsd, Vpmaxsq] };
        self.op2(by_size(lanes, names), left, right)
    }

    /// Where either is NaN, their sum is that NaN.
    fn floating_extreme(&mut self, is_min: bool, lanes: Lanes, left: Reg, right: Reg) -> Reg {
        let (has_nan, add) =
            (self.compare_floating(UNORDERED, lanes, left, right), by_precision(lanes, [Vaddps, Vaddpd]));
        if self.is_avx512 {
            let choice = if is_min { LESSER } else { GREATER };
            let result = self.op(by_precision(lanes, [Vrangeps, Vrangepd]), left.bytes, args![left, right, choice]);
            self.emit(add, Role::Update, args![result, left, right]).mask = Some(has_nan);
            return result;
        }
        // Of two zeros these yield the second, so both orders together have both signs.
        let name = by_precision(lanes, if is_min { [Vminps, Vminpd] } else { [Vmaxps, Vmaxpd] });
        let (one, other) = (self.op2(name, left, right), self.op2(name, right, left));
        let result = self.bitwise(if is_min { BinaryOp::Or } else { BinaryOp::And }, one, other);
        let nan = self.op2(add, left, right);
        self.blend(lanes, has_nan, nan, result)
    }

    /// Folds the upper half into the lower until one lane is left.
    pub(super) fn reduce(&mut self, fold: Fold, mut lanes: Lanes, mut value: Reg) -> Option<Reg> {
        while lanes.count > 1 {
            lanes.count /= 2;
            let upper = match lanes.bytes() {
                32 => self.op(Vextracti64x4, 32, args![value, 1]),
                16 => self.op(if self.is_avx512 { Vextracti32x4 } else { Vextracti128 }, 16, args![value, 1]),
                bytes => self.op2(Vpsrldq, value, bytes as i32),
            };
            let lower = value.sized(width(lanes));
            value = match fold {
                Fold::Min | Fold::Max => self.extreme(fold == Fold::Min, lanes, lower, upper),
                // The order would show.
                _ if lanes.is_floating() => return None,
                Fold::Add => self.add(lanes, lower, upper),
                Fold::And => self.bitwise(BinaryOp::And, lower, upper),
                Fold::Or => self.bitwise(BinaryOp::Or, lower, upper),
                Fold::Xor => self.bitwise(BinaryOp::Xor, lower, upper),
            };
        }
        Some(value)
    }
}
