//! `jdk.net.LinuxSocketOptions`.

use os::constants::{IP_PMTUDISC_DO, IP_PMTUDISC_DONT};
use os::errors::OsResult;
use os::files::Fd;
use os::sockets::{IntOption, peer_credentials};
use runtime::native::Native;
use runtime::{Env, Result, exception, natives};
use rustix::io::Errno;

use super::errors::plain_socket_exception;

const PROBES: IntOption = IntOption::KEEP_ALIVE_PROBES;
const TIME: IntOption = IntOption::KEEP_ALIVE_TIME;
const INTERVAL: IntOption = IntOption::KEEP_ALIVE_INTERVAL;

pub static NATIVES: &[Native] = natives![
    "keepAliveOptionsSupported0" | "quickAckSupported0" | "incomingNapiIdSupported0" => |_: &mut Env| Ok(true),
    "getTcpKeepAliveProbes0" => |_: &mut Env, socket: Fd| checked(PROBES.get(socket)),
    "setTcpKeepAliveProbes0" => |_: &mut Env, socket: Fd, count: i32| checked(PROBES.set(socket, count)),
    "getTcpKeepAliveTime0" => |_: &mut Env, socket: Fd| checked(TIME.get(socket)),
    "setTcpKeepAliveTime0" => |_: &mut Env, socket: Fd, seconds: i32| checked(TIME.set(socket, seconds)),
    "getTcpKeepAliveIntvl0" => |_: &mut Env, socket: Fd| checked(INTERVAL.get(socket)),
    "setTcpKeepAliveIntvl0" => |_: &mut Env, socket: Fd, seconds: i32| checked(INTERVAL.set(socket, seconds)),
    "getQuickAck0" => |_: &mut Env, socket: Fd| checked(IntOption::QUICK_ACK.get(socket).map(|on| on != 0)),
    "setQuickAck0" => |_: &mut Env, socket: Fd, on: i32| checked(IntOption::QUICK_ACK.set(socket, on)),
    "getIncomingNapiId0" => |_: &mut Env, socket: Fd| checked(IntOption::INCOMING_NAPI_ID.get(socket)),
    "getIpDontFragment0" => never_fragments,
    "setIpDontFragment0" => set_never_fragments,
    "getSoPeerCred0" => peer,
];

fn checked<T>(result: OsResult<T>) -> Result<T> {
    result.map_err(|error| match error {
        Errno::NOPROTOOPT => exception!(UnsupportedOperationException, "unsupported socket option"),
        _ => plain_socket_exception(error),
    })
}

fn never_fragments(_: &mut Env, socket: Fd, is_ipv6: bool) -> Result<bool> {
    let option = if is_ipv6 { IntOption::MTU_DISCOVERY_V6 } else { IntOption::MTU_DISCOVERY };
    checked(option.get(socket).map(|policy| policy == IP_PMTUDISC_DO))
}

/// An IPv6 socket sends IPv4 packets too.
fn set_never_fragments(_: &mut Env, socket: Fd, on: bool, is_ipv6: bool) -> Result<()> {
    let policy = if on { IP_PMTUDISC_DO } else { IP_PMTUDISC_DONT };
    if is_ipv6 {
        checked(IntOption::MTU_DISCOVERY_V6.set(socket, policy))?;
    }
    checked(IntOption::MTU_DISCOVERY.set(socket, policy))
}

/// The user is in the high half, and the group in the low.
fn peer(_: &mut Env, socket: Fd) -> Result<i64> {
    checked(peer_credentials(socket)).map(|(user, group)| i64::from(user) << 32 | i64::from(group))
}
