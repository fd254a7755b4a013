//! Spares native calls their memory fence.
//!
//! A thread that comes back from native code says so and then looks at its poll flag, and the processor must not swap
//! the two. A fence between them would be most of the cost of a short call. So once a program has used native code for
//! a while, the thread that stops the others has the kernel put a barrier into all of them instead.

use std::sync::Once;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, compiler_fence};
use std::time::Duration;

use crate::Thread;

/// Preparing for barriers would hold up the end of a short program.
const DELAY: Duration = Duration::from_millis(50);

/// Not zero for as long as threads need fences of their own. They must read it before their poll flag.
pub static NEEDS_FENCE: AtomicU32 = AtomicU32::new(1);

/// Only the first call has an effect.
pub(super) fn prepare() {
    static STARTED: Once = Once::new();
    let prepare = || {
        std::thread::sleep(DELAY);
        _ = os::memory::allow_barriers().inspect(|()| NEEDS_FENCE.store(0, SeqCst));
    };
    STARTED.call_once(|| _ = os::threads::spawn_detached("Barriers", 256 << 10, prepare));
}

/// Comes between raising the poll flags and looking at which threads are blocked.
pub(super) fn order_all_threads() {
    if NEEDS_FENCE.load(SeqCst) == 0 {
        os::memory::barrier_in_all_threads().expect("the kernel has allowed it");
    }
}

impl Thread {
    /// [`Self::unblock`], for a thread that has been in native code.
    #[inline]
    pub(super) fn leave_native_code(&self) {
        self.blocked.store(false, Relaxed);
        if self.may_have_missed_poll() {
            self.unblock();
        }
    }

    /// For a thread that moves to another stack. Returns the limit on the one that it leaves.
    #[inline]
    pub(super) fn replace_stack_limit(&self, limit: usize) -> usize {
        let before = self.stack_limit.replace(limit);
        self.entry_limit.store(limit, Relaxed);
        if self.may_have_missed_poll() {
            self.reset_entry_limit();
        }
        before
    }

    /// If not, a thread that raises the poll flag will see what this one has stored so far.
    #[inline]
    fn may_have_missed_poll(&self) -> bool {
        compiler_fence(SeqCst);
        NEEDS_FENCE.load(Acquire) | self.poll.load(Acquire) != 0
    }
}
