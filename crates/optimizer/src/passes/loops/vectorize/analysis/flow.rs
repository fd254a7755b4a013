//! A loop's branches as conditions on its blocks, and its merges as choices between values.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::fold::strip_not;
use crate::ir::{Block, Op, Value};
use crate::passes::loops::focus::Focus;
use crate::passes::loops::vectorize::obstacle::{Obstacle, Outcome};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Is(Value, bool),
    /// Some predecessor of this merge has run.
    Reaches(Block),
}

/// All of them hold.
pub type Conditions = SmallVec<[Condition; 2]>;

pub struct Inner {
    pub preheader: Block,
    pub header: Block,
    pub test: Block,
    pub latch: Block,
    pub blocks: Vec<Block>,
}

pub struct Flow {
    /// In order, without the inner loop's latch and without a path round the inner loop.
    pub blocks: Vec<Block>,
    pub inner: Option<Inner>,
    predecessors: FxHashMap<Block, SmallVec<[Block; 2]>>,
    always: FxHashSet<Block>,
}

impl Flow {
    pub fn of(focus: &Focus) -> Outcome<Flow> {
        let inner = focus.only_inner_loop().map(|id| inner_loop(focus, &focus.loops[id])).transpose()?;
        let (predecessors, always) = Default::default();
        let mut flow = Flow { blocks: Vec::new(), inner, predecessors, always };
        // Every path passes a block unless an edge leads from before it to beyond it.
        let mut furthest = 0;
        for &block in focus.blocks {
            if block != focus.header && !flow.predecessors.contains_key(&block) {
                continue;
            }
            flow.blocks.push(block);
            if furthest <= focus.cfg.rank(block) {
                flow.always.insert(block);
            }
            for &to in &focus.graph[block].successors {
                if to != focus.header && flow.follows(focus, block, to) {
                    flow.predecessors.entry(to).or_default().push(block);
                    furthest = furthest.max(focus.cfg.rank(to));
                }
            }
        }
        let is_even = flow.inner.as_ref().is_none_or(|inner| flow.always_runs(inner.header));
        if is_even { Ok(flow) } else { Err(Obstacle::UnevenInnerLoop) }
    }

    /// Whether a kernel takes an edge forwards. An invariant test that skips the inner loop counts as an exit.
    fn follows(&self, focus: &Focus, from: Block, to: Block) -> bool {
        let skips = |inner: &Inner| {
            let end = focus.graph.end(from);
            let mut others = focus.graph[from].successors.iter().filter(|&&other| other != to);
            others.any(|&other| focus.cfg.dominates(other, inner.header)) && focus.is_invariant(end.args[0])
        };
        focus.contains(to) && self.inner.as_ref().is_none_or(|inner| to != inner.latch && !skips(inner))
    }

    /// The outcome with which the block's branch goes on, if the other is an exit.
    pub fn exit_from(&self, focus: &Focus, block: Block) -> Option<bool> {
        let &[yes, no] = &focus.graph[block].successors[..] else { return None };
        let [yes, no] = [yes, no].map(|to| self.follows(focus, block, to));
        (yes != no).then_some(yes)
    }

    /// In each iteration that takes no exit.
    pub fn always_runs(&self, block: Block) -> bool {
        self.always.contains(&block)
    }

    pub fn is_inner(&self, block: Block) -> bool {
        self.inner.as_ref().is_some_and(|inner| inner.blocks.contains(&block))
    }

    pub fn predecessors(&self, block: Block) -> &[Block] {
        self.predecessors.get(&block).map_or(&[], |blocks| blocks)
    }

    /// When a block runs, given that `above` has.
    pub fn conditions(&self, focus: &Focus, mut block: Block, above: Option<Block>) -> Conditions {
        let mut conditions = Conditions::new();
        while !self.always_runs(block) && Some(block) != above {
            let &[from] = self.predecessors(block) else {
                conditions.push(Condition::Reaches(block));
                break;
            };
            if focus.graph.end(from).op == Op::Branch && self.exit_from(focus, from).is_none() {
                let (condition, is_same) = strip_not(focus.graph, focus.graph.end(from).args[0]);
                conditions.push(Condition::Is(condition, (focus.graph[from].successors[0] == block) == is_same));
            }
            block = from;
        }
        conditions.reverse();
        conditions
    }

