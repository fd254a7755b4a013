//! The objects in a snapshot.
//!
//! A class of the JDK that can do without building some objects calls `CDS.initializeFromArchive` first, and then
//! looks whether its static fields have been filled. The graphs behind those fields are written to be shared: the
//! module graph, the class loaders, the caches of boxes. Enum constants in a graph must stay the only ones of
//! their kind, so their classes are restored as already initialised.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use classfile::{Access, BasicType, Constant};
use heap::{Image, ObjRef};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::arena::{METADATA, Slice, Text};
use crate::linking::constants;
use crate::loading::{self, Module};
use crate::meta::InitState;
use crate::objects::known::{CLASS, CLASS_LOADER, THREAD};
use crate::objects::memory::Place;
use crate::objects::strings;
use crate::prelude::*;
use crate::threads::{StoppedWorld, locks};
use crate::{Class, Env, Field, Id, Loader, Obj, Owner, Result, Root, Slot, throw, vm};

#[derive(Clone, Copy)]
pub(super) struct Archive {
    /// What each root holds at first.
    roots: Slice<(Root, u32)>,
    /// The interned strings, each with its hash.
    interned: Slice<(u32, u32)>,
    /// The enum classes, and their primitive static fields.
    initialized: Slice<Class>,
    primitives: Slice<(Field, Slot)>,
    graphs: Slice<Graph>,
    /// For the boot, platform and application loaders.
    modules: [Slice<ArchivedModule>; 3],
}

struct Graph {
    owner: Class,
    /// Each static field, and a root that holds its value.
    fields: Slice<(Field, Root)>,
    /// The classes of the graph's objects.
    classes: Slice<Class>,
}

struct ArchivedModule {
    name: Text,
    version: Option<Text>,
    location: Option<Text>,
    object: Root,
    packages: Slice<Text>,
}

static INSTALLED: OnceLock<Archive> = OnceLock::new();
/// The classes that have asked for their graphs, in the process that makes a snapshot.
static OWNERS: Mutex<Option<Vec<Class>>> = Mutex::new(None);

/// Tells the class library, which has yet to boot, that this process makes a snapshot.
pub fn begin_archiving() {
    *OWNERS.lock() = Some(Vec::new());
}

pub fn is_archiving() -> bool {
    OWNERS.lock().is_some()
}

/// What `CDS.initializeFromArchive` does.
pub fn initialize_from_archive(env: &mut Env, owner: Class) -> Result<()> {
    OWNERS.lock().iter_mut().for_each(|owners| owners.push(owner));
    let Some(graph) =
        INSTALLED.get().and_then(|archive| archive.graphs.get().iter().find(|graph| graph.owner == owner))
    else {
        return Ok(());
    };
    graph.fields.iter().for_each(|(field, value)| field.write(env, None, value.get(env).into()));
    graph.classes.iter().try_for_each(|class| class.initialize(env))
}

/// The classes that have instances before they are initialised in this run, or that never will be.
pub fn classes_with_instances() -> impl Iterator<Item = Class> {
    let graphs = INSTALLED.get().into_iter().flat_map(|archive| archive.graphs.get());
    let enums = INSTALLED.get().into_iter().flat_map(|archive| archive.initialized.get());
    graphs.flat_map(|graph| graph.classes.get()).chain(enums).copied()
}

/// What `CDS.defineArchivedModules` does.
pub fn define_modules(env: &mut Env, platform: Obj, application: Obj) -> Result<()> {
    let loaders = [Loader::BOOT, Loader::of(Some(platform)), Loader::of(Some(application))];
    for (loader, modules) in loaders.into_iter().zip(INSTALLED.get().iter().flat_map(|archive| archive.modules)) {
        for &ArchivedModule { name, version, location, object, packages } in modules.iter() {
            let text = |text: Text| text.get().to_owned();
            let module = Module { name: text(name), version: version.map(text), location: location.map(text), object };
            loading::define_module(env, loader, module, packages.iter().map(|package| package.get().into()).collect())?;
        }
    }
    Ok(())
}

impl Archive {
    /// # Safety
    /// The heap must have adopted the image that was exported with this archive.
    pub(super) unsafe fn install(self) {
        // SAFETY: the caller's promise.
        self.roots.iter().for_each(|&(root, bits)| root.put(unsafe { ObjRef::from_bits(bits) }));
        // SAFETY: the caller's promise.
        strings::adopt_interned(
            self.interned.iter().filter_map(|&(hash, bits)| Some((hash, unsafe { ObjRef::from_bits(bits) }?))),
        );
        // SAFETY: a primitive static field has a cell of eight bytes to itself.
        self.primitives
            .iter()
            .for_each(|&(field, value)| unsafe { heap::Field::store(value.0, field.offset(), Relaxed) });
        self.initialized.iter().for_each(|class| class.set_init_state(InitState::Initialized));
        INSTALLED.get_or_init(|| self);
    }
}

/// The root behind a static field that holds a reference.
fn root_of(field: Field) -> Option<Root> {
    // SAFETY: that is where such a field lies.
    (field.is_static() && field.basic() == BasicType::Reference)
        .then(|| unsafe { Root::from_bits(field.offset() as u32) })
}

