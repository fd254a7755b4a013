//! `jdk.internal.misc.Signal`.

use os::constants::{SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM};
use os::signals::{self, Disposition};
use runtime::native::Native;
use runtime::{Env, KnownClass, KnownMethod, Result, natives, vm};

pub static NATIVES: &[Native] = natives!["findSignal0" => find, "handle0" => handle, "raise0" => raise];

/// In the order of their numbers, which start at 1.
const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP \
                     TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

/// In the order of the numbers that Java has for them.
const DISPOSITIONS: [Disposition; 3] = [Disposition::Default, Disposition::Ignore, Disposition::Note];

fn find(_: &mut Env, name: String) -> Result<i32> {
    Ok(NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as i32 + 1))
}

/// Returns the former disposition, or -1 if the signal is not the program's to handle.
fn handle(_: &mut Env, signal: i32, disposition: i64) -> Result<i64> {
    let former = match (signal, DISPOSITIONS.get(disposition as usize)) {
        (SIGBUS | SIGFPE | SIGILL | SIGSEGV | SIGQUIT, _) | (_, None) => None,
        (SIGHUP | SIGINT | SIGTERM, _) if !vm().config.handles_signals => None,
        // What `nohup` or a shell's `&` has switched off stays off.
        (SIGHUP | SIGINT | SIGTERM, _) if signals::disposition(signal) == Ok(Disposition::Ignore) => {
            Some(Disposition::Ignore)
        }
        (_, Some(&disposition)) => signals::set_disposition(signal, disposition).ok(),
    };
    Ok(DISPOSITIONS.iter().position(|&known| Some(known) == former).map_or(-1, |number| number as i64))
}

/// Gives the process the dispositions that a Java program expects. Writing to a closed pipe is then an `IOException`.
pub fn prepare_signals() {
    let wanted = [(SIGPIPE, Disposition::Ignore), (SIGQUIT, Disposition::Note)];
    let wanted = wanted.into_iter().filter(|&(signal, _)| signal != SIGQUIT || vm().config.handles_signals);
    wanted.for_each(|(signal, disposition)| _ = signals::set_disposition(signal, disposition));
}

/// Starts the Java handler of a signal that has arrived.
pub fn dispatch_signal(env: &mut Env, signal: i32) -> Result<()> {
    static SIGNAL: KnownClass = KnownClass::new("jdk/internal/misc/Signal");
    static DISPATCH: KnownMethod = SIGNAL.only_method("dispatch");
    env.call(DISPATCH.get(), &[signal.into()])
}

fn raise(_: &mut Env, signal: i32) -> Result<()> {
    signals::raise(signal);
    Ok(())
}
