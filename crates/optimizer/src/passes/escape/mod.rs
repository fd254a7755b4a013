//! Partial escape analysis and scalar replacement, after Stadler, Würthinger and Mössenböck, "Partial Escape Analysis
//! and Scalar Replacement for Java".
//!
//! A walk in dominator order starts each allocation as a *virtual* object, whose fields are values of the graph and
//! whose lock is a count. Accesses and tests of it disappear, and frame states describe it for the interpreter. Where
//! it escapes it is *materialised*: allocated, filled and locked, on that path alone.
//!
//! The walk is optimistic about loops. What a latch disproves goes into [`Findings`], which only grow, and the walk
//! starts again from the original blocks. No node is changed until a walk has learnt nothing new.
//!
//! An allocation is *pinned* to its place if moving it gains nothing, or would move an `OutOfMemoryError` into or out
//! of a handler.

mod liveness;
mod materialize;
mod merge;
mod nodes;
mod objects;
mod peeling;
mod states;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, dead_code, simplify};
use crate::analysis::Cfg;
use crate::fold::Emitter;
use crate::ir::{Block, BlockData, Graph, Node, ObjectStamp, Op, Origin, Stamp, Type, Value};
use crate::vm::{ClassId, Vm};
use merge::{Place, Plan, Treatment};
use objects::{Layouts, Objects};
pub use peeling::loops_to_peel;

/// Most graphs take one or two walks, and a level of objects that a loop carries can add one.
const MAX_WALKS: usize = 12;
/// A longer array would fill the registers, and every frame state.
const MAX_LENGTH: i64 = 16;
/// This bounds the depth of recursion over objects too.
const MAX_ALLOCATIONS: usize = 512;

/// What outlasts a walk.
#[derive(Default)]
struct Findings {
    pinned: FxHashSet<Value>,
    treatments: FxHashMap<(Block, Place), Treatment>,
    /// The [`Op::Virtual`] of each object, by where it is allocated or merged.
    identities: FxHashMap<(Block, Place), Value>,
    layouts: Layouts,
}

struct Walk<'a> {
    graph: &'a mut Graph,
    vm: &'a dyn Vm,
    cfg: &'a Cfg,
    original: &'a PrimaryMap<Block, BlockData>,
    live: &'a SecondaryMap<Block, Vec<Value>>,
    findings: &'a mut Findings,
    /// Something that this walk assumed is false.
    is_refuted: bool,
    block: Block,
    objects: Objects,
    /// What stands for a value of the original graph: another value, or an object's identity.
    forms: SecondaryMap<Value, PackedOption<Value>>,
    /// The objects at the start of a block with one predecessor, or at the end of one that jumps to a merge.
    waiting: SecondaryMap<Block, Option<Objects>>,
    loops: FxHashMap<Block, Plan>,
    origins: materialize::Origins,
    states: states::NewStates,
}

/// For after loops have been unrolled, which may have made the indexes of a short array constants.
pub fn run_again(graph: &mut Graph, context: &Context) {
    let is_short_array = |node: &Node| {
        matches!(node.op, Op::NewArray { .. })
            && graph.as_integer(node.args[0]).is_some_and(|length| length <= MAX_LENGTH)
    };
    if graph.blocks.values().flat_map(|block| &block.nodes).any(|&node| is_short_array(&graph[node])) {
        run(graph, context);
        graph.apply_replacements();
        simplify::run(graph, context);
    }
}

pub fn run(graph: &mut Graph, context: &Context) {
    if !graph.nodes.values().any(|node| node.op.makes_object()) {
        return;
    }
    // A dead use would be an escape like any other.
    dead_code::sweep(graph, Op::is_removable);
    let cfg = Cfg::of(graph);
    let nodes = cfg.order().iter().flat_map(|&block| &graph[block].nodes);
    let pinned = nodes.copied().filter(|&node| graph[node].op.makes_object()).skip(MAX_ALLOCATIONS).collect();
    let mut findings = Findings { pinned, ..Findings::default() };
    let (live, original) = (liveness::at_merges(graph, &cfg), graph.blocks.clone());
    for _ in 0..MAX_WALKS {
        let mut walk = Walk {
            forms: SecondaryMap::with_capacity(graph.nodes.len()),
            graph,
            vm: context.vm,
            cfg: &cfg,
            original: &original,
            live: &live,
            findings: &mut findings,
            is_refuted: false,
            block: Graph::START,
            objects: Objects::default(),
            waiting: SecondaryMap::new(),
            loops: FxHashMap::default(),
            origins: Default::default(),
            states: Default::default(),
        };
        walk.waiting[Graph::START] = Some(Objects::default());
        cfg.order().iter().for_each(|&block| walk.visit_block(block));
        walk.judge_escapes();
        if !walk.is_refuted {
            return walk.commit();
        }
    }
    graph.blocks = original;
}

impl Walk<'_> {
    fn emit(&mut self, origin: Origin) -> Emitter<'_> {
        Emitter { graph: self.graph, vm: self.vm, block: self.block, origin }
    }

    fn visit_block(&mut self, block: Block) {
        let original = &self.original[block];
        self.graph[block].clone_from(original);
        self.graph[block].nodes.clear();
        let is_reached = if self.is_merge(block) {
            self.merge(block)
        } else {
            self.waiting[block].take().map(|objects| self.objects = objects).is_some()
        };
        self.block = block;
        if !is_reached || !original.nodes.iter().all(|&node| self.visit(node)) {
            return;
        }
        self.visit_end(original.end);
        let objects = std::mem::take(&mut self.objects);
        for successor in self.graph[block].successors.clone() {
            let holder = if self.is_merge(successor) { block } else { successor };
            self.waiting[holder] = Some(objects.clone());
            if self.cfg.latch(successor) == Some(block) {
                self.close_loop(successor, block);
            }
        }
    }

    /// Whether jumps lead to the block, be it only one.
    fn is_merge(&self, block: Block) -> bool {
        self.cfg.predecessors(block).len() > 1 || (block != Graph::START && !self.original[block].params.is_empty())
    }

    fn form(&self, value: Value) -> Value {
        self.forms[value].expand().unwrap_or(value)
    }

    /// The identity of a virtual object, or else a value of the new graph.
    fn current(&self, value: Value) -> Value {
        self.objects.resolve(self.form(value))
    }

    /// Whether a value of the original graph is an object that has been virtual.
    fn is_tracked(&self, value: Value) -> bool {
        self.forms[value].expand().is_some_and(|form| self.graph[form].op == Op::Virtual)
    }

    fn identity(&mut self, block: Block, place: Place, class: ClassId) -> Value {
        let make = || self.graph.nodes.push(Node::new(Op::Virtual, Type::Reference, &[], Origin::default()));
        let identity = *self.findings.identities.entry((block, place)).or_insert_with(make);
        self.graph[identity].stamp = Stamp::Object(ObjectStamp::exactly(class));
        identity
    }

    fn commit(self) {
        self.states.add_to(self.graph);
        for (old, new) in self.forms.iter().filter_map(|(old, new)| Some((old, new.expand()?))) {
            if self.graph[new].op != Op::Virtual {
                self.graph.replace(old, new);
            }
        }
    }
}
