//! Class loaders, and the classes that each one knows.

use std::borrow::Cow;
use std::collections::BTreeSet;

use heap::ObjRef;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::modules::Module;
use crate::{Class, Root, dictionary};

/// A class loader. Like its classes, it lives until the VM ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Loader(u32);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Boot,
    Platform,
    Application,
    /// Holds one generated reflection accessor.
    Reflection,
    Custom,
}

pub(super) struct LoaderState {
    object: Option<Root>,
    role: Role,
    /// The classes that it defined, and those that it was asked for and got from another loader.
    classes: RwLock<FxHashMap<&'static str, Class>>,
    /// The packages of its named modules.
    pub packages: RwLock<FxHashMap<Cow<'static, str>, &'static Module>>,
    /// The names of those modules. Held while one is defined.
    pub module_names: Mutex<BTreeSet<&'static str>>,
}

impl LoaderState {
    const fn new(object: Option<Root>, role: Role) -> Self {
        let classes = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));
        let packages = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));
        LoaderState { object, role, classes, packages, module_names: Mutex::new(BTreeSet::new()) }
    }
}

static BOOT: LoaderState = LoaderState::new(None, Role::Boot);
static OTHERS: boxcar::Vec<LoaderState> = boxcar::Vec::new();
static DEFINED: boxcar::Vec<Class> = boxcar::Vec::new();

pub fn note_defined(class: Class) {
    DEFINED.push(class);
}

/// The classes that this run has defined, numbered in order.
pub fn defined_class(number: usize) -> Option<Class> {
    DEFINED.get(number).copied()
}

pub fn loaded_class_count() -> usize {
    DEFINED.count() + dictionary::classes_in_use().count()
}

impl Loader {
    pub const BOOT: Loader = Loader(0);

    pub(super) fn state(self) -> &'static LoaderState {
        self.0.checked_sub(1).map_or(&BOOT, |index| &OTHERS[index as usize])
    }

    /// Whether its classes are the JDK's.
    pub fn is_trusted(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Platform)
    }

    pub fn is_built_in(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Platform | Role::Application)
    }

    /// Whether its classes may extend `MagicAccessorImpl`, and so escape verification and access checks.
    pub fn may_define_accessors(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Reflection)
    }

    /// The class that this loader has already given that name.
    pub fn loaded(self, name: &str) -> Option<Class> {
        let shared = (self == Loader::BOOT).then(|| dictionary::class(name)).flatten();
        shared.or_else(|| self.state().classes.read().get(name).copied())
    }

    /// The classes that [`Self::loaded`] would find; of a snapshot's, only those that this run has used.
    pub fn classes(self) -> Vec<Class> {
        let shared = dictionary::classes_in_use().filter(|_| self == Loader::BOOT);
        shared.chain(self.state().classes.read().values().copied()).collect()
    }

    /// The classes that this run has loaded, each with the name that it is known by.
    pub fn entries(self) -> Vec<(&'static str, Class)> {
        self.state().classes.read().iter().map(|(&name, &class)| (name, class)).collect()
    }

    /// The JDK's own loaders would only hand a package of a boot module to the boot loader.
    pub fn answering_for(self, name: &str) -> Loader {
        let delegates = self != Loader::BOOT && self.is_built_in() && Loader::BOOT.module_of(name).is_some();
        if delegates { Loader::BOOT } else { self }
    }

    pub fn record_as(self, name: &'static str, class: Class) -> Class {
        self.loaded(name).unwrap_or_else(|| *self.state().classes.write().entry(name).or_insert(class))
    }

    pub fn peek(self) -> Option<ObjRef> {
        self.state().object.and_then(Root::peek)
    }

    /// Holds the `ClassLoader`. The boot loader has none.
    pub fn root(self) -> Option<Root> {
        self.state().object
    }

    /// A new loader, for the `ClassLoader` that `object` holds.
    pub fn add(object: Root) -> Loader {
        let role = match object.peek().map(Class::of).filter(|class| class.loader() == Loader::BOOT).map(Class::name) {
            Some("jdk/internal/loader/ClassLoaders$PlatformClassLoader") => Role::Platform,
            Some("jdk/internal/loader/ClassLoaders$AppClassLoader") => Role::Application,
            Some("jdk/internal/reflect/DelegatingClassLoader") => Role::Reflection,
            _ => Role::Custom,
        };
        Loader(OTHERS.push(LoaderState::new(Some(object), role)) as u32 + 1)
    }

    /// Zero for the boot loader.
    pub fn number(self) -> u32 {
        self.0
    }

    /// The inverse of [`Self::number`].
    pub fn numbered(number: u32) -> Loader {
        Loader(number)
    }
}
