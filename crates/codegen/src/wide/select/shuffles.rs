//! Moves between lanes.
//!
//! AVX-512 picks any lane of any size. AVX2 picks `int`s from anywhere, but bytes only within each half of a register.

use classfile::BinaryOp;
use iced_x86::Mnemonic::*;
use optimizer::ir::kernel::Lanes;

use super::{Selector, by_size, integers, width};
use crate::wide::machine::Reg;

/// For `vpshufb`, a pick that yields zero.
const NOTHING: i64 = 0x80;
/// For `vpermq`, which names four `long`s by two bits each.
const SWAPPED_HALVES: i32 = 0b01_00_11_10;
const LOWER_HALF_TWICE: i32 = 0b01_00_01_00;
const UPPER_HALF_TWICE: i32 = 0b11_10_11_10;

impl Selector<'_> {
    /// The result has a lane for each pick, be they more or fewer than those of a source.
    pub(super) fn shuffle(&mut self, from: Lanes, sources: [Reg; 2], picks: &[u8]) -> Reg {
        let (size, to) = (from.ty.size(), Lanes { count: picks.len() as u32, ..from });
        let bytes = width(from).max(width(to));
        // Each is the number of a source and of a lane in it.
        let pick = |&pick: &u8| {
            (usize::from(u32::from(pick) >= from.count && sources[0] != sources[1]), u32::from(pick) % from.count)
        };
        let picks: Vec<(usize, u32)> = picks.iter().map(pick).collect();
        let (whole, sources) = (Lanes { count: bytes / size, ..from }, sources.map(|source| source.sized(bytes)));
        let is_run = picks.iter().zip(0..).all(|(&pick, lane)| pick == (picks[0].0, picks[0].1 + lane));
        let (source, start) = (sources[picks[0].0], picks[0].1 * size);
        let result = match start {
            0 if is_run => source,
            0 if picks.iter().all(|&pick| pick == picks[0]) => self.broadcast(to, source.sized(16).into()),
            _ if is_run && start + to.bytes() <= 16 => self.op2(Vpsrldq, source.sized(16), start as i32),
            _ if self.is_avx512 => self.shuffle_anywhere(whole, sources, &picks),
            _ if size >= 4 && bytes == 32 => self.shuffle_ints(whole, sources, &parts(&picks, size / 4)),
            _ => self.shuffle_bytes(integers(whole, 1), sources, &parts(&picks, size)),
        };
        result.sized(width(to))
    }

    fn shuffle_anywhere(&mut self, lanes: Lanes, sources: [Reg; 2], picks: &[(usize, u32)]) -> Reg {
        let numbers = picks.iter().map(|&(source, lane)| i64::from(source as u32 * lanes.count + lane));
        let numbers = self.constant(lanes, &numbers.collect::<Vec<_>>());
        if picks.iter().all(|pick| pick.0 == picks[0].0) && lanes.bytes() > 16 {
            return self.permute(lanes, sources[picks[0].0], numbers);
        }
        self.update(by_size(lanes, [Vpermi2b, Vpermi2w, Vpermi2d, Vpermi2q]), numbers, args![sources[0], sources[1]])
    }

    fn shuffle_ints(&mut self, lanes: Lanes, sources: [Reg; 2], picks: &[(usize, u32)]) -> Reg {
        let numbers = self.constant(integers(lanes, 4), &picks.iter().map(|pick| pick.1.into()).collect::<Vec<_>>());
        if picks.iter().all(|pick| pick.0 == picks[0].0) {
            return self.op2(Vpermd, numbers, sources[picks[0].0]);
        }
        let [first, second] = sources.map(|source| self.op2(Vpermd, numbers, source));
        let of_second: i32 = picks.iter().zip(0..).map(|(pick, lane)| (pick.0 as i32) << lane).sum();
        self.op(Vpblendd, 32, args![first, second, of_second])
    }

    fn shuffle_bytes(&mut self, bytes: Lanes, sources: [Reg; 2], picks: &[(usize, u32)]) -> Reg {
        let mut result = None;
        for (source, crosses) in [(0, false), (0, true), (1, false), (1, true)] {
            let number = |(&(from, byte), to): (&(usize, u32), u32)| {
                if from == source && (byte / 16 != to / 16) == crosses { i64::from(byte % 16) } else { NOTHING }
            };
            let numbers: Vec<i64> = picks.iter().zip(0..).map(number).collect();
            if numbers.iter().any(|&number| number != NOTHING) {
                let source = if crosses { self.op2(Vpermq, sources[source], SWAPPED_HALVES) } else { sources[source] };
                let numbers = self.pooled(bytes, &numbers);
                let part = self.op2(Vpshufb, source, numbers);
                result = Some(result.map_or(part, |others| self.bitwise(BinaryOp::Or, others, part)));
            }
        }
        result.expect("there is a pick")
    }

    /// Picks the lanes whose numbers are in another vector.
    pub(super) fn permute(&mut self, lanes: Lanes, source: Reg, numbers: Reg) -> Reg {
        let size = lanes.ty.size();
        if size == 4 && width(lanes) == 16 {
            return self.op2(Vpermilps, source, numbers);
        }
        if size == 4 || self.is_avx512 && (size < 8 || width(lanes) > 16) {
            return self.op2(by_size(lanes, [Vpermb, Vpermw, Vpermd, Vpermq]), numbers, source);
        }
        // The number of each lane's first byte goes to all its bytes, which then count up from it.
        let (bytes, mut numbers) = (integers(lanes, 1), numbers);
        if size > 1 {
            let (firsts, steps): (Vec<i64>, Vec<i64>) =
                (0..16).map(|byte| (byte, byte % i64::from(size))).map(|(byte, step)| (byte - step, step)).unzip();
            let (firsts, steps) = (self.pooled(bytes, &firsts), self.pooled(bytes, &steps));
            numbers = self.shift(BinaryOp::Shl, lanes, numbers, (size.ilog2() as i32).into());
            numbers = self.op2(Vpshufb, numbers, firsts);
            numbers = self.add(bytes, numbers, steps);
        }
        if width(lanes) == 16 {
            return self.op2(Vpshufb, source, numbers);
        }
        let [lower, upper] = [LOWER_HALF_TWICE, UPPER_HALF_TWICE].map(|half| {
            let half = self.op2(Vpermq, source, half);
            self.op2(Vpshufb, half, numbers)
        });
        let is_upper = self.op2(Vpsllw, numbers, 3);
        self.blend(bytes, is_upper, upper, lower)
    }
}

/// The same picks, for lanes that are each cut into so many parts.
fn parts(picks: &[(usize, u32)], count: u32) -> Vec<(usize, u32)> {
    picks.iter().flat_map(|&(source, lane)| (0..count).map(move |part| (source, lane * count + part))).collect()
}
