//! `InetAddress` and `InetSocketAddress`, to and from Rust's types.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV6};

use runtime::{Env, KnownClass, KnownMethod, Obj, Result, throw, vm};

pub static INET_ADDRESS: KnownClass = KnownClass::new("java/net/InetAddress");
static IPV4_ADDRESS: KnownClass = KnownClass::new("java/net/Inet4Address");
pub static IPV6_ADDRESS: KnownClass = KnownClass::new("java/net/Inet6Address");

/// The address in an array of 4 or 16 bytes.
pub fn ip_in(env: &Env, bytes: Obj) -> Result<IpAddr> {
    let bytes: &[u8] = &bytes.elements(env).to_vec();
    match (<[u8; 4]>::try_from(bytes), <[u8; 16]>::try_from(bytes)) {
        (Ok(short), _) => Ok(short.into()),
        (_, Ok(long)) => Ok(long.into()),
        _ => throw!(IllegalArgumentException, "an address cannot have {} bytes", bytes.len()),
    }
}

/// The scope, which names an interface, counts only for IPv6.
pub fn with_scope(ip: IpAddr, port: u16, scope: u32) -> SocketAddr {
    match ip {
        IpAddr::V4(_) => SocketAddr::new(ip, port),
        IpAddr::V6(ip) => SocketAddrV6::new(ip, port, 0, scope).into(),
    }
}

pub fn scope_of(address: SocketAddr) -> u32 {
    if let SocketAddr::V6(address) = address { address.scope_id() } else { 0 }
}

/// An `InetAddress` with a port.
pub fn socket_address(env: &mut Env, address: Obj, port: i32) -> Result<SocketAddr> {
    static BYTES: KnownMethod = INET_ADDRESS.only_method("getAddress");
    static SCOPE: KnownMethod = IPV6_ADDRESS.only_method("getScopeId");
    let bytes = env.call_virtual(BYTES.get(), &[address.into()])?;
    let ip = ip_in(env, bytes)?;
    let scope: i32 = if ip.is_ipv6() { env.call(SCOPE.get(), &[address.into()])? } else { 0 };
    Ok(with_scope(ip, port as u16, scope as u32))
}

/// The form of an address that a socket of one family takes.
pub fn for_family(address: SocketAddr, is_ipv6: bool) -> Result<SocketAddr> {
    Ok(match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) if is_ipv6 => (Ipv6Addr::UNSPECIFIED, address.port()).into(),
        IpAddr::V4(ip) if is_ipv6 => (ip.to_ipv6_mapped(), address.port()).into(),
        IpAddr::V6(_) if !is_ipv6 => {
            let family = if vm().config.java_release < 25 { "Protocol family" } else { "IPv6 protocol family" };
            throw!(java.net.SocketException, "{family} unavailable")
        }
        _ => address,
    })
}

/// The `InetAddress` of a socket address. An IPv4 address in IPv6's form becomes an `Inet4Address`.
pub fn inet_address<'s>(env: &mut Env<'s>, address: SocketAddr, host: Option<Obj>) -> Result<Obj<'s>> {
    static NEW_IPV4: KnownMethod = IPV4_ADDRESS.method("<init>", "(Ljava/lang/String;I)V");
    static NEW_IPV6: KnownMethod = IPV6_ADDRESS.method("<init>", "(Ljava/lang/String;[BI)V");
    match address.ip().to_canonical() {
        IpAddr::V4(ip) => env.construct(NEW_IPV4.get(), &[host.into(), ip.to_bits().cast_signed().into()]),
        IpAddr::V6(ip) => {
            let scope = Some(scope_of(address).cast_signed()).filter(|&scope| scope > 0).unwrap_or(-1);
            let bytes = env.new_array_from(&ip.octets())?;
            env.construct(NEW_IPV6.get(), &[host.into(), bytes.into(), scope.into()])
        }
    }
}

pub fn inet_socket_address<'s>(env: &mut Env<'s>, address: SocketAddr) -> Result<Obj<'s>> {
    static SOCKET_ADDRESS: KnownClass = KnownClass::new("java/net/InetSocketAddress");
    static NEW: KnownMethod = SOCKET_ADDRESS.method("<init>", "(Ljava/net/InetAddress;I)V");
    let host = inet_address(env, address, None)?;
    env.construct(NEW.get(), &[host.into(), i32::from(address.port()).into()])
}
