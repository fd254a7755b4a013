//! Ageing, barriers, references and the checks that guard them.

mod support;

use stacklift_heap::{CollectionKind, Config, Request};
use support::{Class, KB, MB, Vm, load, slot_offset, stamp, store, stressed, tag};

#[test]
fn an_object_is_promoted_by_its_second_collection() {
    let mut vm = Vm::new(stressed(16 * MB));
    vm.make(0, Class::Pair, 0, 7);
    vm.collect(Request::MINOR);
    assert!(vm.heap.is_young(vm.root(0)));
    let report = vm.collect(Request::MINOR);
    assert!(!vm.heap.is_young(vm.root(0)));
    assert_eq!((tag(vm.root(0)), report.kind, report.used_after), (7, CollectionKind::Minor, 24));
    assert_eq!((vm.heap.totals().minor_collections, vm.heap.totals().full_collections), (2, 0));
}

#[test]
fn roots_are_visited_once_by_a_minor_collection_and_twice_by_a_full_one() {
    let mut vm = Vm::new(Config::new(16 * MB));
    vm.collect(Request::MINOR);
    assert_eq!(vm.world.strong_visits, 1);
    vm.collect(Request::FULL);
    assert_eq!(vm.world.strong_visits, 3);
}

#[test]
fn a_list_of_fifty_million_nodes_is_traced_without_recursion() {
    const NODES: usize = 50_000_000;
    let mut vm = Vm::new(Config::new(1200 * MB));
    for _ in 0..NODES {
        vm.push(0, Class::Pair, 0).unwrap();
    }
    assert_eq!(vm.collect(Request::FULL).used_after, NODES * 24);
    assert_eq!(vm.list(0).count(), NODES);
    let collections = vm.heap.totals().full_collections;
    assert!(collections < 16, "{collections} full collections: the heap does not grow geometrically");
}

#[test]
fn the_barrier_for_a_whole_object_covers_every_field() {
    let mut vm = Vm::new(stressed(16 * MB));
    vm.make(0, Class::Wide, 0, 1);
    vm.collect(Request::FULL);
    for slot in 0..4 {
        let value = vm.make(1, Class::Empty, 0, 10 + slot as u32);
        // SAFETY: the class has a reference there, and the barrier follows.
        unsafe { vm.root(0).set(slot_offset(vm.root(0), slot), Some(value)) };
    }
    vm.world.mutators[1].write_barrier_object(vm.root(0));
    vm.collect(Request::MINOR);
    assert_eq!([0, 1, 2, 3].map(|slot| tag(load(vm.root(0), slot).unwrap())), [10, 11, 12, 13]);
}

#[test]
fn threads_allocate_and_store_into_one_old_array() {
    const SLOTS: usize = 30_000;
    let mut vm = Vm::new(stressed(32 * MB));
    vm.make(0, Class::Objects, SLOTS, 0);
    vm.collect(Request::FULL);
    for round in 0..10 {
        let (heap, array) = (&vm.heap, vm.root(0));
        std::thread::scope(|scope| {
            for (first, mutator) in vm.world.mutators.iter_mut().enumerate() {
                scope.spawn(move || {
                    for slot in (first..SLOTS).step_by(3) {
                        let object = Class::Pair.allocate(heap, mutator, 0).unwrap();
                        stamp(object, (slot + round) as u32);
                        store(mutator, array, slot, Some(object));
                    }
                });
            }
        });
        vm.collect(Request::MINOR);
        assert!((0..SLOTS).all(|slot| tag(load(vm.root(0), slot).unwrap()) == (slot + round) as u32));
    }
    assert_eq!(vm.world.mutators[1].allocated_bytes(), 10 * 10_000 * 24);
}

/// Root 0 is a `Reference` to the object in root 1.
fn vm_with_reference(class: Class, referent_bytes: usize) -> Vm {
    let mut vm = Vm::new(stressed(16 * MB));
    vm.make(1, Class::Bytes, referent_bytes, 2);
    vm.make(0, class, 0, 1);
    vm.store(vm.root(0), 0, vm.world.strong[1]);
    vm
}

#[test]
fn a_minor_collection_clears_a_young_reference_once() {
    for class in [Class::Weak, Class::Phantom] {
        let mut vm = vm_with_reference(class, 10);
        assert_eq!(vm.collect(Request::MINOR).cleared_references, []);
        assert_eq!(load(vm.root(0), 0), Some(vm.root(1)));
        vm.world.strong[1] = None;
        assert_eq!(vm.collect(Request::MINOR).cleared_references, [vm.root(0)]);
        assert_eq!(load(vm.root(0), 0), None);
        assert_eq!(vm.collect(Request::FULL).cleared_references, []);
    }
}

