//! Translates a graph into Cranelift IR, block by block in dominator order.
//!
//! A number maps to one Cranelift value for good. A block's parameter is a variable, which each jump to it assigns. So
//! is a reference that lives across a safepoint, as each reload defines it again: [`references`] tracks where it is.
//! Constants and conditions are made anew at each use.

mod arithmetic;
mod assertions;
mod baseline;
mod calls;
mod conditions;
mod control;
mod exits;
mod kernels;
mod liveness;
mod memory;
mod moves;
mod objects;
mod references;
mod services;
mod switches;
mod trail;
mod unsigned;

use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self as clif, InstBuilder, SourceLoc, StackSlot, StackSlotData, StackSlotKind};
use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use cranelift_frontend::FunctionBuilderContext;
use optimizer::analysis::{Cfg, Loops};
use optimizer::ir::{Block, Constant, Entry, Graph, Op, Type, Value};
use runtime::Slot;
use runtime::threads::compiled::CallSite;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Error;
use crate::abi::{self, Place, Places};
use crate::assembler::{Assembler, transfer_offset};
use crate::ids::Names;
use crate::stubs::Stubs;
use crate::support::Description;
use crate::target::Target;
use liveness::Liveness;
use references::Holdings;
use trail::Trail;

pub struct Job<'a> {
    pub graph: &'a Graph,
    pub unit: &'a crate::Unit,
    /// Make guards fail now and then although their condition holds.
    pub stress_guards: bool,
}

/// What the runtime needs to know of a function, once Cranelift has laid it out.
pub struct Lowered {
    /// Their references are offsets into the spill area.
    pub sites: Vec<Option<CallSite>>,
    pub spill_area: StackSlot,
    /// One for each cell. The first is the counter that says whether the code is invalid.
    pub descriptions: Vec<Description>,
    pub trail: Trail,
}

type Values = SmallVec<[clif::Value; 8]>;

struct Lowerer<'a> {
    job: &'a Job<'a>,
    graph: &'a Graph,
    cfg: &'a Cfg,
    loops: &'a Loops,
    liveness: &'a Liveness,
    target: Target,
    asm: Assembler<'a>,
    imports: services::Imports,
    values: SecondaryMap<Value, PackedOption<clif::Value>>,
    blocks: SecondaryMap<Block, control::BlockInfo>,
    held: Holdings,
    exits: exits::Exits,
    kernel_results: FxHashMap<Value, Values>,
    /// The words in the frame that a kernel's node shares with its kernel, or that hold a parameter's lanes.
    kernel_words: FxHashMap<Value, StackSlot>,
    /// The loads of signed numbers that are made [without their signs](unsigned).
    unsigned: FxHashSet<Value>,
    lowered: Lowered,
}

fn machine_type(ty: Type) -> Option<clif::Type> {
    // The address of the lanes.
    if ty.lanes().is_some() {
        return Some(I64);
    }
    ty.kind().map(abi::machine_type)
}

pub fn lower(
    job: &Job,
    target: Target,
    stubs: Stubs,
    function: &mut clif::Function,
    context: &mut FunctionBuilderContext,
) -> Result<Lowered, Error> {
    let graph = job.graph;
    let cfg = Cfg::of(graph);
    let (loops, liveness) = (Loops::of(&cfg), Liveness::of(graph, &cfg));
    let mut places = Places::default();
    let kinds = graph[Graph::START].params.iter().filter_map(|&param| graph[param].ty.kind());
    let registers: Vec<clif::Type> = match graph.entry {
        Entry::Arguments => {
            kinds.filter(|&kind| matches!(places.next(kind), Place::Register(_))).map(abi::machine_type).collect()
        }
        Entry::Osr { .. } => vec![I64],
    };
    function.signature = abi::java_signature(registers, job.unit.method.result_kind().map(abi::machine_type));
    let spill_area =
        function.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, liveness.spill_bytes(), 3));
    let (asm, params) = Assembler::start(function, context);
    let mut lowerer = Lowerer {
        job,
        graph,
        cfg: &cfg,
        loops: &loops,
        liveness: &liveness,
        target,
        asm,
        imports: services::Imports::new(stubs),
        values: SecondaryMap::with_capacity(graph.nodes.len()),
        blocks: SecondaryMap::with_capacity(graph.blocks.len()),
        held: Holdings::default(),
        exits: exits::Exits::default(),
        kernel_results: FxHashMap::default(),
        kernel_words: FxHashMap::default(),
        unsigned: unsigned::find(graph, &cfg),
        lowered: Lowered {
            sites: Vec::new(),
            spill_area,
            descriptions: vec![Description::Counter],
            trail: Trail::default(),
        },
    };
    lowerer.take_parameters(&params[1..]);
    lowerer.check_stack();
    for &block in cfg.order() {
        lowerer.enter_block(block);
        graph[block].nodes.iter().for_each(|&node| lowerer.lower_node(node));
        lowerer.end_block(block);
    }
    lowerer.fill_exits();
    lowerer.asm.finish();
    if lowerer.exits.overflowed { Err(Error::StateTooLarge) } else { Ok(lowerer.lowered) }
}

