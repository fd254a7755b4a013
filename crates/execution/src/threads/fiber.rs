//! A virtual thread's stacks and the code on them, which can pause and then go on from any native thread.
//!
//! So Rust code must not keep thread-local state, or hold a lock, across a call that may run Java code. Nor may it lend
//! another thread anything on its stack across a pause, in which the fiber may be [packed](super::packing).

use std::cell::Cell;
use std::time::{Duration, Instant};

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::identity::Identity;
use super::packing::Packed;
use super::registration::Registration;
use super::registry::THREADS;
use super::sampling;
use super::stack_pool::{POOL, Promise};
use super::stacks::{NativeStack, StackSize, Stacks};
use super::sync::{self, Mutex};
use super::thread::stack_pointer;
use crate::{Env, Thread};

/// More than `Yielder::suspend` puts on the stack, even without optimization.
const SUSPEND_BYTES: usize = 256;
/// A thread that is unpacked within this time had better not been packed.
const REGRET: Duration = Duration::from_secs(2);
/// A busy thread is packed after this many looks all the same, which frees the pages of its deepest call.
const MOST_LOOKS: u8 = 30;

/// Why a fiber has stopped.
pub enum Pause {
    Park,
    Yield,
}

/// Which paused fibers to pack.
#[derive(Clone, Copy)]
pub enum Choice {
    Any,
    /// Those that have not run since the last look with this choice.
    Idle,
}

pub type Body = Box<dyn FnOnce(&mut Env) + Send>;

enum Stage {
    New(Identity, Promise, Body),
    Started(Started),
    Ended,
}

struct Started {
    coroutine: Coroutine<(), Pause, (), NativeStack>,
    registration: Registration,
    stacks: Stacks,
    _promise: Promise,
    packed: Option<(Packed, Instant)>,
    /// How many times in a row packing was in vain.
    regrets: u8,
    /// How often [`Choice::Idle`] has looked since the stacks were opened, and whether it has run since the last time.
    looks: u8,
    has_run: bool,
}

pub struct Fiber {
    /// Locked while the fiber runs. Whoever holds [`THREADS`] must not wait for it.
    stage: Mutex<Stage>,
    /// These two belong to whoever has locked the stage.
    yielder: Cell<*const Yielder<(), Pause>>,
    stack_pointer: Cell<usize>,
}

// SAFETY: one thread uses it at a time, and what is on its stack belongs to no native thread.
unsafe impl Send for Fiber {}
// SAFETY: as above.
unsafe impl Sync for Fiber {}

impl Fiber {
    /// Until its first turn, it has no block and touches no stack.
    pub fn new(identity: Identity, stacks: Promise, body: Body) -> Fiber {
        let stage = Mutex::new(Stage::New(identity, stacks, body));
        Fiber { stage, yielder: Cell::new(std::ptr::null()), stack_pointer: Cell::new(0) }
    }

    /// Runs the fiber until it pauses, or for `None`, until it ends. It calls `on_opening` first if it has opened stacks.
    ///
    /// # Safety
    /// It must not move or be dropped between its first run and its end. The caller must not be a running thread.
    pub unsafe fn run(&self, on_opening: fn()) -> Option<Pause> {
        let stage = &mut *self.stage.lock();
        if matches!(stage, Stage::New(..))
            && let Stage::New(identity, promise, body) = std::mem::replace(stage, Stage::Ended)
        {
            let (stacks, is_newly_open) = POOL.redeem(&promise);
            is_newly_open.then(on_opening);
            // SAFETY: the caller's promise, and the stacks are open.
            *stage = Stage::Started(unsafe { self.start(identity, stacks, promise, body) });
        }
        let Stage::Started(started) = stage else { return None };
        started.unpack().then(on_opening);
        started.has_run = true;
        if let CoroutineResult::Yield(pause) = started.coroutine.resume(()) {
            return Some(pause);
        }
        if let Stage::Started(ended) = std::mem::replace(stage, Stage::Ended) {
            drop((ended.coroutine, ended.registration));
            POOL.recycle(ended.stacks);
        }
        None
    }

