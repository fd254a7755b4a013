//! The graph's storage: dense arrays of nodes, blocks, states and scopes.

use std::ops::{Index, IndexMut};

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use regcode::{Position, Reg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::kernel::{Kernel, KernelId};
use super::notes::{Moment, Visit};
use super::{Claim, Constant, Decision, FrameState, Known, ObjectStamp, Op, Origin, Range, Reliance, Scope, ScopeData};
use super::{Comparison, Stamp, State, Type};
use crate::vm::{MethodId, ObjectId, Site};

/// A node, and the value that it yields.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

/// Names a list of keys, in order, each with the index of its successor.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SwitchCases(u32);
entity_impl!(SwitchCases, "cases");

pub type Args = SmallVec<[Value; 4]>;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub args: Args,
    pub stamp: Stamp,
    /// For a guard or a refinement.
    pub claim: Option<Claim>,
    /// For a node that [reads an object](Op::reads_object), and for a guard that assumes the class of one.
    pub reliance: Reliance,
    pub state: Option<State>,
    pub origin: Origin,
    /// The register of the origin's scope that first held the value.
    pub name: Option<Reg>,
    /// `None` for constants and virtual objects.
    pub block: Option<Block>,
}

impl Node {
    pub fn new(op: Op, ty: Type, args: &[Value], origin: Origin) -> Node {
        let (args, stamp, reliance) = (args.into(), Stamp::Any, Reliance::Verifier);
        Node { op, ty, args, stamp, claim: None, reliance, state: None, origin, name: None, block: None }
    }

    pub fn known(&self) -> Known {
        Known { stamp: self.stamp, claim: self.claim }
    }
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub nodes: Vec<Value>,
    /// Set by [`Graph::terminate`].
    pub end: Value,
    pub successors: SmallVec<[Block; 2]>,
    /// How often it runs for each entry into the compiled code.
    pub frequency: f32,
}

/// What the parameters of the first block are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    Arguments,
    /// These registers of an interpreted frame.
    Osr {
        position: Position,
        registers: Vec<Reg>,
    },
}

/// Nodes and blocks are never freed: what the entry does not reach is not part of the graph.
#[derive(Clone, Debug)]
pub struct Graph {
    pub entry: Entry,
    /// Whether a node may be made in a simpler form than was asked for.
    pub folds: bool,
    pub nodes: PrimaryMap<Value, Node>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub states: PrimaryMap<State, FrameState>,
    pub scopes: PrimaryMap<Scope, ScopeData>,
    pub switches: PrimaryMap<SwitchCases, Vec<(i32, u32)>>,
    pub kernels: PrimaryMap<KernelId, Kernel>,
    /// What the builder did, if [`Settings::explains`](crate::Settings::explains) asked.
    pub construction: Vec<super::construction::Snapshot>,
    pub decisions: Vec<Decision>,
    /// No node will move up any more, so each need only be right where it stands.
    pub is_settled: bool,
    pub visits: Vec<Visit>,
    pub(crate) moments: FxHashMap<Block, Vec<Moment>>,
    constants: FxHashMap<Constant, Value>,
    replacements: SecondaryMap<Value, PackedOption<Value>>,
    has_replacements: bool,
}

impl Default for Graph {
    fn default() -> Graph {
        let mut graph = Graph {
            entry: Entry::Arguments,
            folds: true,
            nodes: PrimaryMap::with_capacity(256),
            blocks: PrimaryMap::new(),
            states: PrimaryMap::new(),
            scopes: PrimaryMap::new(),
            switches: PrimaryMap::new(),
            kernels: PrimaryMap::new(),
            construction: Vec::new(),
            decisions: Vec::new(),
            is_settled: false,
            visits: Vec::new(),
            moments: FxHashMap::default(),
            constants: FxHashMap::default(),
            replacements: SecondaryMap::new(),
            has_replacements: false,
        };
        graph.add_block(1.0);
        graph
    }
}

impl Graph {
    /// The first block. Nothing jumps to it.
    pub const START: Block = Block(0);

    /// The method that is being compiled.
    pub fn method(&self) -> MethodId {
        self.scopes[Scope::default()].method
    }

    pub fn site(&self, origin: Origin) -> Site {
        Site { method: self.scopes[origin.scope].method, position: origin.position }
    }

    pub fn add_block(&mut self, frequency: f32) -> Block {
        let end = Value::reserved_value();
        self.blocks.push(BlockData { params: vec![], nodes: vec![], end, successors: SmallVec::new(), frequency })
    }

    pub fn add_param(&mut self, block: Block, ty: Type, stamp: Stamp, origin: Origin) -> Value {
        let param = self.nodes.push(Node { stamp, block: Some(block), ..Node::new(Op::Param, ty, &[], origin) });
        self[block].params.push(param);
        param
    }

