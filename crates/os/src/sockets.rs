//! The calls on sockets for which the class library supplies the system's own numbers and layouts.

use std::mem::offset_of;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddrV6};

use libc::{sockaddr_in, sockaddr_in6, socklen_t};
use rustix::net::SocketAddrAny;

use crate::address::Address;
use crate::errors::{OsResult, checked};
use crate::files::Fd;

/// The size of an IPv4 socket address, and the offsets of its parts.
pub mod v4 {
    use super::*;
    pub const SIZE: usize = size_of::<sockaddr_in>();
    pub const FAMILY_SIZE: usize = size_of::<libc::sa_family_t>();
    pub const FAMILY: usize = offset_of!(sockaddr_in, sin_family);
    pub const PORT: usize = offset_of!(sockaddr_in, sin_port);
    pub const ADDRESS: usize = offset_of!(sockaddr_in, sin_addr);
}

/// Likewise for IPv6.
pub mod v6 {
    use super::*;
    pub const SIZE: usize = size_of::<sockaddr_in6>();
    pub const PORT: usize = offset_of!(sockaddr_in6, sin6_port);
    pub const ADDRESS: usize = offset_of!(sockaddr_in6, sin6_addr);
    pub const SCOPE: usize = offset_of!(sockaddr_in6, sin6_scope_id);
    pub const FLOW: usize = offset_of!(sockaddr_in6, sin6_flowinfo);
}

/// The level and the name of an option whose value is an `int`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IntOption(pub i32, pub i32);

impl IntOption {
    pub const LINGER: IntOption = IntOption(libc::SOL_SOCKET, libc::SO_LINGER);
    pub const SEND_BUFFER: IntOption = IntOption(libc::SOL_SOCKET, libc::SO_SNDBUF);
    pub const RECEIVE_BUFFER: IntOption = IntOption(libc::SOL_SOCKET, libc::SO_RCVBUF);
    pub const INCOMING_NAPI_ID: IntOption = IntOption(libc::SOL_SOCKET, libc::SO_INCOMING_NAPI_ID);
    pub const TYPE_OF_SERVICE: IntOption = IntOption(libc::IPPROTO_IP, libc::IP_TOS);
    pub const ALL_GROUPS: IntOption = IntOption(libc::IPPROTO_IP, libc::IP_MULTICAST_ALL);
    pub const ALL_GROUPS_V6: IntOption = IntOption(libc::IPPROTO_IPV6, libc::IPV6_MULTICAST_ALL);
    pub const MTU_DISCOVERY: IntOption = IntOption(libc::IPPROTO_IP, libc::IP_MTU_DISCOVER);
    pub const MTU_DISCOVERY_V6: IntOption = IntOption(libc::IPPROTO_IPV6, libc::IPV6_MTU_DISCOVER);
    pub const KEEP_ALIVE_PROBES: IntOption = IntOption(libc::IPPROTO_TCP, libc::TCP_KEEPCNT);
    pub const KEEP_ALIVE_TIME: IntOption = IntOption(libc::IPPROTO_TCP, libc::TCP_KEEPIDLE);
    pub const KEEP_ALIVE_INTERVAL: IntOption = IntOption(libc::IPPROTO_TCP, libc::TCP_KEEPINTVL);
    pub const QUICK_ACK: IntOption = IntOption(libc::IPPROTO_TCP, libc::TCP_QUICKACK);

    pub fn get(self, socket: Fd) -> OsResult<i32> {
        let (mut value, mut length) = (0i32, size_of::<i32>() as socklen_t);
        // SAFETY: the length is the value's.
        checked(unsafe { libc::getsockopt(socket.0, self.0, self.1, (&raw mut value).cast(), &mut length) })?;
        Ok(value)
    }

    pub fn set(self, socket: Fd, value: i32) -> OsResult<()> {
        set_option(socket, self.0, self.1, &value)
    }
}

fn set_option<T>(socket: Fd, level: i32, name: i32, value: &T) -> OsResult<()> {
    let (value, length) = (std::ptr::from_ref(value).cast(), size_of::<T>() as socklen_t);
    // SAFETY: the length is the value's.
    checked(unsafe { libc::setsockopt(socket.0, level, name, value, length) }).map(drop)
}

/// A change to what a socket receives from a multicast group, or from one source in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Membership {
    Join,
    Leave,
    Block,
    Unblock,
}

