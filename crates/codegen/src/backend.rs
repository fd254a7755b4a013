//! Drives Cranelift, and installs what it makes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{DebugTag, Function};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Linkage, Module, ModuleReloc};
use parking_lot::Mutex;
use runtime::relocation::Moves;
use runtime::threads::compiled::{self, CallSite};

use crate::abi::CODE_START;
use crate::lower::{self, Lowered};
use crate::memory::CodeMemory;
use crate::relocatable::{self, Base, Loaded, Relocatable};
use crate::stubs::{self, Stubs};
use crate::support::{Unit, transitions};
use crate::target::Target;
use crate::{Error, Job};

const CODE_ALIGNMENT: u64 = 32;

/// Machine code that is ready to run.
#[derive(Clone, Copy, Debug)]
pub struct Code {
    pub address: usize,
    pub size: usize,
}

impl Code {
    /// For [`Method::set_entry`](runtime::Method::set_entry).
    pub fn entry(self) -> u32 {
        (self.address - CODE_START) as u32
    }
}

/// There is one in a process, and any number of threads may compile with it at once.
pub struct Backend {
    installer: Installer,
    pub(crate) stubs: Stubs,
}

struct Installer {
    isa: OwnedTargetIsa,
    module: Mutex<JITModule>,
    /// Each keeps the memory of its last compilation for the next.
    idle_contexts: Mutex<Vec<(Context, FunctionBuilderContext)>>,
}

pub(crate) fn flags(verify: bool) -> settings::Flags {
    let mut flags = settings::builder();
    let verify = verify.to_string();
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", &verify),
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    settings::Flags::new(flags)
}

impl Backend {
    /// Sets it up on the first call, whose `verify` says whether Cranelift's own checker runs on all that is compiled.
    pub fn shared(verify: bool) -> Result<&'static Backend, &'static Error> {
        static BACKEND: OnceLock<Result<Backend, Error>> = OnceLock::new();
        BACKEND.get_or_init(|| Backend::new(verify)).as_ref()
    }

    pub(crate) fn install_stub(&self, name: &str, function: Function) -> Result<Code, Error> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{name} #{}", COUNT.fetch_add(1, Relaxed));
        let (bytes, alignment, relocations) = self.installer.emit(&mut Context::for_function(function))?;
        Ok(self.installer.install(&name, &bytes, alignment, &relocations)?.1)
    }

    fn new(verify: bool) -> Result<Backend, Error> {
        let isa = cranelift_native::builder().map_err(Error::Processor)?.finish(flags(verify))?;
        let mut module = JITBuilder::with_isa(isa.clone(), cranelift_module::default_libcall_names());
        module.memory_provider(Box::new(CodeMemory::reserve()?));
        module.symbols(Base::ALL.map(|base| (base.id().to_string(), base.address() as *const u8)));
        let mut module = JITModule::new(module);
        for base in Base::ALL {
            let id = module.declare_data(&base.id().to_string(), Linkage::Import, false, false).map_err(Box::new)?;
            assert_eq!(id, base.id());
        }
        let installer = Installer { isa, module: Mutex::new(module), idle_contexts: Mutex::default() };
        let stub = |name, function: Function| {
            let (bytes, alignment, relocations) = installer.emit(&mut Context::for_function(function))?;
            installer.install(name, &bytes, alignment, &relocations)
        };
        assert_eq!(stub("adapter", stubs::adapter())?.1.entry(), 0, "the adapter is the first code");
        transitions::set_entry_stub(stub("enter", stubs::enter())?.1.address);
        let stubs = Stubs {
            service: stub("service", stubs::service())?.0,
            enter_monitor: stub("enter monitor", stubs::enter_monitor())?.0,
            exit_monitor: stub("exit monitor", stubs::exit_monitor())?.0,
            remember: stub("remember", stubs::remember(stub("flush", stubs::remember_and_flush())?.0))?.0,
            deoptimize: stub("deoptimize", stubs::deoptimize())?.0,
        };
        runtime::meta::guards::expect_guards();
        Ok(Backend { installer, stubs })
    }

    /// The processor's features, as far as code depends on them.
    pub fn features(&self) -> String {
        self.installer.isa.isa_flags().iter().map(|flag| format!("{flag} ")).collect()
    }

    /// Compiles and installs. The code comes as a [`Relocatable`] too, unless it is bound to this run.
    pub fn compile(&self, job: &Job) -> Result<(Code, Option<Relocatable>), Error> {
        let idle = self.installer.idle_contexts.lock().pop();
        let (mut context, mut frontend) = idle.unwrap_or_else(|| (Context::new(), FunctionBuilderContext::new()));
        let target = Target::of(self.installer.isa.triple().architecture);
        let mut lowered = lower::lower(job, target, self.stubs, &mut context.func, &mut frontend)?;
        let is_bound = relocatable::embeds_address(&context.func);
        let (bytes, alignment, relocations) = self.installer.emit(&mut context)?;
        let (_, code) = self.installer.install(&job.unit.to_string(), &bytes, alignment, &relocations)?;
        let descriptions = std::mem::take(&mut lowered.descriptions);
        let sites = register_call_sites(&context, code, lowered);
        let relocatable = Relocatable::new(bytes, alignment, &relocations, sites, descriptions).filter(|_| !is_bound);
        context.clear();
        self.installer.idle_contexts.lock().push((context, frontend));
        Ok((code, relocatable))
    }

    /// Installs what [`Relocatable::serialize`] returned in an earlier run.
    ///
    /// # Safety
    /// That run must have had this build, snapshot, heap layout and [`Self::features`]. All that the code assumed must
    /// hold in this one, and `moves` must say where its addresses are now.
    pub unsafe fn restore(&self, unit: &'static Unit, bytes: &[u8], moves: Moves) -> Result<Code, Error> {
        // SAFETY: the caller's promise.
        let mut loaded = unsafe { Loaded::deserialize(unit, bytes, moves) }?;
        let relocations = loaded.link();
        let (_, code) = self.installer.install(&unit.to_string(), &loaded.bytes, loaded.alignment, &relocations)?;
        compiled::register(code.address, loaded.sites);
        Ok(code)
    }
}