    /// Adds a parameter with the type, stamp and name of another value.
    pub fn add_param_like(&mut self, block: Block, value: Value) -> Value {
        let Node { ty, stamp, origin, name, .. } = self[value];
        let param = self.add_param(block, ty, stamp, origin);
        self[param].name = name;
        param
    }

    /// Drops a block's other parameters, and the arguments that its predecessors pass to them.
    pub fn retain_params(&mut self, block: Block, predecessors: &[Block], keep: impl Fn(Value) -> bool) {
        let mut params = std::mem::take(&mut self[block].params);
        if !params.iter().all(|&param| keep(param)) {
            for &from in predecessors {
                let (end, mut kept) = (self[from].end, params.iter().map(|&param| keep(param)));
                self[end].args.retain(|_| kept.next() == Some(true));
            }
            params.retain(|&param| keep(param));
        }
        self[block].params = params;
    }

    /// Adds a node after the block's others, and before its end.
    pub fn append(&mut self, block: Block, node: Node) -> Value {
        let value = self.nodes.push(node);
        self.place(block, value);
        value
    }

    /// Like [`Graph::append`], for a node that has been taken out of its list.
    pub fn place(&mut self, block: Block, value: Value) {
        self[value].block = Some(block);
        self[block].nodes.push(value);
    }

    /// Gives a block its end, or another one.
    pub fn terminate(&mut self, block: Block, node: Node, successors: &[Block]) -> Value {
        let end = self.nodes.push(Node { block: Some(block), ..node });
        (self[block].end, self[block].successors) = (end, successors.into());
        end
    }

    pub fn jump(&mut self, from: Block, to: Block, args: &[Value], origin: Origin) {
        self.terminate(from, Node::new(Op::Jump, Type::Void, args, origin), &[to]);
    }

    /// The node that ends a block.
    pub fn end(&self, block: Block) -> &Node {
        &self[self[block].end]
    }

    /// A block's nodes, then its end.
    pub fn nodes_and_end(&self, block: Block) -> impl DoubleEndedIterator<Item = Value> {
        self[block].nodes.iter().copied().chain([self[block].end])
    }

    /// The one node of a constant. [`Emitter::constant`](crate::fold::Emitter::constant) also knows an object's class.
    pub fn constant(&mut self, constant: Constant) -> Value {
        *self.constants.entry(constant).or_insert_with(|| {
            let stamp = match (constant, constant.as_integer()) {
                (_, Some(value)) => Stamp::Range(Range::new(value, value)),
                (Constant::Object(_), _) => Stamp::NON_NULL,
                _ => Stamp::Any,
            };
            self.nodes.push(Node { stamp, ..Node::new(Op::Const(constant), constant.ty(), &[], Origin::default()) })
        })
    }

    pub fn integer(&mut self, ty: Type, value: i64) -> Value {
        self.constant(Constant::integer(ty, value))
    }

    /// The value that a guard or a refinement passes on.
    pub fn subject(&self, value: Value) -> Option<Value> {
        let node = &self[value];
        let subject = match node.op {
            Op::Guard { .. } => *node.args.get(1)?,
            Op::Refine => node.args[0],
            _ => return None,
        };
        Some(self.resolve(subject))
    }

    /// The length that a guard of bounds compares with, or did until its condition was replaced.
    pub fn length_in_guard(&self, guard: Value) -> Option<Value> {
        let node = Some(&self[guard]).filter(|node| matches!(node.op, Op::Guard { .. }))?;
        let test = &self[node.args[0]];
        (test.op == Op::Compare(Comparison::Below)).then(|| self.resolve(test.args[1]))
    }

    /// Whether a condition's first argument is a form of the value.
    pub fn is_tested_by(&self, value: Value, condition: Value) -> bool {
        self[condition].args.first().is_some_and(|&tested| self.base(tested) == self.base(value))
    }

    /// The value, then each less refined form of it.
    pub fn refinements(&self, value: Value) -> impl Iterator<Item = Value> {
        std::iter::successors(Some(self.resolve(value)), |&value| self.subject(value))
    }

    /// The value without its guards and refinements.
    pub fn base(&self, value: Value) -> Value {
        self.refinements(value).last().unwrap_or(value)
    }

    pub fn as_constant(&self, value: Value) -> Option<Constant> {
        if let Op::Const(constant) = self[self.base(value)].op { Some(constant) } else { None }
    }

    pub fn as_integer(&self, value: Value) -> Option<i64> {
        self.as_constant(value)?.as_integer()
    }

    /// Recognises `x << n | x >>> (width - n)`.
    pub fn as_rotation(&self, value: Value) -> Option<(Value, i64)> {
        use classfile::BinaryOp::{Or, Shl, Ushr, Xor};
        let node = Some(&self[value]).filter(|node| matches!(node.op, Op::Binary(Or | Xor)))?;
        let shift = |wanted| {
            let side = node.args.iter().map(|&side| &self[side]).find(|side| side.op == Op::Binary(wanted))?;
            Some((side.args[0], self.as_integer(side.args[1])?))
        };
        let ((value, left), (other, right)) = shift(Shl).zip(shift(Ushr))?;
        (value == other && left > 0 && right > 0 && left + right == i64::from(node.ty.bits())).then_some((value, left))
    }

