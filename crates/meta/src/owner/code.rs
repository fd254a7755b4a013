//! What one compilation refers to.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use heap::ObjRef;

use super::{Hold, OWNERS, Owner, Property};
use crate::{Class, Root};

/// The constants of a compilation, and the classes that it has met.
///
/// They are kept alive while the roots are [held](Self::hold) or the code has a frame, and no longer. Once one of them
/// has died, the roots are *lost*, and the code must never be entered again. So hot code keeps no class from being
/// unloaded.
#[derive(Clone)]
pub struct CodeRoots(Arc<Shared>);

struct Shared(Owner);

impl Drop for Shared {
    fn drop(&mut self) {
        if !OWNERS.keeps_all.load(Relaxed) {
            OWNERS.abandoned.lock().push(self.0);
        }
    }
}

impl CodeRoots {
    pub fn new() -> (CodeRoots, Hold) {
        let hold = Owner::with(Property { is_code: true, ..Property::default() });
        (CodeRoots(Arc::new(Shared(hold.owner()))), hold)
    }

    /// What it allocates lasts until the roots are dropped, even if they are lost.
    pub fn owner(&self) -> Owner {
        self.0.0
    }

    pub fn is_lost(&self) -> bool {
        self.owner().is_dead()
    }

    // No collection may be under way during the following.

    /// `None` if they are lost.
    pub fn hold(&self) -> Option<Hold> {
        (!self.is_lost()).then(|| self.owner().hold())
    }

    pub fn add_object(&self, object: ObjRef) -> Root {
        Root::pinning(self.owner(), object)
    }

    /// What the class keeps alive need not be added.
    pub fn add_class(&self, class: Class) {
        self.owner().keep(class.owner());
    }
}
