//! `java.lang.Module`. Its Java objects know who reads and exports what, so the VM need not be told.

use runtime::loading::{self, Module};
use runtime::native::{Native, nothing};
use runtime::objects::known::MODULE;
use runtime::{Env, KnownField, Loader, Obj, Reference, Result, Root, natives};

pub static NATIVES: &[Native] = natives![
    "defineModule0" => define,
    "addReads0" | "addExports0" | "addExportsToAll0" | "addExportsToAllUnnamed0" => nothing,
];

fn define(
    env: &mut Env,
    object: Obj,
    _is_open: bool,
    version: Option<String>,
    location: Option<String>,
    packages: Option<Obj>,
) -> Result<()> {
    static NAME: KnownField<Reference> = MODULE.field("name");
    static LOADER: KnownField<Reference> = MODULE.field("loader");
    let name = object.get_object(env, &NAME).map(Obj::to_rust_string).unwrap_or_default();
    let packages = packages.iter().flat_map(|array| (0..array.length()).filter_map(|index| array.element(env, index)));
    let packages = packages.map(|package| package.to_rust_string().replace('.', "/").into()).collect();
    let loader = Loader::of(object.get_object(env, &LOADER));
    loading::define_module(env, loader, Module { name, version, location, object: Root::holding(object) }, packages);
    Ok(())
}