    /// The number of the successor that a switch takes, if its key is a constant.
    pub fn case_taken(&self, cases: SwitchCases, key: Value) -> Option<usize> {
        let key = self.as_integer(key)?;
        Some(self.switches[cases].iter().find(|case| i64::from(case.0) == key).map_or(0, |case| case.1 as usize))
    }

    pub fn as_object(&self, value: Value) -> Option<ObjectId> {
        if let Constant::Object(object) = self.as_constant(value)? { Some(object) } else { None }
    }

    pub fn is_null(&self, value: Value) -> bool {
        self.as_constant(value) == Some(Constant::Null)
    }

    /// Whether it is what a new field or element holds.
    pub fn is_zero(&self, value: Value) -> bool {
        self.as_constant(value).is_some_and(|constant| constant == Constant::zero(constant.ty()))
    }

    /// Whether one reference is a new object, and the other cannot be it.
    pub fn are_distinct(&self, a: Value, b: Value) -> bool {
        let (a, b) = (self.base(a), self.base(b));
        let is_other = |node: &Node| {
            node.op.makes_object()
                || matches!(node.op, Op::Const(_))
                || (node.op == Op::Param && node.block == Some(Graph::START))
        };
        a != b
            && [(a, b), (b, a)].into_iter().any(|(new, other)| self[new].op.is_allocation() && is_other(&self[other]))
    }

    /// An instruction, then the call of each method around it.
    fn callers(&self, origin: Origin) -> impl Iterator<Item = Origin> {
        std::iter::successors(Some(origin), |origin| self.scopes[origin.scope].caller)
    }

    /// Whether some handler covers an instruction.
    pub fn has_handler(&self, origin: Origin) -> bool {
        self.callers(origin).any(|at| self.scopes[at.scope].handled.iter().any(|range| range.contains(&at.position)))
    }

    /// Whether some handler would catch an `OutOfMemoryError` from there.
    pub fn handles_errors(&self, origin: Origin) -> bool {
        self.callers(origin)
            .any(|at| self.scopes[at.scope].error_ranges.iter().any(|range| range.contains(&at.position)))
    }

    pub fn range(&self, value: Value) -> Range {
        if let Stamp::Range(range) = self[value].stamp { range } else { Range::full(self[value].ty) }
    }

    pub fn object(&self, value: Value) -> ObjectStamp {
        if let Stamp::Object(object) = self[value].stamp { object } else { ObjectStamp::default() }
    }

    /// A state, then its callers.
    pub fn frames(&self, state: Option<State>) -> impl Iterator<Item = &FrameState> {
        let frame = |state: Option<State>| state.map(|state| &self.states[state]);
        std::iter::successors(frame(state), move |inner| frame(inner.caller))
    }

    /// A node's arguments, then all the values of its state.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Value> {
        let node = &self[value];
        node.args.iter().copied().chain(self.frames(node.state).flat_map(FrameState::values))
    }

    /// Notes that every use of `old` is to use `new`. The caller takes `old` out of its block.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        debug_assert!(old != new);
        self.replacements[old] = new.into();
        self.has_replacements = true;
    }

    /// What has replaced the value, or the value itself.
    pub fn resolve(&self, value: Value) -> Value {
        follow(&self.replacements, value)
    }

    /// Brings one node's arguments up to date with the replacements.
    pub fn resolve_args(&mut self, value: Value) {
        self.nodes[value].args.iter_mut().for_each(|arg| *arg = follow(&self.replacements, *arg));
    }

    pub fn apply_replacements(&mut self) {
        if std::mem::take(&mut self.has_replacements) {
            let args = self.nodes.values_mut().flat_map(|node| &mut node.args);
            let uses = args.chain(self.states.values_mut().flat_map(FrameState::values_mut));
            uses.for_each(|used| *used = follow(&self.replacements, *used));
            let noted = self.moments.values_mut().flatten().flat_map(Moment::values_mut);
            noted.for_each(|value| *value = follow(&self.replacements, *value));
            self.replacements.clear();
        }
    }
}

fn follow(replacements: &SecondaryMap<Value, PackedOption<Value>>, mut value: Value) -> Value {
    while let Some(next) = replacements[value].expand() {
        value = next;
    }
    value
}

macro_rules! index_by {
    ($key:ty => $field:ident: $output:ty) => {
        impl Index<$key> for Graph {
            type Output = $output;

            fn index(&self, key: $key) -> &$output {
                &self.$field[key]
            }
        }

        impl IndexMut<$key> for Graph {
            fn index_mut(&mut self, key: $key) -> &mut $output {
                &mut self.$field[key]
            }
        }
    };
}

index_by!(Value => nodes: Node);
index_by!(Block => blocks: BlockData);
index_by!(State => states: FrameState);
