//! Heaps of many chunks: work that is really shared, the dense prefix, and objects that are born old.

mod support;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use stacklift_heap::{CollectionKind, Config, ObjRef, Request};
use support::{Class, KB, MB, Vm, WORKERS, load, shared, slot_count, stamp, stressed, tag};

/// Objects in the table in root 0, which refer to each other at random. They are known by their tags.
struct Graph {
    vm: Vm,
    random: fastrand::Rng,
    /// The tags that each object refers to, by its own. Zero is null, and the table has the tag one.
    edges: Vec<Vec<u32>>,
}

impl Graph {
    const TABLE: usize = 70_001;

    fn new(config: Config) -> Graph {
        let mut vm = Vm::new(config);
        vm.make(0, Class::Objects, Graph::TABLE, 1);
        Graph { vm, random: fastrand::Rng::with_seed(7), edges: vec![Vec::new(), vec![0; Graph::TABLE]] }
    }

    fn link(&mut self, holder: ObjRef, slot: usize, target: Option<ObjRef>) {
        self.vm.store(holder, slot, target);
        self.edges[id(Some(holder)) as usize][slot] = id(target);
    }

    /// Puts a new object at `index`. It refers to its neighbour and to one from anywhere, and another refers to it.
    fn replace(&mut self, index: usize) {
        let (class, length) = match self.random.u32(..10_000) {
            0 => (Class::Objects, self.random.usize(..150_000)),
            1..=2 => (Class::Longs, self.random.usize(..70_000)),
            3..200 => (Class::Objects, self.random.usize(..700)),
            200..900 => (Class::Wide, 0),
            900..3000 => (Class::Bytes, self.random.usize(..60)),
            3000..3500 => (Class::Empty, 0),
            _ => (Class::Pair, 0),
        };
        let object = self.vm.allocate(class, length).unwrap();
        stamp(object, self.edges.len() as u32);
        self.edges.push(vec![0; slot_count(object)]);
        let table = self.vm.root(0);
        let (neighbour, stranger) =
            (load(table, index.saturating_sub(1)), load(table, self.random.usize(..Graph::TABLE)));
        self.link(table, index, Some(object));
        let back = stranger.filter(|_| self.random.u32(..4) == 0);
        for (holder, target) in [(Some(object), neighbour), (Some(object), stranger), (back, Some(object))] {
            if let Some(holder) = holder.filter(|&holder| slot_count(holder) > 0) {
                let slot = self.random.usize(..slot_count(holder));
                self.link(holder, slot, target);
            }
        }
    }

    /// Compares the heap with the edges, and returns the bytes that are reachable.
    fn check(&self) -> usize {
        let (mut found, mut pending) = (HashMap::new(), vec![self.vm.root(0)]);
        while let Some(object) = pending.pop() {
            if let Some(before) = found.insert(id(Some(object)), object) {
                assert_eq!(before, object, "an object was copied twice");
                continue;
            }
            let targets = (0..slot_count(object)).map(|slot| load(object, slot));
            assert!(targets.clone().map(id).eq(self.edges[tag(object) as usize].iter().copied()), "{object:?} changed");
            pending.extend(targets.flatten());
        }
        found.values().map(|object| object.size()).sum()
    }
}

fn id(object: Option<ObjRef>) -> u32 {
    object.map_or(0, |object| object.lock_word().load(std::sync::atomic::Ordering::Relaxed))
}

#[test]
fn a_changing_graph_survives_any_number_of_workers() {
    // Under a sanitizer, only one entry in this many is filled.
    let step = std::env::var("HEAP_TEST_STEP").map_or(1, |step| step.parse().unwrap());
    for workers in WORKERS {
        let mut graph = Graph::new(Config { eden_size: Some(MB), verify: false, ..shared(workers, 64 * MB) });
        for round in 0..4 {
            // The first part of the table lasts, and so makes a dense prefix.
            let first = if round == 0 { 0 } else { Graph::TABLE / 2 };
            (first..Graph::TABLE).step_by(step).for_each(|index| graph.replace(index));
            graph.check();
            graph.vm.collect(Request { bytes: 8, ..Request::FULL });
            graph.check();
        }
        let report = graph.vm.collect(Request::FULL);
        assert_eq!(report.used_after, graph.check());
        let loads = &report.phases.iter().find(|phase| phase.name == "Mark").unwrap().loads;
        assert_eq!(loads.len(), if workers == 1 { 0 } else { workers });
    }
}

#[test]
fn references_that_many_workers_find_are_reported_once() {
    const COUNT: usize = 20_000;
    for (workers, request) in WORKERS.into_iter().flat_map(|it| [(it, Request::MINOR), (it, Request::FULL)]) {
        let mut vm = Vm::new(shared(workers, 64 * MB));
        let tables = [0, 1, 2].map(|root| vm.make(root, Class::Objects, COUNT, 0));
        for index in 0..COUNT {
            let reference = vm.make(3, [Class::Weak, Class::Final][index % 2], 0, index as u32);
            let referent = vm.make(3, Class::Pair, 0, index as u32);
            vm.store(reference, 0, Some(referent));
            tables.iter().for_each(|&table| vm.store(table, index, Some(reference)));
        }
        vm.world.strong[3] = None;
        let reported = vm.collect(request).cleared_references;
        assert_eq!((reported.len(), reported.iter().collect::<HashSet<_>>().len()), (COUNT, COUNT));
        let kept = |&reference| load(reference, 0).map(tag) == Some(tag(reference)).filter(|tag| tag % 2 == 1);
        assert!(reported.iter().all(kept));
    }
}

