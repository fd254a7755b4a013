//! References from outside the heap.

use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use heap::ObjRef;

use crate::arena::{ROOTS, handle};
use crate::{Env, Id, Obj};

handle! {
    /// A permanent slot that holds a reference or null. Every collection visits it, so a store needs no barrier.
    Root(AtomicU32)
}

impl Root {
    pub fn allocate() -> Root {
        Root(ROOTS.zeroed(1).pointer(0))
    }

    /// A root for a reference that no collection has passed by.
    pub fn pinning(object: ObjRef) -> Root {
        Root(ROOTS.add(AtomicU32::new(object.bits())))
    }

    /// The reference as it is now; it goes stale at the next safepoint.
    #[inline(always)]
    pub fn peek(self) -> Option<ObjRef> {
        // SAFETY: the collector keeps roots up to date.
        unsafe { ObjRef::from_bits(self.cell().load(Acquire)) }
    }

    #[inline(always)]
    pub(crate) fn cell(self) -> &'static AtomicU32 {
        self.0.get()
    }

    pub fn holding(object: Obj) -> Root {
        let root = Root::allocate();
        root.set(object);
        root
    }

    #[inline]
    pub fn get<'s>(self, env: &Env<'s>) -> Option<Obj<'s>> {
        self.peek().map(|object| env.handle(object))
    }

    pub fn set<'v>(self, object: impl Into<Option<Obj<'v>>>) {
        self.cell().store(ObjRef::bits_of(object.into().map(Obj::raw)), Release);
    }

    /// Fills the root unless another thread has.
    pub fn settle(self, object: Obj) {
        _ = self.cell().compare_exchange(0, object.raw().bits(), AcqRel, Acquire);
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "root@{:#x}", self.bits())
    }
}
