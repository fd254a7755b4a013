//! `sun.nio.ch`: the channels of files, pipes and sockets.

mod closing;
mod datagrams;
mod events;
mod file_dispatcher;
mod inherited;
mod io_util;
mod multicast;
mod net;
mod options;
pub mod status;
mod unix_sockets;

use runtime::native::Native;

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "FileDispatcherImpl" | "UnixFileDispatcherImpl" | "UnixDispatcher" => file_dispatcher::NATIVES,
        "Net" => net::NATIVES,
        "SocketDispatcher" => net::DISPATCHER,
        "UnixAsynchronousSocketChannelImpl" => net::ASYNCHRONOUS,
        "DatagramChannelImpl" => datagrams::CHANNEL,
        "DatagramDispatcher" => datagrams::DISPATCHER,
        "NativeSocketAddress" => datagrams::ADDRESS_LAYOUT,
        "UnixDomainSockets" => unix_sockets::NATIVES,
        "InheritedChannel" => inherited::NATIVES,
        "EPoll" | "EventFD" | "PollSelectorImpl" => events::NATIVES,
        "FileChannelImpl" => file_dispatcher::CHANNEL,
        "FileKey" => file_dispatcher::FILE_KEY,
        "IOUtil" => io_util::NATIVES,
        "NativeThread" => io_util::NATIVE_THREAD,
        _ => &[],
    }
}
