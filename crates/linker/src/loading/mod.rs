//! From a name to a class (JVMS 5.3).
//!
//! Functions that take `Option<&mut Env>` run Java code only if they are given a thread. Without one they get as far
//! as they can, which for the boot loader is all the way, so a compiler thread can use them too.

mod boot;
pub mod boot_path;
mod class_path;
pub(crate) mod constraints;
mod define;
pub(crate) mod hidden_names;
mod image;
mod limits;
mod outline;

pub use boot::{boot_class, image, module_patches, transform_boot_classes};
pub use class_path::{ClassPathEntry, Jar};
pub use define::{Definition, Hidden, define};
pub use execution::objects::loaders::define_module;
pub use image::Image;
pub use meta::known::require_boot_class;
pub use meta::modules::{Module, boot_unnamed_module, open_package};

use classfile::FieldType;
use execution::{Env, Obj, objects::known};
use meta::known::{CLASS_LOADER, CLASS_NOT_FOUND};
use meta::{Class, KnownField, KnownMethod, Loader, Reference, Result, exception};

use crate::prelude::*;

/// The class or array class that `loader` knows by this internal name. A missing one is a `NoClassDefFoundError`.
pub fn load(mut env: Option<&mut Env>, loader: Loader, name: &str) -> Result<Class> {
    let missing = || exception!(NoClassDefFoundError, "{name}");
    match (find(env.as_deref_mut(), loader, name), env) {
        (Ok(found), _) => found.ok_or_else(missing),
        (Err(throw), Some(env)) => {
            let cause = env.catch_only(throw, &CLASS_NOT_FOUND)?;
            Err(env.caused_by(missing(), cause))
        }
        (Err(throw), None) => Err(throw),
    }
}

/// [`load`] for a class that a program's code names. Without a thread, it is not loaded behind an agent's back.
pub(crate) fn load_referenced(env: Option<&mut Env>, loader: Loader, name: &str) -> Result<Class> {
    if env.is_none() && boot::TRANSFORMER.get().is_some() {
        return already_loaded(loader.answering_for(name), name).ok_or_else(|| exception!(NoClassDefFoundError));
    }
    load(env, loader, name)
}

/// The class of a field descriptor, or with `None` that of `void`.
pub fn load_type(env: Option<&mut Env>, loader: Loader, ty: Option<FieldType>) -> Result<Class> {
    match ty.and_then(FieldType::class_name) {
        Some(name) => load_referenced(env, loader, name),
        None => Ok(Class::primitive(ty.map(FieldType::basic))),
    }
}

/// Like [`load`], but lets the loader's own `ClassNotFoundException` through, and is `None` if it threw none.
pub fn find(env: Option<&mut Env>, loader: Loader, name: &str) -> Result<Option<Class>> {
    if name.starts_with('[') {
        let Some(component) = FieldType::parse(name).ok().and_then(FieldType::component) else { return Ok(None) };
        let component = match component.class_name() {
            Some(name) => find(env, loader, name)?,
            None => Some(Class::primitive(Some(component.basic()))),
        };
        return Ok(component.map(Class::array_class));
    }
    if let Some(class) = loader.loaded(name) {
        return Ok(Some(class));
    }
    if loader.answering_for(name) == Loader::BOOT {
        return boot::load_boot_class(env, name);
    }
    let Some(env) = env else { return Ok(None) };
    let env = &mut env.scope();
    let object = loader.object(env).expect("only the boot loader has no object");
    ask_loader(env, object, name)?.map(|class| constraints::record(loader, class)).transpose()
}

/// What [`find`] would find without loading any class.
pub fn already_loaded(loader: Loader, name: &str) -> Option<Class> {
    let Some(component) = FieldType::parse(name).ok().and_then(FieldType::component) else {
        return loader.loaded(name).or_else(|| loader.answering_for(name).loaded(name));
    };
    let primitive = || Some(Class::primitive(Some(component.basic())));
    component.class_name().map_or_else(primitive, |name| already_loaded(loader, name)).map(Class::array_class)
}

fn ask_loader(env: &mut Env, object: Obj, name: &str) -> Result<Option<Class>> {
    static LOAD_CLASS: KnownMethod = known::CLASS_LOADER.method("loadClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    static LOCKS: KnownField<Reference> = known::CLASS_LOADER.field("parallelLockMap");
    let dotted = env.new_string(&classfile::descriptor::dotted(name))?;
    let ask = |env: &mut Env| env.call_virtual::<Option<Class>>(LOAD_CLASS.get(), &[object.into(), dotted.into()]);
    let class = if object.get_object(env, &LOCKS).is_some() { ask(env) } else { env.synchronized(object, ask) }?;
    Ok(class.filter(|class| class.name() == name))
}

/// The loader of the class path.
pub fn system_loader(env: &mut Env) -> Result<Loader> {
    static SYSTEM_LOADER: KnownMethod = CLASS_LOADER.only_method("getSystemClassLoader");
    env.call(SYSTEM_LOADER.get(), &[]).map(Loader::of)
}
