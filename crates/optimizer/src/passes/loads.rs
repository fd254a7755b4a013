//! Removes loads whose value is known, after Fink, Knobe and Sarkar, "Unified Analysis of Array and Object References
//! in Strongly Typed Languages".
//!
//! Each path has a short list of the cells that it has read or written. A write forgets those of its alias class,
//! unless it is plainly to another cell, and synchronisation forgets them all: so only plain accesses are merged, and
//! never across an acquire. A loop's header forgets whatever the loop writes. At a merge, a cell that every path knows
//! becomes a parameter.

use cranelift_entity::SecondaryMap;
use regcode::MemoryOrder;
use smallvec::SmallVec;

use super::Context;
use crate::analysis::{Cfg, Loops, merged_stamp};
use crate::fold::Emitter;
use crate::ir::{Access, Block, Graph, Location, Memory, Node, Op, Value};
use crate::vm::Vm;

/// A value from further back would have been spilled anyway.
const MAX_CELLS: usize = 48;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    memory: Memory,
    /// The index counts pairs of bytes.
    is_wide: bool,
    /// Base values: the holder and the index, as far as there are any.
    address: [Option<Value>; 2],
}

impl Cell {
    fn of(graph: &Graph, access: Access, args: &[Value]) -> Option<Cell> {
        let args = &args[..access.location.arguments()];
        let address = [0, 1].map(|index| args.get(index).map(|&arg| graph.base(arg)));
        (access.order == MemoryOrder::Plain && !access.location.is_raw()).then_some(Cell {
            memory: access.memory(),
            is_wide: access.location == Location::CharOfBytes,
            address,
        })
    }

    fn may_be(self, other: Cell, graph: &Graph) -> bool {
        let pair = |index: usize| self.address[index].zip(other.address[index]);
        self.memory == other.memory
            && !pair(0).is_some_and(|(a, b)| graph.are_distinct(a, b))
            && (self.is_wide != other.is_wide
                || pair(1).is_none_or(|(a, b)| graph.range(a).intersection(graph.range(b)).is_some()))
    }
}

/// Oldest first.
type Known = Vec<(Cell, Value)>;

pub fn run(graph: &mut Graph, context: &Context) {
    let cfg = Cfg::of(graph);
    let written = written_in_loops(graph, &cfg);
    let mut at_end = SecondaryMap::<Block, Known>::with_capacity(graph.blocks.len());
    for &block in cfg.order() {
        let mut known = match *cfg.predecessors(block) {
            [] => Known::new(),
            [from] => at_end[from].clone(),
            [preheader, _] if cfg.latch(block).is_some() => {
                let survives = |cell: Cell| !written[block].iter().any(|&memory| memory.overlaps(cell.memory));
                at_end[preheader].iter().copied().filter(|known| survives(known.0)).collect()
            }
            ref sources => merge(graph, context.vm, block, sources, &at_end),
        };
        for node in std::mem::take(&mut graph[block].nodes) {
            let origin = graph[node].origin;
            visit(&mut Emitter { graph, vm: context.vm, block, origin }, &mut known, node);
        }
        forget(&mut known, graph.end(block).op.writes());
        at_end[block] = known;
    }
}

/// By header.
fn written_in_loops(graph: &Graph, cfg: &Cfg) -> SecondaryMap<Block, Vec<Memory>> {
    let mut written = SecondaryMap::<Block, Vec<Memory>>::new();
    for (_, data) in Loops::of(cfg).iter() {
        let nodes = data.blocks.iter().flat_map(|&block| graph.nodes_and_end(block));
        let classes = &mut written[data.header];
        for memory in nodes.map(|node| graph[node].op.writes()) {
            if memory != Memory::None && !classes.contains(&memory) {
                classes.push(memory);
            }
        }
    }
    written
}

fn find(known: &Known, cell: Cell) -> Option<Value> {
    known.iter().rfind(|known| known.0 == cell).map(|known| known.1)
}

fn forget(known: &mut Known, written: Memory) {
    if written != Memory::None {
        known.retain(|known| !known.0.memory.overlaps(written));
    }
}

fn learn(known: &mut Known, cell: Cell, value: Value) {
    if known.len() == MAX_CELLS {
        known.remove(0);
    }
    known.push((cell, value));
}

/// The parameters that no load comes to need are dead code.
fn merge(
    graph: &mut Graph,
    vm: &dyn Vm,
    block: Block,
    sources: &[Block],
    at_end: &SecondaryMap<Block, Known>,
) -> Known {
    let merge_cell = |&(cell, first): &(Cell, Value)| {
        let values: SmallVec<[Value; 4]> =
            sources.iter().map(|&from| find(&at_end[from], cell)).collect::<Option<_>>()?;
        if values.iter().all(|&value| value == first) {
            return Some((cell, first));
        }
        let (stamp, origin) = (merged_stamp(graph, vm, values.iter().copied()), graph.end(sources[0]).origin);
        for (&from, value) in sources.iter().zip(values) {
            let end = graph[from].end;
            graph[end].args.push(value);
        }
        Some((cell, graph.add_param(block, graph[first].ty, stamp, origin)))
    };
    at_end[sources[0]].iter().filter_map(merge_cell).collect()
}

fn visit(emit: &mut Emitter, known: &mut Known, node: Value) {
    emit.graph.resolve_args(node);
    let Node { op, ref args, stamp, .. } = emit.graph[node];
    match op {
        Op::Load(access) if let Some(cell) = Cell::of(emit.graph, access, args) => match find(known, cell) {
            Some(value) => {
                let loaded = emit.as_loaded(access.ty, stamp, value);
                return emit.graph.replace(node, loaded);
            }
            None => learn(known, cell, node),
        },
        Op::Store { access, .. } if let Some(cell) = Cell::of(emit.graph, access, args) => {
            known.retain(|known| !known.0.may_be(cell, emit.graph));
            learn(known, cell, args[args.len() - 1]);
        }
        Op::Box { field, .. } => {
            learn(known, Cell { memory: field.memory(), is_wide: false, address: [Some(node), None] }, args[0])
        }
        _ => forget(known, op.writes()),
    }
    emit.graph.place(emit.block, node);
}
