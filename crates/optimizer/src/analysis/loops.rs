//! The natural loops of a graph, and how they nest.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

use super::Cfg;
use crate::ir::{Block, Graph, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug)]
pub struct LoopData {
    pub preheader: Block,
    pub header: Block,
    pub latch: Block,
    pub parent: Option<Loop>,
    pub is_innermost: bool,
    /// In the order of the [`Cfg`], those of inner loops among them.
    pub blocks: Vec<Block>,
}

pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
}

impl Loops {
    pub fn of(cfg: &Cfg) -> Loops {
        let mut loops = Loops { loops: PrimaryMap::new(), innermost: SecondaryMap::new() };
        for &header in cfg.order().iter().rev() {
            if let Some(latch) = cfg.latch(header) {
                loops.discover(cfg, header, latch);
            }
        }
        for &block in cfg.order() {
            let mut next = loops.innermost[block];
            while let Some(id) = next {
                loops.loops[id].blocks.push(block);
                next = loops[id].parent;
            }
        }
        loops
    }

    /// Walks back from the latch, and steps over the inner loops, which are known already.
    fn discover(&mut self, cfg: &Cfg, header: Block, latch: Block) {
        let preheader = cfg.predecessors(header)[0];
        let id =
            self.loops.push(LoopData { preheader, header, latch, parent: None, is_innermost: true, blocks: vec![] });
        self.innermost[header] = Some(id);
        let mut work = vec![latch];
        while let Some(block) = work.pop() {
            match self.around(block).last() {
                None => {
                    self.innermost[block] = Some(id);
                    work.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    (self.loops[inner].parent, self.loops[id].is_innermost) = (Some(id), false);
                    work.push(self[inner].preheader);
                }
                Some(_) => {}
            }
        }
    }

    /// Inner loops come before the loops around them.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Loop, &LoopData)> {
        self.loops.iter()
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loops that contain a block, innermost first.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&id| self[id].parent)
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        self.around(block).any(|around| around == id)
    }

    /// Whether the value is defined outside the loop.
    pub fn is_invariant(&self, graph: &Graph, id: Loop, value: Value) -> bool {
        graph[value].block.is_none_or(|block| !self.contains(id, block))
    }
}

impl std::ops::Index<Loop> for Loops {
    type Output = LoopData;

    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}
