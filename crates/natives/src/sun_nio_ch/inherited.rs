//! `InheritedChannel`: a socket that the process was given as its standard input, as by `inetd`.

use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, Obj, Result, natives};
use rustix::fs::{self, Mode, OFlags};
use rustix::io::fcntl_dupfd_cloexec;
use rustix::net::{self, AddressFamily, SocketType, sockopt};

use super::net::remote_address;
use super::unix_sockets::path_of;
use crate::java_io::file_descriptor::close_number;
use crate::java_net::addresses::inet_address;
use crate::system_call::io_call;

pub static NATIVES: &[Native] = natives![
    "dup" => |env: &mut Env, file: Fd| io_call(env, || fcntl_dupfd_cloexec(file, 0)).map(|it| Fd::from(it).0),
    "dup2" => |env: &mut Env, from: Fd, to: Fd| io_call(env, || to.redirect(from)),
    "open0" => open,
    "close0" => close_number,
    "soType0" => kind,
    "addressFamily" => family,
    "isConnected" => |_: &mut Env, socket: Fd| Ok(net::getpeername(socket).is_ok()),
    "inetPeerAddress0" => peer_host,
    "peerPort0" => |_: &mut Env, socket: Fd| Ok(remote_address(socket).map_or(-1, |address| address.port().into())),
    "unixPeerAddress0" => peer_path,
];

/// The JDK numbers the choices that it knows from one.
fn code<T: PartialEq>(value: Option<T>, choices: &[T]) -> i32 {
    choices.iter().position(|choice| Some(choice) == value.as_ref()).map_or(-1, |index| index as i32 + 1)
}

fn kind(_: &mut Env, file: Fd) -> Result<i32> {
    Ok(code(sockopt::socket_type(file).ok(), &[SocketType::STREAM, SocketType::DGRAM]))
}

fn family(_: &mut Env, socket: Fd) -> Result<i32> {
    Ok(code(sockopt::socket_domain(socket).ok(), &[AddressFamily::INET, AddressFamily::INET6, AddressFamily::UNIX]))
}

fn open(env: &mut Env, path: String, mode: i32) -> Result<i32> {
    let flags = *[OFlags::RDONLY, OFlags::WRONLY].get(mode as usize).unwrap_or(&OFlags::RDWR) | OFlags::CLOEXEC;
    io_call(env, || fs::open(&path, flags, Mode::empty())).map(|file| Fd::from(file).0)
}

fn peer_host<'s>(env: &mut Env<'s>, socket: Fd) -> Result<Option<Obj<'s>>> {
    remote_address(socket).ok().map(|address| inet_address(env, address, None)).transpose()
}

fn peer_path<'s>(env: &mut Env<'s>, socket: Fd) -> Result<Obj<'s>> {
    path_of(env, net::getpeername(socket).ok().flatten())
}
