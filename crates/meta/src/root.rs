//! References from outside the heap.

use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Acquire;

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

    /// The reference as it is now; it goes stale at the next safepoint.
    #[inline(always)]
    pub fn peek(self) -> Option<ObjRef> {
        // SAFETY: the collector keeps roots up to date.
        unsafe { ObjRef::from_bits(self.cell().load(Acquire)) }
    }

    #[inline(always)]
    pub fn cell(self) -> &'static AtomicU32 {
        self.0.get()
    }
}

impl fmt::Debug for Root {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "root@{:#x}", self.bits())
    }
}
