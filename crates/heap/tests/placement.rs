//! The tests that depend on where a heap lies, and so take turns in a process of their own.

mod support;

use std::io::Write;
use std::sync::atomic::Ordering::Relaxed;

use os::memory::page_size;
use parking_lot::Mutex;
use stacklift_heap::layout::{HEAP_BASE, MAX_HEAP_SIZE};
use stacklift_heap::{Config, Heap, HeapError, ObjRef, Request};
use support::{Class, MB, Vm, load, stressed, tag};

static ADDRESS_SPACE: Mutex<()> = Mutex::new(());

#[test]
fn the_largest_heap_works_and_leaves_no_room_for_another() {
    let _turn = ADDRESS_SPACE.lock();
    let mut vm = Vm::new(stressed(MAX_HEAP_SIZE));
    assert_eq!(vm.heap.base(), HEAP_BASE);
    vm.make(0, Class::Pair, 0, 1);
    vm.collect(Request::FULL);
    let child = vm.make(1, Class::Wide, 0, 2);
    vm.store(vm.root(0), 0, Some(child));
    vm.collect(Request::MINOR);
    assert_eq!(tag(load(vm.root(0), 0).unwrap()), 2);
    assert!(matches!(Heap::new(Config::new(2048 * MB)), Err(HeapError::Reserve { .. })));
}

#[test]
fn an_image_becomes_ordinary_old_objects() {
    let _turn = ADDRESS_SPACE.lock();
    let mut vm = Vm::new(stressed(16 * MB));
    let array = vm.make(0, Class::Objects, 3, 1);
    let (wide, bytes) = (vm.make(1, Class::Wide, 0, 2), vm.make(2, Class::Bytes, 200_000, 3));
    vm.make(3, Class::Longs, 100, 4);
    for (holder, slot, value) in [(array, 0, wide), (array, 2, bytes), (wide, 3, array)] {
        vm.store(holder, slot, Some(value));
    }
    // SAFETY: there is no other thread.
    let image = unsafe { vm.heap.export_graph(&[wide, array], |object| object.lock_word().load(Relaxed)) };
    let len = image.bytes.len();
    assert_eq!(len, array.size() + wide.size() + bytes.size());
    drop(vm);
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(&[vec![0xff; page_size()], image.bytes, vec![0xff; 100]].concat()).unwrap();

    // SAFETY: the file holds the image, whose classes are still in place.
    let adopt = |vm: &Vm, len| unsafe { vm.heap.adopt_image(image.base, &file, page_size() as u64, len) };
    let mut vm = Vm::new(stressed(16 * MB));
    assert!(matches!(adopt(&Vm::new(stressed(16 * MB)), len), Err(HeapError::ImageMisplaced { .. })));
    assert!(matches!(adopt(&vm, len + MB), Err(HeapError::ImageUnreadable(_))));
    adopt(&vm, len).unwrap();
    assert!(matches!(adopt(&vm, len), Err(HeapError::ImageDoesNotFit { .. })));

    // SAFETY: the image has been adopted.
    vm.world.strong[0] = unsafe { ObjRef::from_bits(image.roots[1]) };
    assert_eq!(load(vm.root(0), 0).unwrap().bits(), image.roots[0]);
    let young = vm.make(1, Class::Pair, 0, 5);
    vm.store(vm.root(0), 1, Some(young));
    vm.make(1, Class::Bytes, 2 * MB, 6);
    for request in [Request::MINOR, Request::FULL] {
        vm.collect(request);
        assert_eq!([0, 1, 2].map(|slot| tag(load(vm.root(0), slot).unwrap())), [2, 5, 3]);
        assert_eq!(load(load(vm.root(0), 0).unwrap(), 3), Some(vm.root(0)));
    }
    // What is allocated where the image was must be zero, and not the file's bytes again.
    vm.world.strong.fill(None);
    assert_eq!(vm.collect(Request::FULL).used_after, 0);
    assert_eq!(vm.make(0, Class::Bytes, 2 * MB, 7).address(), image.base);
}
