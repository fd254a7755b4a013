//! Random programs run on the heap and on a model of it, which must agree after every collection.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::Config as ProptestConfig;
use stacklift_heap::layout::REFERENCE_SIZE;
use stacklift_heap::{CollectionKind, Config, ObjRef, Request};
use support::{Class, KB, MB, Vm, WORKERS, load, shared, slot_count, slot_offset, stamp, store, tag};

/// Steps name objects by the root that holds them.
#[derive(Clone, Debug)]
enum Step {
    New { root: usize, class: Class, length: usize, mutator: usize },
    Store { holder: usize, slot: usize, value: usize, mutator: usize },
    Load { root: usize, holder: usize, slot: usize },
    Fill { holder: usize, slot: usize, count: usize, value: usize, mutator: usize },
    Forget { root: usize },
    Watch { root: usize },
    Retire { mutator: usize },
    Collect(Request),
}

fn step() -> impl Strategy<Value = Step> {
    let (root, mutator, slot) = (|| 0..8usize, || 0..3usize, || 0..100_000usize);
    let length = prop_oneof![12 => 0..12usize, 4 => 60..300usize, 1 => 7_000..24_000usize];
    let class = proptest::sample::select(&Class::ALL[..])
        .prop_filter("not in the model", |class| !matches!(class, Class::Final | Class::Watched));
    prop_oneof![
        30 => (root(), class, length, mutator())
            .prop_map(|(root, class, length, mutator)| Step::New { root, class, length, mutator }),
        50 => (root(), slot(), root(), mutator())
            .prop_map(|(holder, slot, value, mutator)| Step::Store { holder, slot, value, mutator }),
        6 => (root(), root(), slot()).prop_map(|(root, holder, slot)| Step::Load { root, holder, slot }),
        8 => (root(), slot(), 0..200usize, root(), mutator())
            .prop_map(|(holder, slot, count, value, mutator)| Step::Fill { holder, slot, count, value, mutator }),
        2 => root().prop_map(|root| Step::Forget { root }),
        4 => root().prop_map(|root| Step::Watch { root }),
        2 => mutator().prop_map(|mutator| Step::Retire { mutator }),
        6 => Just(Step::Collect(Request::MINOR)),
        1 => any::<bool>()
            .prop_map(|clear_soft_references| Step::Collect(Request { clear_soft_references, ..Request::FULL })),
    ]
}

/// An object's index in the model, and its tag in the heap.
type Id = u32;

struct Node {
    class: Class,
    size: usize,
    slots: Vec<Option<Id>>,
}

struct Program {
    vm: Vm,
    nodes: Vec<Node>,
    strong: Vec<Option<Id>>,
    weak: Vec<Option<Id>>,
}

impl Program {
    fn run(&mut self, step: Step) {
        match step {
            Step::New { root, class, length, mutator } => {
                let attempt = |vm: &Vm| class.allocate(&vm.heap, &vm.world.mutators[mutator], length);
                let size = class.size(length);
                let object = attempt(&self.vm).unwrap_or_else(|| {
                    self.collect(Request::for_allocation(size));
                    attempt(&self.vm).unwrap()
                });
                let id = self.nodes.len() as Id;
                stamp(object, id);
                self.nodes.push(Node { class, size, slots: vec![None; slot_count(object)] });
                (self.vm.world.strong[root], self.strong[root]) = (Some(object), Some(id));
            }
            Step::Store { holder, slot, value, mutator } => {
                let Some((object, id, slot)) = self.pick(holder, slot) else { return };
                store(&self.vm.world.mutators[mutator], object, slot, self.vm.world.strong[value]);
                self.nodes[id].slots[slot] = self.strong[value];
            }
            Step::Load { root, holder, slot } => {
                let Some((object, id, slot)) = self.pick(holder, slot) else { return };
                (self.vm.world.strong[root], self.strong[root]) = (load(object, slot), self.nodes[id].slots[slot]);
            }
            Step::Fill { holder, slot, count, value, mutator } => {
                let Some((array, id, slot)) = self.pick(holder, slot) else { return };
                if Class::of(array) == Class::Objects {
                    let (offset, count) = (slot_offset(array, slot), count.min(slot_count(array) - slot));
                    // SAFETY: the elements are within the array.
                    unsafe {
                        (0..count).for_each(|i| array.set(offset + i * REFERENCE_SIZE, self.vm.world.strong[value]));
                        self.vm.world.mutators[mutator].write_barrier_range(array, offset, count);
                    }
                    self.nodes[id].slots[slot..slot + count].fill(self.strong[value]);
                }
            }
            Step::Forget { root } => (self.vm.world.strong[root], self.strong[root]) = (None, None),
            Step::Watch { root } => {
                self.vm.world.weak.push(self.vm.world.strong[root]);
                self.weak.push(self.strong[root]);
            }
            Step::Retire { mutator } => {
                self.vm.heap.retire(&self.vm.world.mutators[mutator]);
                self.vm.world.mutators[mutator] = self.vm.heap.new_mutator();
            }
            Step::Collect(request) => self.collect(request),
        }
    }

