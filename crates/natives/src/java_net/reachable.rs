//! `InetAddress.isReachable`: an ICMP echo where the process may send one, and otherwise a connection to the echo port.

use std::net::SocketAddr;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use os::errors::OsResult;
use runtime::{Env, Obj, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, ipproto, sockopt};

use super::addresses::{ip_in, with_scope};
use super::errors::socket_exception;

const ECHO_PORT: u16 = 7;

/// Each address is an array of bytes and a scope. `hops` is zero for the system's default.
pub fn is_reachable(
    env: &mut Env,
    host: (Obj, i32),
    from: Option<(Obj, i32)>,
    timeout: i32,
    hops: i32,
) -> Result<bool> {
    let address = |(bytes, scope): (Obj, i32)| ip_in(env, bytes).map(|ip| with_scope(ip, 0, scope.max(0) as u32));
    let (host, from) = (address(host)?, from.map(address).transpose()?);
    let deadline = Instant::now() + Duration::from_millis(timeout as u64);
    match env.blocking(|| probe(host, from, hops as u32, deadline)) {
        Ok(has_answered) => Ok(has_answered),
        Err(Errno::CONNREFUSED) => Ok(true),
        Err(Errno::NETUNREACH | Errno::HOSTUNREACH | Errno::AFNOSUPPORT | Errno::ADDRNOTAVAIL) => Ok(false),
        Err(Errno::INVAL | Errno::TIMEDOUT) => Ok(false),
        Err(error) => Err(socket_exception(error)),
    }
}

fn probe(mut host: SocketAddr, from: Option<SocketAddr>, hops: u32, deadline: Instant) -> OsResult<bool> {
    let (family, icmp) =
        if host.is_ipv4() { (AddressFamily::INET, ipproto::ICMP) } else { (AddressFamily::INET6, ipproto::ICMPV6) };
    let open = |kind, protocol| net::socket_with(family, kind, SocketFlags::CLOEXEC | SocketFlags::NONBLOCK, protocol);
    let raw = open(SocketType::RAW, Some(icmp));
    let may_ping = raw.is_ok();
    let socket = raw.or_else(|_| open(SocketType::STREAM, None))?;
    match hops {
        0 => {}
        _ if host.is_ipv4() => sockopt::set_ip_ttl(&socket, hops)?,
        _ => sockopt::set_ipv6_unicast_hops(&socket, Some(hops.min(255) as u8))?,
    }
    from.map(|from| net::bind(&socket, &from)).transpose()?;
    if may_ping {
        return ping(&socket, host, deadline);
    }
    host.set_port(ECHO_PORT);
    match net::connect(&socket, &host) {
        Err(Errno::INPROGRESS) if !is_ready(&socket, PollFlags::OUT, deadline)? => Ok(false),
        Err(Errno::INPROGRESS) => sockopt::socket_error(&socket)?.map(|()| true),
        connected => connected.map(|()| true),
    }
}

/// Asks once a second.
fn ping(socket: &OwnedFd, host: SocketAddr, deadline: Instant) -> OsResult<bool> {
    let (request_type, reply_type) = if host.is_ipv4() { (8, 0) } else { (128, 129) };
    // The two words that tell this request from others add up to nothing, so the checksum is that of the type.
    let [high, low] = (os::threads::current_id() as u16).to_be_bytes();
    let request = [request_type, 0, !request_type, 0xff, high, low, !high, !low];
    // A connected socket hears no other host.
    net::connect(socket, &host)?;
    loop {
        net::send(socket, &request, SendFlags::empty())?;
        let next_request = deadline.min(Instant::now() + Duration::from_secs(1));
        while is_ready(socket, PollFlags::IN, next_request)? {
            let mut packet = [0; 128];
            let Ok((length, _)) = net::recv(socket, &mut packet, RecvFlags::empty()) else { return Ok(false) };
            // With IPv4, the packet's header comes first.
            if packet[..length].last_chunk::<8>().is_some_and(|echo| echo[0] == reply_type && echo[4..] == request[4..])
            {
                return Ok(true);
            }
        }
        if next_request == deadline {
            return Ok(false);
        }
    }
}

fn is_ready(socket: &OwnedFd, events: PollFlags, deadline: Instant) -> OsResult<bool> {
    let left = || deadline.saturating_duration_since(Instant::now()).try_into().ok();
    retry_on_intr(|| poll(&mut [PollFd::new(socket, events)], left().as_ref())).map(|count| count > 0)
}
