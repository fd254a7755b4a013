//! The local references of native code: a stack of slots, in frames.
//!
//! A slot holds the bits of a reference, or zero once that has been deleted. A deleted slot of the newest frame is
//! used again, so a loop that deletes what it makes needs no more room as it goes on.

use std::cell::{Cell, RefCell};
use std::io;
use std::mem::offset_of;
use std::ptr::NonNull;

use heap::ObjRef;
use meta::Result;
use os::memory::Region;

use crate::faults;

/// Room for 16 million references, which costs nothing until it is used.
const BYTES: usize = 64 << 20;

#[repr(C)]
pub struct Locals {
    /// The first slot that is not in use, the first of the newest frame, and the end of all.
    top: Cell<*mut u32>,
    floor: Cell<*mut u32>,
    end: *mut u32,
    /// Slots that have been deleted. Their frames may have ended since, so each is checked before it is used.
    deleted: RefCell<Vec<*mut u32>>,
    /// Those of [`Self::push_frame`], which native code need not pop before it returns.
    pushed: RefCell<Vec<PushedFrame>>,
    memory: Region,
}

struct PushedFrame {
    floor: *mut u32,
    outer_floor: *mut u32,
}

impl Locals {
    pub const TOP_OFFSET: usize = offset_of!(Locals, top);
    pub const FLOOR_OFFSET: usize = offset_of!(Locals, floor);
    pub const END_OFFSET: usize = offset_of!(Locals, end);

    pub(super) fn new() -> io::Result<Locals> {
        let memory = Region::reserve(BYTES)?;
        memory.avoid_huge_pages();
        let (start, end) = (Cell::new(memory.as_ptr().cast()), memory.end() as *mut u32);
        Ok(Locals { top: start.clone(), floor: start, end, deleted: <_>::default(), pushed: <_>::default(), memory })
    }

    fn used(&self) -> std::ops::Range<*mut u32> {
        self.memory.as_ptr().cast()..self.top.get()
    }

    /// How many more references there is room for.
    pub fn room(&self) -> usize {
        (self.end as usize - self.top.get() as usize) / size_of::<u32>()
    }

    /// Whether there is a slot at `address`, with a reference that has not ended.
    pub fn is_live(&self, address: usize) -> bool {
        let slot = address as *mut u32;
        // SAFETY: it is one of the slots.
        slot.is_aligned() && self.used().contains(&slot) && unsafe { *slot } != 0
    }

    /// Keeps a reference that was read since the last safepoint, and returns its slot.
    #[inline]
    pub fn add(&self, object: ObjRef) -> Result<NonNull<u32>> {
        let slot = self.reuse().map_or_else(|| self.grow(), Ok)?;
        // SAFETY: the slot is free.
        unsafe { slot.write(object.bits()) };
        Ok(slot)
    }

    #[inline]
    fn reuse(&self) -> Option<NonNull<u32>> {
        let deleted = &mut *self.deleted.borrow_mut();
        let mut candidates = std::iter::from_fn(|| deleted.pop_if(|slot| *slot >= self.floor.get()));
        candidates.find(|&slot| slot < self.top.get() && !self.is_live(slot as usize)).and_then(NonNull::new)
    }

    #[inline]
    fn grow(&self) -> Result<NonNull<u32>> {
        let slot = NonNull::new(self.top.get()).filter(|_| self.room() > 0);
        let slot = slot.ok_or_else(|| faults::out_of_memory("native code holds too many local references"))?;
        self.top.update(|top| top.wrapping_add(1));
        Ok(slot)
    }

    /// Ignores anything but a live reference.
    pub fn delete(&self, address: usize) {
        if self.is_live(address) {
            let slot = address as *mut u32;
            // SAFETY: it is one of the slots.
            unsafe { *slot = 0 };
            let deleted = &mut *self.deleted.borrow_mut();
            if deleted.len() > 2 * (BYTES / size_of::<u32>() - self.room()) {
                deleted.retain(|&slot| slot < self.top.get() && !self.is_live(slot as usize));
                deleted.sort_unstable();
                deleted.dedup();
            }
            deleted.push(slot);
        }
    }

    /// The references that are made during `work` end with it.
    pub fn in_frame<T>(&self, work: impl FnOnce() -> T) -> T {
        let (top, floor) = (self.top.get(), self.floor.replace(self.top.get()));
        let result = work();
        self.top.set(top);
        self.floor.set(floor);
        result
    }

    fn live_frames(&self) -> std::cell::RefMut<'_, Vec<PushedFrame>> {
        let mut pushed = self.pushed.borrow_mut();
        while pushed.pop_if(|frame| frame.floor > self.floor.get()).is_some() {}
        pushed
    }

    pub fn push_frame(&self) -> Result<()> {
        let mut pushed = self.live_frames();
        // An empty slot beneath it gives each frame a floor of its own.
        // SAFETY: the slot is free.
        unsafe { self.grow()?.write(0) };
        pushed.push(PushedFrame { floor: self.top.get(), outer_floor: self.floor.replace(self.top.get()) });
        Ok(())
    }

    /// Does nothing unless the newest frame is from [`Self::push_frame`].
    pub fn pop_frame(&self) {
        if let Some(frame) = self.live_frames().pop_if(|frame| frame.floor == self.floor.get()) {
            self.top.set(frame.floor.wrapping_sub(1));
            self.floor.set(frame.outer_floor);
        }
    }

    /// # Safety
    /// The thread that uses the references must be stopped.
    pub(super) unsafe fn visit(&self, visit: &mut dyn FnMut(&mut u32)) {
        let used = self.used();
        // SAFETY: the caller's promise.
        let slots = unsafe { std::slice::from_raw_parts_mut(used.start, used.end.offset_from_unsigned(used.start)) };
        slots.iter_mut().for_each(visit);
    }
}
