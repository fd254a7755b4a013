//! `NetworkInterface`. As on HotSpot, only interfaces with an address count, and the last found comes first.

use os::errors::describe;
use os::hosts::{self, Binding, Link};
use runtime::native::{Native, nothing};
use runtime::{Env, KnownClass, KnownField, Obj, Reference, Result, exception, natives};

use super::addresses::{INET_ADDRESS, IPV6_ADDRESS, inet_address, scope_of, socket_address, with_scope};
use super::errors::socket_call;
use super::families::has_ipv6;

pub static NATIVES: &[Native] = natives![
    "init" => nothing,
    "getAll" => all,
    "getByName0" => by_name,
    "getByIndex0" => by_index,
    "getByInetAddress0" => by_address,
    "boundInetAddress0" => |env: &mut Env, address: Obj| Ok(by_address(env, address)?.is_some()),
    "isUp0" => |_: &mut Env, name: String| Ok(link(&name, FLAGS)?.is_up),
    "isLoopback0" => |_: &mut Env, name: String| Ok(link(&name, FLAGS)?.is_loopback),
    "isP2P0" => |_: &mut Env, name: String| Ok(link(&name, FLAGS)?.is_point_to_point),
    "supportsMulticast0" => |_: &mut Env, name: String| Ok(link(&name, FLAGS)?.supports_multicast),
    "getMTU0" => |_: &mut Env, name: String| Ok(link(&name, "ioctl(SIOCGIFMTU)")?.mtu),
    "getMacAddr0" => hardware_address,
];

static INTERFACE: KnownClass = KnownClass::new("java/net/NetworkInterface");
static BINDING: KnownClass = KnownClass::new("java/net/InterfaceAddress");

const FLAGS: &str = "getFlags()";

fn link(name: &str, call: &str) -> Result<Link> {
    Link::named(name).map_err(|error| exception!(java.net.SocketException, "{} ({call} failed)", describe(error)))
}

fn hardware_address<'s>(env: &mut Env<'s>, _: Option<Obj>, name: String) -> Result<Option<Obj<'s>>> {
    let address = link(&name, "ioctl(SIOCGIFHWADDR)")?.hardware_address;
    (address != [0; 6]).then(|| env.new_array_from(&address)).transpose()
}

/// In the order in which they are found.
fn bindings(env: &mut Env) -> Result<Vec<Binding>> {
    let mut bindings = socket_call(env, hosts::ipv4_bindings)?;
    if has_ipv6(env)? {
        bindings.extend(env.blocking(hosts::ipv6_bindings));
    }
    Ok(bindings)
}

/// An alias such as `eth0:1` is an interface too, but its address also belongs to `eth0`.
fn parent_name(binding: &Binding) -> &str {
    binding.name.split(':').next().unwrap_or_default()
}

fn newest_first<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    names.fold(Vec::new(), |mut distinct, name| {
        if !distinct.contains(&name) {
            distinct.insert(0, name);
        }
        distinct
    })
}

fn all<'s>(env: &mut Env<'s>) -> Result<Option<Obj<'s>>> {
    let bindings = bindings(env)?;
    let names = newest_first(bindings.iter().map(parent_name));
    (!names.is_empty())
        .then(|| env.new_array_of(INTERFACE.get(), &names, |env, name| interface(env, &bindings, name)))
        .transpose()
}

fn by_name<'s>(env: &mut Env<'s>, name: String) -> Result<Option<Obj<'s>>> {
    let bindings = bindings(env)?;
    interface(env, &bindings, &name)
}

fn by_index<'s>(env: &mut Env<'s>, index: i32) -> Result<Option<Obj<'s>>> {
    by_binding(env, |binding| binding.index == index as u32)
}

fn by_address<'s>(env: &mut Env<'s>, address: Obj) -> Result<Option<Obj<'s>>> {
    let address = socket_address(env, address, 0)?;
    by_binding(env, |binding| binding.address == address.ip() && [0, binding.index].contains(&scope_of(address)))
}

