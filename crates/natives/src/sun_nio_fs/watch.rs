//! `LinuxWatchService`, on inotify.

use std::mem::offset_of;

use os::address::Address;
use os::constants::inotify_event;
use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, Obj, Result, natives};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

use super::errors::unix_call;

pub static NATIVES: &[Native] = natives![
    "eventSize" => |_: &mut Env| Ok(size_of::<inotify_event>() as i32),
    "eventOffsets" => event_offsets,
    "inotifyInit" => |env: &mut Env| unix_call(env, || inotify::init(CreateFlags::empty()).map(|it| Fd::from(it).0)),
    "inotifyAddWatch" => add_watch,
    "inotifyRmWatch" => |env: &mut Env, queue: Fd, watch: i32| unix_call(env, || inotify::remove_watch(queue, watch)),
    "configureBlocking" => |env: &mut Env, file: Fd, on: bool| unix_call(env, || file.set_blocking(on)),
    "socketpair" => wake_up_channel,
    "poll" => wait_for_either,
];

fn event_offsets<'s>(env: &mut Env<'s>) -> Result<Obj<'s>> {
    let offsets = [
        offset_of!(inotify_event, wd),
        offset_of!(inotify_event, mask),
        offset_of!(inotify_event, cookie),
        offset_of!(inotify_event, len),
        size_of::<inotify_event>(),
    ];
    env.new_array_from(&offsets.map(|offset| offset as i32))
}

fn add_watch(env: &mut Env, queue: Fd, path: Address, events: i32) -> Result<i32> {
    unix_call(env, || inotify::add_watch(queue, path.c_str(), WatchFlags::from_bits_retain(events as u32)))
}

/// The service only reads from the first and writes to the second, so a pipe serves.
fn wake_up_channel(env: &mut Env, ends: Obj) -> Result<()> {
    let (read, write) = unix_call(env, rustix::pipe::pipe)?;
    ends.elements(env).write(0, &[Fd::from(read).0, Fd::from(write).0]);
    Ok(())
}

fn wait_for_either(env: &mut Env, first: Fd, second: Fd) -> Result<i32> {
    unix_call(env, || poll(&mut [&first, &second].map(|file| PollFd::new(file, PollFlags::IN)), None)).map(|n| n as i32)
}
