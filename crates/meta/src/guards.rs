//! Publishes a change to a flag that compiled code tests.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

static MAY_HAVE_GUARDS: AtomicBool = AtomicBool::new(false);

/// Must come before any code is installed.
pub fn expect_guards() {
    MAY_HAVE_GUARDS.store(true, SeqCst);
}

/// Follows a store to a flag that guards test. A guard's load does not depend on that of the object which it is about,
/// so a weakly ordered processor could otherwise pair an old flag with a new object.
pub(crate) fn notify_guards() {
    if MAY_HAVE_GUARDS.load(SeqCst) {
        os::memory::fence_all_threads().expect("it worked when the stubs were installed");
    }
}
