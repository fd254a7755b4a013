//! The names of hosts, and the network interfaces of this one.

use std::ffi::{CStr, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;

use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketAddrAny, SocketFlags, SocketType, socket_with};

use crate::errors::{OsResult, checked};

/// Asks the system's name service for the name of an address.
pub fn name_of(address: IpAddr) -> Option<OsString> {
    let (address, mut name) = (SocketAddrAny::from(SocketAddr::new(address, 0)), [0u8; libc::NI_MAXHOST as usize]);
    let (start, length, no_service) = (name.as_mut_ptr().cast(), name.len() as _, std::ptr::null_mut());
    // SAFETY: the lengths are those of the address and the buffer.
    let error = unsafe {
        libc::getnameinfo(address.as_ptr().cast(), address.addr_len(), start, length, no_service, 0, libc::NI_NAMEREQD)
    };
    let name = CStr::from_bytes_until_nul(&name).ok().filter(|_| error == 0)?;
    Some(OsString::from_vec(name.to_bytes().to_vec()))
}

/// An address of a network interface.
pub struct Binding {
    /// The interface's name, or an alias such as `eth0:1`.
    pub name: String,
    pub index: u32,
    pub address: IpAddr,
    pub prefix_length: u32,
    pub broadcast: Option<Ipv4Addr>,
}

pub fn ipv4_bindings() -> OsResult<Vec<Binding>> {
    let (mut first, mut bindings) = (std::ptr::null_mut(), Vec::new());
    // SAFETY: the list is read only until it is freed. Each address in it is null, or as long as its family says.
    unsafe {
        checked(libc::getifaddrs(&mut first))?;
        let ipv4 = |address: *mut libc::sockaddr| {
            address.as_ref().filter(|address| i32::from(address.sa_family) == libc::AF_INET)?;
            Some(Ipv4Addr::from_bits(u32::from_be((*address.cast::<libc::sockaddr_in>()).sin_addr.s_addr)))
        };
        for entry in std::iter::successors(first.as_ref(), |entry| entry.ifa_next.as_ref()) {
            let Some(address) = ipv4(entry.ifa_addr) else { continue };
            // Without a broadcast address, the C library repeats the interface's own.
            let broadcast = ipv4(entry.ifa_ifu).filter(|&other| other != address).unwrap_or(Ipv4Addr::UNSPECIFIED);
            bindings.push(Binding {
                name: CStr::from_ptr(entry.ifa_name).to_string_lossy().into_owned(),
                index: libc::if_nametoindex(entry.ifa_name),
                address: address.into(),
                prefix_length: ipv4(entry.ifa_netmask).map_or(0, |mask| mask.to_bits().count_ones()),
                broadcast: (entry.ifa_flags & libc::IFF_BROADCAST as u32 != 0).then_some(broadcast),
            });
        }
        libc::freeifaddrs(first);
    }
    Ok(bindings)
}

/// Empty if IPv6 is turned off.
pub fn ipv6_bindings() -> Vec<Binding> {
    let parse = |line: &str| {
        let [address, index, prefix_length, _, _, name] = *line.split_whitespace().collect::<Vec<_>>() else {
            return None;
        };
        Some(Binding {
            name: name.into(),
            index: u32::from_str_radix(index, 16).ok()?,
            address: Ipv6Addr::from_bits(u128::from_str_radix(address, 16).ok()?).into(),
            prefix_length: u32::from_str_radix(prefix_length, 16).ok()?,
            broadcast: None,
        })
    };
    String::from_utf8_lossy(&std::fs::read("/proc/net/if_inet6").unwrap_or_default())
        .lines()
        .filter_map(parse)
        .collect()
}

/// The state of a network interface.
pub struct Link {
    pub is_up: bool,
    pub is_loopback: bool,
    pub is_point_to_point: bool,
    pub supports_multicast: bool,
    pub mtu: i32,
    pub hardware_address: [u8; 6],
}

impl Link {
    pub fn named(name: &str) -> OsResult<Link> {
        let socket = socket_with(AddressFamily::UNIX, SocketType::DGRAM, SocketFlags::CLOEXEC, None)?;
        if name.len() >= libc::IFNAMSIZ {
            return Err(Errno::NODEV);
        }
        // SAFETY: zeros are a valid request, and each command fills in the part of it that is then read.
        unsafe {
            let ask = |command| {
                let mut request: libc::ifreq = std::mem::zeroed();
                request.ifr_name.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte as _);
                checked(libc::ioctl(socket.as_raw_fd(), command, &mut request)).map(|_| request.ifr_ifru)
            };
            let flags = i32::from(ask(libc::SIOCGIFFLAGS)?.ifru_flags);
            let has = |wanted| flags & wanted == wanted;
            let hardware = ask(libc::SIOCGIFHWADDR)?.ifru_hwaddr.sa_data;
            Ok(Link {
                is_up: has(libc::IFF_UP | libc::IFF_RUNNING),
                is_loopback: has(libc::IFF_LOOPBACK),
                is_point_to_point: has(libc::IFF_POINTOPOINT),
                supports_multicast: has(libc::IFF_MULTICAST),
                mtu: ask(libc::SIOCGIFMTU)?.ifru_mtu,
                hardware_address: std::array::from_fn(|index| hardware[index].to_ne_bytes()[0]),
            })
        }
    }
}
