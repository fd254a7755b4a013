//! Limits, growth, and the memory that the heap really takes.

mod support;

use std::io::ErrorKind;

use os::address::Span;
use os::memory::{Region, page_size};
use stacklift_heap::layout::{MAX_HEAP_SIZE, MIN_HEAP_SIZE, YOUNG_OBJECT_LIMIT};
use stacklift_heap::{Config, Heap, Request};
use support::{Class, KB, MB, Vm, stressed, tag};

fn resident_bytes(start: usize, len: usize) -> usize {
    // SAFETY: the tests ask only about the memory of a heap that is alive.
    let is_resident = |page: &usize| unsafe { Span::new(*page, 1_i64) }.is_resident().unwrap();
    (start..start + len).step_by(page_size()).filter(is_resident).count() * page_size()
}

#[test]
fn nearly_all_of_the_maximum_holds_live_data() {
    for max in [MIN_HEAP_SIZE, 8 * MB, 40 * MB + 12] {
        for length in [2, 1000, max / 400] {
            let mut vm = Vm::new(stressed(max));
            let mut nodes = 0;
            while vm.allocate(Class::Bytes, 50).and_then(|_| vm.push(0, Class::Objects, length)).is_some() {
                nodes += 1;
            }
            let live = nodes * Class::Objects.size(length);
            assert!(live > max / 100 * 98 && live <= max, "{live} of {max} bytes, in arrays of {length}");
            assert_eq!(vm.list(0).count(), nodes);
            vm.world.strong[0] = None;
            assert!(vm.allocate(Class::Bytes, max / 100 * 99).is_some(), "no recovery from running out");
        }
    }
}

#[test]
fn an_impossible_allocation_fails_without_growing_the_heap() {
    let mut vm = Vm::new(stressed(512 * MB));
    assert_eq!(vm.allocate(Class::Longs, i32::MAX as usize), None);
    assert!(vm.heap.totals().committed < 64 * MB);
}

#[test]
fn small_objects_are_born_young_and_big_arrays_old() {
    let mut vm = Vm::new(stressed(MIN_HEAP_SIZE));
    for _ in 0..100 {
        let object = vm.make(0, Class::Bytes, YOUNG_OBJECT_LIMIT - 16, 1);
        assert!(vm.heap.is_young(object));
    }
    let mut vm = Vm::new(stressed(64 * MB));
    for round in 0..20 {
        let array = vm.make(round % 2, Class::Bytes, 9 * MB + round, round as u32);
        assert!(!vm.heap.is_young(array));
    }
    assert_eq!((tag(vm.root(0)), tag(vm.root(1))), (18, 19));
}

#[test]
fn the_initial_size_puts_off_the_first_full_collection() {
    let mut vm = Vm::new(Config { initial_size: 100 * MB, ..Config::new(200 * MB) });
    for _ in 0..9 {
        vm.allocate(Class::Bytes, 10 * MB).unwrap();
    }
    assert_eq!(vm.heap.totals().full_collections, 0);
    vm.allocate(Class::Bytes, 11 * MB).unwrap();
    assert_eq!(vm.heap.totals().full_collections, 1);
}

#[test]
fn eden_grows_when_much_survives() {
    let mut vm = Vm::new(Config::new(256 * MB));
    for _ in 0..100 * MB / 408 {
        vm.push(0, Class::Wide, 0).unwrap();
    }
    let totals = vm.heap.totals();
    assert!(totals.minor_collections + totals.full_collections < 8, "{totals:?}");
}

#[test]
fn memory_is_taken_on_demand_and_given_back() {
    let mut vm = Vm::new(Config::new(128 * MB));
    assert_eq!(resident_bytes(vm.heap.base(), 160 * MB), 0);
    let first = vm.make(0, Class::Pair, 0, 1);
    assert!(resident_bytes(first.address(), 4 * MB) <= 64 * KB);
    vm.make(1, Class::Bytes, 60 * MB, 2);
    assert!(resident_bytes(vm.heap.base(), 128 * MB) >= 60 * MB);
    vm.world.strong[1] = None;
    vm.collect(Request::FULL);
    assert!(resident_bytes(vm.heap.base(), 128 * MB) <= 2 * MB);
}

#[test]
fn a_pre_touched_heap_is_resident_from_the_start_and_stays_so() {
    let mut vm = Vm::new(Config { initial_size: 40 * MB, pre_touch: true, ..Config::new(128 * MB) });
    assert_eq!(resident_bytes(vm.heap.base(), 40 * MB), 40 * MB);
    vm.collect(Request::FULL);
    assert_eq!(resident_bytes(vm.heap.base(), 40 * MB), 40 * MB);
}

#[test]
fn a_bad_maximum_is_an_error() {
    for size in [0, MIN_HEAP_SIZE - 1, MAX_HEAP_SIZE + 1, usize::MAX] {
        let message = Heap::new(Config::new(size)).err().unwrap().to_string();
        assert_eq!(message, format!("the maximum heap size must be from 2 MB to 27 GB, not {size} bytes"));
    }
}

#[test]
fn a_region_replaces_nothing_and_releases_whole_pages() {
    let page = page_size();
    let region = Region::reserve(3 * page).unwrap();
    assert_eq!(Region::reserve_at(region.start() + page, page).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(Region::reserve(1 << 60).unwrap_err().kind(), ErrorKind::OutOfMemory);
    // SAFETY: the addresses are in the region.
    let kept = unsafe {
        region.as_ptr().write_bytes(1, 3 * page);
        region.release(region.start() + 1..region.end() - 1);
        [page - 1, page, 2 * page - 1, 2 * page].map(|offset| *region.as_ptr().add(offset))
    };
    assert_eq!(kept, [1, 0, 0, 1]);
}
