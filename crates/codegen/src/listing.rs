//! A compilation for people to read: the Cranelift IR, the machine code, and what links both to the graph.
//!
//! The lowering and the settings are those of installed code. Each Cranelift instruction is given its own source
//! location and each value its own label, so that Cranelift says where every one of them ended up.

use std::ops::Range;

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::{
    self as clif, ExternalName, Function, RelSourceLoc, SourceLoc, ValueLabel, ValueLabelAssignments, ValueLabelStart,
};
use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::write::{FuncWriter, PlainWriter, write_block_header};
use cranelift_codegen::{Context, FinalizedRelocTarget};
use optimizer::ir::Value;
use optimizer::ir::kernel::KernelId;
use rustc_hash::FxHashMap;
pub use target_lexicon::{Aarch64Architecture, Architecture, HOST};

use crate::backend::flags;
use crate::lower::{self, Lowered};
pub use crate::places::{Place, Stay};
use crate::target::Target;
pub use crate::wide::Routine;
use crate::{Backend, Error, Job, Relocatable, places, wide};

pub struct Listing {
    pub ir: Vec<IrLine>,
    pub code: Vec<u8>,
    /// As it is installed, with its kernels.
    pub size: usize,
    /// In order. The prologue, moves and constants lie between them.
    pub spans: Vec<Span>,
    /// The offset of each address that installing would fill in, with its name if it is that of a stub.
    pub relocations: Vec<(u32, Option<&'static str>)>,
    pub holders: Vec<Holder>,
    /// There are none in cold code, or for a value that was merged into the instruction that uses it.
    pub stays: Vec<Stay>,
    /// The wide kernels that the code calls.
    pub kernels: Vec<(KernelId, Routine)>,
}

#[derive(Default)]
pub struct IrLine {
    pub text: String,
    /// The node of the graph that it was made for.
    pub node: Option<Value>,
    /// The parameter that a jump passes its result to.
    pub feeds: Option<Value>,
    /// The numbers of the Cranelift values that it defines.
    pub defines: Vec<u32>,
    pub is_cold: bool,
    inst: Option<clif::Inst>,
}

/// The machine code of one Cranelift instruction, and of those that were merged into it.
pub struct Span {
    pub bytes: Range<u32>,
    /// An index into [`Listing::ir`].
    pub line: usize,
    /// A table of offsets follows its indirect jump.
    pub is_jump_table: bool,
}

/// A Cranelift value that holds a value of the graph. A reference has a new one each time it is reloaded.
pub struct Holder {
    pub number: u32,
    pub value: Value,
    /// Where a reference is saved for the collector, from the stack pointer.
    pub saved_at: Option<i64>,
}

impl Backend {
    /// Code for the host uses this processor's features, and code for another architecture only its baseline.
    pub fn listing(&self, job: &Job, architecture: Architecture) -> Result<Listing, Error> {
        let (isa, mut context) = (isa_for(architecture)?, Context::new());
        context.func.collect_debug_info();
        // Locations are kept as distances from this one, and a distance of -1 would stand for none.
        context.func.params.ensure_base_srcloc(SourceLoc::new(0));
        let target = Target::of(architecture);
        let mut lowered = lower::lower(job, target, self.stubs, &mut context.func, &mut Default::default())?;
        // A variable that turned out to have one definition has left an alias of it.
        lowered.trail.holders.iter_mut().for_each(|(holder, ..)| *holder = context.func.dfg.resolve_aliases(*holder));
        lowered.trail.holders.sort_unstable();
        lowered.trail.holders.dedup();
        context.func.dfg.resolve_all_aliases();
        let ir = describe_and_locate(&mut context.func, &lowered);
        label_values(&mut context.func, &lowered);
        context.compile(&*isa, &mut ControlPlane::default()).map_err(|error| error.inner)?;
        let (function, compiled) = (&context.func, context.compiled_code().expect("it has just been compiled"));
        let (mut spans, mut insts) = (Vec::new(), Vec::new());
        for span in compiled.buffer.get_srclocs_sorted().iter().filter(|span| !span.loc.is_default()) {
            let (bytes, line) = (span.start..span.end, span.loc.bits() as usize);
            let inst = ir[line].inst.expect("only instructions have locations");
            insts.push((bytes.clone(), inst));
            spans.push(Span { bytes, line, is_jump_table: function.dfg.insts[inst].opcode() == clif::Opcode::BrTable });
        }
        let (stays, area) =
            (places::stays((function, compiled), &*isa, &lowered, &insts), places::spill_area(compiled, &lowered));
        let holder = |&(holder, value, slot): &(clif::Value, Value, Option<i32>)| Holder {
            number: holder.as_u32(),
            value,
            saved_at: slot.map(|slot| area + i64::from(slot)),
        };
        let (code, holders) = (compiled.buffer.data().into(), lowered.trail.holders.iter().map(holder).collect());
        let called =
            function.params.user_named_funcs().values().filter_map(|name| wide::named(name.namespace, name.index));
        let kernels =
            called.map(|id| Ok((id, wide::compile(&job.graph.kernels[id])?))).collect::<Result<_, Error>>()?;
        let size = Relocatable::of_compiled(&context, &job.graph.kernels)?.bytes.len();
        Ok(Listing { ir, code, size, spans, relocations: self.relocations(&context), holders, stays, kernels })
    }

