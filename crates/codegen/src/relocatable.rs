//! Compiled code in a form that this run, or a later one, can install.
//!
//! Code names whatever has another address in another run through a symbol: metadata that is not the snapshot's,
//! its own cells, and functions of this executable.

use std::ops::Range;

use cranelift_codegen::Context;
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{Function, InstructionData, LibCall};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_module::{FuncId, ModuleReloc, ModuleRelocTarget};
use runtime::arena;
use runtime::relocation::{self, Address, Moves};
use runtime::threads::compiled::CallSite;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::abi::CODE_START;
use crate::memory::{self, CodeHeap};
use crate::observer::Placement;
use crate::support::{self, Description};
use crate::wide::{self, Kernels};

/// The symbols. An offset from one leads to anything in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Metadata,
    Cells,
    Executable,
}

impl Base {
    /// Cells have no address until the code is installed, so they are named by their offsets.
    pub fn address(self) -> usize {
        match self {
            Base::Metadata => arena::ALL[0].start() as usize,
            Base::Cells => 0,
            Base::Executable => support::serve as *const () as usize,
        }
    }
}

/// Each kind of relocation, with what Cranelift adds to its offset.
const KINDS: [(Reloc, i64); 5] = [
    (Reloc::Abs8, 0),
    (Reloc::X86CallPCRel4, -4),
    (Reloc::Arm64Call, 0),
    (Reloc::Aarch64AdrPrelPgHi21, 0),
    (Reloc::Aarch64AddAbsLo12Nc, 0),
];

#[derive(Serialize, Deserialize)]
enum Target {
    /// By its entry, which is the same in every run.
    Stub(u32),
    Metadata(Address),
    Cell(usize),
    Executable(i32),
    /// A function of a shared library, which moves on its own. Like the next, it cannot be serialised.
    #[serde(skip)]
    Library(usize),
    /// What Cranelift calls where the processor lacks an instruction.
    #[serde(skip)]
    Fallback(LibCall),
}

#[derive(Serialize, Deserialize)]
struct Relocation {
    offset: u32,
    kind: usize,
    target: Target,
}

#[derive(Serialize, Deserialize)]
pub struct Relocatable {
    pub(crate) bytes: serde_bytes::ByteBuf,
    alignment: u64,
    relocations: Vec<Relocation>,
    pub(crate) sites: Vec<CallSite>,
    /// One for each cell.
    pub(crate) descriptions: Vec<Description>,
    #[serde(skip)]
    embeds_address: bool,
    /// Only for an [observer](crate::observer).
    #[serde(skip)]
    pub placement: Option<Placement>,
}

/// Whether the function holds an address of this run as a plain number. A Java constant can only look like one, which
/// costs it its place in the cache and no more.
fn embeds_address(function: &Function) -> bool {
    function.layout.blocks().flat_map(|block| function.layout.block_insts(block)).any(|inst| {
        let InstructionData::UnaryImm { imm, .. } = function.dfg.insts[inst] else { return false };
        u32::try_from(imm.bits()).is_ok_and(arena::is_of_this_run)
    })
}

impl Relocation {
    fn of(reloc: ModuleReloc) -> Relocation {
        let kind = KINDS.iter().position(|&(kind, _)| kind == reloc.kind).expect("Cranelift makes no other kind");
        let offset = reloc.addend - KINDS[kind].1;
        let address = |base: Base| base.address().wrapping_add_signed(offset as isize);
        let target = match reloc.name {
            ModuleRelocTarget::User { namespace: 0, index } => Target::Stub(index),
            ModuleRelocTarget::User { index, .. } if index == Base::Metadata as u32 => {
                Target::Metadata(Address(address(Base::Metadata) as u32))
            }
            ModuleRelocTarget::User { index, .. } if index == Base::Cells as u32 => Target::Cell(offset as usize),
            ModuleRelocTarget::User { .. } => {
                offset.try_into().map_or(Target::Library(address(Base::Executable)), Target::Executable)
            }
            ModuleRelocTarget::LibCall(function) => Target::Fallback(function),
            other => unreachable!("no code names {other}"),
        };
        Relocation { offset: reloc.offset, kind, target }
    }

    fn resolve(&self, cells: usize) -> ModuleReloc {
        let at = |address: usize| (memory::origin().into(), address as i64 - CODE_START as i64);
        let (name, distance) = match self.target {
            Target::Stub(entry) => at(CODE_START + entry as usize),
            Target::Metadata(Address(address)) => at(address as usize),
            Target::Cell(offset) => at(cells + offset),
            Target::Executable(distance) => at(Base::Executable.address().wrapping_add_signed(distance as isize)),
            Target::Library(address) => at(address),
            Target::Fallback(function) => (ModuleRelocTarget::LibCall(function), 0),
        };
        let (kind, bias) = KINDS[self.kind];
        ModuleReloc { offset: self.offset, kind, name, addend: distance + bias }
    }
}

impl Relocatable {
    /// Runs Cranelift on the context's function, and appends the kernels that it calls. The result has no call
    /// sites or cells yet.
    pub(crate) fn emit(context: &mut Context, isa: &OwnedTargetIsa, kernels: &Kernels) -> Result<Relocatable, Error> {
        let embeds_address = embeds_address(&context.func);
        context.compile(&**isa, &mut Default::default()).map_err(|error| error.inner)?;
        Ok(Relocatable { embeds_address, ..Relocatable::of_compiled(context, kernels)? })
    }

    pub(crate) fn of_compiled(context: &Context, kernels: &Kernels) -> Result<Relocatable, Error> {
        let buffer = &context.compiled_code().expect("it has just been compiled").buffer;
        // The id matters only to code that takes its own address, which none does.
        let relocation = |reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, FuncId::from_u32(0));
        let (mut bytes, mut relocations) = (buffer.data().to_vec(), buffer.relocs().iter().map(relocation).collect());
        let alignment = wide::link(kernels, &mut bytes, &mut relocations)?.max(buffer.alignment.into());
        Ok(Relocatable {
            bytes: bytes.into(),
            alignment,
            relocations: relocations.into_iter().map(Relocation::of).collect(),
            sites: Vec::new(),
            descriptions: Vec::new(),
            embeds_address: false,
            placement: None,
        })
    }

    /// Puts the instructions in the heap, for cells that start at this address.
    pub(crate) fn place(
        &self,
        name: &str,
        heap: &CodeHeap,
        isa: &OwnedTargetIsa,
        cells: usize,
    ) -> Result<Range<usize>, Error> {
        let relocations: Vec<_> = self.relocations.iter().map(|relocation| relocation.resolve(cells)).collect();
        heap.place(name, isa, &self.bytes, self.alignment, &relocations)
    }

    /// The bytes to store, and the addresses in them that a later run must find again. `None` if the code is bound to
    /// this run.
    pub fn serialize(&self) -> Option<(Vec<u8>, Vec<u32>)> {
        let (bytes, addresses) = relocation::noting(|| postcard::to_allocvec(self));
        Some((bytes.ok().filter(|_| !self.embeds_address)?, addresses))
    }

    /// Reads what [`Self::serialize`] returned in an earlier run.
    ///
    /// # Safety
    /// That run must have had this build, snapshot, heap layout and [processor](crate::Backend::features). All that the
    /// code assumed must hold in this one, and `moves` must say where its addresses are now.
    pub unsafe fn deserialize(bytes: &[u8], moves: Moves) -> Result<Relocatable, Error> {
        // SAFETY: the caller's promise.
        Ok(unsafe { relocation::applying(moves, || postcard::from_bytes(bytes)) }?)
    }
}
