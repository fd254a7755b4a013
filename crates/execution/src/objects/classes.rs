//! The test that comes before a class is used. The linker does the rest.

use std::sync::atomic::Ordering::Relaxed;

use easy_ext::ext;
use meta::{Class, Result};

use crate::{Env, Thread, vm};

/// Whether a [`Class`] is ready for use.
#[ext(Initialization)]
pub impl Class {
    /// Returns once the class is initialised, or at once to the thread that is initialising it.
    #[inline]
    fn initialize(self, env: &mut Env) -> Result<()> {
        if self.is_ready_for(env.thread()) { Ok(()) } else { (vm().initialize)(env, self) }
    }

    /// Whether `initialize` would return at once.
    #[inline(always)]
    fn is_ready_for(&self, thread: &Thread) -> bool {
        self.is_initialized() || self.initializing_thread().load(Relaxed) == thread.id()
    }
}
