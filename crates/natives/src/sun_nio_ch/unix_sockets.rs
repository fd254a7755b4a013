//! `UnixDomainSockets`. An address is the bytes of a path.

use runtime::native::Native;
use runtime::{Env, Obj, Result, natives, throw};
use rustix::net::{self, AddressFamily, SocketAddrAny, SocketAddrUnix, SocketType};

use super::closing;
use super::net::{accept_into, connect_to};
use crate::java_io::file_descriptor::Descriptor;
use crate::java_net::errors::{socket_call, socket_exception};
use crate::java_net::families::new_socket;

pub static NATIVES: &[Native] = natives![
    "init" => |_: &mut Env| Ok(true),
    "socket0" => open,
    "bind0" => bind,
    "connect0" => |env: &mut Env, socket: Descriptor, path: Obj| connect_to(env, socket.0, address_of(env, path)?),
    "accept0" => |env: &mut Env, listener: Descriptor, descriptor: Obj, peer: Obj| {
        accept_into(env, listener.0, descriptor, peer, path_of)
    },
    "localAddress0" => local_path,
];

/// HotSpot's limit, which is two bytes below the system's.
const MAX_PATH: usize = 106;

fn open(env: &mut Env) -> Result<i32> {
    let open = || closing::prepare().and_then(|_| new_socket(AddressFamily::UNIX, SocketType::STREAM));
    socket_call(env, open).map(|socket| os::files::Fd::from(socket).0)
}

fn address_of(env: &Env, path: Obj) -> Result<SocketAddrAny> {
    if path.length() > MAX_PATH {
        throw!(java.net.SocketException, "Unix domain path too long");
    }
    SocketAddrUnix::new(path.elements::<u8>(env).to_vec()).map(SocketAddrAny::from).map_err(socket_exception)
}

/// Empty for a socket with no name.
pub fn path_of<'s>(env: &mut Env<'s>, address: Option<SocketAddrAny>) -> Result<Obj<'s>> {
    let address = address.and_then(|address| SocketAddrUnix::try_from(address).ok());
    env.new_array_from(address.as_ref().and_then(SocketAddrUnix::path_bytes).unwrap_or_default())
}

fn bind(env: &mut Env, socket: Descriptor, path: Obj) -> Result<()> {
    let address = address_of(env, path)?;
    socket_call(env, || net::bind(socket.0, &address))
}

fn local_path<'s>(env: &mut Env<'s>, socket: Descriptor) -> Result<Obj<'s>> {
    path_of(env, Some(net::getsockname(socket.0).map_err(socket_exception)?))
}
