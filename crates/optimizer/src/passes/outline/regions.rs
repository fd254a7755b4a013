//! Cuts the graph into what kernels can do and what they cannot, and gathers the first into regions.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::scalars::is_possible;
use crate::analysis::{Cfg, Loops};
use crate::ir::kernel::VectorUnit;
use crate::ir::{Block, Graph, Node, Op, Value};

pub struct Region {
    /// In the order of the [`Cfg`], so the entry is first. A jump back to the entry leaves the region.
    pub blocks: Vec<Block>,
    members: FxHashSet<Block>,
}

impl Region {
    pub fn entry(&self) -> Block {
        self.blocks[0]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.members.contains(&block)
    }

    /// Whether an edge to this block stays inside.
    pub fn continues_at(&self, block: Block) -> bool {
        self.contains(block) && block != self.entry()
    }

    /// The entry's parameters come from outside.
    pub fn defines(&self, graph: &Graph, value: Value) -> bool {
        let is_inside =
            |block| if graph[value].op == Op::Param { self.continues_at(block) } else { self.contains(block) };
        graph[value].block.is_some_and(is_inside)
    }
}

pub fn find(graph: &mut Graph, unit: VectorUnit) -> Vec<Region> {
    let mut is_suited = SecondaryMap::<Block, bool>::new();
    for &block in Cfg::of(graph).order() {
        cut(graph, block, unit, &mut is_suited);
    }
    let cfg = Cfg::of(graph);
    let has_lanes = |&block: &Block| graph[block].nodes.iter().any(|&node| graph[node].op.is_on_lanes());
    // Cranelift makes better code of a scalar loop.
    let (loops, mut is_whole) = (Loops::of(&cfg), SecondaryMap::<Block, bool>::new());
    for (_, data) in loops.iter() {
        if !data.blocks.iter().any(has_lanes) {
            data.blocks.iter().for_each(|&block| is_suited[block] = false);
        }
        is_whole[data.header] = data.blocks.iter().all(|&block| is_suited[block]);
    }
    let (mut numbers, mut regions) = (SecondaryMap::<Block, Option<usize>>::new(), Vec::<Vec<Block>>::new());
    for &block in cfg.order().iter().filter(|&&block| is_suited[block]) {
        let sources = cfg.predecessors(block);
        let sources = if is_whole[block] { &sources[..1] } else { sources };
        let shared = sources.first().and_then(|&first| numbers[first]);
        let number = shared.filter(|_| sources.iter().all(|&from| numbers[from] == shared)).unwrap_or(regions.len());
        regions.resize(regions.len().max(number + 1), Vec::new());
        regions[number].push(block);
        numbers[block] = Some(number);
    }
    // A region needs only the blocks that lead to an operation on lanes.
    let trim = |mut blocks: Vec<Block>| {
        let (mut members, mut work): (FxHashSet<_>, Vec<_>) =
            (FxHashSet::default(), blocks.iter().copied().filter(has_lanes).collect());
        while let Some(block) = work.pop() {
            if members.insert(block) && block != blocks[0] {
                work.extend(cfg.predecessors(block));
            }
        }
        blocks.retain(|block| members.contains(block));
        (!blocks.is_empty()).then_some(Region { blocks, members })
    };
    regions.into_iter().filter_map(trim).collect()
}

/// Splits a block wherever it changes between nodes that a kernel can do and others.
fn cut(graph: &mut Graph, mut block: Block, unit: VectorUnit, is_suited: &mut SecondaryMap<Block, bool>) {
    // A condition goes with its user, which follows it.
    let mut kinds: Vec<(Value, bool)> = Vec::new();
    for node in graph.nodes_and_end(block).rev() {
        let with_user = kinds.last().filter(|_| graph[node].op.is_condition()).map(|user| user.1);
        kinds.push((node, with_user.unwrap_or_else(|| is_possible(graph, node, unit))));
    }
    kinds.reverse();
    let (end, successors) = (graph[block].end, graph[block].successors.clone());
    graph[block].nodes.clear();
    is_suited[block] = kinds[0].1;
    for (node, is_possible) in kinds {
        if is_possible != is_suited[block] {
            let (rest, Node { origin, .. }) = (graph.add_block(graph[block].frequency), &graph[node]);
            graph.jump(block, rest, &[], *origin);
            (block, is_suited[rest]) = (rest, is_possible);
        }
        if node != end {
            graph.place(block, node);
        }
    }
    (graph[end].block, graph[block].end, graph[block].successors) = (Some(block), end, successors);
}