fn by_binding<'s>(env: &mut Env<'s>, is_wanted: impl Fn(&Binding) -> bool) -> Result<Option<Obj<'s>>> {
    let bindings = bindings(env)?;
    let found = bindings.iter().rfind(|binding| is_wanted(binding));
    found.map_or(Ok(None), |binding| interface(env, &bindings, parent_name(binding)))
}

fn interface<'s>(env: &mut Env<'s>, all: &[Binding], name: &str) -> Result<Option<Obj<'s>>> {
    static NAME: KnownField<Reference> = INTERFACE.field("name");
    static DISPLAY_NAME: KnownField<Reference> = INTERFACE.field("displayName");
    static INDEX: KnownField<i32> = INTERFACE.field("index");
    static IS_ALIAS: KnownField<bool> = INTERFACE.field("virtual");
    static ADDRESSES: KnownField<Reference> = INTERFACE.field("addrs");
    static BINDINGS: KnownField<Reference> = INTERFACE.field("bindings");
    static CHILDREN: KnownField<Reference> = INTERFACE.field("childs");
    static PARENT: KnownField<Reference> = INTERFACE.field("parent");
    let own: Vec<&Binding> = all.iter().rev().filter(|it| it.name == name || parent_name(it) == name).collect();
    let Some(first) = own.first() else { return Ok(None) };
    let (object, text) = (env.new_object(INTERFACE.get())?, env.new_string(name)?);
    object.set_object(env, &NAME, text);
    object.set_object(env, &DISPLAY_NAME, text);
    object.set(&INDEX, first.index as i32);
    object.set(&IS_ALIAS, name != parent_name(first));

    let addresses = env.new_array_of(INET_ADDRESS.get(), &own, |env, it| address_on(env, it, object).map(Some))?;
    object.set_object(env, &ADDRESSES, addresses);
    let numbered: Vec<_> = own.iter().enumerate().collect();
    let bindings = env.new_array_of(BINDING.get(), &numbered, |env, &(index, binding)| {
        interface_address(env, binding, addresses.element(env, index)).map(Some)
    })?;
    object.set_object(env, &BINDINGS, bindings);

    let aliases = newest_first(own.iter().rev().map(|binding| binding.name.as_str()).filter(|&other| other != name));
    let children = env.new_array_of(INTERFACE.get(), &aliases, |env, alias| {
        Ok(interface(env, all, alias)?.inspect(|child| child.set_object(env, &PARENT, object)))
    })?;
    object.set_object(env, &CHILDREN, children);
    Ok(Some(object))
}

/// Every IPv6 address has its interface as its scope.
fn address_on<'s>(env: &mut Env<'s>, binding: &Binding, interface: Obj) -> Result<Obj<'s>> {
    static DETAILS: KnownField<Reference> = IPV6_ADDRESS.field("holder6");
    static HOLDER: KnownClass = KnownClass::new("java/net/Inet6Address$Inet6AddressHolder");
    static SCOPE: KnownField<Reference> = HOLDER.field("scope_ifname");
    let address = inet_address(env, with_scope(binding.address, 0, binding.index), None)?;
    if address.is_instance(IPV6_ADDRESS.get()) {
        address.get_object(env, &DETAILS).inspect(|details| details.set_object(env, &SCOPE, interface));
    }
    Ok(address)
}

fn interface_address<'s>(env: &mut Env<'s>, binding: &Binding, address: Option<Obj>) -> Result<Obj<'s>> {
    static ADDRESS: KnownField<Reference> = BINDING.field("address");
    static BROADCAST: KnownField<Reference> = BINDING.field("broadcast");
    static PREFIX_LENGTH: KnownField<i16> = BINDING.field("maskLength");
    let object = env.new_object(BINDING.get())?;
    let broadcast = binding.broadcast.map(|ip| inet_address(env, (ip, 0).into(), None)).transpose()?;
    object.set_object(env, &ADDRESS, address);
    object.set_object(env, &BROADCAST, broadcast);
    object.set(&PREFIX_LENGTH, binding.prefix_length as i16);
    Ok(object)
}
