//! The thread block: what one thread needs close at hand, in a layout that compiled code knows.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use heap::layout::PROMOTION_AGE;
use heap::{CollectionKind, Mutator, ObjRef};

use super::identity::Identity;
use super::signals::Signals;
use super::stacks::{Areas, StackSize};
use super::sync::{AtomicBool, AtomicU8, AtomicU32, AtomicUsize};
use super::{Frames, NativeContext, locks};
use crate::{Env, Obj, Slot, vm};

/// Other threads look at it only while the world is stopped, its atomic fields apart.
#[repr(C)]
pub struct Thread {
    pub mutator: Mutator,
    pub frames: Frames,
    /// Not zero while another thread waits for this one to reach a safepoint, or collections are stressed.
    pub(super) poll: AtomicU32,
    /// The lock word of an object that this thread has locked once.
    pub lock_token: u32,
    /// The bits of the exception that is being thrown, or zero.
    pub(crate) exception: Cell<u32>,
    /// The bits of the `java.lang.Thread`.
    pub(super) object: Cell<u32>,
    /// Java code must not take the native stack pointer below this.
    pub(super) stack_limit: Cell<usize>,
    /// What compiled methods compare the stack pointer with: `stack_limit`, or while `poll` is set the highest address.
    pub(super) entry_limit: AtomicUsize,
    /// The address of what compiled code, or one of the interpreter's handlers, wants done.
    pub request: Cell<u32>,
    /// Only for statistics.
    pub in_compiled_code: AtomicBool,
    pub(super) next_handle: Cell<*mut u32>,
    /// The bytes below `stack_limit` that are the native stack's part of the [reserve](super::reserve).
    pub(super) native_reserve: Cell<usize>,
    pub(super) uses_reserve: Cell<bool>,
    pub(super) blocked: AtomicBool,
    /// The minor collections that have seen the roots as they are now.
    pub(super) roots_age: AtomicU8,
    pub(super) native_context: Cell<*const NativeContext>,
    /// How many critical regions the thread is in.
    pub(super) critical_depth: Cell<u32>,
    pub(super) signals: Arc<Signals>,
    /// The bits of the object whose monitor the thread is entering or waiting in, or zero.
    pub(super) awaited: Cell<u32>,
    /// The bits that an object had when the thread last had to wait for its lock. Only a hint.
    pub(super) last_contended: Cell<u32>,
    pub(super) native_id: i32,
    hash_state: Cell<u64>,
    id: u32,
    /// Counts the threads that have started.
    pub(super) serial: u64,
    /// The first handles lie here, so that a shallow thread touches no page for them. The rest follow [`Transfer`].
    near_handles: [Cell<u32>; 64],
    /// These two stay as they are when the thread is [packed](super::packing).
    transfer: *const Transfer,
    far_handles_end: *mut u32,
}

/// Holds whatever compiled code and the runtime cannot pass in registers. The collector does not see it.
type Transfer = [Cell<Slot>; Thread::TRANSFER_WORDS];

impl Thread {
    pub const MUTATOR_OFFSET: usize = offset_of!(Thread, mutator);
    pub const POLL_OFFSET: usize = offset_of!(Thread, poll);
    pub const LOCK_TOKEN_OFFSET: usize = offset_of!(Thread, lock_token);
    pub const EXCEPTION_OFFSET: usize = offset_of!(Thread, exception);
    pub const OBJECT_OFFSET: usize = offset_of!(Thread, object);
    pub const ENTRY_LIMIT_OFFSET: usize = offset_of!(Thread, entry_limit);
    pub const REQUEST_OFFSET: usize = offset_of!(Thread, request);
    pub const TOP_RECORD_OFFSET: usize = offset_of!(Thread, frames.top);
    pub const STACK_LIMIT_OFFSET: usize = offset_of!(Thread, stack_limit);
    pub const BLOCKED_OFFSET: usize = offset_of!(Thread, blocked);
    pub const ROOTS_AGE_OFFSET: usize = offset_of!(Thread, roots_age);
    pub const NATIVE_CONTEXT_OFFSET: usize = offset_of!(Thread, native_context);
    pub const TRANSFER_WORDS: usize = 512;
    pub const TRANSFER_OFFSET: usize = size_of::<Thread>();

    /// Makes a blocked thread in its areas, which has yet to learn where its native stack is.
    ///
    /// # Safety
    /// The areas must be the thread's own for as long as it lives.
    pub(super) unsafe fn place(identity: &Identity, areas: Areas) -> *mut Thread {
        let (id, serial, block) = (identity.id, identity.serial, areas.block_and_handles.start as *mut Thread);
        let thread = Thread {
            mutator: vm().heap.new_mutator(),
            // SAFETY: the caller's promise.
            frames: unsafe { Frames::new(areas.frames) },
            poll: Thread::resting_poll().into(),
            lock_token: locks::token(id),
            exception: 0.into(),
            object: 0.into(),
            stack_limit: 0.into(),
            native_reserve: super::reserve::NATIVE_BYTES.into(),
            uses_reserve: false.into(),
            entry_limit: usize::MAX.into(),
            request: 0.into(),
            in_compiled_code: false.into(),
            next_handle: Cell::new(block.wrapping_byte_add(offset_of!(Thread, near_handles)).cast()),
            blocked: true.into(),
            roots_age: 0.into(),
            native_context: Cell::new(std::ptr::null()),
            critical_depth: 0.into(),
            signals: identity.signals.clone(),
            last_contended: Cell::new(0),
            awaited: 0.into(),
            native_id: 0,
            hash_state: Cell::new(serial.rotate_left(40)),
            id,
            serial,
            near_handles: [const { Cell::new(0) }; _],
            transfer: block.wrapping_byte_add(Thread::TRANSFER_OFFSET).cast(),
            far_handles_end: areas.block_and_handles.end as *mut u32,
        };
        // SAFETY: the caller's promise, and the area is aligned.
        unsafe { block.write(thread) };
        block
    }

