//! `java.lang.Module`. Its Java objects know who reads and exports what; only the JIT needs to hear of some of it.

use runtime::loading::{self, Module};
use runtime::native::{Native, nothing};
use runtime::objects::known::MODULE;
use runtime::prelude::*;
use runtime::{Env, KnownField, Loader, Obj, Reference, Result, Root, natives};

pub static NATIVES: &[Native] = natives![
    "defineModule0" => define,
    "addReads0" | "addExportsToAll0" => nothing,
    "addExports0" => export,
    "addExportsToAllUnnamed0" => |env: &mut Env, from: Obj, package: String| export(env, from, package, None),
];

static NAME: KnownField<Reference> = MODULE.field("name");
static LOADER: KnownField<Reference> = MODULE.field("loader");

/// The JDK calls this for opening a package too.
fn export(env: &mut Env, from: Obj, package: String, to: Option<Obj>) -> Result<()> {
    let target = to.and_then(|to| to.get_object(env, &NAME)).map(Obj::to_rust_string);
    let is_to_jdk = target.is_some_and(|name| name.starts_with("java.") || name.starts_with("jdk."));
    // Only the boot loader's packages matter, and every loader's proxies have a new one.
    if !is_to_jdk && from.get_object(env, &LOADER).is_none() {
        loading::open_package(package.replace('.', "/"));
    }
    Ok(())
}

fn define(
    env: &mut Env,
    object: Obj,
    _is_open: bool,
    version: Option<String>,
    location: Option<String>,
    packages: Option<Obj>,
) -> Result<()> {
    let name = object.get_object(env, &NAME).map(Obj::to_rust_string).unwrap_or_default();
    let packages = packages.iter().flat_map(|array| (0..array.length()).filter_map(|index| array.element(env, index)));
    let packages = packages.map(|package| package.to_rust_string().replace('.', "/").into()).collect();
    let loader = Loader::of(object.get_object(env, &LOADER));
    let object = Root::holding_for(loader.owner(), object);
    loading::define_module(env, loader, Module { name, version, location, object }, packages)
}
