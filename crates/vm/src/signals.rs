//! Answers signals. The thread that waits for the VM's end starts a short-lived thread for each.

use runtime::threads::lifecycle;
use runtime::{Env, exit, vm};

use crate::boot;

/// Called once the class library is up. A signal that came before is answered now.
pub fn start_answering() {
    exit::when_woken(answer_arrived);
    os::signals::wake_waiter();
}

fn answer_arrived() {
    while let Some(signal) = os::signals::take_arrived() {
        if let Err(error) =
            lifecycle::spawn("Signal Dispatcher", vm().config.stack_size, move |env| answer(env, signal))
        {
            eprintln!("Warning: could not start a thread to answer signal {signal}: {error}");
        }
    }
}

fn answer(env: &mut Env, signal: i32) {
    if signal == os::constants::SIGQUIT {
        return natives::print_thread_dump(env);
    }
    let attached = boot::attach(env, "Signal Dispatcher");
    let is_attached = attached.is_ok();
    if let Err(throw) = attached.and_then(|()| natives::dispatch_signal(env, signal)) {
        eprintln!("Warning: {} kept signal {signal} from its handler", env.catch(throw).class());
    }
    if is_attached {
        lifecycle::finish(env);
    }
}
