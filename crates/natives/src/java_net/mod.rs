//! `java.net`, `jdk.net` and `sun.net`: addresses, names and interfaces. The sockets themselves are in `sun.nio.ch`.

pub mod addresses;
pub mod errors;
mod extended_options;
pub mod families;
mod interfaces;
mod names;
mod reachable;

use os::sockets::ephemeral_ports;
use runtime::native::{Native, nothing};
use runtime::{Env, natives};

pub fn lookup(class: &str) -> &'static [Native] {
    match class {
        "Inet4AddressImpl" => names::IPV4,
        "Inet6AddressImpl" => names::IPV6,
        "NetworkInterface" => interfaces::NATIVES,
        "LinuxSocketOptions" => extended_options::NATIVES,
        "DefaultProxySelector" => PROXIES,
        _ => SETTINGS,
    }
}

/// The desktop's proxy settings are not read, as on HotSpot without GNOME's libraries.
static PROXIES: &[Native] = natives!["init" => |_: &mut Env| Ok(false)];

static SETTINGS: &[Native] = natives![
    "init" => nothing,
    "isIPv4Available" => |_: &mut Env| Ok(families::has_ipv4()),
    "isIPv6Supported" => families::has_ipv6,
    "isReusePortAvailable0" => |_: &mut Env| Ok(true),
    "getLower0" => |_: &mut Env| Ok(ephemeral_ports().map_or(-1, |ports| ports.0)),
    "getUpper0" => |_: &mut Env| Ok(ephemeral_ports().map_or(-1, |ports| ports.1)),
    "fallbackDomain0" => |_: &mut Env| Ok(names::own_name().split_once('.').map(|(_, domain)| domain.to_owned())),
];
