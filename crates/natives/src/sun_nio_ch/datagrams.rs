//! `DatagramChannelImpl`, its dispatcher, and the layout of the socket addresses that it reads and writes itself.

use os::address::{Address, Span};
use os::sockets::{self, v4, v6};
use runtime::native::Native;
use runtime::{Env, Result, Throw, exception, natives};
use rustix::io::{self, Errno};
use rustix::net::{self, AddressFamily};

use super::file_dispatcher;
use super::status::{interruptible_or, reading_or, writing_or};
use crate::java_io::file_descriptor::Descriptor;
use crate::java_net::errors::{socket_call, socket_exception};
use crate::system_call::io_exception;

pub static CHANNEL: &[Native] = natives![
    "disconnect0" => |env: &mut Env, socket: Descriptor| socket_call(env, || net::connect_unspec(socket.0)),
    "receive0" => receive,
    "send0" => send,
];

pub static DISPATCHER: &[Native] = natives![
    "read0" => |env: &mut Env, socket: Descriptor, mut to: Span| {
        reading_or(env, or_unreachable(io_exception), || io::read(socket.0, to.bytes_mut()))
            .map(|count| count as i32)
    },
    "readv0" => |env: &mut Env, socket: Descriptor, to: Span| {
        reading_or(env, or_unreachable(io_exception), || socket.0.read_scattered(&to))
    },
    "write0" => |env: &mut Env, socket: Descriptor, from: Span| {
        writing_or(env, or_unreachable(io_exception), || io::write(socket.0, from.bytes()))
            .map(|count| count as i32)
    },
    "writev0" => |env: &mut Env, socket: Descriptor, from: Span| {
        writing_or(env, or_unreachable(io_exception), || socket.0.write_gathered(&from))
    },
    "dup0" => file_dispatcher::redirect,
];

pub static ADDRESS_LAYOUT: &[Native] = natives![
    "AFINET" => |_: &mut Env| Ok(i32::from(AddressFamily::INET.as_raw())),
    "AFINET6" => |_: &mut Env| Ok(i32::from(AddressFamily::INET6.as_raw())),
    "sizeofSockAddr4" => number::<{ v4::SIZE }>,
    "sizeofSockAddr6" => number::<{ v6::SIZE }>,
    "sizeofFamily" => number::<{ v4::FAMILY_SIZE }>,
    "offsetFamily" => number::<{ v4::FAMILY }>,
    "offsetSin4Port" => number::<{ v4::PORT }>,
    "offsetSin4Addr" => number::<{ v4::ADDRESS }>,
    "offsetSin6Port" => number::<{ v6::PORT }>,
    "offsetSin6Addr" => number::<{ v6::ADDRESS }>,
    "offsetSin6ScopeId" => number::<{ v6::SCOPE }>,
    "offsetSin6FlowInfo" => number::<{ v6::FLOW }>,
];

fn number<const VALUE: usize>(_: &mut Env) -> Result<i32> {
    Ok(VALUE as i32)
}

/// A refusal answers an earlier datagram.
fn or_unreachable(otherwise: fn(Errno) -> Throw) -> impl Fn(Errno) -> Throw {
    move |error| {
        if error == Errno::CONNREFUSED { exception!(java.net.PortUnreachableException) } else { otherwise(error) }
    }
}

fn receive(env: &mut Env, socket: Descriptor, mut to: Span, sender: Address, is_connected: bool) -> Result<i32> {
    let receive = || loop {
        match sockets::receive_from(socket.0, to.bytes_mut(), sender) {
            Err(Errno::CONNREFUSED) if !is_connected => {}
            outcome => break outcome.map(|count| count as i64),
        }
    };
    interruptible_or(env, or_unreachable(socket_exception), receive).map(|count| count as i32)
}

fn send(env: &mut Env, socket: Descriptor, from: Span, target: Span) -> Result<i32> {
    let send = || sockets::send_to(socket.0, from.bytes(), target.bytes());
    writing_or(env, or_unreachable(socket_exception), send).map(|count| count as i32)
}
