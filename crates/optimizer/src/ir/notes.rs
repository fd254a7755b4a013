//! What a graph remembers for people, if [`Settings::explains`](crate::Settings::explains) asks. No pass looks at it.
//!
//! A variable has no one value in a graph, so the builder notes the whole frame before each instruction: a *moment*.
//! A block lists the moments that a run through it passes. They are copied and moved with the block's nodes, and follow
//! replacements, but keep no value alive: a moment forgets a value that is no longer computed on the way to it. So a
//! pass that ignores moments loses some, and makes none false.

use cranelift_entity::SecondaryMap;
use regcode::Reg;

use super::{Block, Graph, Origin, Value};
use crate::analysis::Cfg;

/// The frame of the compiled method itself, as the interpreter has it before the instruction at `origin`.
#[derive(Clone, Debug)]
pub struct Moment {
    pub origin: Origin,
    /// The locals whose values are known, and the stack entries that are still to be read. A `long` may stand for an
    /// `int`, which is then its low half.
    pub registers: Vec<(Reg, Value)>,
    /// The nodes that were built since the block's previous moment.
    pub after: Vec<Value>,
}

/// An instruction that the builder has translated, with the values that it read.
#[derive(Clone, Debug)]
pub struct Visit {
    pub origin: Origin,
    pub operands: Vec<(Reg, Value)>,
}

impl Moment {
    pub fn value_of(&self, reg: Reg) -> Option<Value> {
        self.registers.iter().find(|register| register.0 == reg).map(|register| register.1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.registers.iter_mut().map(|register| &mut register.1).chain(&mut self.after)
    }
}

impl Graph {
    pub fn moments_in(&self, block: Block) -> &[Moment] {
        self.moments.get(&block).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn add_moments(&mut self, block: Block, moments: Vec<Moment>) {
        if !moments.is_empty() {
            self.moments.entry(block).or_default().extend(moments);
        }
    }

    /// For when `to` has got all the nodes of `from`.
    pub(crate) fn move_moments(&mut self, from: Block, to: Block) {
        let moments = self.moments.remove(&from);
        self.add_moments(to, moments.unwrap_or_default());
    }

    /// For when `rest` has got the last nodes of `block`.
    pub(crate) fn split_moments(&mut self, block: Block, rest: Block) {
        let Some(moments) = self.moments.get_mut(&block) else { return };
        let is_later = |moment: &Moment| moment.after.iter().any(|&node| self.nodes[node].block == Some(rest));
        let later = moments.split_off(moments.iter().position(is_later).unwrap_or(moments.len()));
        self.add_moments(rest, later);
    }

    /// For when an `int` has become the low half of a `long`.
    pub(crate) fn widen_in_moments(&mut self, narrow: Value, wide: Value) {
        let registers = self.moments.values_mut().flatten().flat_map(|moment| &mut moment.registers);
        registers.filter(|register| register.1 == narrow).for_each(|register| register.1 = wide);
    }

    /// Leaves each moment the values that are computed in its block, or in one that dominates it.
    pub(crate) fn prune_moments(&mut self) {
        if self.moments.is_empty() {
            return;
        }
        let (cfg, mut homes) = (Cfg::of(self), SecondaryMap::<Value, Option<Block>>::new());
        for &block in cfg.order() {
            let values = self[block].params.iter().copied().chain(self.nodes_and_end(block));
            values.for_each(|value| homes[value] = Some(block));
        }
        let mut all = std::mem::take(&mut self.moments);
        for &block in cfg.order() {
            let mut moments = all.remove(&block).unwrap_or_default();
            for moment in &mut moments {
                moment.after.retain(|&node| homes[node] == Some(block) && !self[node].op.is_pure());
                moment.registers.retain_mut(|(_, value)| {
                    *value = self.base(*value);
                    self.as_constant(*value).is_some() || homes[*value].is_some_and(|home| cfg.dominates(home, block))
                });
            }
            self.add_moments(block, moments);
        }
    }
}
