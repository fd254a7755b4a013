//! Reads and writes roots through handles.

use easy_ext::ext;
use meta::{Owner, Root};

use crate::{Env, Obj};

/// A [`Root`] as a thread sees it.
#[ext(RootAccess)]
pub impl Root {
    /// A permanent one.
    fn holding(object: Obj) -> Root {
        Root::holding_for(Owner::PERMANENT, object)
    }

    fn holding_for(owner: Owner, object: Obj) -> Root {
        // SAFETY: it is stored at once.
        Root::pinning(owner, unsafe { object.raw() })
    }

    #[inline]
    fn get<'s>(self, env: &Env<'s>) -> Option<Obj<'s>> {
        // SAFETY: it goes into a handle at once.
        unsafe { self.peek() }.map(|object| env.handle(object))
    }

    fn set<'v>(self, object: impl Into<Option<Obj<'v>>>) {
        // SAFETY: it is stored at once.
        self.put(object.into().map(|object| unsafe { object.raw() }));
    }

    /// Fills the root unless another thread has.
    fn settle(self, object: Obj) {
        // SAFETY: it is stored at once.
        self.fill(unsafe { object.raw() });
    }
}
