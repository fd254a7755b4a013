//! A field, and where its value lies.

use std::fmt;
use std::sync::atomic::Ordering;

use classfile::{Access, Attributes, BasicType, FieldType};

use crate::arena::{Link, Slice, Text, handle};
use crate::{Class, Id};

handle! {
    /// The address of a field's description.
    Field(FieldInfo)
}

pub struct FieldInfo {
    pub(crate) holder: Link<Class>,
    pub(crate) offset: u32,
    pub(crate) name: Text,
    pub(crate) descriptor: Text,
    pub(crate) attributes: Slice<u8>,
    pub(crate) access: Access,
    /// The pool index of a static field's `ConstantValue`, or zero.
    pub(crate) constant: u16,
    pub(crate) basic: BasicType,
    pub(crate) injected: bool,
}

impl Field {
    pub fn holder(self) -> Class {
        self.0.get().holder.get().expect("a field is published with its class")
    }

    pub fn name(self) -> &'static str {
        self.0.get().name.get()
    }

    pub fn descriptor(self) -> &'static str {
        self.0.get().descriptor.get()
    }

    pub fn field_type(self) -> FieldType<'static> {
        FieldType::parse(self.descriptor()).expect("descriptors are checked when a class is defined")
    }

    #[inline]
    pub fn basic(self) -> BasicType {
        self.0.get().basic
    }

    #[inline]
    pub fn access(self) -> Access {
        self.0.get().access
    }

    #[inline]
    pub fn is_static(self) -> bool {
        self.access().contains(Access::STATIC)
    }

    pub fn is_final(self) -> bool {
        self.access().contains(Access::FINAL)
    }

    #[inline]
    pub fn is_volatile(self) -> bool {
        self.access().contains(Access::VOLATILE)
    }

    /// The pool index of the value that a static field starts with.
    pub fn constant(self) -> Option<u16> {
        Some(self.0.get().constant).filter(|&index| index != 0)
    }

    /// Added by the VM, and invisible to reflection.
    pub fn is_injected(self) -> bool {
        self.0.get().injected
    }

    /// The offset within an object. For a static field it is the address: a reference lies in a
    /// [`Root`](crate::Root), and a primitive in a cell of its own.
    #[inline]
    pub fn offset(self) -> usize {
        self.0.get().offset as usize
    }

    /// Its place among [`Class::fields`].
    pub fn index(self) -> u32 {
        (self.bits() - self.holder().info().fields.address()) / size_of::<FieldInfo>() as u32
    }

    pub fn attributes(self) -> Attributes<'static> {
        Attributes::from_bytes(self.0.get().attributes.get())
    }

    /// Whether the JDK promises that the field, and the elements of an array in it, change only from their default.
    pub fn is_stable(self) -> bool {
        let is_marked = |types: Vec<&str>| types.contains(&"Ljdk/internal/vm/annotation/Stable;");
        self.holder().loader().is_trusted()
            && self.attributes().annotation_types(self.holder().pool()).is_ok_and(is_marked)
    }

    /// Whether not even reflection may write the field.
    pub fn is_trusted_final(self) -> bool {
        let holder = self.holder();
        let in_record = holder.superclass().is_some_and(|parent| parent.name() == "java/lang/Record");
        self.is_final() && (self.is_static() || holder.is_hidden() || in_record)
    }

    #[inline]
    pub fn order(self) -> Ordering {
        if self.is_volatile() { Ordering::SeqCst } else { Ordering::Relaxed }
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.holder(), self.name())
    }
}
