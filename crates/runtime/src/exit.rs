//! Carries the exit code from the thread that ends the VM to the one that started it.

use parking_lot::{Condvar, Mutex};

use crate::Env;

static CODE: Mutex<Option<i32>> = Mutex::new(None);
static DECIDED: Condvar = Condvar::new();

/// Ends the run. The first code counts.
pub fn request(code: i32) {
    CODE.lock().get_or_insert(code);
    DECIDED.notify_all();
}

/// What `Runtime.halt` does.
pub fn halt(env: &mut Env, code: i32) -> ! {
    request(code);
    loop {
        env.blocking(std::thread::park);
    }
}

/// Waits until the run has ended. Threads may still be running, so the process should exit soon afterwards.
pub fn wait() -> i32 {
    let mut code = CODE.lock();
    DECIDED.wait_while(&mut code, |code| code.is_none());
    code.unwrap_or_default()
}
