//! The errors of sockets as Java exceptions.

use os::errors::{OsResult, describe};
use runtime::{Env, Result, Throw};
use rustix::io::Errno;

use crate::system_call::system_call;

/// The subclass of `SocketException` that an error stands for.
pub fn socket_exception_saying(error: Errno, message: String) -> Throw {
    let class = match error {
        Errno::PROTO => "java/net/ProtocolException",
        Errno::CONNREFUSED | Errno::TIMEDOUT | Errno::NOTCONN => "java/net/ConnectException",
        Errno::HOSTUNREACH => "java/net/NoRouteToHostException",
        Errno::ADDRINUSE | Errno::ADDRNOTAVAIL | Errno::ACCESS => "java/net/BindException",
        _ => "java/net/SocketException",
    };
    Throw::new(class, Some(message))
}

pub fn socket_exception(error: Errno) -> Throw {
    socket_exception_saying(error, describe(error))
}

/// For calls that HotSpot never reports as a subclass.
pub fn plain_socket_exception(error: Errno) -> Throw {
    runtime::exception!(java.net.SocketException, "{}", describe(error))
}

/// A [`system_call`] whose failure is a [`socket_exception`].
pub fn socket_call<T>(env: &mut Env, call: impl FnMut() -> OsResult<T> + Send) -> Result<T> {
    system_call(env, call).map_err(socket_exception)
}