    /// The values among which a select or a merge's parameter chooses.
    pub fn sides(&self, focus: &Focus, value: Value) -> Option<Vec<(Conditions, Value)>> {
        let (graph, node) = (&*focus.graph, &focus.graph[value]);
        if node.op == Op::Select {
            let (condition, is_same) = strip_not(graph, node.args[0]);
            let side = |at: usize, holds| ([Condition::Is(condition, holds)][..].into(), graph.base(node.args[at]));
            return Some(vec![side(1, is_same), side(2, !is_same)]);
        }
        let is_merge = |&block: &Block| focus.contains(block) && focus.cfg.latch(block).is_none();
        let block = node.block.filter(|_| node.op == Op::Param).filter(is_merge)?;
        let (at, above) = (graph[block].params.iter().position(|&param| param == value)?, focus.cfg.dominator(block));
        let side = |&from: &Block| (self.conditions(focus, from, above), graph.base(graph.end(from).args[at]));
        Some(self.predecessors(block).iter().map(side).collect())
    }

    /// What a parameter of the inner loop starts as, and goes on as.
    pub fn inner_incoming(&self, focus: &Focus, param: Value) -> Option<[Value; 2]> {
        let (graph, inner) = (&*focus.graph, self.inner.as_ref()?);
        let at = graph[inner.header].params.iter().position(|&other| other == param)?;
        Some([inner.preheader, inner.latch].map(|from| graph.base(graph.end(from).args[at])))
    }

    /// Whether the value, with all that it claims, is there in iterations that do not run its block.
    pub fn is_unconditional(&self, focus: &Focus, value: Value, depth: u32) -> bool {
        let node = &focus.graph[value];
        focus.is_invariant(value)
            || node.block.is_some_and(|block| self.always_runs(block))
            || (depth > 0
                && node.op.may_rise()
                && !matches!(node.op, Op::Guard { .. })
                && node.args.iter().all(|&arg| self.is_unconditional(focus, arg, depth - 1)))
    }

    /// All the values that change with a parameter within one iteration, and the blocks whose running does.
    pub fn dependents(&self, focus: &Focus, param: Value) -> Dependents {
        let graph = &*focus.graph;
        let mut found = Dependents { values: FxHashSet::from_iter([param]), blocks: FxHashSet::default() };
        let mut known = 0;
        while std::mem::replace(&mut known, found.values.len()) < found.values.len() {
            for &block in &self.blocks {
                let decides = |&from: &Block| {
                    let end = graph.end(from);
                    found.blocks.contains(&from)
                        || (end.op == Op::Branch && self.exit_from(focus, from).is_none() && found.has(end.args[0]))
                };
                let is_decided = self.predecessors(block).iter().any(decides);
                if is_decided && !self.always_runs(block) {
                    found.blocks.insert(block);
                }
                for (at, &merged) in graph[block].params.iter().enumerate().filter(|_| block != focus.header) {
                    let sides = || focus.cfg.predecessors(block).iter().map(|&from| graph.end(from).args[at]);
                    if is_decided || sides().any(|side| found.has(side)) {
                        found.values.insert(merged);
                    }
                }
                for &node in &graph[block].nodes {
                    let args = &graph[node].args;
                    if graph.subject(node).map_or_else(|| args.iter().any(|&arg| found.has(arg)), |it| found.has(it)) {
                        found.values.insert(node);
                    }
                }
            }
        }
        found
    }
}

pub struct Dependents {
    values: FxHashSet<Value>,
    blocks: FxHashSet<Block>,
}

impl Dependents {
    pub fn has(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    pub fn decide(&self, block: Block) -> bool {
        self.blocks.contains(&block)
    }

    pub fn affect(&self, condition: Condition) -> bool {
        match condition {
            Condition::Is(value, _) => self.has(value),
            Condition::Reaches(block) => self.decide(block),
        }
    }
}

/// It must end at its bottom, and nowhere else within the outer loop.
fn inner_loop(focus: &Focus, data: &crate::analysis::LoopData) -> Outcome<Inner> {
    let graph = &*focus.graph;
    let leaves =
        |&block: &Block| graph[block].successors.iter().any(|to| focus.contains(*to) && !data.blocks.contains(to));
    let is_idle =
        graph[data.latch].nodes.iter().all(|&node| matches!(graph[node].op, Op::Poll | Op::Anchor | Op::Refine));
    match *focus.cfg.predecessors(data.latch) {
        [test] if is_idle && data.blocks.iter().copied().filter(leaves).eq([test]) => {
            let (preheader, header, latch) = (data.preheader, data.header, data.latch);
            Ok(Inner { preheader, header, test, latch, blocks: data.blocks.clone() })
        }
        _ => Err(Obstacle::UnevenInnerLoop),
    }
}