pub(super) fn export(env: &mut Env) -> Result<(Archive, Image)> {
    let loaders = detach_loaders(env)?;
    let _world = StoppedWorld::stop(env);
    let (mut roots, mut enums, mut graphs) = (string_constants(), Vec::new(), Vec::new());
    for owner in OWNERS.lock().take().unwrap_or_default() {
        let fields = owner.fields().filter(|field| !field.is_final());
        let fields: Vec<(Field, Root)> =
            fields.filter_map(|field| Some((field, Root::pinning(Owner::PERMANENT, held(root_of(field)?)?)))).collect();
        let classes = classes_reached(fields.iter().map(|&(_, root)| root), &mut enums)?;
        roots.extend(fields.iter().map(|&(_, root)| root));
        graphs.push(Graph { owner, fields: METADATA.copy(&fields), classes: METADATA.copy(&classes) });
    }
    let statics = || enums.iter().flat_map(|class| class.fields()).filter(|field| field.is_static());
    roots.extend(statics().filter_map(root_of));
    let value = |field: Field| {
        // SAFETY: as in `install`.
        (field, unsafe { Place { holder: None, offset: field.offset() }.load(BasicType::Long, Relaxed) })
    };
    let primitives: Vec<_> = statics().filter(|&field| root_of(field).is_none()).map(value).collect();
    let modules = loaders.map(archive_modules);
    roots.extend(modules.iter().flat_map(|modules| modules.get()).map(|module| module.object));
    roots.retain(|root| !root.is_empty());

    // SAFETY: the world is stopped.
    let interned = unsafe { strings::interned() };
    let objects: Vec<ObjRef> =
        roots.iter().copied().filter_map(held).chain(interned.iter().map(|&(_, string)| string)).collect();
    // SAFETY: the world is stopped.
    let image = unsafe { vm().heap.export_graph(&objects, locks::word_without_lock) };
    let (for_roots, for_interned) = image.roots.split_at(roots.len());
    let archive = Archive {
        roots: METADATA.collect(roots.into_iter().zip(for_roots.iter().copied())),
        interned: METADATA.collect(interned.iter().map(|&(hash, _)| hash).zip(for_interned.iter().copied())),
        initialized: METADATA.copy(&enums),
        primitives: METADATA.copy(&primitives),
        graphs: METADATA.collect(graphs.into_iter()),
        modules,
    };
    Ok((archive, image))
}

/// Has the built-in loaders forget this run, and returns them, the boot loader first.
fn detach_loaders(env: &mut Env) -> Result<[Loader; 3]> {
    let fields = loading::require_boot_class("jdk/internal/loader/ClassLoaders").fields();
    let mut loaders = Vec::new();
    for name in ["BOOT_LOADER", "PLATFORM_LOADER", "APP_LOADER"] {
        let Some(object) =
            fields.clone().find(|field| field.name() == name).and_then(|field| field.read(env, None).object())
        else {
            throw!(InternalError, "the JDK has no {name}");
        };
        // On JDK 17, `ClassLoader`'s own part fails for the boot loader, which has no classes of its own to forget.
        let applies =
            |class: &Class| name != "BOOT_LOADER" || vm().config.java_release > 17 || *class != CLASS_LOADER.get();
        for reset in object
            .class()
            .ancestry()
            .filter(applies)
            .filter_map(|class| class.declared_method("resetArchivedStates", "()V"))
        {
            env.call::<()>(reset, &[object.into()])?;
        }
        loaders.push(Loader::forget(object));
    }
    Ok([Loader::BOOT, loaders[1], loaders[2]])
}

/// The roots of the boot classes' string constants that have been loaded.
fn string_constants() -> Vec<Root> {
    let of_class = |class: Class| {
        let strings =
            class.pool().entries().flatten().filter(|(_, constant)| matches!(constant, Constant::String { .. }));
        strings.filter_map(move |(index, _)| constants::existing_root(class, index))
    };
    Loader::BOOT.classes().into_iter().flat_map(of_class).collect()
}

fn held(root: Root) -> Option<ObjRef> {
    // SAFETY: only `export` gets here, and it has stopped the world.
    unsafe { root.peek() }
}

/// The classes of all that `roots` reach. Enum classes are added to `enums`, and their static fields followed.
fn classes_reached(roots: impl Iterator<Item = Root>, enums: &mut Vec<Class>) -> Result<Vec<Class>> {
    let mut pending: Vec<ObjRef> = roots.filter_map(held).collect();
    let (mut seen, mut classes) = (FxHashSet::default(), Vec::new());
    while let Some(object) = pending.pop() {
        let class = Class::of(object);
        if !seen.insert(object) {
            continue;
        }
        if class.loader() != Loader::BOOT
            || class.is_hidden()
            || [&CLASS, &THREAD].iter().any(|known| class.is_subtype_of(known.get()))
        {
            throw!(InternalError, "a graph for the snapshot holds a {class}, which belongs to one run");
        }
        object.for_each_reference(|target| pending.push(target));
        classes.extend((!class.is_array() && !classes.contains(&class)).then_some(class));
        let declaring = class.ancestry().filter(|class| class.access().contains(Access::ENUM)).last();
        if let Some(declaring) = declaring.filter(|declaring| !enums.contains(declaring)) {
            enums.push(declaring);
            pending.extend(declaring.fields().filter_map(root_of).filter_map(held));
        }
    }
    Ok(classes)
}

fn archive_modules(loader: Loader) -> Slice<ArchivedModule> {
    let keep = |text: &str| Text::keep(Owner::PERMANENT, text);
    let archive = |(module, packages): (&Module, Vec<String>)| ArchivedModule {
        name: keep(&module.name),
        version: module.version.as_deref().map(keep),
        location: module.location.as_deref().map(keep),
        object: module.object,
        packages: METADATA.copy(&packages.iter().map(|package| keep(package)).collect::<Vec<_>>()),
    };
    METADATA.collect(loader.modules().into_iter().map(archive).collect::<Vec<_>>().into_iter())
}
