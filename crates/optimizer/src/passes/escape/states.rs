//! Describes virtual objects in frame states, so that the interpreter can have them when it takes over.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::Walk;
use super::objects::Object;
use crate::ir::{FrameState, Graph, Location, Op, State, Value, VirtualObject};

/// The states that a walk has made, which join the graph only if it stands.
#[derive(Default)]
pub struct NewStates {
    states: Vec<FrameState>,
    /// By original state. Equal copies are shared, as the code of their exits then is.
    latest: SecondaryMap<State, Option<usize>>,
}

impl NewStates {
    fn intern(&mut self, graph: &Graph, original: State, copy: FrameState) -> State {
        let index = self.latest[original].filter(|&index| self.states[index] == copy).unwrap_or_else(|| {
            self.states.push(copy);
            self.states.len() - 1
        });
        self.latest[original] = Some(index);
        State::new(graph.states.len() + index)
    }

    pub fn add_to(self, graph: &mut Graph) {
        self.states.into_iter().for_each(|state| _ = graph.states.push(state));
    }
}

impl Walk<'_> {
    /// The state with the objects as they are now. Nothing has had a side effect since the state's own instruction,
    /// so they were the same there.
    pub(super) fn describe(&mut self, state: State) -> State {
        let values = self.graph.frames(Some(state)).flat_map(FrameState::values);
        let tracked: Vec<Value> =
            values.filter(|&value| self.is_tracked(value)).map(|value| self.form(value)).collect();
        if tracked.is_empty() {
            return state;
        }
        let reached = self.objects.reached(tracked.into_iter());
        self.copy_frame(state, reached.iter().map(|(identity, object)| self.description(*identity, object)).collect())
    }

    fn copy_frame(&mut self, state: State, objects: Vec<VirtualObject>) -> State {
        let caller = self.graph[state].caller.map(|caller| self.copy_frame(caller, Vec::new()));
        let frame = &self.graph[state];
        if caller == frame.caller && objects.is_empty() && !frame.values().any(|value| self.is_tracked(value)) {
            return state;
        }
        let mut copy = FrameState { caller, ..frame.clone() };
        copy.values_mut().for_each(|value| *value = self.current(*value));
        copy.objects.extend(objects);
        self.states.intern(self.graph, state, copy)
    }

    fn description(&self, identity: Value, object: &Object) -> VirtualObject {
        let model = &self.graph[object.model];
        let cache = matches!(model.op, Op::Box { .. }).then(|| model.args[1]);
        let contents = object.contents().filter(|&(_, value)| cache.is_some() || !self.graph.is_zero(value));
        let fields = contents.map(|(slot, value)| {
            let access = self.findings.layouts.access(self.graph, object, slot);
            let at = if let Location::Field { offset, .. } = access.location { offset } else { slot as u32 };
            (at, access.ty, self.objects.resolve(value))
        });
        let &Object { class, length, locks, .. } = object;
        let length = if let Op::Pack { ty, .. } = model.op { ty.lanes().map(|lanes| lanes.count) } else { length };
        let cache = cache.and_then(|cache| self.graph.as_object(cache));
        VirtualObject { identity, class, length, fields: fields.collect(), locks, cache }
    }
}
