//! The one reservation for code. Its pages are writable and executable, and nothing in it is ever freed.

use std::io;

use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider};
use cranelift_module::{ModuleError, ModuleResult};
use os::memory::Region;

use crate::abi::{CODE_SIZE, CODE_START};

pub struct CodeMemory {
    region: Region,
    next: usize,
    /// Every processor sees the instructions below this.
    flushed: usize,
}

impl CodeMemory {
    pub fn reserve() -> io::Result<CodeMemory> {
        let region = Region::reserve_at(CODE_START, CODE_SIZE)?;
        region.allow_execution()?;
        Ok(CodeMemory { region, next: CODE_START, flushed: CODE_START })
    }
}

impl JITMemoryProvider for CodeMemory {
    fn allocate(&mut self, size: usize, align: u64, _: JITMemoryKind) -> io::Result<*mut u8> {
        let start = self.next.next_multiple_of(align as usize);
        if start + size > self.region.end() {
            return Err(io::Error::other("the space for compiled code is full"));
        }
        self.next = start + size;
        Ok(start as *mut u8)
    }

    unsafe fn free_memory(&mut self) {}

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        let start = std::mem::replace(&mut self.flushed, self.next);
        self.region.publish_code(start..self.next).map_err(|err| ModuleError::Allocation { err })
    }
}
