//! Primitive values in their wrapper objects.

use classfile::BasicType;
use meta::{Field, KnownClass, KnownField, Loader, Method, Result};

use crate::prelude::*;
use crate::{Env, Obj, Value};

static CLASSES: [KnownClass; 8] = {
    const fn class(index: usize) -> KnownClass {
        KnownClass::new(BasicType::PRIMITIVES[index].box_class())
    }
    [class(0), class(1), class(2), class(3), class(4), class(5), class(6), class(7)]
};

static VALUES: [KnownField<()>; 8] = {
    const fn value(index: usize) -> KnownField<()> {
        CLASSES[index].field("value")
    }
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
};

/// For a method such as `Integer.valueOf(int)`: the field of its boxes, and the static one that holds their cache.
pub fn value_and_cache(method: Method) -> Option<(Field, Field)> {
    let ty = (method.name() == "valueOf").then(|| method.signature().parameters().next())??.basic();
    let class = method.holder().name();
    let simple_name =
        class.strip_prefix("java/lang/").filter(|_| ty != BasicType::Reference && class == ty.box_class())?;
    let cache = Loader::BOOT.loaded(&format!("{class}${simple_name}Cache"))?;
    Some((VALUES[ty as usize].get(), cache.declared_field("cache", &format!("[L{class};"))?))
}

/// The value of the first box in such a cache.
pub fn lowest_cached(ty: BasicType) -> i64 {
    if ty == BasicType::Char { 0 } else { -128 }
}

impl<'s> Env<'s> {
    /// A new box for a value of type `ty`. A reference is returned as it is.
    pub fn boxed(&mut self, ty: BasicType, value: Value) -> Result<Option<Obj<'s>>> {
        let Some(field) = VALUES.get(ty as usize).map(KnownField::get) else {
            return Ok(value.object().map(|object| self.keep(object)));
        };
        let object = self.new_object(field.holder())?;
        field.write(self, Some(object), value);
        Ok(Some(object))
    }

    /// The type and the value in a box; `None` for any other object.
    pub fn unbox(&self, object: Obj) -> Option<(BasicType, Value<'s>)> {
        let ty = BasicType::PRIMITIVES.into_iter().find(|ty| ty.box_class() == object.class().name())?;
        Some((ty, VALUES[ty as usize].get().read(self, Some(object))))
    }
}
