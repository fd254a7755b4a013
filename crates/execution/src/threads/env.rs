//! The right to act for a thread, and the scope of its handles.

use heap::ObjRef;

use crate::{Obj, Thread};

/// Whatever may collect takes `&mut Env`, and whatever borrows from the heap borrows an `&Env`, so a view of an
/// array cannot be kept across a collection. An [`Obj`] can: it points to a slot that the collector updates.
pub struct Env<'s> {
    thread: &'s Thread,
    /// The first handle of this scope.
    mark: *mut u32,
}

impl<'s> Env<'s> {
    /// # Safety
    /// `thread` must be the calling thread, running, and no other `Env` of it may be used while this one lives.
    #[inline]
    pub unsafe fn new(thread: &'s Thread) -> Self {
        Env { thread, mark: thread.next_handle.get() }
    }

    #[inline(always)]
    pub fn thread(&self) -> &'s Thread {
        self.thread
    }

    /// An inner scope, whose handles end with it. A loop that makes handles opens one in each round.
    #[inline]
    pub fn scope(&mut self) -> Env<'_> {
        // SAFETY: the borrow keeps `self` from being used meanwhile.
        unsafe { Env::new(self.thread) }
    }

    /// Roots a reference that was read since the last safepoint.
    #[inline]
    pub fn handle(&self, object: ObjRef) -> Obj<'s> {
        Obj(self.thread.push_handle(object))
    }

    /// Another handle of the object, which lasts as long as this scope.
    #[inline]
    pub fn keep(&self, object: Obj) -> Obj<'s> {
        // SAFETY: it is used at once.
        self.handle(unsafe { object.raw() })
    }
}

impl Drop for Env<'_> {
    #[inline]
    fn drop(&mut self) {
        self.thread.next_handle.set(self.mark);
    }
}
