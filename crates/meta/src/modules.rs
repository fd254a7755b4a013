//! Which module a class is in. Who reads and exports what is known to the JDK's `Module` objects alone.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use classfile::descriptor::package_of;
use parking_lot::Mutex;

use crate::{Class, Loader, Result, Root, throw};

/// A named module.
pub struct Module {
    pub name: String,
    pub version: Option<String>,
    pub location: Option<String>,
    pub object: Root,
}

/// What belongs to no one loader's table of modules.
struct Modules {
    java_base: OnceLock<&'static Module>,
    boot_unnamed: OnceLock<Root>,
    /// The packages that have been exported or opened to the program.
    opened: Mutex<BTreeSet<String>>,
}

static MODULES: Modules =
    Modules { java_base: OnceLock::new(), boot_unnamed: OnceLock::new(), opened: Mutex::new(BTreeSet::new()) };

/// Holds the unnamed module of the boot loader.
pub fn boot_unnamed_module() -> Root {
    *MODULES.boot_unnamed.get_or_init(Root::allocate)
}

/// Gives `packages`, in internal form, to a module of `loader`.
pub fn add_module(loader: Loader, module: Module, packages: Vec<Cow<'static, str>>) -> Result<()> {
    let mut names = loader.state().module_names.lock();
    check_module(loader, &module.name, &packages, &names)?;
    let module = loader.owner().adopt(module);
    names.insert(&module.name);
    loader.state().packages.write().extend(packages.into_iter().map(|package| (package, module)));
    if module.name == "java.base" {
        MODULES.java_base.get_or_init(|| module);
    }
    Ok(())
}

/// A loader has one module of each name, and each of its packages lies in one module.
fn check_module(loader: Loader, name: &str, packages: &[Cow<str>], names: &BTreeSet<&str>) -> Result<()> {
    if names.contains(name) {
        throw!(IllegalStateException, "Module {name} is already defined");
    }
    // The JDK sees to the modules of its own layer, and checking their thousand packages would slow every start.
    if loader.is_trusted() {
        return Ok(());
    }
    let own_classes = loader.entries().into_iter().filter(|(_, class)| class.loader() == loader);
    let in_use: BTreeSet<&str> = own_classes.map(|(_, class)| class.package()).collect();
    for package in packages {
        let home = match loader.state().packages.read().get(package) {
            Some(other) => format!("another module, {},", other.name),
            None if in_use.contains(&**package) => "the unnamed module".into(),
            None => continue,
        };
        throw!(
            IllegalStateException,
            "Package {package} for module {name} is already in {home} defined to the class loader"
        );
    }
    Ok(())
}

/// Notes that a package of the boot loader, in internal form, has been exported or opened to the program.
pub fn open_package(package: String) {
    MODULES.opened.lock().insert(package);
}

/// Until then, every class comes from `java.base`.
pub fn java_base_is_defined() -> bool {
    MODULES.java_base.get().is_some()
}

impl Loader {
    /// The named modules that have packages, with those.
    pub fn modules(self) -> Vec<(&'static Module, Vec<String>)> {
        let mut modules = BTreeMap::new();
        for (package, &module) in self.state().packages.read().iter() {
            modules.entry(&module.name).or_insert((module, Vec::new())).1.push(package.to_string());
        }
        modules.into_values().collect()
    }

    /// The named module of this loader that would hold a class of that name.
    pub fn module_of(self, class_name: &str) -> Option<&'static Module> {
        self.state().packages.read().get(package_of(class_name)).copied()
    }
}

impl Class {
    /// For a boot class: whether an option or a manifest may have let the program reflect on its private members.
    pub fn is_in_opened_package(self) -> bool {
        MODULES.opened.lock().contains(self.package())
    }

    /// `None` for an unnamed module.
    pub fn module(self) -> Option<&'static Module> {
        let element = self.element();
        if element.is_primitive() { MODULES.java_base.get().copied() } else { self.loader().module_of(element.name()) }
    }
}
