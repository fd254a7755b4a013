//! Allocates a virtual object where it escapes, or pins its allocation for the next walk.

use std::rc::Rc;

use classfile::BasicType;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Walk;
use super::objects::{Object, Status};
use crate::ir::{Args, Location, Node, Op, Type, Value};

/// An object that escapes in several places, on this share of its paths, is better allocated in one.
const ALWAYS: f32 = 0.8;

#[derive(Default)]
struct History {
    /// The nodes whose object it may be: several, after a merge.
    allocations: SmallVec<[Value; 2]>,
    escapes: u32,
    escape_frequency: f32,
    /// It escapes where a handler would catch the failure to allocate it.
    is_handled: bool,
}

/// Where each object came from, and how often it has escaped.
#[derive(Default)]
pub struct Origins(FxHashMap<Value, History>);

impl Origins {
    pub fn note_allocation(&mut self, identity: Value, allocation: Value) {
        let allocations = &mut self.0.entry(identity).or_default().allocations;
        if !allocations.contains(&allocation) {
            allocations.push(allocation);
        }
    }

    pub fn note_merge(&mut self, merged: Value, part: Value) {
        for allocation in self.0.entry(part).or_default().allocations.clone() {
            self.note_allocation(merged, allocation);
        }
    }
}

/// The objects that escape together, from when each is begun.
type Group = Vec<(Value, Rc<Object>)>;

impl Walk<'_> {
    /// Returns a value of the new graph for `value`, which escapes at the node `user`.
    pub(super) fn materialize(&mut self, value: Value, user: Value) -> Value {
        if self.objects.as_virtual(value).is_none() {
            return self.objects.resolve(value);
        }
        let (mut group, mut late) = (Group::new(), Vec::new());
        self.allocate(value, &mut group, &mut late);
        for (member, slot) in late {
            self.initialize(&group[member], slot);
        }
        let Node { op, origin, .. } = self.graph[user];
        let is_handled = !matches!(op, Op::Return | Op::Unwind) && self.graph.handles_errors(origin);
        for (identity, object) in &group {
            let real = self.objects.resolve(*identity);
            (0..object.locks).for_each(|_| _ = self.emit(origin).node(Op::MonitorEnter, Type::Void, &[real]));
            let history = self.origins.0.entry(*identity).or_default();
            history.escapes += 1;
            history.escape_frequency += self.graph[self.block].frequency;
            history.is_handled |= is_handled;
        }
        let real = self.objects.resolve(value);
        // The stores may have passed the end of a constructor, a fence or a volatile store.
        let is_box = |object: &Object| matches!(self.graph[object.model].op, Op::Box { .. });
        if group.iter().any(|(_, object)| !is_box(object) && object.contents().next().is_some()) {
            self.emit(origin).node(Op::Publish, Type::Void, &[real]);
        }
        real
    }

    /// What an object holds is allocated before it, so its stores follow its allocation and need no barrier. The
    /// stores that close a cycle are `late`.
    fn allocate(&mut self, identity: Value, group: &mut Group, late: &mut Vec<(usize, usize)>) {
        let is_new = |_: &&Rc<Object>| group.iter().all(|member| member.0 != identity);
        let Some(object) = self.objects.as_virtual(identity).filter(is_new).cloned() else { return };
        let member = group.len();
        group.push((identity, object.clone()));
        object.contents().for_each(|(_, field)| self.allocate(field, group, late));
        let mut node = Node { state: None, block: Some(self.block), ..self.graph[object.model].clone() };
        let is_filled = matches!(node.op, Op::Box { .. } | Op::Pack { .. });
        if let Some(argument) = node.args.first_mut() {
            let length = object.length.map(|length| self.graph.integer(Type::Int, length.into()));
            *argument = length.or(object.field(0)).expect("an array has a length, and the others a value");
        }
        let real = self.graph.append(self.block, node);
        self.objects.set(identity, Status::Real(real));
        for (slot, field) in object.contents().filter(|_| !is_filled) {
            match self.objects.as_virtual(field) {
                Some(_) => late.push((member, slot)),
                None => self.initialize(&group[member], slot),
            }
        }
    }

    fn initialize(&mut self, (identity, object): &(Value, Rc<Object>), slot: usize) {
        let access = self.findings.layouts.access(self.graph, object, slot);
        let value = self.objects.resolve(self.findings.layouts.value(self.graph, object, slot));
        if !self.graph.is_zero(value) {
            let index = (access.location == Location::Element).then(|| self.graph.integer(Type::Int, slot as i64));
            let args: Args = [self.objects.resolve(*identity)].into_iter().chain(index).chain([value]).collect();
            let origin = self.graph[object.model].origin;
            self.emit(origin).node(Op::Store { access, barrier: access.ty == BasicType::Reference }, Type::Void, &args);
        }
    }

    /// Pins the allocations that this walk should not have moved.
    pub(super) fn judge_escapes(&mut self) {
        for history in self.origins.0.values().filter(|history| history.escapes > 0) {
            for &allocation in &history.allocations {
                let Node { origin, block, .. } = self.graph[allocation];
                let is_futile = history.escapes > 1
                    && history.allocations.len() == 1
                    && block.is_some_and(|home| history.escape_frequency >= self.graph[home].frequency * ALWAYS);
                if is_futile || history.is_handled || self.graph.handles_errors(origin) {
                    self.findings.pinned.insert(allocation);
                    self.is_refuted = true;
                }
            }
        }
    }
}