impl Membership {
    pub fn change_v4(self, socket: Fd, group: Ipv4Addr, interface: Ipv4Addr, source: Option<Ipv4Addr>) -> OsResult<()> {
        let convert = |address: Ipv4Addr| libc::in_addr { s_addr: address.to_bits().to_be() };
        let (imr_multiaddr, imr_interface) = (convert(group), convert(interface));
        let Some(imr_sourceaddr) = source.map(convert) else {
            let name = if self == Self::Join { libc::IP_ADD_MEMBERSHIP } else { libc::IP_DROP_MEMBERSHIP };
            return set_option(socket, libc::IPPROTO_IP, name, &libc::ip_mreq { imr_multiaddr, imr_interface });
        };
        let name = match self {
            Self::Join => libc::IP_ADD_SOURCE_MEMBERSHIP,
            Self::Leave => libc::IP_DROP_SOURCE_MEMBERSHIP,
            Self::Block => libc::IP_BLOCK_SOURCE,
            Self::Unblock => libc::IP_UNBLOCK_SOURCE,
        };
        let request = libc::ip_mreq_source { imr_multiaddr, imr_interface, imr_sourceaddr };
        set_option(socket, libc::IPPROTO_IP, name, &request)
    }

    pub fn change_v6(self, socket: Fd, group: Ipv6Addr, interface: u32, source: Option<Ipv6Addr>) -> OsResult<()> {
        let Some(source) = source else {
            let name = if self == Self::Join { libc::IPV6_ADD_MEMBERSHIP } else { libc::IPV6_DROP_MEMBERSHIP };
            let ipv6mr_multiaddr = libc::in6_addr { s6_addr: group.octets() };
            let request = libc::ipv6_mreq { ipv6mr_multiaddr, ipv6mr_interface: interface };
            return set_option(socket, libc::IPPROTO_IPV6, name, &request);
        };
        let name = match self {
            Self::Join => libc::MCAST_JOIN_SOURCE_GROUP,
            Self::Leave => libc::MCAST_LEAVE_SOURCE_GROUP,
            Self::Block => libc::MCAST_BLOCK_SOURCE,
            Self::Unblock => libc::MCAST_UNBLOCK_SOURCE,
        };
        let [gsr_group, gsr_source] = [group, source].map(|address| {
            let address = SocketAddrAny::from(SocketAddrV6::new(address, 0, 0, 0));
            // SAFETY: zeros are a valid `sockaddr_storage`, which has room for any address.
            unsafe {
                let mut storage: libc::sockaddr_storage = std::mem::zeroed();
                address.as_ptr().cast::<u8>().copy_to((&raw mut storage).cast(), v6::SIZE);
                storage
            }
        });
        let request = libc::group_source_req { gsr_interface: interface, gsr_group, gsr_source };
        set_option(socket, libc::IPPROTO_IPV6, name, &request)
    }
}

/// Receives a datagram. `sender` has room for an IPv6 socket address.
pub fn receive_from(socket: Fd, bytes: &mut [u8], sender: Address) -> OsResult<usize> {
    let (start, mut length) = (bytes.as_mut_ptr().cast(), v6::SIZE as socklen_t);
    // SAFETY: the length is the slice's, and the rest is what an `Address` promises.
    checked(unsafe { libc::recvfrom(socket.0, start, bytes.len(), 0, sender.pointer(), &mut length) })
        .map(isize::cast_unsigned)
}

/// Sends a datagram. `target` is a socket address in the system's layout.
pub fn send_to(socket: Fd, bytes: &[u8], target: &[u8]) -> OsResult<usize> {
    let (start, length) = (bytes.as_ptr().cast(), target.len() as socklen_t);
    // SAFETY: the lengths are the slices'.
    checked(unsafe { libc::sendto(socket.0, start, bytes.len(), 0, target.as_ptr().cast(), length) })
        .map(isize::cast_unsigned)
}

/// The user and group of the process at the other end of a Unix socket.
pub fn peer_credentials(socket: Fd) -> OsResult<(u32, u32)> {
    let (mut peer, mut length) = (libc::ucred { pid: 0, uid: 0, gid: 0 }, size_of::<libc::ucred>() as socklen_t);
    let value = (&raw mut peer).cast();
    // SAFETY: the length is the value's. `rustix` cannot be used, as it takes it for granted that there is a peer.
    checked(unsafe { libc::getsockopt(socket.0, libc::SOL_SOCKET, libc::SO_PEERCRED, value, &mut length) })?;
    if peer.uid == u32::MAX { Err(rustix::io::Errno::NOTCONN) } else { Ok((peer.uid, peer.gid)) }
}

/// The first and last of the ports that the system chooses from.
pub fn ephemeral_ports() -> Option<(i32, i32)> {
    let text = std::fs::read_to_string("/proc/sys/net/ipv4/ip_local_port_range").ok()?;
    let mut ports = text.split_whitespace().map(|port| port.parse().ok());
    ports.next()?.zip(ports.next()?)
}
