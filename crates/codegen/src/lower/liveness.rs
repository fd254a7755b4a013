//! Which references are live where, and the frame slots of those that live across a safepoint.
//!
//! Guards and refinements are the same pointer as their subject, so only base values count. Constants are always
//! loaded from their roots.

use cranelift_entity::SecondaryMap;
use optimizer::analysis::Cfg;
use optimizer::ir::{Block, Graph, Op, Type, Value};
use rustc_hash::FxHashMap;

/// A set of references, by their numbers.
#[derive(Clone, Default, PartialEq)]
struct Set(smallvec::SmallVec<[u64; 2]>);

impl Set {
    fn insert(&mut self, number: usize) {
        if self.0.len() <= number / 64 {
            self.0.resize(number / 64 + 1, 0);
        }
        self.0[number / 64] |= 1 << (number % 64);
    }

    fn remove(&mut self, number: usize) {
        self.0.get_mut(number / 64).into_iter().for_each(|word| *word &= !(1 << (number % 64)));
    }

    fn contains(&self, number: usize) -> bool {
        self.0.get(number / 64).is_some_and(|word| word >> (number % 64) & 1 != 0)
    }

    fn include(&mut self, other: &Set) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0).map(move |word| index * 64 + word.trailing_zeros() as usize)
        })
    }
}

#[derive(Default)]
pub struct Liveness {
    /// For each reference, and each refinement of one.
    numbers: SecondaryMap<Value, Option<u32>>,
    /// Without the block's own parameters.
    live_in: SecondaryMap<Block, Set>,
    across: FxHashMap<Value, Set>,
    slots: Vec<Option<u32>>,
    slot_count: u32,
    /// The code calls something, so it checks the stack on entry, which is a safepoint too.
    pub has_calls: bool,
}

impl Liveness {
    pub fn of(graph: &Graph, cfg: &Cfg) -> Liveness {
        let mut liveness = Liveness::default();
        for &block in cfg.order() {
            for value in graph[block].params.iter().copied().chain(graph.nodes_and_end(block)) {
                liveness.has_calls |= matches!(graph[value].op, Op::Call(..));
                if graph[value].ty == Type::Reference {
                    liveness.numbers[value] = graph
                        .subject(value)
                        .map_or(Some(liveness.slots.len() as u32), |subject| liveness.numbers[subject]);
                    liveness.slots.push(None);
                }
            }
        }
        while liveness.sweep(graph, cfg) {}
        liveness.assign_slots(graph, cfg);
        liveness
    }

    fn number(&self, value: Value) -> Option<usize> {
        self.numbers[value].map(|number| number as usize)
    }

    /// Says whether what is live into some loop has changed.
    fn sweep(&mut self, graph: &Graph, cfg: &Cfg) -> bool {
        let mut changed = false;
        for &block in cfg.order().iter().rev() {
            let mut live = Set::default();
            graph[block].successors.iter().for_each(|&successor| live.include(&self.live_in[successor]));
            let mut last_state = None;
            for value in graph.nodes_and_end(block).rev() {
                let node = &graph[value];
                if matches!(node.op, Op::Refine | Op::LoopEntry) || node.op.is_condition() {
                    continue;
                }
                if let Some(defined) = self.number(value).filter(|_| graph.subject(value).is_none()) {
                    live.remove(defined);
                }
                if node.state.is_some() && std::mem::replace(&mut last_state, node.state) != node.state {
                    let values = graph.frames(node.state).flat_map(|frame| frame.values());
                    values.filter_map(|used| self.number(used)).for_each(|used| live.insert(used));
                }
                if node.op.is_safepoint() {
                    self.across.insert(value, live.clone());
                }
                for_each_operand(graph, value, &mut |used| {
                    self.number(used).into_iter().for_each(|used| live.insert(used))
                });
            }
            if block != Graph::START {
                graph[block].params.iter().filter_map(|&param| self.number(param)).for_each(|param| live.remove(param));
            }
            changed |= cfg.latch(block).is_some() && !live.iter().eq(self.live_in[block].iter());
            self.live_in[block] = live;
        }
        changed
    }

    /// A value avoids the slots of all that is live into its block or defined earlier in it.
    fn assign_slots(&mut self, graph: &Graph, cfg: &Cfg) {
        let mut spilled = if self.has_calls { self.live_in[Graph::START].clone() } else { Set::default() };
        self.across.values().for_each(|live| spilled.include(live));
        for &block in cfg.order() {
            let mut taken = Set::default();
            self.live_in[block]
                .iter()
                .filter_map(|number| self.slots[number])
                .for_each(|slot| taken.insert(slot as usize));
            let mut free = (0..).filter(|&slot| !taken.contains(slot as usize));
            for value in graph[block].params.iter().copied().chain(graph.nodes_and_end(block)) {
                if let Some(number) =
                    self.number(value).filter(|&number| spilled.contains(number) && self.slots[number].is_none())
                {
                    self.slots[number] = free.next();
                    self.slot_count = self.slot_count.max(self.slots[number].map_or(0, |slot| slot + 1));
                }
            }
        }
    }

    pub fn spill_bytes(&self) -> u32 {
        self.slot_count * 8
    }

    /// The offset in the spill area, for a reference that lives across some safepoint.
    pub fn slot(&self, value: Value) -> Option<i32> {
        self.slots[self.number(value)?].map(|slot| slot as i32 * 8)
    }

    pub fn is_live_in(&self, value: Value, block: Block) -> bool {
        self.number(value).is_some_and(|number| self.live_in[block].contains(number))
    }

    /// Tells which references are needed after a safepoint, or by its state.
    pub fn across(&self, safepoint: Value) -> impl Fn(Value) -> bool {
        let live = &self.across[&safepoint];
        |value| self.number(value).is_some_and(|number| live.contains(number))
    }
}

/// A condition is evaluated where it is used, so its operands are its user's.
pub fn for_each_operand(graph: &Graph, node: Value, visit: &mut impl FnMut(Value)) {
    for &arg in &graph[node].args {
        if graph[arg].op.is_condition() { for_each_operand(graph, arg, visit) } else { visit(arg) }
    }
}
