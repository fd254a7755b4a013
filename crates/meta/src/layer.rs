//! What one process has added to the arenas on top of its snapshot, for other runs with that snapshot to map.

use std::fs::File;
use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::arena::{ALL, Arena, CELLS, CLASS_FILES, INSTRUCTIONS, METADATA, METHOD_STATES, region};

/// The largest page size. A layer's shareable parts start and end at multiples of it.
pub const ALIGNMENT: usize = 64 << 10;

/// The addresses in each arena.
#[derive(Serialize, Deserialize)]
pub struct Layer([Range<u32>; ALL.len()]);

/// Returns where each arena goes on.
fn pad() -> [u32; ALL.len()] {
    // The descriptions of methods go with their states.
    for arena in [METHOD_STATES, METADATA, INSTRUCTIONS, CLASS_FILES] {
        let end = arena.permanent().end as usize;
        arena.allocate(end.next_multiple_of(ALIGNMENT) - end);
    }
    ALL.map(|arena| arena.permanent().end)
}

impl Layer {
    /// What `fill` adds. It must change nothing that was there before.
    pub fn of<T>(fill: impl FnOnce() -> T) -> (Layer, T) {
        let (starts, result, ends) = (pad(), fill(), pad());
        (Layer(std::array::from_fn(|index| starts[index]..ends[index])), result)
    }

    fn parts(&self) -> impl Iterator<Item = (Arena, Range<usize>)> {
        ALL.into_iter().zip(&self.0).map(|(arena, part)| (arena, part.start as usize..part.end as usize))
    }

    fn shareable(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts().filter(|(arena, part)| arena.is_shareable() && !part.is_empty()).map(|(_, part)| part)
    }

    /// What to write to a file, in order.
    ///
    /// # Safety
    /// This process must have made the layer, and no thread may be changing it.
    pub unsafe fn contents(&self) -> impl Iterator<Item = &[u8]> {
        // SAFETY: the caller's promise.
        self.shareable().map(|part| unsafe { std::slice::from_raw_parts(part.start as *const u8, part.len()) })
    }

    /// Must follow the snapshot directly. After an error the layer's addresses are unusable.
    ///
    /// # Safety
    /// The file must hold its [contents](Self::contents) at `offset`, from a process with the same snapshot, and must
    /// never change.
    pub unsafe fn map(&self, file: &File, mut offset: usize) -> io::Result<()> {
        assert!(pad().iter().eq(self.0.iter().map(|part| &part.start)), "nothing comes between snapshot and layer");
        self.parts().for_each(|(arena, part)| _ = arena.allocate(part.end - arena.permanent().end as usize));
        for part in self.shareable() {
            region().map_file(part.start, file, offset as u64, part.len())?;
            offset += part.len();
        }
        Ok(())
    }

    /// Takes the page faults of the parts that a run writes all over.
    pub fn populate(&self) {
        let written = [METADATA, METHOD_STATES, CELLS, INSTRUCTIONS].map(Arena::start);
        for start in written {
            self.parts().filter(|(arena, _)| arena.start() == start).for_each(|(_, part)| region().populate(part));
        }
    }
}
