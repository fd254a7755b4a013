//! The objects that one path knows of.

use std::rc::Rc;

use classfile::BasicType;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Access, Constant, Graph, Location, Op, Value};
use crate::vm::ClassId;

/// The one slot of an [`Op::Pack`], which holds all its lanes.
pub const PACKED: Access =
    Access { ty: BasicType::Long, location: Location::Element, order: regcode::MemoryOrder::Plain };

/// An object that has not been allocated.
#[derive(Clone)]
pub struct Object {
    /// A node that makes an object of its kind.
    pub model: Value,
    pub class: ClassId,
    pub length: Option<u32>,
    /// By slot. What is missing is zero.
    pub fields: SmallVec<[Option<Value>; 6]>,
    pub locks: u32,
}

impl Object {
    pub fn field(&self, slot: usize) -> Option<Value> {
        self.fields.get(slot).copied().flatten()
    }

    pub fn set_field(&mut self, slot: usize, value: Value) {
        self.fields.resize(self.fields.len().max(slot + 1), None);
        self.fields[slot] = Some(value);
    }

    /// The slots that may hold something other than zero.
    pub fn contents(&self) -> impl Iterator<Item = (usize, Value)> {
        self.fields.iter().enumerate().filter_map(|(slot, &value)| Some((slot, value?)))
    }

    /// Whether one allocation could stand for either.
    pub fn is_like(&self, other: &Object, graph: &Graph) -> bool {
        graph[self.model].op == graph[other.model].op && (self.length, self.locks) == (other.length, other.locks)
    }
}

#[derive(Clone)]
pub enum Status {
    Virtual(Rc<Object>),
    Real(Value),
}

/// By identity. Fields name the objects that they hold by identity too, even after those have become real.
#[derive(Clone, Default)]
pub struct Objects(FxHashMap<Value, Status>);

impl Objects {
    pub fn set(&mut self, identity: Value, status: Status) {
        self.0.insert(identity, status);
    }

    pub fn contains(&self, value: Value) -> bool {
        self.0.contains_key(&value)
    }

    /// The value of an object that has become real, or else the value itself.
    pub fn resolve(&self, value: Value) -> Value {
        if let Some(&Status::Real(real)) = self.0.get(&value) { real } else { value }
    }

    pub fn as_virtual(&self, value: Value) -> Option<&Rc<Object>> {
        if let Some(Status::Virtual(object)) = self.0.get(&value) { Some(object) } else { None }
    }

    pub fn change(&mut self, identity: Value, change: impl FnOnce(&mut Object)) {
        if let Some(Status::Virtual(object)) = self.0.get_mut(&identity) {
            change(Rc::make_mut(object));
        }
    }

    /// The virtual objects among these values, and all that they reach.
    pub fn reached(&self, values: impl Iterator<Item = Value>) -> Vec<(Value, Rc<Object>)> {
        let (mut reached, mut work): (Vec<(Value, Rc<Object>)>, Vec<Value>) = (Vec::new(), values.collect());
        while let Some(value) = work.pop() {
            if let Some(object) = self.as_virtual(value).filter(|_| reached.iter().all(|known| known.0 != value)) {
                work.extend(object.fields.iter().flatten());
                reached.push((value, object.clone()));
            }
        }
        reached
    }
}

/// Numbers the fields of each class in the order in which they are met. An array's slots are its elements.
#[derive(Default)]
pub struct Layouts(FxHashMap<ClassId, Vec<Access>>);

impl Layouts {
    pub fn slot_of(&mut self, class: ClassId, field: Access) -> usize {
        let (fields, field) = (self.0.entry(class).or_default(), Access::plain(field.ty, field.location));
        fields.iter().position(|&known| known == field).unwrap_or_else(|| {
            fields.push(field);
            fields.len() - 1
        })
    }

    pub fn slots(&self, object: &Object) -> usize {
        let fields = || self.0.get(&object.class).map_or(0, Vec::len);
        object.length.map_or_else(fields, |length| length as usize)
    }

    pub fn access(&self, graph: &Graph, object: &Object, slot: usize) -> Access {
        match graph[object.model].op {
            Op::NewArray { element: BasicType::Boolean, .. } => Access::plain(BasicType::Byte, Location::Element),
            Op::NewArray { element, .. } => Access::plain(element, Location::Element),
            _ => self.0[&object.class][slot],
        }
    }

    pub fn value(&self, graph: &mut Graph, object: &Object, slot: usize) -> Value {
        let ty = self.access(graph, object, slot).ty;
        object.field(slot).unwrap_or_else(|| graph.constant(Constant::zero(ty.into())))
    }
}
