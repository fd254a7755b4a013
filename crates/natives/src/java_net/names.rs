//! `Inet4AddressImpl` and `Inet6AddressImpl`: the system's name service.

use std::net::{SocketAddr, ToSocketAddrs};

use runtime::native::Native;
use runtime::prelude::*;
use runtime::{Env, KnownField, Obj, Result, exception, natives};

use super::addresses::{INET_ADDRESS, inet_address, ip_in};
use super::reachable::is_reachable;
use crate::text::platform_string;

pub static IPV4: &[Native] = natives![
    "getLocalHostName" => |_: &mut Env| Ok(own_name()),
    "lookupAllHostAddr" => look_up_ipv4,
    "getHostByAddr" => name_of,
    "isReachable0" => |env: &mut Env, _: Obj, host: Obj, timeout: i32, from: Option<Obj>, hops: i32| {
        is_reachable(env, (host, 0), from.map(|from| (from, 0)), timeout, hops)
    },
];

pub static IPV6: &[Native] = natives![
    "getLocalHostName" => |_: &mut Env| Ok(own_name()),
    "lookupAllHostAddr" => look_up,
    "lookupAllHostAddr" => look_up_as_preferred,
    "getHostByAddr" => name_of,
    "isReachable0" =>
        |env: &mut Env, _: Obj, host: Obj, scope: i32, timeout: i32, from: Option<Obj>, hops: i32, from_scope: i32| {
            is_reachable(env, (host, scope), from.map(|from| (from, from_scope)), timeout, hops)
        },
];

// The bits of `InetAddressResolver.LookupPolicy`.
const WANTS_IPV4: i32 = 1;
const WANTS_IPV6: i32 = 2;
const IPV4_FIRST: i32 = 4;
const IPV6_FIRST: i32 = 8;

pub fn own_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

fn look_up_ipv4<'s>(env: &mut Env<'s>, this: Obj, host: Obj) -> Result<Obj<'s>> {
    look_up(env, this, host, WANTS_IPV4)
}

/// JDK 17 keeps its policy in a field.
fn look_up_as_preferred<'s>(env: &mut Env<'s>, this: Obj, host: Obj) -> Result<Obj<'s>> {
    static PREFERENCE: KnownField<i32> = INET_ADDRESS.field("preferIPv6Address");
    let order = [IPV4_FIRST, IPV6_FIRST].get(PREFERENCE.get().read(env, None).slot().int() as usize);
    look_up(env, this, host, WANTS_IPV4 | WANTS_IPV6 | order.unwrap_or(&0))
}

fn look_up<'s>(env: &mut Env<'s>, _: Obj, host: Obj, policy: i32) -> Result<Obj<'s>> {
    let name = host.to_rust_string();
    let unknown = |why: &str| exception!(java.net.UnknownHostException, "{name}: {why}");
    // What follows the last colon is the C library's reason.
    let found = env.blocking(|| (name.as_str(), 0).to_socket_addrs());
    let found = found.map_err(|error| unknown(error.to_string().rsplit(": ").next().unwrap_or_default()))?;
    let has = |address: &SocketAddr, ipv4: i32, ipv6: i32| policy & if address.is_ipv4() { ipv4 } else { ipv6 } != 0;
    let mut addresses = Vec::new();
    for address in found.filter(|address| has(address, WANTS_IPV4, WANTS_IPV6)) {
        if !addresses.contains(&address) {
            addresses.push(address);
        }
    }
    if addresses.is_empty() {
        return Err(unknown("No address associated with hostname"));
    }
    addresses.sort_by_key(|address| !has(address, IPV4_FIRST, IPV6_FIRST));
    env.new_array_of(INET_ADDRESS.get(), &addresses, |env, &address| inet_address(env, address, Some(host)).map(Some))
}

fn name_of<'s>(env: &mut Env<'s>, _: Obj, address: Obj) -> Result<Obj<'s>> {
    let address = ip_in(env, address)?;
    let name = env.blocking(|| os::hosts::name_of(address));
    platform_string(env, name.ok_or_else(|| exception!(java.net.UnknownHostException))?)
}
