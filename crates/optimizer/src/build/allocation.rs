//! New objects and arrays, and clones.

use classfile::BasicType;
use regcode::Element;

use super::access::field_access;
use super::{Builder, Step};
use crate::fold::truth;
use crate::ir::{Access, Location, Memory, ObjectStamp, Op, Reason, RuntimeCall, Stamp, Type, Unlinked, Value};
use crate::vm::ClassId;

/// An array of up to this many rows is allocated inline.
const MAX_INLINE_ROWS: i64 = 8;
/// An instance of up to this many bytes is cloned inline.
const MAX_INLINE_CLONE: u32 = 128;

impl Builder<'_> {
    pub(super) fn new_instance(&mut self, index: u16) -> Step<Value> {
        let class = self.vm.linked_class(self.frame().method, index);
        match class.and_then(|class| Some((class, self.vm.class(class).instance_size?))) {
            Some((class, size)) => {
                self.initialize(class)?;
                self.throwing(Op::New { class, size }, Type::Reference, &[])
            }
            None => self.unlinked(Unlinked::New, index, Type::Reference, &[]),
        }
    }

    pub(super) fn new_array(&mut self, element: Element, length: Value) -> Step<Value> {
        let (class, element) = match element {
            Element::Primitive(ty) => (self.vm.basic_array(ty), ty),
            Element::Class(index) => {
                match self.vm.linked_class(self.frame().method, index).and_then(|component| self.vm.array_of(component))
                {
                    Some(class) => (class, BasicType::Reference),
                    None => return self.unlinked(Unlinked::NewArray, index, Type::Reference, &[length]),
                }
            }
        };
        let length = self.valid_length(length)?;
        self.throwing(Op::NewArray { class, element }, Type::Reference, &[length])
    }

    fn allocate_array(&mut self, class: ClassId, length: Value) -> Step<Value> {
        let element = self.vm.class(class).element.unwrap_or(BasicType::Reference);
        self.throwing(Op::NewArray { class, element }, Type::Reference, &[length])
    }

    pub(super) fn new_multi_array(&mut self, index: u16, lengths: Vec<Value>) -> Step<Value> {
        let class = self.vm.linked_class(self.frame().method, index);
        if let (Some(class), &[rows, columns]) = (class, &lengths[..])
            && let (Some(row_class), Some(count @ 0..=MAX_INLINE_ROWS)) =
                (self.vm.class(class).component, self.graph.as_integer(rows))
        {
            let columns = self.valid_length(columns)?;
            let array = self.allocate_array(class, rows)?;
            for index in 0..count {
                let (row, index) = (self.allocate_array(row_class, columns)?, self.graph.integer(Type::Int, index));
                self.store(Access::plain(BasicType::Reference, Location::Element), &[array, index, row]);
            }
            return Ok(array);
        }
        let op = Op::Runtime(RuntimeCall::Unlinked(Unlinked::NewMultiArray, index));
        let array = self.throwing(op, Type::Reference, &lengths)?;
        self.graph[array].stamp = class.map(ObjectStamp::exactly).map_or(Stamp::NON_NULL, Stamp::Object);
        Ok(array)
    }

    /// The constructor of `Object`. It declines for an object with a finalizer, which therefore escapes.
    pub(super) fn construct_object(&mut self, object: Value) -> Step {
        let has_finalizer = self.emit().condition(Op::HasFinalizer, &[object]);
        let is_plain = self.emit().not(has_finalizer);
        if truth(&self.graph, is_plain).is_none() && self.may_assume(Reason::Intrinsic) {
            self.guard(is_plain, Reason::Intrinsic, None)?;
            return self.deliver(None);
        }
        self.when(is_plain, 0.99, |builder| builder.deliver(None))
    }

    /// `Object.clone`, for an object that is of its declared class. Otherwise it declines.
    pub(super) fn clone_object(&mut self, mut original: Value) -> Step {
        let known = self.graph.object(original);
        let Some((class, info)) = known.class.map(|class| (class, self.vm.class(class))) else { return Ok(()) };
        let is_plain = info.is_cloneable && !info.is_reference && !info.has_finalizer;
        let size = info.instance_size.filter(|&size| size <= MAX_INLINE_CLONE && is_plain);
        if info.element.is_none() && size.is_none() || !known.exact && !self.may_assume(Reason::Intrinsic) {
            return Ok(());
        }
        let is_declared = self.emit().condition(Op::HasClass(class), &[original]);
        original = self.guard(is_declared, Reason::Intrinsic, None)?.unwrap_or(original);
        let copy = match self.elements_of(original) {
            Some(Memory::Elements(element)) => {
                let (length, zero) = (self.emit().fold(Op::ArrayLength, Type::Int, &[original]), self.emit().int(0));
                let copy = self.allocate_array(class, length)?;
                self.effect(Op::Move(element), Type::Void, &[original, zero, copy, zero, length]);
                copy
            }
            _ => {
                let (size, vm) = (size.unwrap_or(0), self.vm);
                let copy = self.throwing(Op::New { class, size }, Type::Reference, &[])?;
                for field in (0..size).filter_map(|offset| vm.field_at(class, offset)) {
                    let access = Access::plain(field.ty, field_access(&field, false).location);
                    let value = self.effect(Op::Load(access), field.ty.into(), &[original]);
                    self.graph[value].stamp = Stamp::declared(field.ty, field.class, vm);
                    self.store(access, &[copy, value]);
                }
                copy
            }
        };
        self.emit().node(Op::Publish, Type::Void, &[copy]);
        self.deliver(Some(copy))
    }
}
