//! File descriptors that the class library owns.

use std::os::fd::{AsFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, SeekFrom};

use crate::address::Span;
use crate::errors::{OsResult, checked};

/// Java code decides when it is closed. Using it afterwards is an error of the system's, as it is in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fd(pub i32);

impl AsFd for Fd {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match self.0 {
            libc::AT_FDCWD => rustix::fs::CWD,
            ..0 => rustix::fs::ABS,
            // SAFETY: the number is not -1, and the VM keeps no descriptor of its own that it could stand for.
            number => unsafe { BorrowedFd::borrow_raw(number) },
        }
    }
}

impl From<OwnedFd> for Fd {
    fn from(file: OwnedFd) -> Fd {
        Fd(file.into_raw_fd())
    }
}

impl Fd {
    pub const CLOSED: Fd = Fd(-1);

    /// Takes over a descriptor that Java code gives up.
    pub fn into_owned(self) -> OsResult<OwnedFd> {
        rustix::io::fcntl_getfd(self)?;
        // SAFETY: it is open, and its owner is passing it on.
        Ok(unsafe { OwnedFd::from_raw_fd(self.0) })
    }

    /// Must not be repeated: Linux frees the descriptor even if a signal interrupts the call.
    pub fn close(self) -> OsResult<()> {
        // SAFETY: the descriptor's owner asks for this.
        match checked(unsafe { libc::close(self.0) }) {
            Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Makes this number stand for the same file as `other`.
    pub fn redirect(self, other: impl AsFd) -> OsResult<()> {
        // SAFETY: the descriptor's owner asks for this.
        checked(unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&other.as_fd()), self.0) }).map(drop)
    }

    /// Lets go of the file but keeps its number taken, so that no other file can receive what is still written to it.
    pub fn disconnect(self) -> OsResult<()> {
        self.redirect(rustix::fs::open(c"/dev/null", rustix::fs::OFlags::RDWR, rustix::fs::Mode::empty())?)
    }

    pub fn file_type(self) -> OsResult<FileType> {
        Ok(FileType::from_raw_mode(rustix::fs::fstat(self)?.st_mode))
    }

    pub fn seek(self, to: SeekFrom) -> OsResult<i64> {
        rustix::fs::seek(self, to).map(u64::cast_signed)
    }

    pub fn position(self) -> OsResult<i64> {
        self.seek(SeekFrom::Current(0))
    }

    pub fn size(self) -> OsResult<i64> {
        let status = rustix::fs::fstat(self)?;
        if FileType::from_raw_mode(status.st_mode) != FileType::BlockDevice {
            return Ok(status.st_size);
        }
        let (position, end) = (self.position()?, self.seek(SeekFrom::End(0))?);
        self.seek(SeekFrom::Start(position as u64)).map(|_| end)
    }

    /// How many bytes can be read without blocking.
    pub fn available(self) -> OsResult<i32> {
        let is_stream = matches!(self.file_type()?, FileType::CharacterDevice | FileType::Fifo | FileType::Socket);
        let count = match is_stream.then(|| rustix::io::ioctl_fionread(self)) {
            Some(Ok(waiting)) => waiting as i64,
            _ => self.size()? - self.position()?,
        };
        Ok(count.clamp(0, i32::MAX.into()) as i32)
    }

    /// Whether a read would not wait.
    pub fn is_readable(self) -> bool {
        poll(&mut [PollFd::new(&self, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
    }

    pub fn set_blocking(self, blocking: bool) -> OsResult<()> {
        rustix::io::ioctl_fionbio(self, !blocking)
    }

    /// `vectors` is an array of `iovec`.
    pub fn read_scattered(self, vectors: &Span) -> OsResult<usize> {
        // SAFETY: what a `Span` promises.
        checked(unsafe { libc::readv(self.0, vectors.pointer(), vectors.count()) }).map(isize::cast_unsigned)
    }

    pub fn write_gathered(self, vectors: &Span) -> OsResult<usize> {
        // SAFETY: what a `Span` promises.
        checked(unsafe { libc::writev(self.0, vectors.pointer(), vectors.count()) }).map(isize::cast_unsigned)
    }

    /// Sets or lifts a POSIX record lock. A length of zero reaches to the end of the file, however it grows.
    pub fn lock(self, kind: i32, start: i64, length: i64, wait: bool) -> OsResult<()> {
        let range =
            libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: start, l_len: length, l_pid: 0 };
        // SAFETY: both commands take a `flock`.
        checked(unsafe { libc::fcntl(self.0, if wait { libc::F_SETLKW } else { libc::F_SETLK }, &range) }).map(drop)
    }
}

/// `fchmodat`, whose flag the C library provides on any kernel.
pub fn change_mode_at(directory: Fd, path: &std::ffi::CStr, mode: i32, flags: i32) -> OsResult<()> {
    // SAFETY: the path ends in a zero.
    checked(unsafe { libc::fchmodat(directory.0, path.as_ptr(), mode as _, flags) }).map(drop)
}