impl Installer {
    /// The machine code, its alignment, and what is left to patch in it.
    fn emit(&self, context: &mut Context) -> Result<(Vec<u8>, u64, Vec<ModuleReloc>), Error> {
        context.compile(&*self.isa, &mut ControlPlane::default()).map_err(|error| error.inner)?;
        let buffer = &context.compiled_code().expect("it has just been compiled").buffer;
        // The id matters only to code that takes its own address, which none does.
        let relocation = |reloc| ModuleReloc::from_mach_reloc(reloc, &context.func, FuncId::from_u32(0));
        Ok((
            buffer.data().into(),
            CODE_ALIGNMENT.max(buffer.alignment.into()),
            buffer.relocs().iter().map(relocation).collect(),
        ))
    }

    fn install(
        &self,
        name: &str,
        bytes: &[u8],
        alignment: u64,
        relocations: &[ModuleReloc],
    ) -> Result<(FuncId, Code), Error> {
        let mut module = self.module.lock();
        // Calls go by address, so the module never looks at a signature.
        let signature = module.make_signature();
        let id = module.declare_function(name, Linkage::Local, &signature).map_err(Box::new)?;
        module.define_function_bytes(id, alignment, bytes, relocations).map_err(Box::new)?;
        module.finalize_definitions().map_err(Box::new)?;
        Ok((id, Code { address: module.get_finalized_function(id) as usize, size: bytes.len() }))
    }
}

/// Tells the runtime how to walk the code's frames. Each call was tagged with the number of its description.
fn register_call_sites(
    context: &Context,
    code: Code,
    Lowered { mut sites, spill_area, .. }: Lowered,
) -> &'static [CallSite] {
    let buffer = &context.compiled_code().expect("it has been compiled").buffer;
    let layout = buffer.frame_layout().expect("Cranelift describes every frame");
    let spill_offset = layout.stackslots[spill_area].offset as i32 - layout.frame_to_fp_offset as i32;
    let placed = buffer.debug_tags().filter_map(|call| {
        let &[DebugTag::User(number)] = call.tags else { return None };
        let mut site = sites[number as usize].take()?;
        site.offset = call.offset;
        site.references.iter_mut().for_each(|offset| *offset += spill_offset);
        Some(site)
    });
    compiled::register(code.address, placed.collect())
}
