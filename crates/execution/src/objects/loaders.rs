//! The `ClassLoader` and `Module` objects behind loaders and modules.

use std::borrow::Cow;

use classfile::descriptor::dotted;
use easy_ext::ext;
use heap::ObjRef;
use meta::known::CLASS_LOADER;
use meta::modules::{Module, add_module, boot_unnamed_module, java_base_is_defined};
use meta::{Class, KnownField, Loader, Reference, Result, throw};

use super::mirrors;
use crate::prelude::*;
use crate::{Env, Obj, vm};

static NUMBER: KnownField<i32> = CLASS_LOADER.field("vmloader");

/// A [`Loader`] and its `ClassLoader`.
#[ext(LoaderObjects)]
pub impl Loader {
    /// The loader behind a `ClassLoader`, where null is the boot loader.
    fn of(object: Option<Obj>) -> Loader {
        let Some(object) = object else { return Loader::BOOT };
        let _numbering = vm().objects.numbering.lock();
        // SAFETY: nothing here collects.
        let raw = unsafe { object.raw() };
        known_loader(raw).unwrap_or_else(|| {
            let loader = Loader::add(raw);
            object.set(&NUMBER, loader.number() as i32);
            loader
        })
    }

    /// Like [`Self::of`], unless the VM has had nothing to do with the object so far.
    fn if_known(object: Obj) -> Option<Loader> {
        let _numbering = vm().objects.numbering.lock();
        // SAFETY: it is used at once.
        known_loader(unsafe { object.raw() })
    }

    fn object<'s>(self, env: &Env<'s>) -> Option<Obj<'s>> {
        self.root()?.get(env)
    }

    /// Makes `object` look as if the VM had never seen it, and returns the loader that it was.
    fn forget(object: Obj) -> Loader {
        let loader = Loader::of(Some(object));
        object.set(&NUMBER, 0);
        loader
    }

    /// As in HotSpot's messages: `'app'`, or `p.MyLoader @1b6d3586`.
    fn describe(self) -> String {
        // SAFETY: nothing here collects.
        describe(self.root().and_then(|root| unsafe { root.peek() }))
    }
}

pub(crate) fn known_loader(object: ObjRef) -> Option<Loader> {
    assert!(Class::of(object).is_subtype_of(CLASS_LOADER.get()));
    // SAFETY: every loader has the field. Only `of` writes it, and the object keeps that loader alive.
    unsafe {
        Some(object.get::<u32>(NUMBER.get().offset())).filter(|&number| number != 0).map(|it| Loader::numbered(it))
    }
}

/// `Loader::describe`, for a `ClassLoader` that the VM need not know.
fn describe(loader: Option<ObjRef>) -> String {
    static NAME_AND_ID: KnownField<Reference> = CLASS_LOADER.field("nameAndId");
    let Some(object) = loader else { return "'bootstrap'".into() };
    // SAFETY: the field is a reference field of every loader.
    let name = unsafe { object.get(NAME_AND_ID.get().offset()) };
    Option::map(name, crate::objects::strings::to_rust_string).unwrap_or_else(|| Class::of(object).to_string())
}

/// Gives `packages`, in internal form, to a module of `loader`.
pub fn define_module(env: &mut Env, loader: Loader, module: Module, packages: Vec<Cow<'static, str>>) -> Result<()> {
    if module.name == "java.base" && loader != Loader::BOOT {
        throw!(IllegalArgumentException, "Class loader must be the boot class loader");
    }
    let is_reserved = |package: &&Cow<str>| !loader.is_trusted() && package.split('/').next() == Some("java");
    if let Some(package) = packages.iter().find(is_reserved) {
        let (loader, package) = (loader.describe(), dotted(package));
        throw!(
            IllegalArgumentException,
            "Class loader (instance of): {loader} tried to define prohibited package name: {package}"
        );
    }
    let java_base = (module.name == "java.base").then_some(module.object);
    add_module(loader, module, packages)?;
    java_base.inspect(|&object| mirrors::adopt_into_java_base(env, object));
    Ok(())
}

/// The module and the loader that a [`Class`] is in.
#[ext(ModuleObjects)]
pub impl Class {
    /// The `java.lang.Module`; `None` only before the module system has started.
    fn module_object<'s>(self, env: &Env<'s>) -> Option<Obj<'s>> {
        static UNNAMED: KnownField<Reference> = CLASS_LOADER.field("unnamedModule");
        match (self.module(), self.loader().object(env)) {
            (Some(module), _) => module.object.get(env),
            (None, Some(loader)) => loader.get_object(env, &UNNAMED),
            (None, None) => boot_unnamed_module().get(env).filter(|_| java_base_is_defined()),
        }
    }

    /// As in HotSpot's messages: `module java.base of loader 'bootstrap'`.
    fn describe_module(self) -> String {
        let module = match self.module() {
            Some(Module { name, version: Some(version), location, .. })
                if !(self.loader().is_built_in() && location.as_ref().is_some_and(|it| it.starts_with("jrt:/"))) =>
            {
                format!("module {name}@{version}")
            }
            Some(module) => format!("module {}", module.name),
            None => "unnamed module".into(),
        };
        format!("{module} of loader {}", self.loader().describe())
    }

    /// Like [`Self::describe_module`], with the parent of a loader that the program has made.
    fn describe_origin(self) -> String {
        static PARENT: KnownField<Reference> = CLASS_LOADER.field("parent");
        let root = self.loader().root().filter(|_| !self.loader().is_built_in());
        // SAFETY: nothing here collects.
        let Some(loader) = root.and_then(|root| unsafe { root.peek() }) else {
            return self.describe_module();
        };
        // SAFETY: the field is a reference field of every loader.
        let parent = unsafe { loader.get(PARENT.get().offset()) };
        format!("{}, parent loader {}", self.describe_module(), describe(parent))
    }
}
