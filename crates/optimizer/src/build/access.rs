//! Loads and stores of fields and elements.
//!
//! A path remembers the fields that it has just read or written. That is no full load elimination, but it carries a
//! captured lambda's class through a constructor to its call, in time for inlining.

use classfile::BasicType;
use regcode::MemoryOrder;

use super::{Builder, Step};
use crate::ir::{Access, Constant, Location, Memory, Op, Range, Stamp, Type, Unlinked, Value};
use crate::vm::{Boxing, FieldId, FieldInfo};

const MAX_KNOWN_FIELDS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub struct KnownField {
    /// The base of the object, or `None` for a static field.
    holder: Option<Value>,
    field: FieldId,
    pub value: Value,
    /// A constructor has set it, and not even reflection can change it.
    pub is_frozen: bool,
}

impl KnownField {
    pub fn survives(&self, written: Memory) -> bool {
        self.is_frozen || !written.overlaps(Memory::Field(self.field))
    }
}

pub fn field_access(field: &FieldInfo, is_static: bool) -> Access {
    let location = match is_static {
        true => Location::Static { field: field.id, address: field.offset },
        false => Location::Field { field: field.id, offset: field.offset },
    };
    Access { ty: field.ty, location, order: if field.is_volatile { MemoryOrder::Volatile } else { MemoryOrder::Plain } }
}

impl Builder<'_> {
    fn checked_holder(&mut self, object: Option<Value>, field: &FieldInfo) -> Step<Option<Value>> {
        match object {
            Some(object) => self.non_null(object).map(Some),
            None => self.initialize(field.holder).map(|()| None),
        }
    }

    pub(super) fn is_in_scoped_access(&self) -> bool {
        self.frames.iter().any(|frame| self.vm.method(frame.method).is_scoped)
    }

    fn remember(&mut self, object: Option<Value>, field: &FieldInfo, value: Value, is_frozen: bool) {
        let (holder, fields) = (object.map(|object| self.graph.base(object)), &mut self.path.fields);
        fields.retain(|known| (known.holder, known.field) != (holder, field.id));
        if fields.len() == MAX_KNOWN_FIELDS {
            fields.remove(fields.iter().position(|known| !known.is_frozen).unwrap_or(0));
        }
        if !field.is_volatile && self.graph.folds {
            fields.push(KnownField { holder, field: field.id, value, is_frozen });
        }
    }

    pub(super) fn get_field(&mut self, object: Option<Value>, ty: BasicType, index: u16) -> Step<Value> {
        let Some(field) = self.vm.linked_field(self.frame().method, index, object.is_none(), false) else {
            let what = if object.is_some() { Unlinked::GetField } else { Unlinked::GetStatic };
            return self.unlinked(what, index, ty.into(), object.as_slice());
        };
        let object = self.checked_holder(object, &field)?;
        let access = field_access(&field, object.is_none());
        // Whoever closes shared memory waits only for a safepoint, so its state must be read anew for each access.
        if ty == BasicType::Int && !field.is_final && !field.is_volatile && self.is_in_scoped_access() {
            return Ok(self.effect(
                Op::Load(Access { order: MemoryOrder::Opaque, ..access }),
                Type::Int,
                object.as_slice(),
            ));
        }
        let (holder, op) = (object.map(|object| self.graph.base(object)), Op::Load(access));
        let known = self.path.fields.iter().find(|known| known.holder == holder && known.field == field.id);
        if let Some(value) =
            known.map(|known| known.value).or_else(|| self.emit().simpler(op, ty.into(), object.as_slice()))
        {
            return Ok(value);
        }
        let value = self.effect(op, ty.into(), object.as_slice());
        self.graph[value].stamp = Stamp::declared(ty, field.class, self.vm);
        let value = self.assume_final(value, object, &field)?;
        self.remember(object, &field, value, false);
        Ok(value)
    }

    pub(super) fn put_field(&mut self, object: Option<Value>, value: Value, index: u16) -> Step<Value> {
        let args = |object: Option<Value>, value| object.into_iter().chain([value]).collect::<Vec<_>>();
        let Some(field) = self.vm.linked_field(self.frame().method, index, object.is_none(), true) else {
            let what = if object.is_some() { Unlinked::PutField } else { Unlinked::PutStatic };
            return self.unlinked(what, index, Type::Void, &args(object, value));
        };
        let (object, value) = (self.checked_holder(object, &field)?, self.emit().narrow(field.ty, value));
        let store = self.store(field_access(&field, object.is_none()), &args(object, value));
        self.remember(object, &field, value, field.is_trusted && object.is_some());
        Ok(store)
    }

    pub(super) fn store(&mut self, access: Access, args: &[Value]) -> Value {
        let is_in_heap = !matches!(access.location, Location::Static { .. });
        let barrier = access.ty == BasicType::Reference && is_in_heap && !self.graph.is_null(args[args.len() - 1]);
        self.effect(Op::Store { access, barrier }, Type::Void, args)
    }

    /// Ends the path as the call of `valueOf` would. Inlining that would hide the box behind the test of the cache.
    pub(super) fn box_value(&mut self, Boxing { field, cache }: Boxing, value: Value) -> Step {
        let args = [self.emit().narrow(field.ty, value), self.emit().constant(Constant::Object(cache))];
        let cached = self.vm.array_length(cache).expect("the cache is an array") as u32;
        let op = Op::Box { class: field.holder, field: field_access(&field, false), cached };
        let boxed = self.throwing(op, Type::Reference, &args)?;
        self.deliver(Some(boxed))
    }

    pub(super) fn load_element(&mut self, ty: BasicType, array: Value, index: Value) -> Step<Value> {
        let place = self.in_bounds(array, index)?;
        Ok(self.emit().fold(Op::Load(Access::plain(ty, Location::Element)), ty.into(), &place))
    }

    pub(super) fn store_element(&mut self, ty: BasicType, array: Value, index: Value, mut value: Value) -> Step<Value> {
        let [mut array, index] = self.in_bounds(array, index)?;
        if ty == BasicType::Reference {
            [array, value] = self.storable(array, value)?;
        } else if ty == BasicType::Byte && !self.graph.range(value).is_within(Range::of(BasicType::Boolean)) {
            let booleans = self.vm.basic_array(BasicType::Boolean);
            let mut emit = self.emit();
            let (is_boolean, bit) =
                (emit.condition(Op::HasClass(booleans), &[array]), emit.narrow(BasicType::Boolean, value));
            value = emit.select(is_boolean, bit, value);
        }
        Ok(self.store(Access::plain(ty, Location::Element), &[array, index, value]))
    }
}
