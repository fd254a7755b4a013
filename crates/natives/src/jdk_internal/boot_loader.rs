//! `jdk.internal.loader.BootLoader`. A package counts as defined once one of its classes is loaded.

use std::collections::BTreeSet;

use runtime::native::Native;
use runtime::objects::known::STRING;
use runtime::prelude::*;
use runtime::{Class, Env, Loader, Obj, Result, loading, natives};

pub static NATIVES: &[Native] = natives![
    "setBootLoaderUnnamedModule0" => set_unnamed_module,
    "getSystemPackageNames" => package_names,
    "getSystemPackageLocation" => package_location,
];

fn set_unnamed_module(_: &mut Env, module: Obj) -> Result<()> {
    loading::boot_unnamed_module().set(module);
    Ok(())
}

/// The package and the location of each class. A proxy's module has no location, and its package no `Package`.
fn located_classes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let locate = |class: Class| match class.module() {
        Some(module) => Some((class.package(), module.location.as_deref()?)),
        None => Some((class.package(), loading::boot_path::location_of(class.package())?)),
    };
    Loader::BOOT.classes().into_iter().filter(|class| !class.package().is_empty()).filter_map(locate)
}

fn package_names<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let names = Vec::from_iter(located_classes().map(|(package, _)| package).collect::<BTreeSet<_>>());
    env.new_array_of(STRING.get(), &names, |env, name| env.new_string(name).map(Some))
}

fn package_location(_: &mut Env, package: String) -> Result<Option<&'static str>> {
    Ok(located_classes().find(|&(name, _)| name == package).map(|(_, location)| location))
}
