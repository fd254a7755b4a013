//! The end of a thread's stacks, which is kept for work that cannot be done again.
//!
//! An initialiser that overflows ruins its class for good, and an overflow in `System.exit` loses the shutdown hooks.
//! Frames are of other sizes than HotSpot's, and other classes are initialised at boot, so without a reserve that would
//! strike programs which it spares there.

use super::thread::stack_pointer;
use crate::{Env, Slot, Thread};

pub(super) const FRAME_BYTES: usize = 48 << 10;
pub(super) const NATIVE_BYTES: usize = 256 << 10;

impl Thread {
    /// Lets Java code use the reserve from now on. For a thread that is ending the VM.
    pub fn open_reserve(&self) {
        self.allow_reserve(true);
    }

    fn allow_reserve(&self, is_allowed: bool) {
        if self.uses_reserve.replace(is_allowed) != is_allowed {
            let (limit, bytes) = (self.stack_limit.get(), self.native_reserve.get());
            self.stack_limit.set(if is_allowed { limit - bytes } else { limit + bytes });
            self.reset_entry_limit();
            self.frames.allow_reserve(is_allowed);
        }
    }

    fn is_near_overflow(&self) -> bool {
        stack_pointer() < self.stack_limit.get() + self.native_reserve.get()
            || !self.frames.has_room(self.frames.free_slots().wrapping_add(FRAME_BYTES / size_of::<Slot>()))
    }
}

impl Env<'_> {
    /// Runs `work` with at least as much stack as the reserve holds, unless a caller is using that already.
    pub fn with_stack_reserve<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (thread, was_allowed) = (self.thread(), self.thread().uses_reserve.get());
        thread.allow_reserve(was_allowed || thread.is_near_overflow());
        let result = work(self);
        thread.allow_reserve(was_allowed);
        result
    }
}
