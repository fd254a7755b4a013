//! `Net`, on which the JDK builds all its IP sockets, and `SocketDispatcher`, which reads and writes streams.
//!
//! A platform thread blocks in these calls, and is woken by a signal when its socket is closed. For a virtual thread,
//! or a call with a timeout, the JDK makes the socket non-blocking and waits by itself.

use std::net::SocketAddr;
use std::time::Duration;

use os::address::Span;
use os::constants;
use os::errors::OsResult;
use os::files::Fd;
use os::sockets::IntOption;
use runtime::native::Native;
use runtime::{Env, Obj, Result, Throw, exception, natives};
use rustix::event::{PollFd, PollFlags};
use rustix::io::{self, Errno};
use rustix::net::{self, AddressFamily, SendFlags, Shutdown, SocketAddrAny, SocketFlags, SocketType, sockopt};

use super::status::{interruptible_or, reading_or, writing};
use super::{closing, file_dispatcher, multicast, options};
use crate::java_io::file_descriptor::{Descriptor, NUMBER};
use crate::java_net::addresses::{for_family, inet_address, inet_socket_address, socket_address};
use crate::java_net::errors::{socket_call, socket_exception};
use crate::java_net::families::{has_ipv4, has_ipv6, new_socket};
use crate::system_call::io_exception;

pub static NATIVES: &[Native] = natives![
    "isIPv6Available0" => has_ipv6,
    "isExclusiveBindAvailable" => |_: &mut Env| Ok(-1),
    "isReusePortAvailable0" | "shouldSetBothIPv4AndIPv6Options0" | "canIPv6SocketJoinIPv4Group0"
        | "canUseIPv6OptionsWithIPv4LocalAddress0" => |_: &mut Env| Ok(true),
    "canJoin6WithIPv4Group0" | "shouldShutdownWriteBeforeClose0" => |_: &mut Env| Ok(false),
    "pollinValue" => |_: &mut Env| Ok(constants::POLLIN),
    "polloutValue" | "pollconnValue" => |_: &mut Env| Ok(constants::POLLOUT),
    "pollerrValue" => |_: &mut Env| Ok(constants::POLLERR),
    "pollhupValue" => |_: &mut Env| Ok(constants::POLLHUP),
    "pollnvalValue" => |_: &mut Env| Ok(constants::POLLNVAL),
    "socket0" => open,
    "bind0" => bind,
    "listen" => |env: &mut Env, socket: Descriptor, backlog: i32| socket_call(env, || net::listen(socket.0, backlog)),
    "connect0" => connect,
    "accept" => accept,
    "shutdown" => shut_down,
    "localPort" => |_: &mut Env, socket: Descriptor| Ok(i32::from(local_address(socket.0)?.port())),
    "localInetAddress" => local_host,
    "remotePort" => |_: &mut Env, socket: Descriptor| Ok(i32::from(remote_address(socket.0)?.port())),
    "remoteInetAddress" => remote_host,
    "poll" => |env: &mut Env, socket: Descriptor, events: i32, timeout: i64| {
        poll(env, socket.0, PollFlags::from_bits_retain(events as u16), timeout).map(|events| i32::from(events.bits()))
    },
    "pollConnect" => await_connection,
    "available" => |_: &mut Env, socket: Descriptor| Ok(io::ioctl_fionread(socket.0).map_err(socket_exception)? as i32),
    "sendOOB" => |env: &mut Env, socket: Descriptor, byte: i8| {
        writing(env, || net::send(socket.0, &[byte as u8], SendFlags::OOB)).map(|count| count as i32)
    },
    "getIntOption0" => options::get,
    "setIntOption0" => options::set,
    "joinOrDrop4" => multicast::join_or_leave_v4,
    "joinOrDrop6" => multicast::join_or_leave_v6,
    "blockOrUnblock4" => multicast::block_or_unblock_v4,
    "blockOrUnblock6" => multicast::block_or_unblock_v6,
    "getInterface4" => multicast::interface_v4,
    "getInterface6" => multicast::interface_v6,
    "setInterface4" => multicast::set_interface_v4,
    "setInterface6" => multicast::set_interface_v6,
];

pub static DISPATCHER: &[Native] = natives![
    "read0" => |env: &mut Env, socket: Descriptor, mut to: Span| {
        reading_or(env, read_exception, || io::read(socket.0, to.bytes_mut())).map(|count| count as i32)
    },
    "readv0" => |env: &mut Env, socket: Descriptor, to: Span| {
        reading_or(env, read_exception, || socket.0.read_scattered(&to))
    },
    "write0" => file_dispatcher::write,
    "writev0" => file_dispatcher::write_gathered,
];

pub static ASYNCHRONOUS: &[Native] = natives!["checkConnect" => |_: &mut Env, socket: Fd| check_connection(socket)];

fn read_exception(error: Errno) -> Throw {
    match error {
        Errno::CONNRESET => exception!(sun.net.ConnectionResetException, "Connection reset"),
        _ => io_exception(error),
    }
}

