//! `EPoll`, `EventFD` and `PollSelectorImpl`, through which a selector, or a virtual thread, waits for a channel.

use os::address::Span;
use os::errors::error_number;
use os::events;
use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, Result, natives};
use rustix::event::{EventfdFlags, epoll, eventfd};

use super::status;
use crate::system_call::io_call;

pub static NATIVES: &[Native] = natives![
    "eventSize" => |_: &mut Env| Ok(events::EVENT_SIZE as i32),
    "eventsOffset" => |_: &mut Env| Ok(events::EVENTS_OFFSET as i32),
    "dataOffset" => |_: &mut Env| Ok(events::DATA_OFFSET as i32),
    "create" => |env: &mut Env| io_call(env, || epoll::create(epoll::CreateFlags::CLOEXEC)).map(|it| Fd::from(it).0),
    "ctl" => control,
    "wait" => wait,
    "poll" => |env: &mut Env, mut entries: Span, milliseconds: i32| {
        status::interruptible(env, || Ok(events::poll(&mut entries, milliseconds)? as i64)).map(|count| count as i32)
    },
    "eventfd0" => |env: &mut Env| io_call(env, || eventfd(0, EventfdFlags::CLOEXEC)).map(|it| Fd::from(it).0),
    "set0" => raise,
];

fn control(_: &mut Env, set: Fd, operation: i32, file: Fd, wanted: i32) -> Result<i32> {
    Ok(error_number(events::control(set, operation, file, wanted)))
}

fn wait(env: &mut Env, set: Fd, mut found: Span, milliseconds: i32) -> Result<i32> {
    let wait = || events::wait(set, &mut found, milliseconds).map(|count| count as i64);
    status::interruptible(env, wait).map(|count| count as i32)
}

fn raise(env: &mut Env, counter: Fd) -> Result<i32> {
    status::writing(env, || rustix::io::write(counter, &1_u64.to_ne_bytes())).map(|count| count as i32)
}
