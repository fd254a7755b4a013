//! What a kernel hands back at each of its exits, and the nodes that take its region's place in the graph.

use rustc_hash::{FxHashMap, FxHashSet};

use super::regions::Region;
use super::writer::{EXIT_WORD, Written};
use crate::analysis::Cfg;
use crate::ir::{Block, Graph, Node, Op, Type, Value};
use crate::passes::copy::Substitution;

/// How often a guard is taken to fail.
const FAILURE_PROBABILITY: f32 = 1e-6;

pub struct Exit {
    /// A guard, or the end of a block.
    pub node: Value,
    /// The successor, unless it is a guard.
    pub to: Option<Block>,
    /// The values of the region that are needed after it.
    pub values: Vec<Value>,
}

pub struct Outputs {
    places: FxHashMap<Value, u32>,
    /// Those that other blocks use, and not just an exit's own jump or frame state.
    lasting: Vec<Value>,
    pub words: u32,
}

impl Exit {
    /// What the jump passes or the frame state holds.
    fn own_values(&self, graph: &Graph) -> Vec<Value> {
        let uses = graph.uses(self.node);
        if graph[self.node].op == Op::Jump { uses.collect() } else { uses.skip(1).collect() }
    }
}

impl Outputs {
    /// Also fills in the values of each exit.
    pub fn of(graph: &Graph, region: &Region, exits: &mut [Exit]) -> Outputs {
        let cfg = Cfg::of(graph);
        let uses_in =
            |block| graph.nodes_and_end(block).flat_map(|node| graph.uses(node)).map(move |used| (used, block));
        let outside = cfg.order().iter().copied().filter(|&block| !region.contains(block));
        let mut work: Vec<_> = outside.flat_map(uses_in).filter(|&(used, _)| region.defines(graph, used)).collect();
        let mut lasting: Vec<Value> = work.iter().map(|&(used, _)| used).collect();
        lasting.sort_unstable();
        lasting.dedup();
        let mut live = FxHashSet::default();
        while let Some((value, block)) = work.pop() {
            if !region.contains(block) && live.insert((value, block)) {
                work.extend(cfg.predecessors(block).iter().map(|&from| (value, from)));
            }
        }
        let mut outputs = Outputs { places: FxHashMap::default(), lasting, words: EXIT_WORD + 1 };
        for exit in exits {
            exit.values = exit.own_values(graph);
            exit.values.retain(|&value| region.defines(graph, value));
            exit.values
                .extend(outputs.lasting.iter().filter(|&&value| exit.to.is_some_and(|to| live.contains(&(value, to)))));
            exit.values.sort_unstable();
            exit.values.dedup();
            for &value in &exit.values {
                outputs.places.entry(value).or_insert_with(|| {
                    outputs.words += graph[value].ty.words();
                    outputs.words - graph[value].ty.words()
                });
            }
        }
        outputs
    }

    pub fn word_of(&self, value: Value) -> u32 {
        self.places[&value]
    }
}

pub fn replace(graph: &mut Graph, region: &Region, Written { kernel, inputs, writes, exits, outputs }: Written) {
    let (entry, nodes) = (region.entry(), region.blocks.iter().flat_map(|&block| graph[block].nodes.clone()));
    let nodes: Vec<Value> = nodes.collect();
    let origin = nodes.iter().find(|&&node| graph[node].op.is_on_lanes()).map(|&node| graph[node].origin);
    let origin = origin.expect("a region has lanes");
    // No collection comes within a kernel, so an object need only live until its start.
    graph[entry].nodes = Vec::new();
    for node in nodes {
        if graph[node].op == Op::KeepAlive && !region.defines(graph, graph[node].args[0]) {
            graph.place(entry, node);
        }
    }
    let kernel = graph.kernels.push(kernel);
    let call = graph.append(entry, Node::new(Op::Kernel { kernel, writes }, Type::Void, &inputs, origin));
    let read = |graph: &mut Graph, block, value: Value| {
        let output = Node { op: Op::Output(outputs.word_of(value)), args: [call][..].into(), ..graph[value].clone() };
        graph.append(block, output)
    };
    let mut blocks = Vec::new();
    for exit in &exits {
        let Node { op, origin, state, block: from, .. } = graph[exit.node];
        let frequency = graph[from.expect("it is in a block")].frequency;
        let frequency = exit.to.map_or(frequency * FAILURE_PROBABILITY, |to| frequency.min(graph[to].frequency));
        let (block, mut stand_ins) = (graph.add_block(frequency.max(f32::MIN_POSITIVE)), Substitution::default());
        exit.values.iter().for_each(|&value| stand_ins.set(value, read(graph, block, value)));
        let end = match op {
            Op::Guard { reason, .. } => Node { state, ..Node::new(Op::Deoptimize(reason), Type::Void, &[], origin) },
            _ => Node::new(Op::Jump, Type::Void, &exit.own_values(graph), origin),
        };
        let end = graph.terminate(block, end, exit.to.as_slice());
        stand_ins.rewrite(graph, end);
        blocks.push(block);
    }
    for &value in &outputs.lasting {
        let output = read(graph, entry, value);
        graph.replace(value, output);
    }
    match blocks[..] {
        [] => _ = graph.terminate(entry, Node::new(Op::Unreachable, Type::Void, &[], origin), &[]),
        [only] => graph.jump(entry, only, &[], origin),
        _ => {
            let number = graph.append(entry, Node::new(Op::Output(EXIT_WORD), Type::Int, &[call], origin));
            let cases = graph.switches.push((1..blocks.len() as u32).map(|exit| (exit as i32, exit)).collect());
            graph.terminate(entry, Node::new(Op::Switch(cases), Type::Void, &[number], origin), &blocks);
        }
    }
    graph.apply_replacements();
}
