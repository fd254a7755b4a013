//! Reads and writes roots through handles.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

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
        self.peek().map(|object| env.handle(object))
    }

    fn set<'v>(self, object: impl Into<Option<Obj<'v>>>) {
        self.cell().store(object.into().map_or(0, Obj::bits), Release);
    }

    /// Fills the root unless another thread has.
    fn settle(self, object: Obj) {
        _ = self.cell().compare_exchange(0, object.bits(), AcqRel, Acquire);
    }
}
