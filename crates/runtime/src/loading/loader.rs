//! Class loaders, and the classes that each one knows.

use std::borrow::Cow;
use std::collections::BTreeSet;

use heap::ObjRef;
use parking_lot::{Mutex, RwLock};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Module;
use crate::objects::known::CLASS_LOADER;
use crate::{Class, Env, Id, KnownField, Obj, Reference, Result, Root, snapshot};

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

static NUMBER: KnownField<i32> = CLASS_LOADER.field("vmloader");
/// For a loader without a number: an `int[]` of the classes that it has got from others, or null.
static BORROWED: KnownField<Reference> = CLASS_LOADER.field("vmborrowed");
const MAX_BORROWED: usize = 256;
static NUMBERING: Mutex<()> = Mutex::new(());
static BOOT: LoaderState = LoaderState::new(None, Role::Boot);
static OTHERS: boxcar::Vec<LoaderState> = boxcar::Vec::new();
pub(super) static DEFINED: boxcar::Vec<Class> = boxcar::Vec::new();

/// The classes that this run has defined, numbered in order.
pub fn defined_class(number: usize) -> Option<Class> {
    DEFINED.get(number).copied()
}

pub fn loaded_class_count() -> usize {
    DEFINED.count() + snapshot::classes_in_use().count()
}

impl Loader {
    pub const BOOT: Loader = Loader(0);

    /// The loader behind a `ClassLoader`, where null is the boot loader. From now on the object is never freed.
    pub fn of(object: Option<Obj>) -> Loader {
        let Some(object) = object else { return Loader::BOOT };
        let _numbering = NUMBERING.lock();
        if object.get(&NUMBER) == 0 {
            let role = match (object.class().loader(), object.class().name()) {
                (Loader::BOOT, "jdk/internal/loader/ClassLoaders$PlatformClassLoader") => Role::Platform,
                (Loader::BOOT, "jdk/internal/loader/ClassLoaders$AppClassLoader") => Role::Application,
                (Loader::BOOT, "jdk/internal/reflect/DelegatingClassLoader") => Role::Reflection,
                _ => Role::Custom,
            };
            let mut state = LoaderState::new(Some(Root::holding(object)), role);
            state.classes.get_mut().extend(borrowed_by(object).into_iter().map(|class| (class.name(), class)));
            object.set(&NUMBER, OTHERS.push(state) as i32 + 1);
        }
        Loader(object.get(&NUMBER) as u32)
    }

    /// Like [`Self::of`], unless the VM has had no need to keep the object so far.
    pub fn if_kept(object: Obj) -> Option<Loader> {
        let _numbering = NUMBERING.lock();
        Some(object.get(&NUMBER) as u32).filter(|&number| number != 0).map(Loader)
    }

    /// [`Self::loaded`], without keeping the object.
    pub fn loaded_by(object: Obj, name: &str) -> Option<Class> {
        match Loader::if_kept(object) {
            Some(loader) => loader.loaded(name),
            None => borrowed_by(object).into_iter().find(|class| class.name() == name),
        }
    }

    /// [`Self::record`], if possible without keeping the object.
    pub(super) fn record_for(env: &mut Env, object: Obj, class: Class) -> Result<Class> {
        let before = borrowed_by(object);
        if before.len() < MAX_BORROWED && before.iter().all(|other| other.name() != class.name()) {
            let bits: Vec<i32> = before.iter().chain([&class]).map(|class| class.bits() as i32).collect();
            let (after, _numbering) = (env.new_array_from(&bits)?, NUMBERING.lock());
            if object.get(&NUMBER) == 0 && borrowed_by(object) == before {
                object.set_object(env, &BORROWED, after);
                return Ok(class);
            }
        }
        Loader::of(Some(object)).record(class)
    }

    pub(super) fn state(self) -> &'static LoaderState {
        self.0.checked_sub(1).map_or(&BOOT, |index| &OTHERS[index as usize])
    }

    pub fn object<'s>(self, env: &Env<'s>) -> Option<Obj<'s>> {
        self.state().object?.get(env)
    }

    /// Whether its classes are the JDK's.
    pub fn is_trusted(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Platform)
    }

    pub fn is_built_in(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Platform | Role::Application)
    }

    /// Whether its classes may extend `MagicAccessorImpl`, and so escape verification and access checks.
    pub(super) fn may_define_accessors(self) -> bool {
        matches!(self.state().role, Role::Boot | Role::Reflection)
    }

    /// The class that this loader has already given that name.
    pub fn loaded(self, name: &str) -> Option<Class> {
        let shared = (self == Loader::BOOT).then(|| snapshot::class(name)).flatten();
        shared.or_else(|| self.state().classes.read().get(name).copied())
    }

    /// The classes that [`Self::loaded`] would find; of a snapshot's, only those that this run has used.
    pub fn classes(self) -> Vec<Class> {
        let shared = snapshot::classes_in_use().filter(|_| self == Loader::BOOT);
        shared.chain(self.state().classes.read().values().copied()).collect()
    }

    /// The classes that this run has loaded, each with the name that it is known by.
    pub(crate) fn entries(self) -> Vec<(&'static str, Class)> {
        self.state().classes.read().iter().map(|(&name, &class)| (name, class)).collect()
    }

    /// Makes `object` look as if the VM had never seen it, and returns the loader that it was.
    pub(crate) fn forget(object: Obj) -> Loader {
        let loader = Loader::of(Some(object));
        object.set(&NUMBER, 0);
        loader
    }

    /// The JDK's own loaders would only hand a package of a boot module to the boot loader.
    pub(super) fn answering_for(self, name: &str) -> Loader {
        let delegates = self != Loader::BOOT && self.is_built_in() && Loader::BOOT.module_of(name).is_some();
        if delegates { Loader::BOOT } else { self }
    }

    pub(super) fn record_as(self, name: &'static str, class: Class) -> Class {
        self.loaded(name).unwrap_or_else(|| *self.state().classes.write().entry(name).or_insert(class))
    }

    /// As in HotSpot's messages: `'app'`, or `p.MyLoader @1b6d3586`.
    pub fn describe(self) -> String {
        describe(self.peek())
    }

    pub(super) fn peek(self) -> Option<ObjRef> {
        self.state().object.and_then(Root::peek)
    }
}

fn borrowed_by(loader: Obj) -> Vec<Class> {
    // SAFETY: every loader has the field, and only `record_for` sets it, to an array that never changes.
    unsafe {
        let Some(array) = loader.raw().get::<Option<ObjRef>>(BORROWED.get().offset()) else { return Vec::new() };
        let bits = std::slice::from_raw_parts(array.elements::<u32>(), array.array_length() as usize);
        bits.iter().map(|&bits| Class::from_bits(bits)).collect()
    }
}

/// [`Loader::describe`], for a `ClassLoader` that the VM need not know.
pub(super) fn describe(loader: Option<ObjRef>) -> String {
    static NAME_AND_ID: KnownField<Reference> = CLASS_LOADER.field("nameAndId");
    let Some(object) = loader else { return "'bootstrap'".into() };
    // SAFETY: the field is a reference field of every loader.
    let name = unsafe { object.get(NAME_AND_ID.get().offset()) };
    Option::map(name, crate::objects::strings::to_rust_string).unwrap_or_else(|| Class::of(object).to_string())
}