    /// Lets Java code use the native stack below the caller.
    pub(super) fn limit_for(size: StackSize) -> usize {
        stack_pointer() - size.native_for_java()
    }

    #[inline]
    pub fn transfer(&self) -> &Transfer {
        // SAFETY: `place` leaves room for it there, in mapped memory, and any bits are a slot.
        unsafe { &*self.transfer }
    }

    /// Unique among the threads that are alive, and never zero.
    #[inline]
    pub fn id(&self) -> u32 {
        self.id
    }

    #[inline]
    pub fn is_virtual(&self) -> bool {
        self.signals.task.get().is_some()
    }

    /// The kernel's id. It is zero until the thread has begun to run, and for a virtual thread.
    pub fn native_id(&self) -> i32 {
        self.native_id
    }

    /// The object whose monitor the thread is entering or waiting in.
    pub fn awaited_monitor<'s>(&self, env: &Env<'s>) -> Option<Obj<'s>> {
        // SAFETY: the collector keeps the field up to date.
        unsafe { ObjRef::from_bits(self.awaited.get()) }.map(|object| env.handle(object))
    }

    #[inline(always)]
    pub fn must_poll(&self) -> bool {
        self.poll.load(Relaxed) != 0
    }

    /// The thread may be blocked: a collection changes the bits of an exception, but never whether there is one.
    #[inline]
    pub fn has_exception(&self) -> bool {
        // SAFETY: the word is aligned, and the collector writes it whole.
        unsafe { self.exception.as_ptr().read_volatile() != 0 }
    }

    #[inline(always)]
    pub fn native_stack_is_full(&self) -> bool {
        stack_pointer() < self.stack_limit.get()
    }

    /// The `java.lang.Thread`.
    #[inline]
    pub fn object<'s>(&self, env: &Env<'s>) -> Option<Obj<'s>> {
        // SAFETY: the collector keeps the field up to date.
        unsafe { self.object_slot().reference() }.map(|object| env.handle(object))
    }

    /// The same as it is now, or null.
    #[inline]
    pub fn object_slot(&self) -> Slot {
        Slot(self.object.get().into())
    }

    /// The next number of the thread's SplitMix64 sequence.
    pub(crate) fn next_random(&self) -> u32 {
        self.hash_state.update(|state| state.wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix = |value: u64, multiplier: u64| (value ^ value >> 30).wrapping_mul(multiplier);
        (mix(mix(self.hash_state.get(), 0xbf58_476d_1ce4_e5b9), 0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    #[inline]
    fn near_handles(&self) -> Range<*mut u32> {
        let Range { start, end } = self.near_handles.as_ptr_range();
        start as *mut u32..end as *mut u32
    }

    #[inline]
    fn far_handles_start(&self) -> *mut u32 {
        (std::ptr::from_ref(self) as usize + Thread::TRANSFER_OFFSET + size_of::<Transfer>()) as *mut u32
    }

    /// The address after the block and all its handles.
    pub(super) fn handles_end(&self) -> usize {
        (self.next_handle.get() as usize).max(std::ptr::from_ref(self) as usize + size_of::<Thread>())
    }

    #[inline]
    pub(super) fn push_handle(&self, object: ObjRef) -> &Cell<u32> {
        let mut slot = self.next_handle.get();
        if slot >= self.near_handles().end {
            slot = slot.max(self.far_handles_start());
            assert!(slot < self.far_handles_end, "a loop makes handles without a scope");
        }
        self.next_handle.set(slot.wrapping_add(1));
        // SAFETY: the slot is within the thread's memory, and no live handle points to it.
        let slot = unsafe { &*slot.cast::<Cell<u32>>() };
        slot.set(object.bits());
        slot
    }

    /// # Safety
    /// The world must be stopped.
    pub(crate) unsafe fn visit_roots(&self, kind: CollectionKind, visit: &mut dyn FnMut(&mut u32)) {
        if kind == CollectionKind::Minor {
            // A thread that has slept for long holds only old objects.
            match self.roots_age.load(Relaxed) {
                PROMOTION_AGE => return,
                age => self.roots_age.store(age + 1, Relaxed),
            }
        }
        // SAFETY: the thread is stopped, so nothing else is using these slots.
        unsafe {
            let (near, next) = (self.near_handles(), self.next_handle.get());
            for Range { start, end } in [near.start..near.end.min(next), self.far_handles_start()..next] {
                let count = end.max(start).offset_from_unsigned(start);
                std::slice::from_raw_parts_mut(start, count).iter_mut().for_each(&mut *visit);
            }
            visit(&mut *self.exception.as_ptr());
            visit(&mut *self.object.as_ptr());
            if self.awaited.get() != 0 {
                visit(&mut *self.awaited.as_ptr());
                visit(&mut *self.signals.waiter.as_ptr());
            }
            self.frames.visit_references(visit);
            self.native_context().inspect(|context| context.locals.visit(visit));
        }
    }
}

#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker) as usize
}
