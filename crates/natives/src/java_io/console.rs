//! `java.io.Console` and `jdk.internal.io.JdkConsoleImpl`.

use os::files::Fd;
use runtime::native::Native;
use runtime::{Env, Result, natives};
use rustix::termios::{self, LocalModes, OptionalActions, isatty};

use crate::system_call::io_call;

pub static NATIVES: &[Native] = natives![
    "istty" => |_: &mut Env| Ok(isatty(Fd(0)) && isatty(Fd(1))),
    "ttyStatus" => |_: &mut Env| Ok((0..3).map(|number| i32::from(isatty(Fd(number))) << number).sum::<i32>()),
    "encoding" => |_: &mut Env| Ok(None::<&str>),
    "echo" => set_echo,
];

/// Returns whether it was on.
fn set_echo(env: &mut Env, on: bool) -> Result<bool> {
    io_call(env, || {
        let mut settings = termios::tcgetattr(Fd(0))?;
        let was_on = settings.local_modes.contains(LocalModes::ECHO);
        settings.local_modes.set(LocalModes::ECHO, on);
        termios::tcsetattr(Fd(0), OptionalActions::Now, &settings).map(|()| was_on)
    })
}
