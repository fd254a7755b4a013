//! Which versions of IP there are. With both, every socket is an IPv6 one unless the program asks otherwise.

use std::os::fd::OwnedFd;
use std::sync::OnceLock;

use os::errors::OsResult;
use runtime::objects::known::SYSTEM;
use runtime::prelude::*;
use runtime::{Env, KnownClass, KnownField, KnownMethod, Reference, Result};
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};

pub fn new_socket(family: AddressFamily, kind: SocketType) -> OsResult<OwnedFd> {
    net::socket_with(family, kind, SocketFlags::CLOEXEC, None)
}

/// Running out of descriptors says nothing about a family.
fn is_supported(family: AddressFamily) -> bool {
    !matches!(new_socket(family, SocketType::STREAM), Err(rustix::io::Errno::AFNOSUPPORT))
}

pub fn has_ipv4() -> bool {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    *ANSWER.get_or_init(|| is_supported(AddressFamily::INET))
}

pub fn has_ipv6(env: &mut Env) -> Result<bool> {
    static ANSWER: OnceLock<bool> = OnceLock::new();
    if let Some(&answer) = ANSWER.get() {
        return Ok(answer);
    }
    // The class library takes an inherited socket to be of the same family as its own.
    let inherits_ipv4 = net::sockopt::socket_domain(rustix::stdio::stdin()) == Ok(AddressFamily::INET);
    let is_wanted = !inherits_ipv4 && !prefers_ipv4(env)?;
    Ok(*ANSWER
        .get_or_init(|| is_wanted && is_supported(AddressFamily::INET6) && !os::hosts::ipv6_bindings().is_empty()))
}

/// `System.getProperty` would ask a security manager.
fn prefers_ipv4(env: &mut Env) -> Result<bool> {
    static ALL: KnownField<Reference> = SYSTEM.field("props");
    static PROPERTIES: KnownClass = KnownClass::new("java/util/Properties");
    static GET: KnownMethod = PROPERTIES.method("getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    let key = env.new_string("java.net.preferIPv4Stack")?;
    let value: Option<String> = env.call_virtual(GET.get(), &[ALL.get().read(env, None), key.into()])?;
    Ok(value.is_some_and(|value| value.eq_ignore_ascii_case("true")))
}
