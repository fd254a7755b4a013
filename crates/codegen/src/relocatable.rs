//! Compiled code in a form that a later run can install.
//!
//! Code names whatever has another address in another run through a symbol: metadata that is not the snapshot's,
//! the descriptions that it hands to the runtime, and functions of this executable.

use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{Function, InstructionData};
use cranelift_module::{DataId, FuncId, ModuleReloc, ModuleRelocTarget};
use runtime::relocation::{self, Address, Moves};
use runtime::threads::compiled::CallSite;
use runtime::{Id, arena};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::support::deoptimize::Exit;
use crate::support::{self, Description, Kept, Service, Unit};

/// The two symbols, as the backend declares them first. An offset from one leads to anything in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Metadata,
    Executable,
}

impl Base {
    pub const ALL: [Base; 2] = [Base::Metadata, Base::Executable];

    pub fn address(self) -> usize {
        match self {
            Base::Metadata => arena::ALL[0].start() as usize,
            Base::Executable => support::serve as *const () as usize,
        }
    }

    pub fn id(self) -> DataId {
        DataId::from_u32(self as u32)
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
    Stub(u32),
    Metadata(Address),
    Description(usize),
    /// A function of a shared library is further away than this, and moves on its own.
    Executable(i32),
}

#[derive(Serialize, Deserialize)]
struct Relocation {
    offset: u32,
    kind: usize,
    target: Target,
}

#[derive(Serialize, Deserialize)]
pub struct Parts<Sites, Described> {
    pub(crate) bytes: serde_bytes::ByteBuf,
    pub(crate) alignment: u64,
    relocations: Vec<Relocation>,
    pub(crate) sites: Sites,
    descriptions: Vec<Described>,
}

/// Code that has just been installed.
pub type Relocatable = Parts<&'static [CallSite], Kept>;
pub(crate) type Loaded = Parts<Vec<CallSite>, Description<Service, Exit>>;

/// Whether the function holds an address of this run as a plain number. A Java constant can only look like one, which
/// costs it its place in the cache and no more.
pub(crate) fn embeds_address(function: &Function) -> bool {
    function.layout.blocks().flat_map(|block| function.layout.block_insts(block)).any(|inst| {
        let InstructionData::UnaryImm { imm, .. } = function.dfg.insts[inst] else { return false };
        u32::try_from(imm.bits()).is_ok_and(arena::is_of_this_run)
    })
}

impl Relocatable {
    /// `None` if the code names something that a later run could not find.
    pub(crate) fn new(
        bytes: Vec<u8>,
        alignment: u64,
        relocations: &[ModuleReloc],
        sites: &'static [CallSite],
        descriptions: Vec<(u32, Kept)>,
    ) -> Option<Self> {
        let numbers: FxHashMap<u32, usize> = descriptions.iter().map(|&(address, _)| address).zip(0..).collect();
        let relocation = |reloc: &ModuleReloc| {
            let kind = KINDS.iter().position(|&(kind, _)| kind == reloc.kind)?;
            let offset = reloc.addend - KINDS[kind].1;
            let target = match reloc.name {
                ModuleRelocTarget::User { namespace: 0, index } => Target::Stub(index),
                ModuleRelocTarget::User { index, .. } if index == Base::Metadata as u32 => {
                    let address = (Base::Metadata.address() as i64 + offset) as u32;
                    numbers
                        .get(&address)
                        .map_or(Target::Metadata(Address(address)), |&number| Target::Description(number))
                }
                ModuleRelocTarget::User { .. } => Target::Executable(offset.try_into().ok()?),
                _ => return None,
            };
            Some(Relocation { offset: reloc.offset, kind, target })
        };
        let relocations = relocations.iter().map(relocation).collect::<Option<_>>()?;
        let descriptions = descriptions.into_iter().map(|(_, kept)| kept).collect();
        Some(Parts { bytes: bytes.into(), alignment, relocations, sites, descriptions })
    }

    /// The bytes to store, and the addresses in them that a later run must find again.
    pub fn serialize(&self) -> Option<(Vec<u8>, Vec<u32>)> {
        let (bytes, addresses) = relocation::noting(|| postcard::to_allocvec(self));
        Some((bytes.ok()?, addresses))
    }
}

impl Loaded {
    /// # Safety
    /// As for [`relocation::applying`].
    pub(crate) unsafe fn deserialize(unit: &'static Unit, bytes: &[u8], moves: Moves) -> postcard::Result<Loaded> {
        support::LOADING.set(Some(unit));
        // SAFETY: the caller's promise.
        unsafe { relocation::applying(moves, || postcard::from_bytes(bytes)) }
    }

    /// Gives the descriptions their places in this run, and says how to patch the code.
    pub(crate) fn link(&mut self) -> Vec<ModuleReloc> {
        let keep = |description| match description {
            Description::Service(service) => arena::CELLS.add(service).bits(),
            Description::Exit(exit) => arena::CELLS.add(exit).bits(),
            Description::Counter => arena::CELLS.add(0u32).bits(),
        };
        let descriptions: Vec<u32> = self.descriptions.drain(..).map(keep).collect();
        let metadata =
            |address: u32| (Base::Metadata.id().into(), i64::from(address) - Base::Metadata.address() as i64);
        let reloc = |&Relocation { offset, kind, ref target }: &Relocation| {
            let (name, distance) = match *target {
                Target::Stub(index) => (FuncId::from_u32(index).into(), 0),
                Target::Metadata(Address(address)) => metadata(address),
                Target::Description(number) => metadata(descriptions[number]),
                Target::Executable(distance) => (Base::Executable.id().into(), distance.into()),
            };
            ModuleReloc { offset, kind: KINDS[kind].0, name, addend: distance + KINDS[kind].1 }
        };
        self.relocations.iter().map(reloc).collect()
    }
}
