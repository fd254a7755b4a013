//! Java's casts, on vectors.

use classfile::BasicType::{Double, Float, Int, Long};
use classfile::BinaryOp;
use iced_x86::Mnemonic::*;
use optimizer::ir::kernel::{Lanes, Relation};

use super::{Selector, bits_of, integers, ones, width};
use crate::wide::machine::Reg;

impl Selector<'_> {
    pub(super) fn convert(&mut self, from: Lanes, to: Lanes, value: Reg) -> Option<Reg> {
        let name = match (from.ty, to.ty) {
            _ if from.ty == to.ty => return Some(value),
            _ if !from.is_floating() && !to.is_floating() => return Some(self.resize(from, to, value)),
            _ if from.ty.size() < 4 || to.ty.size() < 4 => {
                let ints = Lanes { ty: Int, ..from };
                let value = self.convert(from, ints, value)?;
                return self.convert(ints, to, value);
            }
            (Long, _) | (_, Long) if !self.is_avx512 => return None,
            (_, Int | Long) => return Some(self.truncate(from, to, value)),
            (Float, _) => Vcvtps2pd,
            (Double, _) => Vcvtpd2ps,
            (Int, Float) => Vcvtdq2ps,
            (Int, _) => Vcvtdq2pd,
            (_, Float) => Vcvtqq2ps,
            _ => Vcvtqq2pd,
        };
        Some(self.op(name, width(to), args![value]))
    }

    /// The instructions yield the least integer for NaN, and for what is too large as well as too small.
    fn truncate(&mut self, from: Lanes, to: Lanes, value: Reg) -> Reg {
        let (is_number, zero) = (self.compare(Relation::Equal, from, value, value), self.constant(from, &[0]));
        let value = self.blend(from, is_number, value, zero);
        let name = match (from.ty, to.ty) {
            (Double, Int) => {
                let most = self.pooled(from, &[f64::from(i32::MAX).to_bits() as i64]);
                let value = self.op2(Vminpd, value, most);
                return self.op(Vcvttpd2dq, width(to), args![value]);
            }
            (Double, _) => Vcvttpd2qq,
            (_, Int) => Vcvttps2dq,
            _ => Vcvttps2qq,
        };
        let limit = 2f64.powi(bits_of(to) - 1);
        let limit = if from.ty == Float { (limit as f32).to_bits().into() } else { limit.to_bits() as i64 };
        let (limit, most) = (self.constant(from, &[limit]), self.constant(to, &[ones(bits_of(to) as u32 - 1)]));
        let (is_large, result) =
            (self.compare(Relation::LessOrEqual, from, limit, value), self.op(name, width(to), args![value]));
        self.blend(to, is_large, most, result)
    }

    /// Between integers of any sizes, with their signs.
    pub(super) fn resize(&mut self, from: Lanes, to: Lanes, value: Reg) -> Reg {
        let name = match (from.ty.size(), to.ty.size()) {
            (from_size, to_size) if from_size <= to_size => return self.extend(from, to, value, true),
            (4, 2) if !self.is_avx512 && from.bytes() == 32 => {
                let low_bits = self.bitwise_with(BinaryOp::And, from, value, 0xffff);
                let upper = self.op(Vextracti128, 16, args![low_bits, 1]);
                return self.op2(Vpackusdw, low_bits.sized(16), upper);
            }
            (from_size, to_size) if !self.is_avx512 => {
                let picks: Vec<u8> = (0..to.count).map(|lane| (lane * from_size / to_size) as u8).collect();
                return self.shuffle(integers(from, to_size), [value, value], &picks);
            }
            (2, _) => Vpmovwb,
            (4, 1) => Vpmovdb,
            (4, _) => Vpmovdw,
            (_, 1) => Vpmovqb,
            (_, 2) => Vpmovqw,
            _ => Vpmovqd,
        };
        self.op(name, width(to), args![value])
    }

    pub(super) fn extend(&mut self, from: Lanes, to: Lanes, value: Reg, is_signed: bool) -> Reg {
        let names = match (from.ty.size(), to.ty.size()) {
            (1, 2) => [Vpmovzxbw, Vpmovsxbw],
            (1, 4) => [Vpmovzxbd, Vpmovsxbd],
            (1, 8) => [Vpmovzxbq, Vpmovsxbq],
            (2, 4) => [Vpmovzxwd, Vpmovsxwd],
            (2, 8) => [Vpmovzxwq, Vpmovsxwq],
            (4, 8) => [Vpmovzxdq, Vpmovsxdq],
            _ => return value,
        };
        self.op(names[usize::from(is_signed)], width(to), args![value])
    }
}
