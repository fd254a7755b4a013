//! The attributes that reflection takes as they are, and parses in Java.

use classfile::Attributes;
use runtime::{Class, Env, Obj, Result};

pub const ANNOTATIONS: &str = "RuntimeVisibleAnnotations";
pub const TYPE_ANNOTATIONS: &str = "RuntimeVisibleTypeAnnotations";

/// The contents of an attribute of `class` or of one of its members, as a `byte[]`.
pub fn bytes<'s>(
    env: &mut Env<'s>,
    class: Class,
    attributes: Attributes<'static>,
    name: &'static str,
) -> Result<Option<Obj<'s>>> {
    attributes.find(class.pool(), name).map(|bytes| env.new_array_from(bytes)).transpose()
}

pub fn signature<'s>(env: &mut Env<'s>, class: Class, attributes: Attributes<'static>) -> Result<Option<Obj<'s>>> {
    attributes.index(class.pool(), "Signature")?.map(|index| env.new_string(class.pool().text(index)?)).transpose()
}