impl Lowerer<'_> {
    fn take_parameters(&mut self, registers: &[clif::Value]) {
        let (graph, mut places, mut next) = (self.graph, Places::default(), registers.iter().copied());
        for (number, &param) in graph[Graph::START].params.iter().enumerate() {
            let Some(kind) = graph[param].ty.kind() else { continue };
            let ty = abi::machine_type(kind);
            let value = match (&graph.entry, places.next(kind)) {
                (Entry::Osr { registers: regs, .. }, _) => {
                    let offset = regs[number].index() * size_of::<Slot>();
                    match graph[param].ty {
                        Type::Reference => self.asm.load_reference(registers[0], offset),
                        _ => self.asm.load(ty, registers[0], offset),
                    }
                }
                (_, Place::Register(_)) => next.next().expect("the signature has this register"),
                (_, Place::Transfer(index)) => self.asm.load_thread(ty, transfer_offset(index)),
            };
            self.define(param, value);
        }
    }

    /// The value in a register. It may emit code, so it must be asked for before a node's own code branches.
    fn get(&mut self, value: Value) -> clif::Value {
        let value = self.graph.base(value);
        match (self.values[value].expand(), self.graph[value].op) {
            (Some(fixed), _) => fixed,
            (None, Op::Const(constant)) => self.held.constant(value).unwrap_or_else(|| {
                let made = self.constant(constant);
                self.held.note_constant(value, constant, made);
                made
            }),
            (None, _) => self.reload(value),
        }
    }

    fn args(&mut self, node: Value) -> Values {
        self.graph[node].args.iter().map(|&arg| self.get(arg)).collect()
    }

    fn constant(&mut self, constant: Constant) -> clif::Value {
        match constant {
            Constant::Bool(value) => self.asm.int(I32, value.into()),
            Constant::Int(value) => self.asm.int(I32, value.into()),
            Constant::Long(value) => self.asm.int(I64, value),
            Constant::Float(bits) => self.asm.ins().f32const(f32::from_bits(bits)),
            Constant::Double(bits) => self.asm.ins().f64const(f64::from_bits(bits)),
            Constant::Null => self.asm.int(I64, 0),
            Constant::Object(object) => {
                let root = self.asm.handle(I64, object.handle());
                self.asm.load_reference(root, 0)
            }
        }
    }

    fn locate(&mut self, node: Value) {
        self.asm.builder.set_srcloc(SourceLoc::new(node.as_u32()));
        self.note_saved();
    }

    fn lower_node(&mut self, node: Value) {
        self.locate(node);
        match self.compute(node) {
            // No tool may take this for the node's value.
            Some(bits) if self.unsigned.contains(&node) => self.values[node] = bits.into(),
            Some(result) => self.define(node, result),
            None => {}
        }
    }

    fn compute(&mut self, node: Value) -> Option<clif::Value> {
        match self.graph[node].op {
            Op::Binary(op) => return Some(self.binary(node, op)),
            Op::Function(function) => return Some(self.function(node, function)),
            Op::Convert(to) => return Some(self.convert(node, to)),
            Op::Displace => return Some(self.displace(node)),
            Op::Select => return Some(self.select(node)),
            Op::ArrayLength => return Some(self.array_length(node)),
            Op::MirrorOf => return self.mirror_of(node),
            Op::CurrentThread => return Some(self.current_thread()),
            Op::Load(access) => return Some(self.load(node, access)),
            Op::Atomic(op, access) => return Some(self.atomic(node, op, access)),
            Op::New { class, size } => return self.new_instance(node, class.handle(), size),
            Op::NewArray { class, element } => return self.new_array(node, class.handle(), element),
            Op::Box { class, field, cached } => return self.boxed(node, class.handle(), field, cached),
            Op::Leaf { routine, .. } => return self.leaf(node, routine),
            Op::Kernel { kernel, .. } => self.call_kernel(node, kernel),
            Op::KernelResult(number) => return Some(self.kernel_result(node, number)),
            Op::Output(word) => return Some(self.output(node, word)),
            Op::Caught => return Some(self.take_exception()),
            Op::Call(..) | Op::Runtime(_) | Op::Initialize(_) => return self.call(node, None),
            Op::Guard { expected, reason } => self.guard(node, expected, reason),
            Op::Assert(assertion) => self.assert(node, assertion),
            Op::Tick => self.tick(node),
            Op::Poll => self.poll(node),
            Op::Store { access, barrier } => self.store(node, access, barrier),
            Op::Fill(element) => self.fill(node, element),
            Op::Move(element) => self.move_elements(node, element),
            Op::Fence(fence) => self.target.fence(&mut self.asm, fence),
            Op::Publish => self.publish(),
            Op::Blackhole => self.blackhole(node),
            Op::MonitorEnter => self.lock(node),
            Op::MonitorExit => self.unlock(node),
            Op::Refine | Op::Anchor | Op::LoopEntry | Op::Prologue | Op::KeepAlive => {}
            op => assert!(op.is_condition(), "{op:?} cannot be inside a block"),
        }
        None
    }
}
