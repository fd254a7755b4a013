//! Drives Cranelift, and holds the code heap with the stubs at its start.

use std::sync::OnceLock;

use cranelift_codegen::Context;
use cranelift_codegen::ir::{DebugTag, Function};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_module::FuncId;
use parking_lot::Mutex;
use runtime::threads::compiled::CallSite;

use crate::abi::CODE_START;
use crate::lower::{self, Lowered};
use crate::memory::CodeHeap;
use crate::observer::Placement;
use crate::stubs::{self, Stubs};
use crate::support::transitions;
use crate::target::Target;
use crate::{Error, Job, Relocatable};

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
    pub(crate) isa: OwnedTargetIsa,
    pub(crate) heap: CodeHeap,
    pub(crate) stubs: Stubs,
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

    /// Installs code for good.
    pub(crate) fn install_stub(&self, function: Function) -> Result<Code, Error> {
        install_stub(&self.heap, &self.isa, function)
    }

    fn new(verify: bool) -> Result<Backend, Error> {
        let isa = cranelift_native::builder().map_err(Error::Processor)?.finish(flags(verify))?;
        let heap = CodeHeap::reserve()?;
        let stub = |function| install_stub(&heap, &isa, function).map(|code| FuncId::from_u32(code.entry()));
        assert_eq!(stub(stubs::adapter())?.as_u32(), 0, "the adapter is the first code");
        transitions::set_entry_stub(install_stub(&heap, &isa, stubs::enter())?.address);
        let stubs = Stubs {
            service: stub(stubs::service())?,
            enter_monitor: stub(stubs::enter_monitor())?,
            exit_monitor: stub(stubs::exit_monitor())?,
            remember: stub(stubs::remember(stub(stubs::remember_and_flush())?))?,
            deoptimize: stub(stubs::deoptimize())?,
        };
        Ok(Backend { isa, heap, stubs, idle_contexts: Mutex::default() })
    }

    /// The processor's features, as far as code depends on them.
    pub fn features(&self) -> String {
        let flags: String = self.isa.isa_flags().iter().map(|flag| format!("{flag} ")).collect();
        format!("{flags}vector_bytes={}", os::processor::vector_bytes())
    }

    pub fn compile(&self, job: &Job) -> Result<Relocatable, Error> {
        let idle = self.idle_contexts.lock().pop();
        let (mut context, mut frontend) = idle.unwrap_or_else(|| (Context::new(), FunctionBuilderContext::new()));
        let target = Target::of(self.isa.triple().architecture);
        let mut lowered = lower::lower(job, target, self.stubs, &mut context.func, &mut frontend)?;
        let mut compiled = Relocatable::emit(&mut context, &self.isa, &job.graph.kernels)?;
        compiled.descriptions = std::mem::take(&mut lowered.descriptions);
        compiled.placement = Placement::of(&context);
        compiled.sites = place_call_sites(&context, lowered);
        context.clear();
        self.idle_contexts.lock().push((context, frontend));
        Ok(compiled)
    }
}

fn install_stub(heap: &CodeHeap, isa: &OwnedTargetIsa, function: Function) -> Result<Code, Error> {
    let stub = Relocatable::emit(&mut Context::for_function(function), isa, &Default::default())?;
    Ok(Code { address: stub.place("stub", heap, isa, 0)?.start, size: stub.bytes.len() })
}

/// Says how to walk the code's frames. Each call was tagged with the number of its description.
fn place_call_sites(context: &Context, Lowered { mut sites, spill_area, .. }: Lowered) -> Vec<CallSite> {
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
    placed.collect()
}
