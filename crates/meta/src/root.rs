//! References from outside the heap.

use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use heap::ObjRef;

use crate::arena::{ROOTS, handle};
use crate::{Id, Owner};

handle! {
    /// A slot that holds a reference or null for as long as its [`Owner`] lives. Every collection visits it, so a store
    /// needs no barrier.
    Root(AtomicU32)
}

impl Root {
    /// A permanent one.
    pub fn allocate() -> Root {
        Root::owned_by(Owner::PERMANENT)
    }

    pub fn owned_by(owner: Owner) -> Root {
        Root(ROOTS.of(owner).zeroed(1).pointer(0))
    }

    /// A root for a reference that no collection has passed by.
    pub fn pinning(owner: Owner, object: ObjRef) -> Root {
        Root(ROOTS.of(owner).add(AtomicU32::new(object.bits())))
    }

    /// The reference as it is now.
    ///
    /// # Safety
    /// It must not be used after the next collection.
    #[inline(always)]
    pub unsafe fn peek(self) -> Option<ObjRef> {
        // SAFETY: the collector keeps roots up to date, and the caller promises the rest.
        unsafe { ObjRef::from_bits(self.contents()) }
    }

    /// The bits of the reference, or zero.
    #[inline(always)]
    pub fn contents(self) -> u32 {
        self.0.get().load(Acquire)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.contents() == 0
    }

    pub fn holds(self, object: ObjRef) -> bool {
        self.contents() == object.bits()
    }

    #[inline]
    pub fn put(self, object: Option<ObjRef>) {
        self.0.get().store(ObjRef::bits_of(object), Release);
    }

    /// Does nothing if another thread has filled it.
    pub fn fill(self, object: ObjRef) {
        _ = self.0.get().compare_exchange(0, object.bits(), AcqRel, Acquire);
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "root@{:#x}", self.bits())
    }
}
