//! `java.lang.ClassLoader`.

use os::address::Span;
use runtime::loading::{self, Definition, Hidden};
use runtime::native::Native;
use runtime::objects::known::{CLASS, PROTECTION_DOMAIN, STRING};
use runtime::prelude::*;
use runtime::{Class, Env, KnownClass, KnownField, Loader, Obj, Reference, Result, exception, natives, vm};

use super::class::internal_name;
use super::nesting::nest_host;
use crate::sun_instrument::transform;

pub static NATIVES: &[Native] = natives![
    "defineClass0" => define_for_lookup,
    "defineClass1" => define_from_array,
    "defineClass2" => define_from_buffer,
    "findBootstrapClass" => find_bootstrap_class,
    "findLoadedClass0" => find_loaded_class,
    "retrieveDirectives" => assertion_directives,
];

/// What every way of defining a class is told about it.
struct Request<'s> {
    loader: Option<Obj<'s>>,
    /// With dots or slashes.
    name: Option<String>,
    domain: Option<Obj<'s>>,
    source: Option<String>,
}

impl Request<'_> {
    fn define(self, env: &mut Env, bytes: &[u8], hidden: Option<Hidden>) -> Result<Class> {
        let name = self.name.map(|name| name.replace('.', "/"));
        let (loader, source) = (Loader::of(self.loader), self.source.as_deref().unwrap_or("__JVM_DefineClass__"));
        define_class(env, Definition { bytes, name: name.as_deref(), loader, hidden, source }, self.domain)
    }
}

/// Defines a class for a program. Agents see it first, unless it is hidden.
pub fn define_class(env: &mut Env, definition: Definition, domain: Option<Obj>) -> Result<Class> {
    let Definition { bytes, name, loader, hidden, .. } = definition;
    let replacement = if hidden.is_none() { transform(env, loader, name, domain, bytes)? } else { None };
    let definition = match &replacement {
        // With that source, even one of the JDK's classes is verified.
        Some(bytes) => Definition { bytes, source: "an agent", ..definition },
        None => definition,
    };
    let class = loading::define(Some(env), definition)?;
    class.mirror(env)?.set_object(env, &PROTECTION_DOMAIN, domain);
    Ok(class)
}

/// A copy of part of a `byte[]`.
fn class_bytes(env: &Env, array: Obj, offset: i32, length: i32) -> Result<Vec<u8>> {
    let part = || array.elements(env).part(offset.try_into().ok()?, length.try_into().ok()?);
    part().map(|part| part.to_vec()).ok_or_else(|| exception!(ArrayIndexOutOfBoundsException))
}

#[expect(clippy::too_many_arguments)]
pub fn define_from_array(
    env: &mut Env,
    loader: Option<Obj>,
    name: Option<String>,
    array: Obj,
    offset: i32,
    length: i32,
    domain: Option<Obj>,
    source: Option<String>,
) -> Result<Class> {
    let bytes = class_bytes(env, array, offset, length)?;
    Request { loader, name, domain, source }.define(env, &bytes, None)
}

#[expect(clippy::too_many_arguments)]
fn define_from_buffer(
    env: &mut Env,
    loader: Option<Obj>,
    name: Option<String>,
    buffer: Obj,
    offset: i32,
    length: i32,
    domain: Option<Obj>,
    source: Option<String>,
) -> Result<Class> {
    static BUFFER: KnownClass = KnownClass::new("java/nio/Buffer");
    static ADDRESS: KnownField<i64> = BUFFER.field("address");
    let start = (buffer.get(&ADDRESS) + i64::from(offset)) as usize;
    // SAFETY: `ClassLoader` passes the position and the remainder of a direct buffer.
    let class_file = unsafe { Span::new(start, length) };
    Request { loader, name, domain, source }.define(env, class_file.bytes(), None)
}

#[expect(clippy::too_many_arguments)]
fn define_for_lookup(
    env: &mut Env,
    loader: Option<Obj>,
    lookup: Class,
    name: Option<String>,
    array: Obj,
    offset: i32,
    length: i32,
    domain: Option<Obj>,
    initialize: bool,
    flags: i32,
    class_data: Option<Obj>,
) -> Result<Class> {
    const NESTMATE: i32 = 1;
    const HIDDEN: i32 = 2;
    const STRONG: i32 = 4;
    static CLASS_DATA: KnownField<Reference> = CLASS.field("classData");
    let bytes = class_bytes(env, array, offset, length)?;
    let nest_host = (flags & NESTMATE != 0).then(|| nest_host(env, lookup)).transpose()?;
    let hidden =
        (flags & HIDDEN != 0).then_some(Hidden { nest_host, owns_itself: flags & STRONG == 0, ..Hidden::default() });
    let class = Request { loader, name, domain, source: Some(lookup.to_string()) }.define(env, &bytes, hidden)?;
    class.mirror(env)?.set_object(env, &CLASS_DATA, class_data);
    if initialize { class.initialize(env) } else { class.link(env) }.map(|()| class)
}

fn find_bootstrap_class(env: &mut Env, name: Option<String>) -> Result<Option<Class>> {
    name.as_deref().and_then(internal_name).map_or(Ok(None), |name| loading::find(Some(env), Loader::BOOT, &name))
}

fn find_loaded_class(_: &mut Env, this: Obj, name: Option<String>) -> Result<Option<Class>> {
    Ok(name.as_deref().and_then(internal_name).and_then(|name| Loader::if_known(this)?.loaded(&name)))
}

fn assertion_directives<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    static DIRECTIVES: KnownClass = KnownClass::new("java/lang/AssertionStatusDirectives");
    static DEFAULT: KnownField<bool> = DIRECTIVES.field("deflt");
    static CLASSES: [KnownField<Reference>; 2] = [DIRECTIVES.field("classes"), DIRECTIVES.field("classEnabled")];
    static PACKAGES: [KnownField<Reference>; 2] = [DIRECTIVES.field("packages"), DIRECTIVES.field("packageEnabled")];
    let (assertions, directives) = (&vm().config.assertions, env.new_object(DIRECTIVES.get())?);
    for (switches, [names_field, enabled_field]) in [(&assertions.classes, &CLASSES), (&assertions.packages, &PACKAGES)]
    {
        let names = env.new_array_of(STRING.get(), switches, |env, (name, _)| env.new_string(name).map(Some))?;
        let enabled = env.new_array_from(&switches.iter().map(|&(_, enabled)| enabled).collect::<Vec<_>>())?;
        directives.set_object(env, names_field, names);
        directives.set_object(env, enabled_field, enabled);
    }
    directives.set(&DEFAULT, assertions.user_default);
    Ok(directives)
}
