//! Finds every object and class that a stopped world can reach, and why.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ops::ControlFlow;

use classfile::BasicType;
use heap::{CollectionKind, ObjRef, Strength};
use meta::known::{CLASS_LOADER, OBJECT};
use meta::{Class, Field, Id, Loader, census};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::prelude::*;
use crate::threads::{JavaFrame, StoppedWorld};
use crate::{Thread, gc};

/// Which referents of weak, soft and phantom references count as reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Referents {
    All,
    /// Those that a full collection would leave.
    Kept,
}

/// Its objects stay where they are for as long as the world is stopped.
pub struct Survey<'w> {
    objects: ObjectSet,
    /// In the order in which they were reached.
    pub classes: Vec<Class>,
    pub stacks: Vec<Stack>,
    /// What the VM itself holds, apart from static fields and the `Class` objects.
    pub other_roots: Vec<ObjRef>,
    /// By the bits of a `ClassLoader`, the classes that live as long as it does and no longer.
    pub mortal_classes: FxHashMap<u32, Vec<Class>>,
    _world: PhantomData<&'w StoppedWorld>,
}

pub struct Stack {
    pub thread: ObjRef,
    /// Innermost first.
    pub frames: Vec<JavaFrame>,
    /// What each frame holds, with its place in `frames`.
    pub locals: Vec<(usize, ObjRef)>,
    /// What the VM's or native code holds on this thread.
    pub handles: Vec<ObjRef>,
}

impl<'w> Survey<'w> {
    pub fn of(world: &'w StoppedWorld, referents: Referents) -> Survey<'w> {
        let (mut search, mut mortal_classes) = (Search::default(), FxHashMap::<u32, Vec<Class>>::default());
        for class in Loader::BOOT.classes().into_iter().chain(census::defined_since(0)) {
            if class.owner().is_permanent() {
                search.reach_class(class);
            } else if let Some(loader) = loader_of(class).filter(|_| class.owner() == class.loader().owner()) {
                mortal_classes.entry(loader.bits()).or_default().push(class);
            }
        }
        // A dump lists a loader's classes in such an array.
        search.reach_class(OBJECT.get().array_class());
        let stacks: Vec<Stack> = world.threads().filter_map(Stack::of).collect();
        stacks.iter().flat_map(|stack| &stack.frames).for_each(|frame| search.reach_class(frame.method.holder()));
        let mut roots = Vec::new();
        gc::visit_strong_roots(world, &mut |root| roots.extend(held(root).map(|it| (&raw const *root as usize, it))));
        roots.iter().for_each(|&(_, object)| search.reach(object));
        search.finish(&mortal_classes, referents);

        // The collector takes these for roots too, but a viewer should show the field or the frame.
        let statics = search.classes.iter().flat_map(|class| class.fields()).filter(|field| field.is_static());
        let mirrors = search.classes.iter().map(|class| class.mirror_root().bits() as usize);
        let explained: FxHashSet<usize> = statics.map(Field::offset).chain(mirrors).collect();
        let on_stacks: FxHashSet<u32> = stacks.iter().flat_map(Stack::objects).map(ObjRef::bits).collect();
        roots.retain(|(slot, object)| !explained.contains(slot) && !on_stacks.contains(&object.bits()));
        let mut seen = ObjectSet::default();
        let other_roots = roots.into_iter().map(|(_, object)| object).filter(|&object| seen.insert(object)).collect();
        let Search { objects, classes, .. } = search;
        Survey { objects, classes, stacks, other_roots, mortal_classes, _world: PhantomData }
    }

    /// By their addresses.
    pub fn objects(&self) -> impl Iterator<Item = ObjRef> {
        // SAFETY: the bits are those of objects, which have not moved since.
        self.objects.bits().filter_map(|bits| unsafe { ObjRef::from_bits(bits) })
    }
}

/// What a root of the stopped world holds.
fn held(root: &u32) -> Option<ObjRef> {
    // SAFETY: the collector keeps roots up to date.
    unsafe { ObjRef::from_bits(*root) }
}

pub(super) fn mirror_of(class: Class) -> Option<ObjRef> {
    // SAFETY: this module works only in a stopped world.
    unsafe { class.mirror_root().peek() }
}

pub(super) fn loader_of(class: Class) -> Option<ObjRef> {
    // SAFETY: as above.
    unsafe { class.loader().root()?.peek() }
}

/// The value of a reference field of `object`, or with `None` of a static one.
///
/// # Safety
/// The object must have the field.
pub unsafe fn reference_in(object: Option<ObjRef>, field: Field) -> Option<ObjRef> {
    let address = object.map_or(0, ObjRef::address) + field.offset();
    // SAFETY: the caller's promise, and a static field's offset is its address.
    unsafe { <Option<ObjRef> as heap::Field>::load(address, field.order()) }
}

impl Stack {
    /// `None` for a thread that has no `java.lang.Thread`. It must be stopped.
    fn of(thread: &Thread) -> Option<Stack> {
        // SAFETY: the collector keeps the thread's object up to date.
        let object = unsafe { thread.object_slot().reference() }?;
        let mut stack = Stack { thread: object, frames: Vec::new(), locals: Vec::new(), handles: Vec::new() };
        thread.walk(|frame| {
            stack.frames.push(frame);
            ControlFlow::<()>::Continue(())
        });
        let mut all = BTreeSet::new();
        // SAFETY: the world is stopped, and nothing is changed.
        unsafe {
            thread.frames.visit_by_frame(|depth, root| stack.locals.extend(held(root).map(|object| (depth, object))));
            thread.visit_roots(CollectionKind::Full, &mut |root| _ = all.insert(*root));
        }
        stack.objects().for_each(|object| _ = all.remove(&object.bits()));
        stack.handles = all.iter().filter_map(held).collect();
        Some(stack)
    }

