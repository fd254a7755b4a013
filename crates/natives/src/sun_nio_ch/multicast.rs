//! The multicast groups of a datagram socket. An IPv4 address is an `int`, and zero or null stands for any source.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use os::errors::{OsResult, describe};
use os::sockets::Membership;
use runtime::{Env, Obj, Result};
use rustix::io::Errno;
use rustix::net::sockopt;

use super::status::UNAVAILABLE;
use crate::java_io::file_descriptor::Descriptor;
use crate::java_net::addresses::ip_in;
use crate::java_net::errors::{socket_exception, socket_exception_saying};

pub fn join_or_leave_v4(_: &mut Env, joins: bool, socket: Descriptor, group: i32, at: i32, source: i32) -> Result<i32> {
    change_v4(if joins { Membership::Join } else { Membership::Leave }, socket, group, at, source)
}

pub fn block_or_unblock_v4(
    _: &mut Env,
    blocks: bool,
    socket: Descriptor,
    group: i32,
    at: i32,
    source: i32,
) -> Result<i32> {
    change_v4(if blocks { Membership::Block } else { Membership::Unblock }, socket, group, at, source)
}

pub fn join_or_leave_v6(
    env: &mut Env,
    joins: bool,
    socket: Descriptor,
    group: Obj,
    at: i32,
    source: Option<Obj>,
) -> Result<i32> {
    change_v6(env, if joins { Membership::Join } else { Membership::Leave }, socket, group, at, source)
}

pub fn block_or_unblock_v6(
    env: &mut Env,
    blocks: bool,
    socket: Descriptor,
    group: Obj,
    at: i32,
    source: Obj,
) -> Result<i32> {
    change_v6(env, if blocks { Membership::Block } else { Membership::Unblock }, socket, group, at, Some(source))
}

fn ipv4(bits: i32) -> Ipv4Addr {
    Ipv4Addr::from_bits(bits.cast_unsigned())
}

fn change_v4(change: Membership, socket: Descriptor, group: i32, interface: i32, source: i32) -> Result<i32> {
    status(change, change.change_v4(socket.0, ipv4(group), ipv4(interface), (source != 0).then(|| ipv4(source))))
}

fn change_v6(
    env: &Env,
    change: Membership,
    socket: Descriptor,
    group: Obj,
    at: i32,
    source: Option<Obj>,
) -> Result<i32> {
    let ipv6 = |bytes| -> Result<Ipv6Addr> {
        Ok(match ip_in(env, bytes)? {
            IpAddr::V4(ip) => ip.to_ipv6_mapped(),
            IpAddr::V6(ip) => ip,
        })
    };
    status(change, change.change_v6(socket.0, ipv6(group)?, at as u32, source.map(ipv6).transpose()?))
}

fn status(change: Membership, outcome: OsResult<()>) -> Result<i32> {
    match outcome {
        Ok(()) => Ok(0),
        Err(Errno::NOPROTOOPT | Errno::OPNOTSUPP) if matches!(change, Membership::Join | Membership::Block) => {
            Ok(UNAVAILABLE)
        }
        Err(error) if matches!(change, Membership::Join | Membership::Leave) => {
            Err(socket_exception_saying(error, format!("{} (setsockopt failed)", describe(error))))
        }
        Err(error) => Err(socket_exception(error)),
    }
}

pub fn interface_v4(_: &mut Env, socket: Descriptor) -> Result<i32> {
    sockopt::ip_multicast_if(socket.0).map(|ip| ip.to_bits().cast_signed()).map_err(socket_exception)
}

pub fn set_interface_v4(_: &mut Env, socket: Descriptor, address: i32) -> Result<()> {
    sockopt::set_ip_multicast_if(socket.0, &ipv4(address)).map_err(socket_exception)
}

pub fn interface_v6(_: &mut Env, socket: Descriptor) -> Result<i32> {
    sockopt::ipv6_multicast_if(socket.0).map(u32::cast_signed).map_err(socket_exception)
}

pub fn set_interface_v6(_: &mut Env, socket: Descriptor, index: i32) -> Result<()> {
    sockopt::set_ipv6_multicast_if(socket.0, index.cast_unsigned()).map_err(socket_exception)
}
