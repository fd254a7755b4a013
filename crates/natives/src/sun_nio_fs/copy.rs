//! What `Files.copy` copies with: `UnixCopyFile` on JDK 17, and `UnixFileSystem` later.

use os::address::{Address, Span};
use os::errors::OsResult;
use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, Result, natives};
use rustix::fs;
use rustix::io::{self, Errno, retry_on_intr};

use super::errors::unix_call;
use crate::sun_nio_ch::status::UNSUPPORTED_CASE;

pub static NATIVES: &[Native] = natives!["transfer" => transfer, "bufferedCopy0" => buffered_copy];

/// Takes steps until one copies nothing, or another thread cancels.
fn repeat(cancel: Address, mut step: impl FnMut() -> OsResult<usize>) -> OsResult<()> {
    while retry_on_intr(&mut step)? > 0 {
        if cancel.is_flag_raised() {
            return Err(Errno::CANCELED);
        }
    }
    Ok(())
}

fn through_buffer(to: Fd, from: Fd, buffer: &mut [u8], cancel: Address) -> OsResult<()> {
    repeat(cancel, || {
        let (count, mut written) = (io::read(from, &mut *buffer)?, 0);
        while written < count {
            written += retry_on_intr(|| io::write(to, &buffer[written..count]))?;
        }
        Ok(count)
    })
}

pub fn in_kernel(env: &mut Env, to: Fd, from: Fd, cancel: Address) -> Result<i32> {
    const STEP: usize = 16 << 20;
    unix_call(env, || match repeat(cancel, || fs::sendfile(to, from, None, STEP)) {
        Err(Errno::INVAL | Errno::NOSYS) => Ok(UNSUPPORTED_CASE),
        result => result.map(|()| 0),
    })
}

fn transfer(env: &mut Env, to: Fd, from: Fd, cancel: Address) -> Result<()> {
    match in_kernel(env, to, from, cancel)? {
        UNSUPPORTED_CASE => unix_call(env, || through_buffer(to, from, &mut vec![0; 64 << 10], cancel)),
        _ => Ok(()),
    }
}

fn buffered_copy(env: &mut Env, to: Fd, from: Fd, mut buffer: Span, cancel: Address) -> Result<()> {
    unix_call(env, || through_buffer(to, from, buffer.bytes_mut(), cancel))
}
