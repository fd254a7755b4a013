//! Removes nested locks on one object, and an unlock that a lock of the same object follows at once. The second is
//! the coarsening of Diniz and Rinard, "Lock Coarsening: Eliminating Lock Overhead in Automatically Parallelized
//! Object-Based Programs", which the memory model allows as it only moves accesses into a critical section.
//!
//! Compiled code then holds a lock more or less often than the interpreter would, so each frame state in between
//! records the difference. No exception may leave the method from there without such a state.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Memory, Op, State, Value};

/// Other threads wait for no more than this many nodes longer.
const MAX_GAP: usize = 40;

/// The objects that this code has locked, in order, with an entry for each time.
type Held = SmallVec<[Value; 4]>;

#[derive(Default)]
struct Edits {
    removed: Vec<Value>,
    /// A node with a state, an object, and how many more times the interpreter must hold its lock there.
    differences: Vec<(Value, Value, i32)>,
}

pub fn run(graph: &mut Graph, _: &Context) {
    if graph.nodes.values().filter(|node| node.op == Op::MonitorEnter).count() > 1 {
        let cfg = Cfg::of(graph);
        nested(graph, &cfg).unwrap_or_default().apply(graph);
        let mut edits = Edits::default();
        cfg.order().iter().for_each(|&block| adjacent(graph, block, &mut edits));
        edits.apply(graph);
    }
}

/// The entries that repeat an earlier one.
fn elided(held: &Held) -> impl Iterator<Item = Value> {
    held.iter().enumerate().filter(|(index, object)| held[..*index].contains(object)).map(|(_, &object)| object)
}

/// `None` if the locks cannot be paired.
fn nested(graph: &Graph, cfg: &Cfg) -> Option<Edits> {
    let (mut edits, mut at_start) = (Edits::default(), SecondaryMap::<Block, Option<Held>>::new());
    for &block in cfg.order() {
        let mut held = at_start[block].clone().unwrap_or_default();
        for node in graph.nodes_and_end(block) {
            if graph[node].state.is_some() {
                edits.differences.extend(elided(&held).map(|object| (node, object, 1)));
            } else if graph[node].op == Op::Unwind || graph[node].op.can_throw() && graph[block].end != node {
                elided(&held).next().is_none().then_some(())?;
            }
            let object = || graph.base(graph[node].args[0]);
            match graph[node].op {
                Op::MonitorEnter => {
                    edits.removed.extend(held.contains(&object()).then_some(node));
                    held.push(object());
                }
                // With nothing held, it is a lock that the interpreter took before this code was entered.
                Op::MonitorExit if !held.is_empty() => {
                    held.pop().filter(|&innermost| innermost == object())?;
                    edits.removed.extend(held.contains(&object()).then_some(node));
                }
                _ => {}
            }
        }
        for &successor in &graph[block].successors {
            if *at_start[successor].get_or_insert_with(|| held.clone()) != held {
                return None;
            }
        }
    }
    Some(edits)
}

fn adjacent(graph: &Graph, block: Block, edits: &mut Edits) {
    let nodes = &graph[block].nodes;
    for (index, &exit) in nodes.iter().enumerate().filter(|&(_, &node)| graph[node].op == Op::MonitorExit) {
        let (object, rest) = (graph.base(graph[exit].args[0]), &nodes[index + 1..]);
        let is_obstacle = |&node: &Value| graph[node].op.is_safepoint() || graph[node].op.writes() == Memory::Any;
        if let Some(gap) = rest.iter().take(MAX_GAP).position(is_obstacle)
            && graph[rest[gap]].op == Op::MonitorEnter
            && graph.base(graph[rest[gap]].args[0]) == object
        {
            edits.removed.extend([exit, rest[gap]]);
            let leaving = rest[..gap].iter().filter(|&&node| graph[node].state.is_some());
            edits.differences.extend(leaving.map(|&node| (node, object, -1)));
        }
    }
}

impl Edits {
    fn apply(self, graph: &mut Graph) {
        let mut copies = FxHashMap::<(State, Value, i32), State>::default();
        for (node, object, count) in self.differences {
            graph[node].state = graph[node].state.map(|state| {
                *copies.entry((state, object, count)).or_insert_with(|| {
                    let mut copy = graph[state].clone();
                    copy.locks.push((object, count));
                    graph.states.push(copy)
                })
            });
        }
        for node in self.removed {
            let block = graph[node].block.expect("it was found in a block");
            graph[block].nodes.retain(|&other| other != node);
        }
    }
}
