//! A compilation in the code heap, with all that lies beside its instructions.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use runtime::threads::{StoppedWorld, compiled};

use crate::support::{Cell, Unit};
use crate::{Backend, Code, Error, Relocatable};

/// Dropping it leaves the code where it is, for good.
pub struct Installed {
    pub unit: Arc<Unit>,
    pub code: Code,
    block: Range<usize>,
    cell_block: Range<usize>,
    cell_count: usize,
}

impl Installed {
    /// What it takes of the code heap.
    pub fn bytes(&self) -> usize {
        self.block.len() + self.cell_block.len()
    }

    /// Has each of its frames leave for the interpreter before it next relies on an assumption. Nothing may call it
    /// any more.
    pub fn invalidate(&self, _: &StoppedWorld) {
        self.flag().store(1, Relaxed);
    }

    pub fn is_invalid(&self) -> bool {
        self.flag().load(Relaxed) != 0
    }

    fn flag(&self) -> &AtomicU32 {
        // SAFETY: all code has this cell, which lives until `free` takes `self`.
        unsafe { &(*self.cells().cast::<Cell>()).counter }
    }

    fn cells(&self) -> *mut [Cell] {
        std::ptr::slice_from_raw_parts_mut(self.cell_block.start as *mut Cell, self.cell_count)
    }
}

impl Backend {
    /// Makes a unit's code ready to run. Nothing calls it yet.
    pub fn install(&self, unit: Arc<Unit>, compiled: Relocatable) -> Result<Installed, Error> {
        let cell_count = compiled.descriptions.len();
        let cell_block = self.heap.cells.allocate(cell_count * size_of::<Cell>(), align_of::<Cell>())?;
        let block = compiled.place(&unit.to_string(), &self.heap, &self.isa, cell_block.start).inspect_err(|_| {
            // SAFETY: no code has got the address.
            unsafe { self.heap.cells.free(cell_block.clone()) }
        })?;
        for (index, description) in compiled.descriptions.into_iter().enumerate() {
            let cell = Cell { counter: AtomicU32::new(0), unit: unit.clone(), description };
            // SAFETY: the block is new, aligned, and large enough.
            unsafe { (cell_block.start as *mut Cell).add(index).write(cell) };
        }
        compiled::register(block.start, compiled.sites);
        let code = Code { address: block.start, size: compiled.bytes.len() };
        Ok(Installed { unit, code, block, cell_block, cell_count })
    }

    /// It looks at no class or method, so those may be gone already.
    ///
    /// # Safety
    /// No frame may run the code, and nothing may call it again. If it has ever run, the world must be stopped.
    pub unsafe fn free(&self, installed: Installed) {
        // SAFETY: the caller's promise, and `install` has filled the cells.
        unsafe {
            compiled::unregister(installed.code.address);
            installed.cells().drop_in_place();
            self.heap.cells.free(installed.cell_block);
            self.heap.code.free(installed.block);
        }
    }
}
