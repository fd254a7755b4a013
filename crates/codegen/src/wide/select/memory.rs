//! Loads and stores. None touches a byte beyond its lanes.

use classfile::{BasicType, BinaryOp};
use heap::layout::REFERENCE_SHIFT;
use iced_x86::Code;
use iced_x86::Mnemonic::{self, *};
use optimizer::ir::kernel::{Address, Lanes, Var};

use super::{Selector, by_size, integers, ones, width};
use crate::wide::machine::{Arg, Base, Memory, Reg, Role};

impl Selector<'_> {
    pub(super) fn address(&self, Address { base, index, scale, offset }: Address) -> Memory {
        let scale = if index.is_some() { scale } else { 1 };
        Memory { base: Base::Reg(self.vars[base]), index: index.map(|index| self.vars[index]), scale, offset }
    }

    pub(super) fn load_word(&mut self, ty: BasicType, at: Memory) -> Reg {
        match ty {
            BasicType::Boolean => self.half_word_op(Code::Movzx_r32_rm8, args![at]),
            BasicType::Char => self.half_word_op(Code::Movzx_r32_rm16, args![at]),
            BasicType::Byte => self.word_op(Code::Movsx_r64_rm8, args![at]),
            BasicType::Short => self.word_op(Code::Movsx_r64_rm16, args![at]),
            BasicType::Int => self.word_op(Movsxd, args![at]),
            BasicType::Float => self.half_word_op(Mov, args![at]),
            BasicType::Long | BasicType::Double => self.word_op(Mov, args![at]),
            BasicType::Reference => {
                let bits = self.half_word_op(Mov, args![at]);
                self.update(Shl, bits, &[Arg::Immediate(REFERENCE_SHIFT.into())])
            }
        }
    }

    /// From memory, or from the first lane of a register.
    pub(super) fn broadcast(&mut self, lanes: Lanes, from: Arg) -> Reg {
        self.op(by_size(lanes, [Vpbroadcastb, Vpbroadcastw, Vpbroadcastd, Vpbroadcastq]), width(lanes), &[from])
    }

    pub(super) fn splat(&mut self, lanes: Lanes, word: Reg) -> Reg {
        let from = if self.is_avx512 { word.sized(lanes.ty.size().max(4)) } else { self.op(Vmovq, 16, args![word]) };
        self.broadcast(lanes, from.into())
    }

    /// The instruction that moves lanes under a mask, and the mask with nothing beyond the lanes.
    fn masked_move(&mut self, lanes: Lanes, mask: Reg) -> Option<(Mnemonic, Reg)> {
        if self.is_avx512 {
            return Some((by_size(lanes, [Vmovdqu8, Vmovdqu16, Vmovdqu32, Vmovdqu64]), mask));
        }
        let name = by_size(lanes, [None, None, Some(Vpmaskmovd), Some(Vpmaskmovq)])?;
        if lanes.bytes() == width(lanes) {
            return Some((name, mask));
        }
        let within = self.pooled(integers(lanes, 8), &[ones(lanes.bytes() * 8), 0]);
        Some((name, self.bitwise(BinaryOp::And, mask, within)))
    }

    pub(super) fn load(&mut self, lanes: Lanes, at: Memory, mask: Option<Reg>) -> Option<Reg> {
        let Some(mask) = mask else {
            let name = match lanes.bytes() {
                1 => Vpbroadcastb,
                2 => Vpbroadcastw,
                4 => Vmovd,
                8 => Vmovq,
                _ => Vmovups,
            };
            return Some(self.op(name, width(lanes), args![at]));
        };
        let (name, mask) = self.masked_move(lanes, mask)?;
        Some(match self.is_avx512 {
            true => self.masked_op(name, width(lanes), mask, args![at]),
            false => self.op(name, width(lanes), args![mask, at]),
        })
    }

    pub(super) fn store(&mut self, to: Address, value: Var, mask: Option<Var>) -> Option<()> {
        let (at, reg) = (self.address(to), self.vars[value]);
        let Some(lanes) = self.kernel.vars[value].lanes() else {
            self.emit(Mov, Role::Read, args![at, reg]);
            return Some(());
        };
        let masked = mask.map_or(Some(None), |mask| self.masked_move(lanes, self.vars[mask]).map(Some))?;
        match (masked, lanes.bytes()) {
            (Some((name, mask)), _) if self.is_avx512 => self.emit(name, Role::Read, args![at, reg]).mask = Some(mask),
            (Some((name, mask)), _) => _ = self.emit(name, Role::Read, args![at, mask, reg]),
            (None, 1) => _ = self.emit(Vpextrb, Role::Read, args![at, reg, 0]),
            (None, 2) => _ = self.emit(Vpextrw, Role::Read, args![at, reg, 0]),
            (None, 4) => _ = self.emit(Vmovd, Role::Read, args![at, reg]),
            (None, 8) => _ = self.emit(Vmovq, Role::Read, args![at, reg]),
            (None, _) => _ = self.emit(Vmovups, Role::Read, args![at, reg]),
        }
        Some(())
    }

    /// The instruction clears its mask, so it gets one of its own: no move makes that, as a move may be removed.
    pub(super) fn gather(&mut self, lanes: Lanes, at: Memory, mask: Option<Reg>) -> Option<Reg> {
        let name = by_size(lanes, [None, None, Some(Vpgatherdd), Some(Vpgatherdq)])?;
        let mask = match mask {
            Some(mask) => mask,
            None if self.is_avx512 => self.mask_constant(ones(lanes.count)),
            None => self.constant(lanes, &[-1]),
        };
        let ((_, mask), result) = (self.masked_move(lanes, mask)?, self.constant(lanes, &[0]));
        if self.is_avx512 {
            let own = self.mask_op(Korq, args![mask, mask]);
            self.emit(name, Role::Update, args![result, at]).mask = Some(own);
        } else {
            let own = self.bitwise(BinaryOp::Or, mask, mask);
            self.emit(name, Role::Update, args![result, at, own]);
        }
        Some(result)
    }
}
