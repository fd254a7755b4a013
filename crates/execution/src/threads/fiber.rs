//! A function with a native stack of its own, which can stop and then go on from any native thread.
//!
//! So Rust code must not keep thread-local state, or hold a lock, across a call that may run Java code.

use std::cell::{Cell, UnsafeCell};

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::sampling;
use super::stacks::{self, Areas, Promise, Stacks};

/// Why a fiber has stopped.
pub enum Pause {
    Park,
    Yield,
}

pub type Body = Box<dyn FnOnce(Areas) + Send>;

enum Stage {
    New(Promise, Body),
    Started(Coroutine<(), Pause, (), Stacks>),
    Ended,
}

pub struct Fiber {
    stage: UnsafeCell<Stage>,
    yielder: Cell<*const Yielder<(), Pause>>,
}

// SAFETY: its methods demand that one thread uses it at a time, and what is on its stack belongs to no native thread.
unsafe impl Send for Fiber {}
// SAFETY: as above.
unsafe impl Sync for Fiber {}

impl Fiber {
    pub fn new(stacks: Promise, body: Body) -> Fiber {
        Fiber { stage: UnsafeCell::new(Stage::New(stacks, body)), yielder: Cell::new(std::ptr::null()) }
    }

    /// Runs the fiber until it pauses, or for `None`, until it ends.
    ///
    /// # Safety
    /// No other thread may be running it, and it must not move between its first run and its end.
    pub unsafe fn run(&self) -> Option<Pause> {
        // SAFETY: only the thread that runs the fiber uses the stage.
        let stage = unsafe { &mut *self.stage.get() };
        if matches!(stage, Stage::New(..))
            && let Stage::New(promise, body) = std::mem::replace(stage, Stage::Ended)
        {
            let (stacks, slot) = (promise.redeem(), self.yielder.as_ptr());
            let areas = stacks.areas();
            *stage = Stage::Started(Coroutine::with_stack(stacks, move |yielder, ()| {
                // SAFETY: the fiber has not moved, and only its own code uses the field.
                unsafe { slot.write(yielder) };
                body(areas);
            }));
        }
        let Stage::Started(coroutine) = stage else { return None };
        if let CoroutineResult::Yield(pause) = coroutine.resume(()) {
            return Some(pause);
        }
        if let Stage::Started(coroutine) = std::mem::replace(stage, Stage::Ended) {
            stacks::recycle(coroutine.into_stack());
        }
        None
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
    /// The caller must be running on this fiber.
    pub unsafe fn pause(&self, why: Pause) {
        let (has_faulted, mount) = (os::mapped::take_fault(), sampling::unmount());
        // SAFETY: the yielder lies on the fiber's stack for as long as its body runs.
        unsafe { &*self.yielder.get() }.suspend(why);
        // SAFETY: the thread is running again, in the same place.
        mount.inspect(|&mount| unsafe { sampling::mount(mount) });
        if has_faulted {
            os::mapped::note_fault();
        }
    }
}
