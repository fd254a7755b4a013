//! The first half of closing a channel that another thread may be using.
//!
//! Its number stays taken until that thread has left, but stands for a socket whose peer has gone, so that a call
//! which has yet to begin ends at once.

use std::os::fd::OwnedFd;
use std::sync::OnceLock;

use os::errors::OsResult;
use os::files::Fd;
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

/// Comes before a socket is opened, since closing must work when no descriptor is left.
pub fn prepare() -> OsResult<&'static OwnedFd> {
    static DEAD_END: OnceLock<OwnedFd> = OnceLock::new();
    if let Some(end) = DEAD_END.get() {
        return Ok(end);
    }
    let (end, _) = socketpair(AddressFamily::UNIX, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    Ok(DEAD_END.get_or_init(|| end))
}

pub fn begin(file: Fd) -> OsResult<()> {
    file.redirect(prepare()?)
}
