//! Classes, the ids of their members, and the registering of native methods.

use std::ffi::c_char;
use std::ops::ControlFlow;

use runtime::binding::{Binding, BindingCell};
use runtime::loading::{self, Definition};
use runtime::prelude::*;
use runtime::{Class, Env, Field, KnownClass, KnownMethod, Loader, Method, Obj, Result, exception, throw};

use super::function::{FromC, Pointer, Status, Text, misuse};
use crate::binding;

pub fn define(env: &mut Env, name: Text, loader: Option<Obj>, bytes: Pointer<u8>, length: i32) -> Result<Class> {
    let bytes = match usize::try_from(length) {
        // SAFETY: native code passes that many bytes.
        Ok(length @ 1..) if !bytes.get().is_null() => unsafe { std::slice::from_raw_parts(bytes.get(), length) },
        _ => &[],
    };
    let (name, loader) = (name.string(), Loader::of(loader));
    natives::define_class(env, Definition { bytes, name: name.as_deref(), loader, hidden: None, source: "JNI" }, None)
}

/// That of the native method's class, or during `JNI_OnLoad` that of the class which loads the library.
fn loader_of_caller(env: &mut Env) -> Result<Loader> {
    static LIBRARIES: KnownClass = KnownClass::new("jdk/internal/loader/NativeLibraries");
    static LOADING_CLASS: KnownMethod = LIBRARIES.only_method("getFromClass");
    let caller =
        env.thread().walk(|frame| match frame.method.is_hidden() && frame.method.holder().loader() == Loader::BOOT {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(frame.method.holder()),
        });
    let caller = match caller {
        Some(class) if class == LIBRARIES.get() => env.call(LOADING_CLASS.get(), &[])?,
        other => other,
    };
    caller.map_or_else(|| loading::system_loader(env), |class| Ok(class.loader()))
}

pub fn find(env: &mut Env, name: Text) -> Result<Class> {
    let name = name.string().ok_or_else(|| exception!(NoClassDefFoundError, "No class name given"))?;
    let name = name.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(&name);
    let loader = loader_of_caller(env)?;
    let class = loading::load(Some(env), loader, name)?;
    class.initialize(env).map(|()| class)
}

pub fn superclass(_: &mut Env, class: Class) -> Result<Option<Class>> {
    Ok(class.superclass().filter(|_| !class.is_interface()))
}

pub fn is_assignable(_: &mut Env, from: Class, to: Class) -> Result<bool> {
    Ok(from == to || !from.is_primitive() && !to.is_primitive() && from.is_subtype_of(to))
}

pub fn module<'s>(env: &mut Env<'s>, class: Class) -> Result<Option<Obj<'s>>> {
    Ok(class.module_object(env))
}

pub fn method_id<const IS_STATIC: bool>(env: &mut Env, class: Class, name: Text, descriptor: Text) -> Result<Method> {
    let (name, descriptor) =
        (name.string().unwrap_or_else(|| "<init>".into()), descriptor.string().unwrap_or_default());
    class.initialize(env)?;
    let found = class.find_method(&name, &descriptor).filter(|method| method.descriptor() == descriptor);
    found.filter(|method| method.is_static() == IS_STATIC).ok_or_else(|| {
        let modifier = if IS_STATIC { "static " } else { "" };
        exception!(NoSuchMethodError, "{modifier}{}.{name}{descriptor}", class.descriptor())
    })
}

pub fn field_id<const IS_STATIC: bool>(env: &mut Env, class: Class, name: Text, descriptor: Text) -> Result<Field> {
    let (name, descriptor) = (name.string().unwrap_or_default(), descriptor.string().unwrap_or_default());
    class.initialize(env)?;
    // A field of the other kind hides none.
    let mut found = class.ancestry().filter_map(|class| class.find_field(&name, &descriptor));
    found.find(|field| field.is_static() == IS_STATIC && !field.is_injected()).ok_or_else(|| match IS_STATIC {
        true => exception!(NoSuchFieldError, "{name}"),
        false => exception!(NoSuchFieldError, "{class}.{name} {descriptor}"),
    })
}

pub fn from_reflected_method(env: &mut Env, object: Obj) -> Result<Method> {
    if !matches!(object.class().name(), "java/lang/reflect/Method" | "java/lang/reflect/Constructor") {
        return Err(misuse("a Method or a Constructor"));
    }
    let method = natives::method_of(env, object)?;
    method.holder().initialize(env).map(|()| method)
}

pub fn from_reflected_field(env: &mut Env, object: Obj) -> Result<Field> {
    if object.class().name() != "java/lang/reflect/Field" {
        return Err(misuse("a Field"));
    }
    let field = natives::field_of(env, object)?;
    field.holder().initialize(env).map(|()| field)
}

pub fn to_reflected_method<'s>(env: &mut Env<'s>, _: usize, method: Method) -> Result<Obj<'s>> {
    natives::new_executable(env, method)
}

pub fn to_reflected_field<'s>(env: &mut Env<'s>, _: usize, field: Field) -> Result<Obj<'s>> {
    natives::new_field(env, field)
}

/// A `JNINativeMethod`.
#[repr(C)]
pub struct Registration {
    name: *const c_char,
    descriptor: *const c_char,
    address: usize,
}

pub fn register_natives(env: &mut Env, class: Class, entries: Pointer<Registration>, count: i32) -> Result<Status> {
    for index in 0..count.max(0) as usize {
        // SAFETY: native code passes that many entries, with C strings.
        let (name, descriptor, address) = unsafe {
            let entry = entries.get().add(index).read_unaligned();
            let text = |text| Text::from_c(env, text).map(|text| text.string().unwrap_or_default());
            (text(entry.name)?, text(entry.descriptor)?, entry.address)
        };
        let Some(method) = class.ancestry().find_map(|class| class.declared_method(&name, &descriptor)) else {
            let declaration = classfile::MethodType::parse(&descriptor).map_or_else(
                |_| format!("{class}.{name}{descriptor}"),
                |ty| ty.declaration(&format!("{class}.{name}")),
            );
            throw!(NoSuchMethodError, "Method '{declaration}' name or signature does not match");
        };
        if !method.is_native() {
            throw!(NoSuchMethodError, "Method '{method}' is not declared as native");
        }
        let function = (address != 0).then(|| binding::function(env, method, address)).transpose()?;
        BindingCell::of(method).set(function.map(Binding::C));
    }
    Ok(Status)
}

pub fn unregister_natives(_: &mut Env, class: Class) -> Result<Status> {
    class.methods().for_each(|method| BindingCell::of(method).set(None));
    Ok(Status)
}