fn open(env: &mut Env, prefers_ipv6: bool, is_stream: bool, reuses_address: bool) -> Result<i32> {
    let is_ipv6 = prefers_ipv6 && has_ipv6(env)?;
    let family = if is_ipv6 { AddressFamily::INET6 } else { AddressFamily::INET };
    socket_call(env, || {
        closing::prepare()?;
        let socket = new_socket(family, if is_stream { SocketType::STREAM } else { SocketType::DGRAM })?;
        if is_ipv6 && has_ipv4() {
            sockopt::set_ipv6_v6only(&socket, false)?;
        }
        if reuses_address {
            sockopt::set_socket_reuseaddr(&socket, true)?;
        }
        if is_ipv6 && !is_stream {
            sockopt::set_ipv6_multicast_hops(&socket, 1)?;
        }
        let socket = Fd::from(socket);
        if !is_stream {
            // Linux would deliver the datagrams of groups that other sockets have joined. Not every kernel has both.
            _ = IntOption::ALL_GROUPS.set(socket, 0);
            _ = IntOption::ALL_GROUPS_V6.set(socket, 0);
        }
        Ok(socket.0)
    })
}

fn address_for(env: &mut Env, prefers_ipv6: bool, host: Obj, port: i32) -> Result<SocketAddr> {
    for_family(socket_address(env, host, port)?, prefers_ipv6 && has_ipv6(env)?)
}

fn bind(env: &mut Env, socket: Descriptor, prefers_ipv6: bool, _exclusive: bool, host: Obj, port: i32) -> Result<()> {
    let address = address_for(env, prefers_ipv6, host, port)?;
    socket_call(env, || net::bind(socket.0, &address))
}

fn connect(env: &mut Env, prefers_ipv6: bool, socket: Descriptor, host: Obj, port: i32) -> Result<i32> {
    let address = address_for(env, prefers_ipv6, host, port)?;
    connect_to(env, socket.0, address.into())
}

/// Returns one, or a status if the connection is still under way.
pub fn connect_to(env: &mut Env, socket: Fd, address: SocketAddrAny) -> Result<i32> {
    match env.blocking(|| net::connect(socket, &address)) {
        Ok(()) => Ok(1),
        Err(Errno::INPROGRESS) => Ok(super::status::UNAVAILABLE),
        Err(Errno::INTR) => Ok(super::status::INTERRUPTED),
        Err(error) => Err(socket_exception(error)),
    }
}

fn accept(env: &mut Env, listener: Descriptor, descriptor: Obj, peer: Obj) -> Result<i32> {
    accept_into(env, listener.0, descriptor, peer, |env, address| inet_socket_address(env, ip_address(Ok(address))?))
}

/// Returns one or a status. The connection goes into a `FileDescriptor`, and its address into the array `peer`.
pub fn accept_into<'s>(
    env: &mut Env<'s>,
    listener: Fd,
    descriptor: Obj,
    peer: Obj,
    describe: impl FnOnce(&mut Env<'s>, Option<SocketAddrAny>) -> Result<Obj<'s>>,
) -> Result<i32> {
    let mut accepted = None;
    let status = interruptible_or(env, io_exception, || {
        loop {
            match net::acceptfrom_with(listener, SocketFlags::CLOEXEC) {
                Err(Errno::CONNABORTED) => {}
                outcome => break outcome.map(|connection| accepted = Some(connection)).map(|()| 1),
            }
        }
    })?;
    if let Some((socket, address)) = accepted {
        let address = describe(env, address)?;
        peer.set_element(env, 0, address);
        descriptor.set(&NUMBER, Fd::from(socket).0);
    }
    Ok(status as i32)
}

fn shut_down(env: &mut Env, socket: Descriptor, sides: i32) -> Result<()> {
    let sides = *[Shutdown::Read, Shutdown::Write].get(sides as usize).unwrap_or(&Shutdown::Both);
    socket_call(env, || {
        net::shutdown(socket.0, sides).or_else(|error| if error == Errno::NOTCONN { Ok(()) } else { Err(error) })
    })
}

fn ip_address(address: OsResult<Option<SocketAddrAny>>) -> Result<SocketAddr> {
    address.and_then(|address| address.ok_or(Errno::NOTCONN)?.try_into()).map_err(socket_exception)
}

fn local_address(socket: Fd) -> Result<SocketAddr> {
    ip_address(net::getsockname(socket).map(Some))
}

pub fn remote_address(socket: Fd) -> Result<SocketAddr> {
    ip_address(net::getpeername(socket))
}

fn local_host<'s>(env: &mut Env<'s>, socket: Descriptor) -> Result<Obj<'s>> {
    inet_address(env, local_address(socket.0)?, None)
}

fn remote_host<'s>(env: &mut Env<'s>, socket: Descriptor) -> Result<Obj<'s>> {
    inet_address(env, remote_address(socket.0)?, None)
}

/// Returns no events after the timeout or a signal. A negative timeout never ends.
fn poll(env: &mut Env, socket: Fd, events: PollFlags, milliseconds: i64) -> Result<PollFlags> {
    let timeout = u64::try_from(milliseconds).ok().and_then(|time| Duration::from_millis(time).try_into().ok());
    let mut entries = [PollFd::new(&socket, events)];
    match env.blocking(|| rustix::event::poll(&mut entries, timeout.as_ref())) {
        Ok(_) | Err(Errno::INTR) => Ok(entries[0].revents()),
        Err(error) => Err(socket_exception(error)),
    }
}

fn await_connection(env: &mut Env, socket: Descriptor, milliseconds: i64) -> Result<bool> {
    let events = poll(env, socket.0, PollFlags::OUT, milliseconds)?;
    if !events.is_empty() {
        check_connection(socket.0)?;
    }
    if events.contains(PollFlags::HUP) { Err(socket_exception(Errno::NOTCONN)) } else { Ok(!events.is_empty()) }
}

fn check_connection(socket: Fd) -> Result<()> {
    sockopt::socket_error(socket).flatten().map_err(socket_exception)
}
