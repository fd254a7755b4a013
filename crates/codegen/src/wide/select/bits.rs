//! Shifts, rotations and counts of bits, on vectors.

use classfile::BasicType::{Byte, Int, Long, Short};
use classfile::BinaryOp::{self, And, Or, Shl, Shr, Ushr, Xor};
use iced_x86::Mnemonic::{
    INVALID, Vplzcntd, Vplzcntq, Vpmaddubsw, Vpmaddwd, Vpopcntb, Vpopcntd, Vpopcntq, Vpopcntw, Vprold, Vprolq, Vprolvd,
    Vprolvq, Vpsadbw, Vpshufb, Vpslld, Vpsllq, Vpsllvd, Vpsllvq, Vpsllvw, Vpsllw, Vpsrad, Vpsraq, Vpsravd, Vpsravq,
    Vpsravw, Vpsraw, Vpsrld, Vpsrlq, Vpsrlvd, Vpsrlvq, Vpsrlvw, Vpsrlw,
};
use optimizer::ir::kernel::Lanes;

use super::{Selector, bits_of, by_size, integers, ones};
use crate::wide::machine::{Arg, Reg};

impl Selector<'_> {
    /// By an immediate or by a vector.
    pub(super) fn shift(&mut self, op: BinaryOp, lanes: Lanes, value: Reg, count: Arg) -> Reg {
        if op == Shr && (lanes.ty == Byte || lanes.ty == Long && !self.is_avx512) {
            let sign = self.constant(lanes, &[1 << (bits_of(lanes) - 1)]);
            let [value, sign] = [value, sign].map(|bits| self.shift(Ushr, lanes, bits, count));
            return self.flip_and_subtract(lanes, value, sign);
        }
        let names = match (op, count) {
            (_, Arg::Immediate(count)) if lanes.ty == Byte => {
                let shifted = self.shift(op, integers(lanes, 2), value, Arg::Immediate(count));
                return self.bitwise_with(And, lanes, shifted, if op == Shl { 0xff << count } else { 0xff >> count });
            }
            (_, Arg::Reg(count)) if lanes.ty == Byte || lanes.ty.size() == 2 && !self.is_avx512 => {
                return self.shift_in_pairs(op, lanes, value, count);
            }
            (Shl, Arg::Immediate(_)) => [INVALID, Vpsllw, Vpslld, Vpsllq],
            (Shr, Arg::Immediate(_)) => [INVALID, Vpsraw, Vpsrad, Vpsraq],
            (_, Arg::Immediate(_)) => [INVALID, Vpsrlw, Vpsrld, Vpsrlq],
            (Shl, _) => [INVALID, Vpsllvw, Vpsllvd, Vpsllvq],
            (Shr, _) => [INVALID, Vpsravw, Vpsravd, Vpsravq],
            _ => [INVALID, Vpsrlvw, Vpsrlvd, Vpsrlvq],
        };
        self.op2(by_size(lanes, names), value, count)
    }

    /// Shifts the even lanes and then the odd ones, each alone in the upper half of a lane of twice the size.
    fn shift_in_pairs(&mut self, op: BinaryOp, lanes: Lanes, value: Reg, counts: Reg) -> Reg {
        let (pairs, half, low) = (integers(lanes, 2 * lanes.ty.size()), bits_of(lanes), ones(bits_of(lanes) as u32));
        let even = (self.shift(Shl, pairs, value, half.into()), self.bitwise_with(And, pairs, counts, low));
        let odd = (self.bitwise_with(And, pairs, value, !low), self.shift(Ushr, pairs, counts, half.into()));
        let [even, odd] = [even, odd].map(|(value, counts)| self.shift(op, pairs, value, counts.into()));
        let (even, odd) = (self.shift(Ushr, pairs, even, half.into()), self.bitwise_with(And, pairs, odd, !low));
        self.bitwise(Or, even, odd)
    }

    pub(super) fn rotate_left(&mut self, lanes: Lanes, value: Reg, count: Arg) -> Reg {
        let bits = i64::from(bits_of(lanes));
        let rest = match (count, lanes.ty) {
            (Arg::Immediate(_), Int) if self.is_avx512 => return self.op2(Vprold, value, count),
            (Arg::Immediate(_), Long) if self.is_avx512 => return self.op2(Vprolq, value, count),
            (_, Int) if self.is_avx512 => return self.op2(Vprolvd, value, count),
            (_, Long) if self.is_avx512 => return self.op2(Vprolvq, value, count),
            (Arg::Immediate(count), _) => Arg::Immediate(bits - count),
            _ => {
                let all = self.constant(lanes, &[bits]);
                self.subtract(lanes, all, count).into()
            }
        };
        let (high, low) = (self.shift(Shl, lanes, value, count), self.shift(Ushr, lanes, value, rest));
        self.bitwise(Or, high, low)
    }

    /// Without an instruction for it, each half of each byte is looked up in a table.
    pub(super) fn bit_count(&mut self, lanes: Lanes, value: Reg) -> Reg {
        if self.is_avx512 {
            return self.op(by_size(lanes, [Vpopcntb, Vpopcntw, Vpopcntd, Vpopcntq]), value.bytes, args![value]);
        }
        let (bytes, shorts) = (integers(lanes, 1), integers(lanes, 2));
        let table = self.constant(bytes, &std::array::from_fn::<_, 16, _>(|half| half.count_ones().into()));
        let halves = [self.bitwise_with(And, bytes, value, 0xf), self.shift(Ushr, bytes, value, 4.into())];
        let [low, high] = halves.map(|half| self.op2(Vpshufb, table, half));
        let counts = self.add(bytes, low, high);
        let sums: &[_] = match lanes.ty {
            Byte => &[],
            Short => &[(Vpmaddubsw, bytes, 1)],
            Long => &[(Vpsadbw, bytes, 0)],
            _ => &[(Vpmaddubsw, bytes, 1), (Vpmaddwd, shorts, 1)],
        };
        sums.iter().fold(counts, |counts, &(name, parts, factor)| {
            let factor = self.pooled(parts, &[factor]);
            self.op2(name, counts, factor)
        })
    }

    pub(super) fn leading_zeros(&mut self, lanes: Lanes, value: Reg) -> Reg {
        if self.is_avx512 && lanes.ty.size() >= 4 {
            return self.op(if lanes.ty == Int { Vplzcntd } else { Vplzcntq }, value.bytes, args![value]);
        }
        let smeared = (0..bits_of(lanes).ilog2()).fold(value, |value, round| {
            let shifted = self.shift(Ushr, lanes, value, (1 << round).into());
            self.bitwise(Or, value, shifted)
        });
        let leading = self.bitwise_with(Xor, lanes, smeared, -1);
        self.bit_count(lanes, leading)
    }

    pub(super) fn trailing_zeros(&mut self, lanes: Lanes, value: Reg) -> Reg {
        let minus_one = self.pooled(lanes, &[-1]);
        let less = self.add(lanes, value, minus_one);
        let trailing = self.and_not(less, value);
        self.bit_count(lanes, trailing)
    }

    pub(super) fn reverse_bytes(&mut self, lanes: Lanes, value: Reg) -> Reg {
        let last = i64::from(lanes.ty.size() - 1);
        let picks = self.pooled(integers(lanes, 1), &std::array::from_fn::<_, 16, _>(|byte| byte as i64 ^ last));
        self.op2(Vpshufb, value, picks)
    }
}