#[test]
fn finalization_comes_once_between_weak_and_phantom_references() {
    for request in [Request::MINOR, Request::FULL] {
        let mut vm = Vm::new(stressed(16 * MB));
        let (object, child) = (vm.make(0, Class::Pair, 0, 10), vm.make(0, Class::Pair, 0, 11));
        vm.store(object, 0, Some(child));
        for (root, class, referent) in [(0, Class::Weak, child), (1, Class::Final, object), (2, Class::Phantom, child)]
        {
            let reference = vm.make(root, class, 0, root as u32);
            vm.store(reference, 0, Some(referent));
        }
        let mut reported = vm.collect(request).cleared_references;
        reported.sort_by_key(|&reference| tag(reference));
        assert_eq!(reported, [vm.root(0), vm.root(1)]);
        assert_eq!(vm.collect(request).cleared_references, []);
        let object = load(vm.root(1), 0).unwrap();
        assert_eq!((tag(object), load(object, 0).map(tag), load(vm.root(2), 0).map(tag)), (10, Some(11), Some(11)));
        vm.store(vm.root(1), 0, None);
        assert_eq!(vm.collect(Request::FULL).cleared_references, [vm.root(2)]);
    }
}

#[test]
fn a_collection_that_escalates_reports_a_final_reference_once() {
    let mut vm = vm_with_reference(Class::Final, 10);
    vm.world.strong[1] = None;
    vm.make(2, Class::Bytes, 15 * MB + 512 * KB, 3);
    vm.world.strong[2] = None;
    let report = vm.collect(Request::for_allocation(900 * KB));
    assert_eq!((report.kind, report.cleared_references), (CollectionKind::Full, vec![vm.root(0)]));
    assert_eq!(load(vm.root(0), 0).map(tag), Some(2));
}

#[test]
fn a_full_collection_keeps_what_the_runtime_implies() {
    let mut vm = Vm::new(stressed(16 * MB));
    vm.world.weak = [1, 2, 3].map(|tag| Some(vm.make(0, Class::Pair, 0, tag))).to_vec();
    vm.make(0, Class::Watched, 0, vm.world.weak[0].unwrap().bits());
    vm.world.implied = vm.world.weak[1];
    vm.collect(Request::FULL);
    assert_eq!(vm.world.weak.iter().map(|root| root.map(tag)).collect::<Vec<_>>(), [Some(1), Some(2), None]);
}

#[test]
fn a_dead_reference_is_not_reported() {
    for request in [Request::MINOR, Request::FULL] {
        let mut vm = vm_with_reference(Class::Weak, 10);
        vm.world.weak = vec![vm.world.strong[1]];
        vm.world.strong.fill(None);
        let report = vm.collect(request);
        assert_eq!((report.cleared_references, report.used_after, vm.world.weak[0]), (vec![], 0, None));
    }
}

#[test]
fn a_soft_reference_is_cleared_only_when_memory_runs_out() {
    let mut vm = vm_with_reference(Class::Soft, 10 * MB);
    vm.world.strong[1] = None;
    assert_eq!(vm.collect(Request::FULL).cleared_references, []);
    assert_eq!(vm.collect(Request::for_allocation(5 * MB)).cleared_references, []);
    let report = vm.collect(Request::for_allocation(10 * MB));
    assert_eq!((report.satisfied, report.cleared_references), (true, vec![vm.root(0)]));
}

#[test]
fn a_reference_cleared_early_in_a_collection_is_reported_where_it_ends_up() {
    let mut vm = vm_with_reference(Class::Weak, 10);
    vm.world.strong[1] = None;
    vm.make(2, Class::Bytes, 15 * MB + 512 * KB, 3);
    vm.world.strong[2] = None;
    let report = vm.collect(Request::for_allocation(900 * KB));
    assert_eq!((report.kind, report.cleared_references), (CollectionKind::Full, vec![vm.root(0)]));
}

#[test]
#[should_panic(expected = "at offset 12, which is not an object")]
fn verification_finds_a_missed_barrier() {
    let mut vm = Vm::new(stressed(16 * MB));
    vm.make(0, Class::Pair, 0, 1);
    vm.collect(Request::FULL);
    let young = vm.make(1, Class::Pair, 0, 2);
    // SAFETY: the class has a reference there, and nothing follows it once it is stale.
    unsafe { vm.root(0).set(12, Some(young)) };
    vm.collect(Request::MINOR);
}

#[test]
fn poison_overwrites_what_has_moved() {
    let mut vm = Vm::new(stressed(16 * MB));
    let stale = vm.make(0, Class::Pair, 0, 1);
    vm.collect(Request::MINOR);
    assert_eq!(stale.class_id(), 0xbad);
}
