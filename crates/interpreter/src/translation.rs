//! A method's encoded instructions, with what it takes to walk and unwind its frames.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use regcode::{Handler, Liveness, Position, Reg, SlotKinds};
use runtime::arena::{CELLS, CLASS_FILES, METADATA, Slice};
use runtime::owner::Swept;
use runtime::{Id, Method, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cells::stored;
use crate::encode::encode;
use crate::op::Op;
use crate::operation::Operation;
use crate::trace;

pub struct Translation {
    pub ops: Slice<Op>,
    /// The positions of the backward jumps.
    loops: Slice<Position>,
    offsets: Slice<u16>,
    pub handlers: Slice<Handler>,
    /// One bit for each instruction.
    thrown: Slice<AtomicU8>,
    pub stack_base: Reg,
    pub frame_size: u16,
}

impl Translation {
    pub fn of(method: Method) -> Result<&'static Translation> {
        if let Some(translation) = Self::existing(method) {
            return Ok(translation);
        }
        let body = method.translate(trace::folding(method))?;
        let owner = method.owner();
        let ops = encode(&body, owner);
        ops.get().iter().for_each(Op::fuse);
        let loops: Vec<Position> =
            body.positions().filter(|&position| ops[position as usize].operation() == Operation::Loop).collect();
        let translation = METADATA.of(owner).add(Translation {
            ops,
            loops: METADATA.of(owner).copy(&loops),
            offsets: CLASS_FILES.of(owner).copy(&body.offsets),
            handlers: CLASS_FILES.of(owner).copy(&body.handlers),
            thrown: CELLS.of(owner).zeroed(body.instrs.len().div_ceil(8)),
            stack_base: body.stack_base(),
            frame_size: body.frame_size,
        });
        _ = method.translation_cell().compare_exchange(0, translation.bits(), AcqRel, Acquire);
        Ok(Self::of_running(method))
    }

    #[inline]
    pub fn existing(method: Method) -> Option<&'static Translation> {
        let address = method.translation_cell().load(Acquire);
        // SAFETY: only `of` writes the cell.
        (address != 0).then(|| unsafe { stored(address) })
    }

    #[inline]
    pub fn of_running(method: Method) -> &'static Translation {
        Self::existing(method).expect("a method with a frame has been translated")
    }

    pub fn op(&self, position: Position) -> &'static Op {
        &self.ops.get()[position as usize]
    }

    pub fn position_of(&self, instruction: u32) -> Position {
        (instruction - self.ops.address()) / size_of::<Op>() as u32
    }

    /// Fuses the instructions whose sequences can reach one that has just been linked.
    pub fn fuse_around(&self, linked: &Op) {
        let position = self.position_of(linked.address());
        let loops = self.loops.iter().copied().filter(|&jump| self.op(jump).x() == linked.address());
        (position.saturating_sub(2)..=position).chain(loops).for_each(|start| self.op(start).fuse());
    }

    pub fn offset_at(&self, instruction: u32) -> u16 {
        self.offsets[self.position_of(instruction) as usize]
    }

    pub fn has_thrown(&self, position: Position) -> bool {
        self.thrown[position as usize / 8].load(Relaxed) & 1 << (position % 8) != 0
    }

    pub fn mark_thrown(&self, position: Position) {
        if !self.has_thrown(position) {
            self.thrown[position as usize / 8].fetch_or(1 << (position % 8), Relaxed);
        }
    }
}

/// The frame map of an instruction. Few instructions are ever under a collection, so each is worked out on demand.
pub fn references_at(method: Method, instruction: u32) -> &'static [Reg] {
    static MAPS: Swept<FxHashMap<(Method, u32), &[Reg]>> = Swept::new(FxHashMap::with_hasher(FxBuildHasher), |maps| {
        maps.retain(|(method, _), _| !method.owner().is_dead());
    });
    MAPS.lock().entry((method, instruction)).or_insert_with(|| {
        let body = method.translate(trace::folding(method)).expect("the method has been translated before");
        let position = Translation::of_running(method).position_of(instruction);
        CELLS.of(method.owner()).copy(&SlotKinds::of(&body).references(&body, &Liveness::of(&body), position)).get()
    })
}
