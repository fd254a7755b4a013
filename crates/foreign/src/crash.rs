//! Says where native code has crashed, and which Java method has called it.

use std::ops::ControlFlow;

use os::crashes::Crash;
use runtime::threads::NativeContext;

const MAX_FRAMES: usize = 40;

/// Another thread may hold the lock of `eprintln!`, and a closed stream is no reason to stop.
fn say(line: String) {
    _ = rustix::io::write(rustix::stdio::stderr(), (line + "\n").as_bytes());
}

pub fn report(Crash { signal, place, access }: Crash) {
    let access = access.map(|address| format!(" on the address {address:#x}")).unwrap_or_default();
    say(format!("Error: native code has crashed with {signal}{access}, at {}", os::library::describe(place)));
    print_java_frames();
}

/// Ends the process, as native code has asked or deserved.
pub fn abort(message: String) -> ! {
    say(message);
    print_java_frames();
    os::crashes::abort_silently()
}

fn print_java_frames() {
    let mut frames = Vec::new();
    NativeContext::with_current(|context| {
        context.thread().walk(|frame| {
            frames.extend((!frame.method.is_hidden()).then_some(frame));
            if frames.len() < MAX_FRAMES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    frames.into_iter().for_each(|frame| say(format!("\tat {frame}")));
}
