//! Samples of what threads are doing, for a profiler.
//!
//! A signal's handler [captures](capture) the stack of the thread that it has interrupted into one of a few slots,
//! which another thread [empties](drain). It finds the Java thread in a thread-local variable, which is kept only
//! while sampling is on.

mod capture;

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize, compiler_fence};
use std::sync::{Mutex, OnceLock};

pub use capture::{MAX_MARKS, Mark};
use os::sampling::Interruption;

use super::thread::stack_pointer;
use crate::{Env, Thread};
use meta::Class;

/// Enough for each processor's samples between two drains.
const SLOTS_PER_PROCESSOR: usize = 128;

#[derive(Default)]
pub struct Sample {
    /// The kernel's id of the thread.
    pub native_id: i32,
    /// `None` if it was running no Java thread.
    pub thread: Option<Sampled>,
    pub instruction: usize,
    /// The processor time that it stands for.
    pub nanoseconds: u64,
    pub is_collecting: bool,
    /// Innermost first.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
pub struct Sampled {
    pub id: u32,
    pub is_virtual: bool,
    pub is_blocked: bool,
}

/// A profiler. Java threads call it while they are running, so it must not wait for long.
pub trait Listener: Sync {
    fn thread_starts(&self, env: &Env);

    /// An object has not fitted in its thread's buffer, and has got its memory. It has no header yet.
    fn allocates(&self, env: &Env, class: Class, bytes: usize);
}

struct Sampler {
    /// Where compiled code lies.
    code: Range<usize>,
    listener: &'static dyn Listener,
    /// Each says whether it is full. Their locks are only ever tried.
    slots: Box<[Mutex<(bool, Sample)>]>,
    next: AtomicUsize,
    lost: AtomicU64,
}

/// A Java thread on a native thread.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    thread: *const Thread,
    /// The bounds of a virtual thread's own native stack.
    stack: (usize, usize),
}

static SAMPLER: OnceLock<Sampler> = OnceLock::new();

thread_local! {
    static THREAD: Cell<*const Thread> = const { Cell::new(std::ptr::null()) };
    static FIBER_STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static OWN_STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static IS_COLLECTING: Cell<bool> = const { Cell::new(false) };
}

/// Must come before the VM starts. `code` is where compiled code will lie. Only the first call has an effect.
pub fn listen(code: Range<usize>, listener: &'static dyn Listener) {
    let slot = |_| Mutex::new((false, Sample { marks: Vec::with_capacity(MAX_MARKS), ..Sample::default() }));
    let slots = (0..SLOTS_PER_PROCESSOR * std::thread::available_parallelism().map_or(1, usize::from)).map(slot);
    SAMPLER.get_or_init(|| Sampler { code, listener, slots: slots.collect(), next: 0.into(), lost: 0.into() });
}

/// From now on, Java threads are sampled, and those that [`os::sampling::follow_all`] finds.
pub fn start_interrupting() -> io::Result<()> {
    // SAFETY: the handler only tries locks, and a slot has room for all its marks.
    Ok(unsafe { os::sampling::start(take_sample) }?)
}

pub(crate) fn listener() -> Option<&'static dyn Listener> {
    SAMPLER.get().map(|sampler| sampler.listener)
}

/// Hands over the samples that have been taken since the last call, in no order.
pub fn drain(mut visit: impl FnMut(&Sample)) {
    for mut slot in SAMPLER.get().iter().flat_map(|sampler| &sampler.slots).filter_map(|slot| slot.try_lock().ok()) {
        if std::mem::take(&mut slot.0) {
            visit(&slot.1);
        }
    }
}

/// How many samples have found no empty slot.
pub fn lost() -> u64 {
    SAMPLER.get().map_or(0, |sampler| sampler.lost.load(Relaxed))
}

fn take_sample(at: &Interruption) {
    let Some(Sampler { code, slots, next, lost, .. }) = SAMPLER.get() else { return };
    let mut tried = (0..4).filter_map(|_| slots[next.fetch_add(1, Relaxed) % slots.len()].try_lock().ok());
    let Some(mut slot) = tried.find(|slot| !slot.0) else {
        lost.fetch_add(1, Relaxed);
        return;
    };
    let (is_full, sample) = &mut *slot;
    // SAFETY: a thread is unmounted before its block moves or is freed.
    let thread = unsafe { THREAD.get().as_ref() };
    (*is_full, sample.native_id) = (true, os::threads::current_id());
    (sample.instruction, sample.nanoseconds, sample.is_collecting) =
        (at.instruction, at.nanoseconds, IS_COLLECTING.get());
    sample.thread = thread.map(|thread| Sampled {
        id: thread.id(),
        is_virtual: thread.is_virtual(),
        is_blocked: thread.blocked.load(Relaxed),
    });
    sample.marks.clear();
    let [own, fiber] = [OWN_STACK.get(), FIBER_STACK.get()].map(|(start, end)| start..end);
    // Below its pointer, the stack of the process's first thread need not be mapped.
    let own = if own.contains(&at.stack) { at.stack..own.end } else { 0..0 };
    // SAFETY: these are the stacks of the thread, which has been interrupted at that place.
    thread.inspect(|thread| unsafe { capture::interrupted(thread, at, code, [own, fiber], &mut sample.marks) });
}

/// For a thread that has just begun to run on the caller's native stack.
///
/// # Safety
/// It must have no `Env` yet, and must be [unmounted](unmount) whenever it leaves the native thread.
#[inline]
pub(super) unsafe fn begin(thread: &Thread) {
    if let Some(sampler) = SAMPLER.get() {
        let limit = thread.stack_limit.get() - thread.native_reserve.get();
        // SAFETY: the caller's promises.
        unsafe {
            mount(Mount { thread, stack: if thread.is_virtual() { (limit, stack_pointer()) } else { (0, 0) } });
            sampler.listener.thread_starts(&Env::new(thread));
        }
    }
}

/// Not inlined, so that a fiber that has changed carriers finds the thread-local variables anew.
///
/// # Safety
/// The thread must be the calling one, and be where it was when it was unmounted.
#[inline(never)]
pub(super) unsafe fn mount(Mount { thread, stack }: Mount) {
    if OWN_STACK.get().1 == 0 {
        OWN_STACK.set(os::threads::own_stack().map_or((0, 0), |stack| (stack.start, stack.end)));
        os::sampling::follow_own_thread();
    }
    FIBER_STACK.set(stack);
    compiler_fence(SeqCst);
    THREAD.set(thread);
}

/// `None` unless sampling is on.
#[inline]
pub(super) fn unmount() -> Option<Mount> {
    #[inline(never)]
    fn take() -> Mount {
        let thread = THREAD.replace(std::ptr::null());
        compiler_fence(SeqCst);
        Mount { thread, stack: FIBER_STACK.get() }
    }
    SAMPLER.get().map(|_| take())
}

/// For a thread that is about to be freed. One that never began is freed by the thread that tried to start it.
#[inline]
pub(super) fn end(thread: &Thread) {
    match unmount() {
        // SAFETY: it was mounted a moment ago.
        Some(other) if !std::ptr::eq(other.thread, thread) => unsafe { mount(other) },
        Some(_) if !thread.is_virtual() => os::sampling::hand_on_own_time(),
        _ => {}
    }
}

/// While this lives, the samples of the thread that has made it are the collector's.
pub struct Collecting(());

impl Collecting {
    pub fn begin() -> Collecting {
        IS_COLLECTING.set(true);
        Collecting(())
    }
}

impl Drop for Collecting {
    fn drop(&mut self) {
        IS_COLLECTING.set(false);
    }
}
