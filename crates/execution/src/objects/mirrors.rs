//! The `java.lang.Class` object of each class, made when it is first needed.

use easy_ext::ext;
use heap::ObjRef;
use meta::known::{CLASS, PROTECTION_DOMAIN};
use meta::{Class, Id, KnownField, Reference, Result, Root};

use crate::prelude::*;
use crate::{Env, Obj, vm};

/// The bits of the `Class` that a mirror stands for.
pub static MIRRORED: KnownField<i32> = CLASS.field("vmclass");
static LOADER: KnownField<Reference> = CLASS.field("classLoader");
static MODULE: KnownField<Reference> = CLASS.field("module");
static COMPONENT: KnownField<Reference> = CLASS.field("componentType");
// Newer JDKs keep these two in Java.
static MODIFIERS: KnownField<u16> = CLASS.field("modifiers");
static PRIMITIVE: KnownField<bool> = CLASS.field("primitive");

/// A [`Class`] and its `java.lang.Class`.
#[ext(Mirrors)]
pub impl Class {
    fn of_mirror(mirror: Obj) -> Class {
        // SAFETY: it is used at once.
        Class::mirrored_by(unsafe { mirror.raw() }).expect("the object is a Class")
    }

    /// `None` if the object is no `java.lang.Class`.
    #[inline]
    fn mirrored_by(object: ObjRef) -> Option<Class> {
        // SAFETY: only `create_mirror` makes objects of that class and writes the field.
        (Class::of(object) == CLASS.get()).then(|| unsafe { Class::from_bits(object.get(MIRRORED.get().offset())) })
    }

    #[inline]
    fn mirror<'s>(self, env: &mut Env<'s>) -> Result<Obj<'s>> {
        if self.mirror_root().is_empty() {
            create_mirror(self, &mut env.scope())?;
        }
        Ok(self.mirror_root().get(env).expect("the root was filled"))
    }
}

#[cold]
fn create_mirror(class: Class, env: &mut Env) -> Result<()> {
    let component = class.component().map(|component| component.mirror(env)).transpose()?;
    let mirror = env.allocate_instance(CLASS.get())?;
    mirror.set(&MIRRORED, class.bits() as i32);
    mirror.set_object(env, &LOADER, class.loader().object(env));
    mirror.set_object(env, &COMPONENT, component);
    // No loader gives a domain to a class that the VM wrote, so a hidden class starts with its host's.
    let host = class.is_hidden().then(|| class.nest_host_cell().get()?.mirror_root().get(env)).flatten();
    mirror.set_object(env, &PROTECTION_DOMAIN, host.and_then(|host| host.get_object(env, &PROTECTION_DOMAIN)));
    match class.module_object(env) {
        Some(module) => mirror.set_object(env, &MODULE, module),
        None => vm().objects.without_module.lock().push(class),
    }
    if MODIFIERS.find().is_some() {
        mirror.set(&MODIFIERS, class.modifiers().bits());
        mirror.set(&PRIMITIVE, class.is_primitive());
    }
    class.mirror_root().settle(mirror);
    Ok(())
}

pub(crate) fn adopt_into_java_base(env: &mut Env, java_base: Root) {
    for class in std::mem::take(&mut *vm().objects.without_module.lock()) {
        let env = &env.scope();
        class.mirror_root().get(env).inspect(|mirror| mirror.set_object(env, &MODULE, java_base.get(env)));
    }
}
