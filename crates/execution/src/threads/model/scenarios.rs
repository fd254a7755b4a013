//! A scenario fails by an assertion, or when its threads never end.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use heap::{CollectionKind, ObjRef};

use super::Kind::{self, Platform, Virtual};
use super::{Latch, Threads, check, new_object, on_own_thread, sweep_monitors};
use crate::threads::fiber::Choice;
use crate::threads::sync::{self, AtomicU32, Mutex};
use crate::threads::{MovableWorld, StoppedWorld, Waker, locks, packer};

/// Longer than a thread naps for a thin lock.
const LONG: Duration = Duration::from_millis(10);

/// Says who is inside something. Each of its accesses lets other threads run.
#[derive(Clone, Default)]
struct Inside(Arc<AtomicU32>);

impl Inside {
    fn during(&self, work: impl FnOnce()) {
        self.0.fetch_add(1, SeqCst);
        work();
        self.0.fetch_sub(1, SeqCst);
    }

    fn count(&self) -> u32 {
        self.0.load(SeqCst)
    }
}

fn assert_is_free(object: ObjRef) {
    on_own_thread(|env| assert_eq!(locks::lock_owner(env.handle(object)), None));
}

fn contend(kinds: [Kind; 3]) {
    let (threads, object, owners) = (Threads::new(2), new_object(), Inside::default());
    for (number, kind) in kinds.into_iter().enumerate() {
        let owners = owners.clone();
        threads.start(kind, move |env| {
            let object = env.handle(object);
            for round in 0..2 {
                env.lock(object);
                owners.during(|| {
                    env.lock(object);
                    (round == number % 2).then(|| env.nap(LONG));
                    env.unlock(object).unwrap();
                    assert_eq!(owners.count(), 1, "two threads hold the lock");
                });
                env.unlock(object).unwrap();
            }
        });
    }
    threads.join();
    assert_is_free(object);
}

#[test]
fn a_lock_admits_one_platform_thread_at_a_time_and_all_in_the_end() {
    check(|| contend([Platform; 3]));
}

#[test]
fn a_lock_admits_one_virtual_thread_at_a_time_and_all_in_the_end() {
    check(|| contend([Virtual, Virtual, Platform]));
}

#[test]
fn a_lock_keeps_its_owner_and_hash_while_others_inflate_and_deflate_it() {
    check(|| {
        let (threads, object, hash) = (Threads::new(1), new_object(), Arc::new(AtomicU32::new(0)));
        for _ in 0..2 {
            threads.start(Platform, move |env| {
                let object = env.handle(object);
                for _ in 0..2 {
                    (0..2).for_each(|_| env.lock(object));
                    env.safepoint();
                    (0..2).for_each(|_| env.unlock(object).unwrap());
                }
            });
            let first = hash.clone();
            threads.start(Platform, move |env| {
                for _ in 0..2 {
                    let hash = env.identity_hash(env.handle(object)) as u32;
                    assert!([0, hash].contains(&first.swap(hash, SeqCst)), "the hash has changed");
                    sweep_monitors(env);
                }
            });
        }
        threads.join();
        assert_is_free(object);
    });
}

#[test]
fn no_thread_runs_in_a_stopped_world() {
    check(|| {
        let (threads, running) = (Threads::new(1), Inside::default());
        for kind in [Platform, Platform, Virtual] {
            let running = running.clone();
            threads.start(kind, move |env| {
                running.during(|| ());
                env.blocking(|| ());
                running.during(|| ());
                env.safepoint();
                running.during(|| ());
                let _world = StoppedWorld::stop(env);
                (0..4).for_each(|_| assert_eq!(running.count(), 0, "a thread runs"));
            });
        }
        threads.join();
    });
}

#[test]
fn no_object_moves_during_a_critical_region() {
    check(|| {
        let (threads, holding) = (Threads::new(1), Inside::default());
        for _ in 0..2 {
            let holding = holding.clone();
            threads.start(Platform, move |env| {
                env.hold_objects();
                holding.during(|| {
                    env.hold_objects();
                    env.thread().release_objects();
                    env.nap(LONG);
                });
                env.thread().release_objects();
                let _world = MovableWorld::stop(env).unwrap();
                assert_eq!(holding.count(), 0, "a thread holds objects");
            });
        }
        threads.join();
    });
}

/// Each thread in turn is woken by the one before, twice round, perhaps before it has gone to sleep.
fn pass_turns(processors: usize, kinds: [Kind; 3]) {
    let threads = Threads::new(processors);
    let ring = Arc::new(Mutex::new((0, [const { None::<Waker> }; 3])));
    for (place, kind) in kinds.into_iter().enumerate() {
        let ring = ring.clone();
        threads.start(kind, move |env| {
            for own_turn in [place, place + 3] {
                loop {
                    let mut state = ring.lock();
                    if state.0 == own_turn {
                        break;
                    }
                    state.1[place] = Some(env.thread().waker());
                    drop(state);
                    env.sleep_until_woken();
                }
                if own_turn == 1 {
                    env.nap(LONG)
                } else {
                    env.yield_now()
                }
                let mut state = ring.lock();
                state.0 += 1;
                let next = state.1[(place + 1) % 3].take();
                drop(state);
                next.into_iter().for_each(Waker::wake);
            }
        });
    }
    threads.join();
}

#[test]
fn no_wakeup_is_lost() {
    check(|| pass_turns(2, [Virtual; 3]));
    check(|| pass_turns(1, [Platform, Virtual, Virtual]));
}

#[test]
fn a_task_runs_while_the_one_that_woke_it_keeps_the_only_carrier() {
    check(|| {
        let (threads, done) = (Arc::new(Threads::new(1)), Latch::default());
        done.raise();
        let same_threads = threads.clone();
        threads.start(Virtual, move |env| {
            let same_latch = done.clone();
            same_threads.start(Virtual, move |_| same_latch.lower());
            env.blocking(|| done.wait());
        });
        threads.0.wait();
    });
}

#[test]
fn a_packed_thread_shows_its_roots_once_and_goes_on_with_them() {
    check(|| {
        let (threads, objects, which) = (Threads::new(2), [new_object(), new_object()], Arc::new(AtomicU32::new(0)));
        // The second has more handles than its block holds.
        for handles in [1, 100] {
            let which = which.clone();
            threads.start(Virtual, move |env| {
                let current = || objects[which.load(SeqCst) as usize];
                let object = current();
                let handles: Vec<_> = (0..handles).map(|_| env.handle(object)).collect();
                let on_stack = std::hint::black_box([handles.len(); 40]);
                for _ in 0..3 {
                    env.nap(LONG);
                    let bits = current().bits();
                    assert!(handles.iter().all(|handle| handle.bits() == bits), "a root is stale");
                    assert_eq!(std::hint::black_box(&on_stack), &[handles.len(); 40]);
                }
            });
        }
        threads.start(Platform, move |env| {
            for _ in 0..4 {
                env.nap(LONG / 2);
                let world = MovableWorld::stop(env).unwrap();
                let [first, second] = objects.map(|object| object.bits());
                let swap = &mut |root: &mut u32| *root ^= if *root == 0 { 0 } else { first ^ second };
                // SAFETY: the world is stopped, and either object will do.
                world.threads().for_each(|thread| unsafe { thread.visit_roots(CollectionKind::Full, swap) });
                which.fetch_xor(1, SeqCst);
            }
        });
        for _ in 0..4 {
            packer::pack_from(0, 2, Choice::Any);
            sync::sleep(LONG / 2);
        }
        threads.join();
    });
}
