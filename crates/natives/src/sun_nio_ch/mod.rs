//! `sun.nio.ch`: the channels of files and pipes.

mod events;
mod file_dispatcher;
mod io_util;
pub mod status;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "FileDispatcherImpl" | "UnixFileDispatcherImpl" | "UnixDispatcher" => file_dispatcher::NATIVES,
        // A pipe reads and writes through this one.
        "SocketDispatcher" => file_dispatcher::NATIVES,
        "EPoll" | "EventFD" => events::NATIVES,
        "FileChannelImpl" => file_dispatcher::CHANNEL,
        "FileKey" => file_dispatcher::FILE_KEY,
        "IOUtil" => io_util::NATIVES,
        "NativeThread" => io_util::NATIVE_THREAD,
        _ => &[],
    }
}
