//! The order of the blocks, their predecessors and their dominators.
//!
//! Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". The graph is reducible, so one
//! sweep that ignores back edges finds them.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Block, Graph};

#[derive(Clone, Default)]
struct Facts {
    /// The place in the order, counted from one. Zero marks a block that cannot be reached.
    rank: u32,
    /// The rank of the last block that this one dominates.
    last_dominated: u32,
    dominator: Option<Block>,
    predecessors: SmallVec<[Block; 4]>,
}

pub struct Cfg {
    order: Vec<Block>,
    facts: SecondaryMap<Block, Facts>,
}

impl Cfg {
    pub fn of(graph: &Graph) -> Cfg {
        let mut cfg = Cfg { order: Vec::new(), facts: SecondaryMap::with_capacity(graph.blocks.len()) };
        let order = reverse_postorder(graph);
        for (&block, rank) in order.iter().zip(1..) {
            let facts = &cfg.facts[block];
            let dominator = facts.predecessors.iter().copied().reduce(|a, b| cfg.common_dominator(a, b));
            (cfg.facts[block].rank, cfg.facts[block].dominator) = (rank, dominator);
            graph[block].successors.iter().for_each(|&successor| cfg.facts[successor].predecessors.push(block));
        }
        cfg.number_dominator_tree(order);
        cfg
    }

    /// Ranks the blocks anew in preorder, so that what a block dominates is an interval.
    fn number_dominator_tree(&mut self, mut order: Vec<Block>) {
        let mut sizes = SecondaryMap::<Block, u32>::with_default(1);
        for &block in order.iter().rev() {
            if let Some(dominator) = self.dominator(block) {
                sizes[dominator] += sizes[block];
            }
        }
        for &block in &order {
            let rank = self.dominator(block).map_or(1, |dominator| {
                let last = &mut self.facts[dominator].last_dominated;
                std::mem::replace(last, *last + sizes[block]) + 1
            });
            (self.facts[block].rank, self.facts[block].last_dominated) = (rank, rank);
        }
        order.sort_unstable_by_key(|&block| self.facts[block].rank);
        self.order = order;
    }

    /// The blocks that can be reached. Each comes after its predecessors, but for a latch, and is followed by all
    /// the blocks that it dominates.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The index in [`Cfg::order`].
    pub fn rank(&self, block: Block) -> usize {
        self.facts[block].rank as usize - 1
    }

    /// For a loop's header: the preheader, then the latch.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.facts[block].predecessors
    }

    /// The block that jumps back to this one, if it is a loop's header.
    pub fn latch(&self, block: Block) -> Option<Block> {
        self.predecessors(block).last().copied().filter(|&last| self.dominates(block, last))
    }

    /// The immediate dominator.
    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.facts[block].dominator
    }

    /// A block dominates itself.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let above = &self.facts[above];
        (above.rank..=above.last_dominated).contains(&self.facts[below].rank)
    }

    pub fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            let later = if self.facts[a].rank > self.facts[b].rank { &mut a } else { &mut b };
            *later = self.dominator(*later).unwrap_or(Graph::START);
        }
        a
    }
}

/// The likelier successor comes first, which makes this a good layout too.
fn reverse_postorder(graph: &Graph) -> Vec<Block> {
    let mut order = Vec::with_capacity(graph.blocks.len());
    let mut seen = SecondaryMap::<Block, bool>::with_capacity(graph.blocks.len());
    let mut stack = vec![(Graph::START, false)];
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block], true) {
            stack.push((block, true));
            let first = stack.len();
            stack.extend(graph[block].successors.iter().map(|&successor| (successor, false)));
            stack[first..].sort_by(|a, b| graph[b.0].frequency.total_cmp(&graph[a.0].frequency));
        }
    }
    order.reverse();
    order
}