    /// The object in a root and one of its slots, if it has any.
    fn pick(&self, root: usize, slot: usize) -> Option<(ObjRef, usize, usize)> {
        let object = self.vm.world.strong[root]?;
        Some((object, self.strong[root]? as usize, slot.checked_rem(slot_count(object))?))
    }

    fn has_weak_referent(&self, id: Id, clear_soft: bool) -> bool {
        let class = self.nodes[id as usize].class;
        matches!(class, Class::Weak | Class::Phantom) || (class == Class::Soft && clear_soft)
    }

    fn strongly_reachable(&self, clear_soft: bool) -> BTreeSet<Id> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<Id> = self.strong.iter().flatten().copied().collect();
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                let first_strong = usize::from(self.has_weak_referent(id, clear_soft));
                pending.extend(self.nodes[id as usize].slots[first_strong..].iter().flatten());
            }
        }
        reached
    }

    /// A full collection must free exactly what is unreachable. A minor one may keep some of it.
    fn collect(&mut self, request: Request) {
        let live = self.strongly_reachable(request.clear_soft_references);
        let report = self.vm.collect(request);
        assert!(report.satisfied);
        let is_full = report.kind == CollectionKind::Full;

        for &reference in &report.cleared_references {
            let id = tag(reference);
            assert!(self.has_weak_referent(id, request.clear_soft_references));
            let referent = self.nodes[id as usize].slots[0].take().expect("reported twice, or never set");
            assert!(!live.contains(&referent), "a live referent was cleared");
        }
        for (id, root) in self.weak.iter_mut().zip(&self.vm.world.weak) {
            if root.is_none() {
                assert!(id.take().is_none_or(|id| !live.contains(&id)), "a live weak root was cleared");
            }
        }
        let found = self.compare_graphs();
        if is_full {
            assert_eq!(found, live);
            // One that makes room may leave gaps.
            let live_bytes = live.iter().map(|&id| self.nodes[id as usize].size).sum();
            assert!(report.used_after == live_bytes || (request.bytes > 0 && report.used_after > live_bytes));
        }
    }

    /// Checks that the heap and the model are the same graph, and returns its objects.
    fn compare_graphs(&self) -> BTreeSet<Id> {
        let mut found = BTreeMap::new();
        let objects = self.vm.world.strong.iter().chain(&self.vm.world.weak).copied();
        let mut pending: Vec<_> = objects.zip(self.strong.iter().chain(&self.weak).copied()).collect();
        while let Some((object, id)) = pending.pop() {
            assert_eq!(object.is_some(), id.is_some());
            let Some((object, id)) = object.zip(id) else { continue };
            if let Some(before) = found.insert(id, object) {
                assert_eq!(before, object, "an object was copied twice");
                continue;
            }
            let node = &self.nodes[id as usize];
            assert_eq!((tag(object), Class::of(object), object.size()), (id, node.class, node.size));
            pending.extend(node.slots.iter().enumerate().map(|(slot, &target)| (load(object, slot), target)));
        }
        found.into_keys().collect()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_heap_agrees_with_the_model(
        steps in proptest::collection::vec(step(), 0..600),
        poison: bool,
        workers in proptest::sample::select(&WORKERS[..]),
    ) {
        let vm = Vm::new(Config { eden_size: Some(256 * KB), poison, ..shared(workers, 32 * MB) });
        let strong = vec![None; vm.world.strong.len()];
        let mut program = Program { vm, strong, nodes: Vec::new(), weak: Vec::new() };
        for step in steps {
            program.run(step);
        }
        program.collect(Request::MINOR);
        program.collect(Request::FULL);
    }
}
