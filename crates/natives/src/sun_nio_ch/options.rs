//! The standard options of a socket, which the JDK names by the system's numbers.

use std::time::Duration;

use os::sockets::IntOption;
use runtime::{Env, Result};
use rustix::net::sockopt;

use crate::java_io::file_descriptor::Descriptor;
use crate::java_net::errors::plain_socket_exception;

/// With `converts`, values are in Java's terms where those differ from the system's.
pub fn get(_: &mut Env, Descriptor(socket): Descriptor, converts: bool, level: i32, name: i32) -> Result<i32> {
    match IntOption(level, name) {
        IntOption::LINGER => sockopt::socket_linger(socket).map(|time| time.map_or(-1, |time| time.as_secs() as i32)),
        // Linux doubles the size that it is given, to leave room for its own records.
        option @ (IntOption::SEND_BUFFER | IntOption::RECEIVE_BUFFER) if converts => {
            option.get(socket).map(|size| size / 2)
        }
        option => option.get(socket),
    }
    .map_err(plain_socket_exception)
}

pub fn set(
    _: &mut Env,
    Descriptor(socket): Descriptor,
    converts: bool,
    level: i32,
    name: i32,
    value: i32,
) -> Result<()> {
    match IntOption(level, name) {
        IntOption::LINGER => sockopt::set_socket_linger(socket, u64::try_from(value).ok().map(Duration::from_secs)),
        option @ IntOption::TYPE_OF_SERVICE if converts => option.set(socket, value & 0xfe),
        option => option.set(socket, value),
    }
    .map_err(plain_socket_exception)
}
