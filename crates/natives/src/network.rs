//! `java.net`, `jdk.net` and the sockets of `sun.nio.ch`. Their classes initialise, and addresses work as values, but
//! whatever would use the network throws.

use os::constants;
use runtime::native::{Native, nothing};
use runtime::{Env, Obj, Result, natives, throw};

pub static NATIVES: &[Native] = natives![
    "init" | "initNative" | "initProto" => nothing,
    "isIPv4Available" => |_: &mut Env| Ok(true),
    "isIPv6Supported" | "isIPv6Available0" | "isReusePortAvailable0" | "shouldShutdownWriteBeforeClose0"
        | "quickAckSupported0" | "keepAliveOptionsSupported0" | "incomingNapiIdSupported0" => |_: &mut Env| Ok(false),
    "isExclusiveBindAvailable" => |_: &mut Env| Ok(-1),
    "pollinValue" => |_: &mut Env| Ok(constants::POLLIN),
    "polloutValue" | "pollconnValue" => |_: &mut Env| Ok(constants::POLLOUT),
    "pollerrValue" => |_: &mut Env| Ok(constants::POLLERR),
    "pollhupValue" => |_: &mut Env| Ok(constants::POLLHUP),
    "pollnvalValue" => |_: &mut Env| Ok(constants::POLLNVAL),
    "getLocalHostName" => |_: &mut Env| Ok(rustix::system::uname().nodename().to_string_lossy().into_owned()),
    "lookupAllHostAddr" | "getHostByAddr" => look_up,
    "socket0" => no_sockets::<i32>,
    "getAll" | "getByName0" | "getByIndex0" | "getByInetAddress0" => no_sockets::<Option<Obj>>,
    "init" => |_: &mut Env| Ok(true),
    "isReachable0" | "boundInetAddress0" => no_sockets::<bool>,
];

fn no_sockets<T>(_: &mut Env) -> Result<T> {
    throw!(java.net.SocketException, "Stacklift does not support sockets")
}

fn look_up<'s>(_: &mut Env<'s>) -> Result<Obj<'s>> {
    throw!(java.net.UnknownHostException, "Stacklift does not support sockets, so it cannot look up hosts")
}