    fn relocations(&self, context: &Context) -> Vec<(u32, Option<&'static str>)> {
        let stubs = self.stubs;
        let names = [
            (stubs.service, "runtime service"),
            (stubs.remember, "write barrier"),
            (stubs.enter_monitor, "enter monitor"),
            (stubs.exit_monitor, "exit monitor"),
            (stubs.deoptimize, "deoptimize"),
        ];
        let relocations = context.compiled_code().into_iter().flat_map(|compiled| compiled.buffer.relocs());
        let named = relocations.map(|relocation| {
            let callee = match relocation.target {
                FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
                    let name = &context.func.params.user_named_funcs()[name];
                    if wide::named(name.namespace, name.index).is_some() {
                        return (relocation.offset, Some("kernel"));
                    }
                    (name.namespace == 0).then_some(name.index)
                }
                _ => None,
            };
            let stub = names.iter().find(|(id, _)| Some(id.as_u32()) == callee);
            (relocation.offset, stub.map(|&(_, name)| name))
        });
        named.collect()
    }
}

fn isa_for(architecture: Architecture) -> Result<OwnedTargetIsa, Error> {
    let builder = match architecture == HOST.architecture {
        true => cranelift_native::builder(),
        false => isa::lookup(target_lexicon::Triple { architecture, ..HOST }).map_err(|_| "it is not built in"),
    };
    Ok(builder.map_err(Error::Processor)?.finish(flags(false))?)
}

/// Prints the function, and makes each instruction's source location the index of its line.
fn describe_and_locate(function: &mut Function, lowered: &Lowered) -> Vec<IrLine> {
    let passed: FxHashMap<clif::Value, Value> = lowered.trail.passed.iter().copied().collect();
    let numbers = |values: &[clif::Value]| values.iter().map(|value| value.as_u32()).collect();
    let mut preamble = format!("function{}\n", function.signature);
    _ = PlainWriter.write_preamble(&mut preamble, function);
    let plain = |text: &str| IrLine { text: text.into(), ..IrLine::default() };
    let mut lines: Vec<IrLine> = preamble.lines().map(plain).collect();
    let mut locations = Vec::new();
    for block in &function.layout {
        let (mut header, is_cold) = (String::new(), function.layout.is_cold(block));
        _ = write_block_header(&mut header, function, block, 4);
        lines.push(IrLine { defines: numbers(function.dfg.block_params(block)), is_cold, ..plain(header.trim_end()) });
        for inst in function.layout.block_insts(block) {
            let location = function.srcloc(inst);
            locations.push((inst, SourceLoc::new(lines.len() as u32)));
            lines.push(IrLine {
                text: format!("    {}", function.dfg.display_inst(inst)),
                node: (!location.is_default()).then(|| Value::from_u32(location.bits())),
                defines: numbers(function.dfg.inst_results(inst)),
                feeds: function.dfg.inst_results(inst).first().and_then(|result| passed.get(result).copied()),
                is_cold,
                inst: Some(inst),
            });
        }
    }
    locations.into_iter().for_each(|(inst, location)| function.set_srcloc(inst, location));
    lines
}

fn label_values(function: &mut Function, lowered: &Lowered) {
    let labels = lowered.trail.holders.iter().map(|&(holder, ..)| {
        let start = ValueLabelStart { from: RelSourceLoc::default(), label: ValueLabel::from_u32(holder.as_u32()) };
        (holder, ValueLabelAssignments::Starts(vec![start]))
    });
    function.dfg.values_labels = Some(labels.collect());
}
