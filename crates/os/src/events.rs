//! Waiting for several descriptors at once. The class library reads the kernel's events itself.

use std::mem::offset_of;

use crate::address::Span;
use crate::errors::{OsResult, checked};
use crate::files::Fd;

pub const EVENT_SIZE: usize = size_of::<libc::epoll_event>();
pub const EVENTS_OFFSET: usize = offset_of!(libc::epoll_event, events);
pub const DATA_OFFSET: usize = offset_of!(libc::epoll_event, u64);

/// Adds `file` to a set, changes what it waits for, or removes it. Its events will carry its number.
pub fn control(set: Fd, operation: i32, file: Fd, events: i32) -> OsResult<()> {
    let mut event = libc::epoll_event { events: events as u32, u64: file.0 as u64 };
    // SAFETY: the pointer is to a local.
    checked(unsafe { libc::epoll_ctl(set.0, operation, file.0, &mut event) }).map(drop)
}

/// Returns the number of events. A negative timeout never ends.
pub fn wait(set: Fd, events: &mut Span, milliseconds: i32) -> OsResult<usize> {
    // SAFETY: what a `Span` promises.
    checked(unsafe { libc::epoll_wait(set.0, events.pointer(), events.count(), milliseconds) })
        .map(|count| count as usize)
}

/// Like [`wait`], for an array of `pollfd`.
pub fn poll(entries: &mut Span, milliseconds: i32) -> OsResult<usize> {
    // SAFETY: what a `Span` promises.
    checked(unsafe { libc::poll(entries.pointer(), entries.count() as _, milliseconds) }).map(|count| count as usize)
}