#[test]
fn a_small_heap_starts_no_workers() {
    let mut vm = Vm::new(Config { count_processors: || panic!("workers were wanted"), ..Config::new(64 * MB) });
    (0..100 * MB / KB).for_each(|_| _ = vm.make(0, Class::Bytes, KB, 0));
    assert!(vm.collect(Request::FULL).phases.iter().all(|phase| phase.loads.is_empty()));
}

#[test]
fn a_dense_prefix_stays_in_place_unless_the_collection_is_for_its_own_sake() {
    let mut vm = Vm::new(stressed(64 * MB));
    vm.make(1, Class::Bytes, KB, 0);
    vm.collect(Request::FULL);
    (0..4 * MB / 24).for_each(|_| _ = vm.push(0, Class::Pair, 0));
    let before = vm.collect(Request::FULL).used_after;
    let head = vm.root(0);
    vm.world.strong[1] = None;
    assert_eq!((vm.collect(Request { bytes: 8, ..Request::FULL }).used_after, vm.root(0)), (before, head));
    assert_eq!(vm.collect(Request::FULL).used_after, before - Class::Bytes.size(KB));
    assert_eq!(vm.list(0).count(), 4 * MB / 24);
}

#[test]
fn objects_are_born_old_only_while_nearly_all_survive() {
    const NODES: usize = 16 * MB / 24;
    let mut vm = Vm::new(Config { eden_size: Some(MB), ..stressed(64 * MB) });
    let born_old = (0..NODES).filter(|_| vm.push(0, Class::Pair, 0).is_some_and(|it| !vm.heap.is_young(it))).count();
    assert!(born_old > NODES / 2, "{born_old} of {NODES}");
    let born_old = (0..NODES).filter(|_| vm.allocate(Class::Pair, 0).is_some_and(|it| !vm.heap.is_young(it))).count();
    assert!(born_old <= NODES / 8, "{born_old} of {NODES}");
    assert_eq!(vm.list(0).count(), NODES);
}

#[test]
fn garbage_that_outlives_one_collection_does_not_fill_the_heap() {
    const OBJECTS: usize = 4096;
    // The maximum varies, so that it falls at different distances from the last sample.
    for (max, lasting_percent) in [(32 * MB, 30), (30 * MB, 95), (31 * MB, 95), (32 * MB, 95), (33 * MB, 95)] {
        let mut vm = Vm::new(Config { initial_size: max, eden_size: Some(256 * KB), ..Config::new(max) });
        vm.make(1, Class::Objects, OBJECTS, 0);
        (0..max / 100 * lasting_percent / Class::Wide.size(0)).for_each(|_| _ = vm.push(0, Class::Wide, 0));
        for index in 0..OBJECTS {
            vm.make(2, Class::Bytes, 8 * KB, 0);
            let reference = vm.make(3, Class::Final, 0, index as u32);
            vm.store(reference, 0, vm.world.strong[2]);
            vm.store(vm.root(1), index, Some(reference));
            // The finalizer's thread lags by up to 128 KB.
            let finalized = if index % 16 == 0 { std::mem::take(&mut vm.world.reported) } else { HashSet::new() };
            assert!(finalized.len() < OBJECTS / 8, "{} waited beside {lasting_percent}%", finalized.len());
            finalized.into_iter().for_each(|index| vm.store(vm.root(1), index as usize, None));
        }
    }
}

#[test]
fn unused_soft_references_give_way_before_the_heap_is_full() {
    let mut vm = Vm::new(Config::new(256 * MB));
    vm.make(1, Class::Bytes, MB, 0);
    vm.make(0, Class::Soft, 0, 0);
    vm.store(vm.root(0), 0, vm.world.strong[1]);
    vm.make(1, Class::Bytes, 40 * MB, 0);
    vm.world.unused_for = Duration::from_secs(100);
    let is_cleared =
        |vm: &mut Vm| (0..2).any(|_| !vm.collect(Request { bytes: 8, ..Request::FULL }).cleared_references.is_empty());
    assert!(!is_cleared(&mut vm));
    vm.make(2, Class::Bytes, 40 * MB, 0);
    vm.world.unused_for = Duration::ZERO;
    assert!(!is_cleared(&mut vm));
    vm.world.unused_for = Duration::from_secs(100);
    assert!(is_cleared(&mut vm));
}

#[test]
fn memory_outside_the_heap_calls_for_collections() {
    let mut vm = Vm::new(Config::new(16 * MB));
    for _ in 0..1000 {
        assert!(!vm.heap.add_outside(MB), "memory that is freed at once needs no collection");
        vm.heap.remove_outside(MB);
    }
    let mut kinds = Vec::new();
    for _ in 0..180 {
        if vm.heap.add_outside(MB) {
            kinds.push(vm.collect(vm.heap.request_for_outside().unwrap()).kind);
        }
    }
    use CollectionKind::{Full, Minor};
    assert_eq!(kinds, [Minor, Minor, Full, Minor, Minor, Full]);

    // Ordinary garbage makes minor collections so frequent that the holders are promoted before they die.
    let mut vm = Vm::new(Config::new(16 * MB));
    let megabytes = (0..200).take_while(|_| !vm.heap.add_outside(MB) && vm.collect(Request::MINOR).satisfied).count();
    assert_eq!((megabytes, vm.heap.request_for_outside().map(|request| request.kind)), (65, Some(Full)));
}
