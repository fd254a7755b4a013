//! Class loaders, and the classes that each one knows.

use std::borrow::Cow;
use std::collections::BTreeSet;

use heap::ObjRef;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::arena::{CELLS, Ptr};
use crate::modules::Module;
use crate::{Class, Id, Owner, Root, dictionary};

/// A class loader. Unless it is one of the JDK's three, it is an [`Owner`], and dies with its `ClassLoader`.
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
    owner: Owner,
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
    const fn new(owner: Owner, object: Option<Root>, role: Role) -> Self {
        let classes = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));
        let packages = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));
        LoaderState { owner, object, role, classes, packages, module_names: Mutex::new(BTreeSet::new()) }
    }
}

static BOOT: LoaderState = LoaderState::new(Owner::PERMANENT, None, Role::Boot);

impl Loader {
    pub const BOOT: Loader = Loader(0);

    pub(super) fn state(self) -> &'static LoaderState {
        // SAFETY: that is what `add` makes the number of.
        unsafe { Ptr::<&LoaderState>::from_optional_bits(self.0) }.map_or(&BOOT, |state| state.get())
    }

    pub fn owner(self) -> Owner {
        self.state().owner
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

    /// The class lives as long as this loader from now on.
    pub fn record_as(self, name: &'static str, class: Class) -> Class {
        self.owner().keep(class.owner());
        self.loaded(name).unwrap_or_else(|| *self.state().classes.write().entry(name).or_insert(class))
    }

    /// Holds the `ClassLoader`. The boot loader has none.
    pub fn root(self) -> Option<Root> {
        self.state().object
    }

    /// A new loader for a `ClassLoader`, which the calling thread must keep from moving.
    pub fn add(object: ObjRef) -> Loader {
        let role = match Some(Class::of(object)).filter(|class| class.loader() == Loader::BOOT).map(Class::name) {
            Some("jdk/internal/loader/ClassLoaders$PlatformClassLoader") => Role::Platform,
            Some("jdk/internal/loader/ClassLoaders$AppClassLoader") => Role::Application,
            Some("jdk/internal/reflect/DelegatingClassLoader") => Role::Reflection,
            _ => Role::Custom,
        };
        let hold =
            if matches!(role, Role::Platform | Role::Application) { Owner::PERMANENT.hold() } else { Owner::add() };
        let (owner, root) = (hold.owner(), Root::pinning(hold.owner(), object));
        owner.set_anchor(root);
        Loader::with(LoaderState::new(owner, Some(root), role))
    }

    /// A loader with no object, for classes that are assembled and never run.
    pub fn stand_in() -> Loader {
        Loader::with(LoaderState::new(Owner::PERMANENT, None, Role::Custom))
    }

    fn with(state: LoaderState) -> Loader {
        let owner = state.owner;
        Loader(CELLS.of(owner).add(owner.adopt(state)).bits())
    }

    /// Zero for the boot loader.
    pub fn number(self) -> u32 {
        self.0
    }

    /// # Safety
    /// It must be the [number](Self::number) of a loader that is alive.
    pub unsafe fn numbered(number: u32) -> Loader {
        Loader(number)
    }
}