    fn objects(&self) -> impl Iterator<Item = ObjRef> {
        self.locals.iter().map(|&(_, object)| object).chain(self.handles.iter().copied()).chain([self.thread])
    }
}

#[derive(Default)]
struct Search {
    objects: ObjectSet,
    pending: Vec<ObjRef>,
    classes: Vec<Class>,
    known_classes: FxHashSet<Class>,
}

impl Search {
    fn reach(&mut self, object: ObjRef) {
        if self.objects.insert(object) {
            self.pending.push(object);
        }
    }

    fn reach_class(&mut self, class: Class) {
        if self.known_classes.insert(class) {
            self.classes.push(class);
        }
    }

    fn finish(&mut self, mortal_classes: &FxHashMap<u32, Vec<Class>>, referents: Referents) {
        let mut scanned_classes = 0;
        loop {
            if let Some(object) = self.pending.pop() {
                self.scan(object, referents);
                if !mortal_classes.is_empty() && Class::of(object).is_subtype_of(CLASS_LOADER.get()) {
                    mortal_classes.get(&object.bits()).into_iter().flatten().for_each(|&class| self.reach_class(class));
                }
            } else if let Some(&class) = self.classes.get(scanned_classes) {
                scanned_classes += 1;
                self.scan_class(class);
            } else {
                return;
            }
        }
    }

    fn scan(&mut self, object: ObjRef, referents: Referents) {
        [Class::of(object)].into_iter().chain(Class::mirrored_by(object)).for_each(|class| self.reach_class(class));
        let mut spared = match object.shape().referent() {
            // SAFETY: the shape has the referent there.
            Some((Strength::Weak | Strength::Phantom, offset)) if referents == Referents::Kept => unsafe {
                object.get(offset)
            },
            _ => None::<ObjRef>,
        };
        // Another field may hold the referent too, so it is passed over only once.
        object.for_each_reference(|other| {
            if spared.take_if(|referent| *referent == other).is_none() {
                self.reach(other);
            }
        });
    }

    fn scan_class(&mut self, class: Class) {
        let related = class.superclass().into_iter().chain(class.component()).chain(class.interfaces().iter().copied());
        related.for_each(|other| self.reach_class(other));
        let statics = class.fields().filter(|field| field.is_static() && field.basic() == BasicType::Reference);
        // SAFETY: the fields are static.
        let values = statics.filter_map(|field| unsafe { reference_in(None, field) });
        values.chain(mirror_of(class)).chain(loader_of(class)).for_each(|object| self.reach(object));
    }
}

/// A bit for each possible reference, in pages that are made as they are needed.
#[derive(Default)]
struct ObjectSet(Vec<Option<Box<[u64; ObjectSet::WORDS]>>>);

impl ObjectSet {
    const WORDS: usize = 1024;

    /// Whether it is new.
    fn insert(&mut self, object: ObjRef) -> bool {
        let (word, bit) = (object.bits() as usize / 64, 1 << (object.bits() % 64));
        let page = word / Self::WORDS;
        self.0.resize_with(self.0.len().max(page + 1), || None);
        let word = &mut self.0[page].get_or_insert_with(|| Box::new([0; _]))[word % Self::WORDS];
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn bits(&self) -> impl Iterator<Item = u32> {
        let pages = self.0.iter().enumerate().filter_map(|(index, page)| Some((index * Self::WORDS, page.as_ref()?)));
        let words = pages.flat_map(|(first, page)| (first as u32..).zip(page.iter().copied()));
        words.flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |&rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros())
        })
    }
}
