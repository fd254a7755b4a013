//! The code heap: one reservation for instructions, and one for the cells that they name. Both are reused.
//!
//! The pages of the first are writable and executable. Cells lie apart, since code writes to its counters.

use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_jit::{BranchProtection, JITBuilder, JITMemoryKind, JITMemoryProvider, JITModule};
use cranelift_module::{DataId, Linkage, Module, ModuleReloc, ModuleResult};
use os::memory::Region;
use parking_lot::Mutex;
use range_alloc::RangeAllocator;

use crate::Error;
use crate::abi::{CODE_SIZE, CODE_START};

/// Every block starts and ends at a multiple of this.
const GRAIN: usize = 32;
const CELLS_SIZE: usize = 160 << 20;
/// Both targets fault at an instruction of these bytes.
const TRAP: u8 = 0xcc;

/// The one symbol that a relocation may name, besides Cranelift's own functions. It stands for [`CODE_START`].
pub fn origin() -> DataId {
    DataId::from_u32(0)
}

pub struct Space {
    region: Region,
    blocks: Mutex<RangeAllocator<usize>>,
}

impl Space {
    fn reserve(start: usize, size: usize) -> io::Result<Space> {
        Ok(Space {
            region: Region::reserve_at(start, size)?,
            blocks: Mutex::new(RangeAllocator::new(start..start + size)),
        })
    }

    pub fn allocate(&self, size: usize, alignment: usize) -> io::Result<Range<usize>> {
        let block = self.blocks.lock().allocate_range_aligned(size.next_multiple_of(GRAIN), alignment.max(GRAIN));
        block.map_err(|_| io::Error::other("the space for compiled code is full"))
    }

    /// # Safety
    /// The block must be of this space, and nothing may use it any more.
    pub unsafe fn free(&self, block: Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe { (block.start as *mut u8).write_bytes(TRAP, block.len()) };
        self.blocks.lock().free_range(block);
    }
}

pub struct CodeHeap {
    pub code: Arc<Space>,
    pub cells: Space,
}

impl CodeHeap {
    pub fn reserve() -> io::Result<CodeHeap> {
        let code = Arc::new(Space::reserve(CODE_START, CODE_SIZE)?);
        code.region.allow_execution()?;
        Ok(CodeHeap { code, cells: Space::reserve(CODE_START + CODE_SIZE, CELLS_SIZE)? })
    }

    /// Copies instructions to a new block, patches them, and makes them fit to run on any thread.
    /// Under `perf record`, Cranelift writes the name to perf's map.
    pub fn place(
        &self,
        name: &str,
        isa: &OwnedTargetIsa,
        bytes: &[u8],
        alignment: u64,
        relocations: &[ModuleReloc],
    ) -> Result<Range<usize>, Error> {
        // A module never forgets a function, so each gets its own.
        let (mut module, block) =
            (JITBuilder::with_isa(isa.clone(), cranelift_module::default_libcall_names()), Arc::new(OnceLock::new()));
        module.memory_provider(Box::new(Lender { space: self.code.clone(), block: block.clone() }));
        module.symbol("origin", CODE_START as *const u8);
        let mut module = JITModule::new(module);
        assert_eq!(module.declare_data("origin", Linkage::Import, false, false).map_err(Box::new)?, origin());
        // Calls go by address, so the module never looks at a signature.
        let id = module.declare_function(name, Linkage::Local, &module.make_signature()).map_err(Box::new)?;
        module.define_function_bytes(id, alignment, bytes, relocations).map_err(Box::new)?;
        module.finalize_definitions().map_err(Box::new)?;
        let block = block.get().cloned().expect("the function has been defined");
        self.code.region.publish_code(block.clone())?;
        Ok(block)
    }
}

/// Gives a module the memory for its one function.
struct Lender {
    space: Arc<Space>,
    block: Arc<OnceLock<Range<usize>>>,
}

impl JITMemoryProvider for Lender {
    fn allocate(&mut self, size: usize, alignment: u64, _: JITMemoryKind) -> io::Result<*mut u8> {
        let block = self.space.allocate(size, alignment as usize)?;
        self.block.set(block.clone()).expect("a function takes one block");
        Ok(block.start as *mut u8)
    }

    unsafe fn free_memory(&mut self) {}

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        Ok(())
    }
}
