//! A stand-in for the runtime: a few classes, some mutators, and tables of roots.

#![allow(dead_code, reason = "each test program uses a part")]

use std::collections::HashSet;
use std::sync::LazyLock;
use std::time::Duration;

use os::memory::Region;
use stacklift_heap::layout::{ARRAY_ELEMENTS_OFFSET, HEADER_SIZE, LOCK_WORD_OFFSET, REFERENCE_SIZE};
use stacklift_heap::{
    CollectionKind, Config, Heap, Mutator, ObjRef, Report, Request, RootPart, Roots, Shape, Strength, Tracer,
};

pub const KB: usize = 1 << 10;
pub const MB: usize = 1 << 20;

const METADATA: usize = 1 << 30;
const SHAPE_STRIDE: usize = 64;
const OVERFLOW_LIST: usize = METADATA + 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Nothing but a header.
    Empty,
    Pair,
    /// References on both sides of the limit of a shape's bitmap.
    Wide,
    /// Slot 0 of these four is the referent, and slot 1 is strong.
    Soft,
    Weak,
    Final,
    Phantom,
    /// The runtime knows of a reference in its lock word.
    Watched,
    Bytes,
    Longs,
    Objects,
}

use Class::*;

impl Class {
    pub const ALL: [Class; 11] = [Empty, Pair, Wide, Soft, Weak, Final, Phantom, Watched, Bytes, Longs, Objects];

    pub fn of(object: ObjRef) -> Class {
        Class::ALL[(object.class_id() as usize - METADATA) / SHAPE_STRIDE]
    }

    pub fn id(self) -> u32 {
        static SHAPES: LazyLock<Region> = LazyLock::new(|| {
            let region = Region::reserve_at(METADATA, 64 * KB).unwrap();
            for class in Class::ALL {
                // SAFETY: the address is in the region, which is never dropped.
                unsafe { region.as_ptr().add(class as usize * SHAPE_STRIDE).cast::<Shape>().write(class.make_shape()) };
            }
            region
        });
        (SHAPES.start() + self as usize * SHAPE_STRIDE) as u32
    }

    fn make_shape(self) -> Shape {
        let instance = |size| {
            Shape::instance(size, self.fields(), |offsets| {
                // SAFETY: only `Wide` has a list, and the region has room for it.
                unsafe { (OVERFLOW_LIST as *mut u32).copy_from(offsets.as_ptr(), offsets.len()) };
                OVERFLOW_LIST as u32
            })
        };
        match self {
            Empty => instance(8),
            Pair => instance(20),
            Wide => instance(404),
            Soft => instance(24).with_referent(Strength::Soft, 12),
            Weak => instance(24).with_referent(Strength::Weak, 12),
            Final => instance(24).with_referent(Strength::Final, 12),
            Watched => instance(8).watched(),
            Phantom => instance(24).with_referent(Strength::Phantom, 12),
            Bytes => Shape::primitive_array(1),
            Longs => Shape::primitive_array(8),
            Objects => Shape::reference_array(),
        }
    }

    fn fields(self) -> &'static [u32] {
        match self {
            Pair | Soft | Weak | Final | Phantom => &[12, 16],
            Wide => &[8, 252, 256, 400],
            Empty | Watched | Bytes | Longs | Objects => &[],
        }
    }

    pub fn size(self, length: usize) -> usize {
        // SAFETY: a class id is the address of a shape.
        let shape = unsafe { &*(self.id() as usize as *const Shape) };
        if shape.is_array() { shape.array_size(length as u32) } else { shape.instance_size() }
    }

    /// Allocates an object without collecting, and checks that it is zeroed.
    pub fn allocate(self, heap: &Heap, mutator: &Mutator, length: usize) -> Option<ObjRef> {
        let size = self.size(length);
        let object = heap.allocate(mutator, size)?;
        // SAFETY: this much was allocated, for this class.
        unsafe {
            let words = std::slice::from_raw_parts(object.address() as *const u64, size / 8);
            assert_eq!(words.iter().fold(0, |all, word| all | word), 0, "{object:?} is not zeroed");
            match self {
                Bytes | Longs | Objects => object.initialize_array(self.id(), length as i32),
                _ => object.initialize(self.id()),
            }
        }
        Some(object)
    }
}

pub fn slot_count(object: ObjRef) -> usize {
    match Class::of(object) {
        Objects => object.array_length() as usize,
        class => class.fields().len(),
    }
}

pub fn slot_offset(object: ObjRef, index: usize) -> usize {
    assert!(index < slot_count(object));
    match Class::of(object) {
        Objects => ARRAY_ELEMENTS_OFFSET + index * REFERENCE_SIZE,
        class => class.fields()[index] as usize,
    }
}

pub fn load(object: ObjRef, index: usize) -> Option<ObjRef> {
    // SAFETY: the class has a reference there.
    unsafe { object.get(slot_offset(object, index)) }
}

pub fn store(mutator: &Mutator, object: ObjRef, index: usize, value: Option<ObjRef>) {
    // SAFETY: the class has a reference there.
    unsafe { mutator.store_reference(object, slot_offset(object, index), value) }
}

/// The offsets of the 32-bit words of an object that are neither header nor reference.
fn data_offsets(object: ObjRef) -> impl Iterator<Item = usize> {
    let class = Class::of(object);
    let start = match class {
        Objects => object.size(),
        Bytes | Longs => ARRAY_ELEMENTS_OFFSET,
        _ => HEADER_SIZE,
    };
    (start..object.size()).step_by(4).filter(move |&offset| !class.fields().contains(&(offset as u32)))
}