    unsafe fn start(&self, identity: Identity, stacks: Stacks, _promise: Promise, body: Body) -> Started {
        // SAFETY: the stacks outlast both, and `run` opens them before it resumes the coroutine.
        let (registration, native) = unsafe { (Registration::new(identity, stacks.areas()), stacks.native()) };
        let (thread, slot) = (std::ptr::from_ref(registration.thread()), self.yielder.as_ptr());
        let coroutine = Coroutine::with_stack(native, move |yielder, ()| {
            // SAFETY: the fiber has not moved. The block is in place whenever it runs, and has no other `Env`.
            let env = &mut unsafe {
                slot.write(yielder);
                (*thread).settle(Thread::limit_for(StackSize::usual()));
                Env::new(&*thread)
            };
            body(env);
        });
        Started { coroutine, registration, stacks, _promise, packed: None, regrets: 0, looks: 0, has_run: false }
    }

    /// Packs the chosen ones among those that are paused. The caller must not be a running thread.
    pub fn pack<'a>(fibers: impl Iterator<Item = &'a Fiber>, choice: Choice) {
        let mut locked: Vec<_> = fibers.filter_map(|fiber| Some((fiber, fiber.stage.try_lock()?))).collect();
        let mut chosen = Vec::with_capacity(locked.len());
        for (fiber, stage) in &mut locked {
            if let Stage::Started(started) = &mut **stage
                && started.is_chosen(choice)
            {
                chosen.push((fiber.stack_pointer.get(), started));
            }
        }
        let (mut registry, now) = (THREADS.lock(), sync::now());
        for (stack_pointer, started) in &mut chosen {
            // SAFETY: a fiber pauses only while it is blocked, and `run` unpacks it.
            let packed = unsafe { Packed::new(started.registration.thread(), *stack_pointer, &mut registry) };
            started.packed = Some((packed, now));
        }
        drop(registry);
        // SAFETY: the threads are packed.
        unsafe { Stacks::close(chosen.iter().map(|(_, started)| &started.stacks)) };
        POOL.count_packed(chosen.len());
    }

    /// Runs `work` on the stack of the native thread that runs the fiber.
    ///
    /// # Safety
    /// The caller must be running on this fiber, and `work` must not pause it.
    pub unsafe fn on_parent_stack<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Unpausing<F>(F);
        // SAFETY: it stays on this thread. The bound exists only to keep it from pausing the fiber.
        unsafe impl<F> Send for Unpausing<F> {}
        let work = Unpausing(work);
        // SAFETY: the yielder lies on the fiber's stack for as long as its body runs.
        unsafe { &*self.yielder.get() }.on_parent_stack(move || ({ work }.0)())
    }

    /// Returns when the fiber is run again.
    ///
    /// # Safety
    /// The caller must be running on this fiber, whose thread must be blocked.
    pub unsafe fn pause(&self, why: Pause) {
        #[inline(never)]
        fn below_caller() -> usize {
            stack_pointer()
        }
        let (has_faulted, mount) = (os::mapped::take_fault(), sampling::unmount());
        self.stack_pointer.set(below_caller() - SUSPEND_BYTES);
        // SAFETY: the yielder lies on the fiber's stack for as long as its body runs.
        unsafe { &*self.yielder.get() }.suspend(why);
        // SAFETY: the thread is running again, in the same place.
        mount.inspect(|&mount| unsafe { sampling::mount(mount) });
        if has_faulted {
            os::mapped::note_fault();
        }
    }
}

impl Started {
    fn is_chosen(&mut self, choice: Choice) -> bool {
        match choice {
            _ if self.packed.is_some() => false,
            Choice::Any => true,
            Choice::Idle => {
                self.looks += 1;
                !std::mem::take(&mut self.has_run) || self.looks >= MOST_LOOKS
            }
        }
    }

    /// Says whether the thread was packed.
    fn unpack(&mut self) -> bool {
        let Some((packed, since)) = self.packed.take() else { return false };
        // SAFETY: the stacks of a packed thread are closed.
        unsafe {
            self.stacks.open();
            packed.unpack(&mut THREADS.lock());
        }
        self.regrets = if sync::now() - since < REGRET { self.regrets.saturating_add(1) } else { 0 };
        self.looks = 0;
        POOL.count_unpacked(self.regrets);
        true
    }
}
