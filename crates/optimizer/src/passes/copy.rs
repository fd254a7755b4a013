//! Copies blocks, nodes and frame states, with some values standing for others.

use rustc_hash::FxHashMap;

use crate::ir::{Block, Graph, Moment, Node, State, Value};

#[derive(Default)]
pub struct Substitution {
    values: FxHashMap<Value, Value>,
    /// States stay shared as they were.
    states: FxHashMap<State, State>,
}

impl Substitution {
    pub fn of(old: &[Value], new: &[Value]) -> Substitution {
        Substitution { values: old.iter().copied().zip(new.iter().copied()).collect(), states: FxHashMap::default() }
    }

    pub fn set(&mut self, old: Value, new: Value) {
        self.values.insert(old, new);
    }

    /// For when a value that earlier states mention has got another stand-in.
    pub fn forget_states(&mut self) {
        self.states.clear();
    }

    pub fn get(&self, graph: &Graph, value: Value) -> Value {
        let value = graph.resolve(value);
        self.values.get(&value).copied().unwrap_or(value)
    }

    pub fn state(&mut self, graph: &mut Graph, state: State) -> State {
        if let Some(&known) = self.states.get(&state) {
            return known;
        }
        let caller = graph[state].caller.map(|caller| self.state(graph, caller));
        let is_same = caller == graph[state].caller && graph[state].values().all(|old| self.get(graph, old) == old);
        let new = if is_same {
            state
        } else {
            let mut frame = graph[state].clone();
            frame.caller = caller;
            frame.values_mut().for_each(|value| *value = self.get(graph, *value));
            graph.states.push(frame)
        };
        self.states.insert(state, new);
        new
    }

    /// Makes a node use the stand-ins.
    pub fn rewrite(&mut self, graph: &mut Graph, value: Value) {
        for index in 0..graph[value].args.len() {
            graph[value].args[index] = self.get(graph, graph[value].args[index]);
        }
        graph[value].state = graph[value].state.map(|state| self.state(graph, state));
    }

    /// Appends a copy of a node to a block. From now on the copy stands for it.
    pub fn copy(&mut self, graph: &mut Graph, value: Value, block: Block) -> Value {
        let copy = graph.append(block, graph[value].clone());
        self.rewrite(graph, copy);
        self.set(value, copy);
        copy
    }

    /// A moment in terms of the stand-ins.
    pub fn moment(&self, graph: &Graph, moment: &Moment) -> Moment {
        let mut copy = moment.clone();
        copy.values_mut().for_each(|value| *value = self.get(graph, *value));
        copy
    }

    /// Ends a block with a copy of another's end.
    pub fn copy_end(&mut self, graph: &mut Graph, from: Block, to: Block, successors: &[Block]) {
        let end: Node = graph.end(from).clone();
        let end = graph.terminate(to, end, successors);
        self.rewrite(graph, end);
    }

    /// Copies blocks, given in the order of the `Cfg`. The nodes of the first, whose parameters must have stand-ins
    /// already, are appended to `start`, and the frequencies follow that block's. Returns the copy of each.
    pub fn copy_blocks(&mut self, graph: &mut Graph, blocks: &[Block], start: Block) -> FxHashMap<Block, Block> {
        let share = graph[start].frequency / graph[blocks[0]].frequency;
        let mut copies = FxHashMap::from_iter([(blocks[0], start)]);
        for &block in &blocks[1..] {
            let copy = graph.add_block((graph[block].frequency * share).max(f32::MIN_POSITIVE));
            graph[block]
                .params
                .clone()
                .into_iter()
                .for_each(|param| self.set(param, graph.add_param_like(copy, param)));
            copies.insert(block, copy);
        }
        for &block in blocks {
            graph[block].nodes.clone().into_iter().for_each(|node| _ = self.copy(graph, node, copies[&block]));
            let targets: Vec<Block> = graph[block].successors.iter().map(|to| *copies.get(to).unwrap_or(to)).collect();
            self.copy_end(graph, block, copies[&block], &targets);
            let moments = graph.moments_in(block).iter().map(|moment| self.moment(graph, moment)).collect();
            graph.add_moments(copies[&block], moments);
        }
        copies
    }
}
