//! Carries the exit code from the thread that ends the VM to the one that started it.
//!
//! That thread has nothing else to do, so it also does what signal handlers cannot, and no thread is kept for them.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use os::signals::{become_waiter, wake_waiter};

use crate::{Env, vm};

#[derive(Default)]
pub struct Exit {
    /// Whether any thread has ended with an exception.
    pub has_uncaught_exception: AtomicBool,
    code: OnceLock<i32>,
    errand: OnceLock<fn()>,
}

/// Ends the run. The first code counts.
pub fn request(code: i32) {
    vm().exit.code.get_or_init(|| code);
    wake_waiter();
}

/// What `Runtime.halt` does.
pub fn halt(env: &mut Env, code: i32) -> ! {
    request(code);
    loop {
        env.blocking(std::thread::park);
    }
}

/// Sets what [`wait`] does whenever it is woken. Only the first call has an effect.
pub fn when_woken(errand: fn()) {
    vm().exit.errand.get_or_init(|| errand);
}

/// Waits until the run has ended. Threads may still be running, so the process should exit soon afterwards.
pub fn wait() -> i32 {
    become_waiter();
    loop {
        if let Some(&code) = vm().exit.code.get() {
            return code;
        }
        vm().exit.errand.get().inspect(|errand| errand());
        std::thread::park();
    }
}
