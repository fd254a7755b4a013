//! Removes stores that nothing can see, and the write barriers of stores into an object that is certainly young.
//!
//! A store is dead if its block overwrites the cell before anything reads it, synchronises, throws or leaves for the
//! interpreter. The rest follows Zee and Rinard, "Write Barrier Removal by Static Analysis": the object that was
//! allocated last is young until the next safepoint, and holds zeros until something is stored into it. So this pass
//! runs after all that can move a safepoint.

use cranelift_entity::SecondaryMap;
use regcode::MemoryOrder;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::Cfg;
use crate::ir::{Access, Block, Graph, Memory, Op, Value};
use crate::layout::ALWAYS_YOUNG_BYTES;

const MAX_OVERWRITTEN: usize = 16;

pub fn run(graph: &mut Graph, _: &Context) {
    let cfg = Cfg::of(graph);
    let mut at_end = SecondaryMap::<Block, Option<Fresh>>::new();
    for &block in cfg.order() {
        remove_overwritten(graph, block);
        // A latch has not been visited, so nothing is fresh in a loop's header.
        let mut paths = cfg.predecessors(block).iter().map(|&from| at_end[from].clone());
        let mut fresh = paths.next().flatten().and_then(|first| paths.try_fold(first, |a, b| a.merge(b?)));
        let mut nodes = std::mem::take(&mut graph[block].nodes);
        nodes.retain(|&node| is_needed(graph, node, &mut fresh));
        graph[block].nodes = nodes;
        at_end[block] = fresh.filter(|_| !graph.end(block).op.is_safepoint());
    }
}

fn remove_overwritten(graph: &mut Graph, block: Block) {
    let mut overwritten: Vec<(Access, SmallVec<[Value; 2]>)> = Vec::new();
    let mut nodes = std::mem::take(&mut graph[block].nodes);
    nodes.reverse();
    nodes.retain(|&node| {
        let node = &graph[node];
        match node.op {
            Op::Store { access, .. } if access.order == MemoryOrder::Plain && !access.location.is_raw() => {
                let address = node.args[..access.location.arguments()].iter().map(|&arg| graph.base(arg));
                let cell = (access, address.collect());
                if overwritten.contains(&cell) {
                    return false;
                }
                overwritten.truncate(MAX_OVERWRITTEN);
                overwritten.push(cell);
            }
            op if op.is_safepoint() || node.state.is_some() => overwritten.clear(),
            op => overwritten.retain(|(access, _)| !access.memory().overlaps(op.reads())),
        }
        true
    });
    nodes.reverse();
    graph[block].nodes = nodes;
}

/// The object of the latest allocation, if there has been no safepoint since.
#[derive(Clone)]
struct Fresh {
    object: Value,
    is_young: bool,
    /// The alias classes in which it may hold something else than zero.
    written: SmallVec<[Memory; 4]>,
}

impl Fresh {
    fn merge(mut self, other: Fresh) -> Option<Fresh> {
        other.written.into_iter().for_each(|memory| self.note_write(memory));
        (self.object == other.object).then_some(self)
    }

    fn note_write(&mut self, memory: Memory) {
        if memory != Memory::None && !self.written.contains(&memory) {
            self.written.push(memory);
        }
    }
}

fn is_needed(graph: &mut Graph, node: Value, fresh: &mut Option<Fresh>) -> bool {
    let op = graph[node].op;
    let bytes = match op {
        Op::New { size, .. } => Some(size.into()),
        Op::NewArray { element, .. } => Some(graph.range(graph[node].args[0]).max * i64::from(element.size())),
        _ => None,
    };
    if op.is_safepoint() {
        *fresh =
            bytes.map(|bytes| Fresh { object: node, is_young: bytes <= ALWAYS_YOUNG_BYTES, written: SmallVec::new() });
    }
    let Some(fresh) = fresh else { return true };
    if let Op::Store { access, barrier } = op {
        let args = &graph[node].args;
        let (value, is_into_fresh) =
            (args[args.len() - 1], access.location.arguments() > 0 && graph.base(args[0]) == fresh.object);
        let is_still_zero = is_into_fresh && !fresh.written.iter().any(|memory| memory.overlaps(access.memory()));
        if is_still_zero && access.order == MemoryOrder::Plain && graph.is_zero(value) {
            return false;
        }
        let is_harmless = graph.is_null(value) || (is_into_fresh && fresh.is_young);
        graph[node].op = Op::Store { access, barrier: barrier && !is_harmless };
    }
    fresh.note_write(op.writes());
    true
}