/// A data word that looks like a reference into the heap, so that tracing it by mistake shows.
fn data_word(tag: u32, offset: usize) -> u32 {
    0x2000_0000 + (tag.wrapping_mul(40_503).wrapping_add(offset as u32) & 0xff_ffff)
}

/// Writes `tag` to the lock word, and a pattern made from it to all the data.
pub fn stamp(object: ObjRef, tag: u32) {
    object.lock_word().store(tag, std::sync::atomic::Ordering::Relaxed);
    // SAFETY: the offsets are within the object.
    data_offsets(object).for_each(|offset| unsafe { object.set(offset, data_word(tag, offset)) });
}

/// The tag of a stamped object, having checked its data.
pub fn tag(object: ObjRef) -> u32 {
    let tag = object.lock_word().load(std::sync::atomic::Ordering::Relaxed);
    // SAFETY: the offsets are within the object.
    assert!(data_offsets(object).all(|offset| unsafe { object.get::<u32>(offset) } == data_word(tag, offset)));
    tag
}

#[derive(Default)]
pub struct World {
    pub mutators: Vec<Mutator>,
    pub strong: Vec<Option<ObjRef>>,
    pub weak: Vec<Option<ObjRef>>,
    pub strong_visits: usize,
    /// The tags of the final references that collections have reported.
    pub reported: HashSet<u32>,
    /// The same for every soft reference.
    pub unused_for: Duration,
    pub implied: Option<ObjRef>,
}

impl Roots for World {
    fn visit_mutators(&mut self, visit: &mut dyn FnMut(&Mutator)) {
        self.mutators.iter().for_each(visit);
    }

    fn strong_parts(&mut self, _: CollectionKind) -> Vec<RootPart<'_>> {
        self.strong_visits += 1;
        let parts = self.strong.iter_mut().map(|root| -> RootPart {
            Box::new(|visit| {
                let mut bits = ObjRef::bits_of(*root);
                visit(&mut bits);
                // SAFETY: the collector leaves a good reference or null.
                *root = unsafe { ObjRef::from_bits(bits) };
            })
        });
        parts.collect()
    }

    fn visit_implied(&mut self, reach: &mut dyn FnMut(ObjRef)) {
        self.implied.take().into_iter().for_each(reach);
    }

    fn tracer(&self) -> Tracer {
        // SAFETY: a test keeps a good reference or null there until the next full collection.
        |object, reach| unsafe { object.get::<Option<ObjRef>>(LOCK_WORD_OFFSET) }.into_iter().for_each(reach)
    }

    fn unused_for(&self, _: ObjRef) -> Duration {
        self.unused_for
    }

    fn was_reported(&self, reference: ObjRef) -> bool {
        self.reported.contains(&tag(reference))
    }

    fn update_weak(&mut self, _: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
        self.weak.iter_mut().for_each(|root| *root = root.and_then(&mut *relocate));
    }
}

pub struct Vm {
    pub heap: Heap,
    pub world: World,
}

/// Settings with both stress switches on.
pub fn stressed(max_size: usize) -> Config {
    Config { poison: true, verify: true, ..Config::new(max_size) }
}

pub const WORKERS: [usize; 3] = [1, 2, 16];

/// The same, with this many workers in every collection.
pub fn shared(workers: usize, max_size: usize) -> Config {
    Config { workers: Some(workers), eager_workers: true, ..stressed(max_size) }
}

impl Vm {
    /// A VM with three mutators and eight null roots.
    pub fn new(config: Config) -> Vm {
        let heap = Heap::new(config).unwrap();
        let mutators = (0..3).map(|_| heap.new_mutator()).collect();
        Vm { heap, world: World { mutators, strong: vec![None; 8], ..World::default() } }
    }

    pub fn root(&self, index: usize) -> ObjRef {
        self.world.strong[index].unwrap()
    }

    pub fn collect(&mut self, request: Request) -> Report {
        // SAFETY: the tests keep every reference that they use across a collection in `world`.
        let report = unsafe { self.heap.collect(request, &mut self.world) };
        let finals = report.cleared_references.iter().filter(|&&reference| Class::of(reference) == Final);
        self.world.reported.extend(finals.map(|&reference| tag(reference)));
        report
    }

    /// Allocates an object, collecting if need be. `None` is out of memory.
    pub fn allocate(&mut self, class: Class, length: usize) -> Option<ObjRef> {
        let attempt = |vm: &Vm| class.allocate(&vm.heap, &vm.world.mutators[0], length);
        attempt(self).or_else(|| {
            let report = self.collect(Request::for_allocation(class.size(length)));
            report.satisfied.then(|| attempt(self).expect("the report promised room"))
        })
    }

    /// Allocates a stamped object into a root.
    pub fn make(&mut self, root: usize, class: Class, length: usize, tag: u32) -> ObjRef {
        let object = self.allocate(class, length).expect("out of memory");
        stamp(object, tag);
        self.world.strong[root] = Some(object);
        object
    }

    pub fn store(&self, object: ObjRef, index: usize, value: Option<ObjRef>) {
        store(&self.world.mutators[0], object, index, value);
    }

    /// Puts a new object at the head of the list in a root, linked through its last slot.
    pub fn push(&mut self, root: usize, class: Class, length: usize) -> Option<ObjRef> {
        let node = self.allocate(class, length)?;
        self.store(node, slot_count(node) - 1, self.world.strong[root]);
        self.world.strong[root] = Some(node);
        Some(node)
    }

    pub fn list(&self, root: usize) -> impl Iterator<Item = ObjRef> {
        std::iter::successors(self.world.strong[root], |&node| load(node, slot_count(node) - 1))
    }
}
