//! What each register holds: a forward data-flow analysis, and the frame maps that follow from it.
//!
//! The verifier's types would not do, because a folded load never writes its stack slot. Here a register has a
//! kind only where every path has really written a value of that kind to it.

use classfile::Kind;

use crate::{Body, Liveness, Position, Reg};

type State = Vec<Option<Kind>>;

pub struct SlotKinds {
    /// The state at each join point, from which any other is replayed.
    at_joins: Vec<Option<State>>,
}

fn write(state: &mut State, kind: Kind, dst: Reg) {
    state[dst.index()..][..kind.slots().into()].fill(None);
    state[dst.index()] = Some(kind);
}

fn step(state: &mut State, body: &Body, position: Position) {
    if let Some((kind, dst)) = body.instr(position).definition() {
        write(state, kind, dst);
    }
}

impl SlotKinds {
    pub fn of(body: &Body) -> Self {
        let joins = body.join_points();
        let mut kinds = SlotKinds { at_joins: vec![None; joins.len()] };
        let mut pending = Vec::new();
        let mut entry = vec![None; body.frame_size.into()];
        body.parameters.iter().fold(Reg(0), |reg, &kind| {
            write(&mut entry, kind, reg);
            reg.plus(kind.slots())
        });
        kinds.merge(0, &entry, &mut pending);
        while let Some(start) = pending.pop() {
            let mut state = kinds.at(body, start);
            for position in start.. {
                for handler in body.handlers_at(position) {
                    let replaced = state[body.stack_base().index()].replace(Kind::Reference);
                    kinds.merge(handler.target, &state, &mut pending);
                    state[body.stack_base().index()] = replaced;
                }
                step(&mut state, body, position);
                body.for_each_target(position, |target| kinds.merge(target, &state, &mut pending));
                if !body.instr(position).falls_through() {
                    break;
                }
                if joins[position as usize + 1] {
                    kinds.merge(position + 1, &state, &mut pending);
                    break;
                }
            }
        }
        kinds
    }

    fn merge(&mut self, position: Position, incoming: &State, pending: &mut Vec<Position>) {
        let changed = match &mut self.at_joins[position as usize] {
            Some(state) => {
                let conflicts = state.iter_mut().zip(incoming).filter(|(held, other)| held.is_some() && held != other);
                conflicts.map(|(held, _)| *held = None).count() > 0
            }
            unvisited => unvisited.replace(incoming.clone()).is_none(),
        };
        if changed && !pending.contains(&position) {
            pending.push(position);
        }
    }

    /// The kind in each register when the instruction at `position` starts. Dead registers keep their last kind.
    pub fn at(&self, body: &Body, position: Position) -> Vec<Option<Kind>> {
        let known = |start: Position| Some((start, self.at_joins[start as usize].clone()?));
        let (start, mut state) = (0..=position).rev().find_map(known).expect("the entry has a state");
        (start..position).for_each(|before| step(&mut state, body, before));
        state
    }

    /// The registers in which an interpreted frame at `position` holds references, in ascending order: every such
    /// local, dead or alive, as on HotSpot, and the stack entries that are still to be read.
    pub fn references(&self, body: &Body, liveness: &Liveness, position: Position) -> Vec<Reg> {
        let kinds = self.at(body, position);
        let is_kept = |&reg: &Reg| reg < body.stack_base() || liveness.before(position).contains(reg);
        (0..body.frame_size)
            .map(Reg)
            .filter(|reg| kinds[reg.index()] == Some(Kind::Reference))
            .filter(is_kept)
            .collect()
    }
}
