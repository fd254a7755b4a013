//! What the VM asks of the operating system and cannot get from `std` or `rustix` in a safe, portable form.
//!
//! No other crate depends on `libc` or reads `/proc`, so a port to another Unix starts here.

pub mod address;
pub mod child;
pub mod clocks;
mod container;
pub mod crashes;
pub mod errors;
pub mod events;
pub mod files;
pub mod guards;
pub mod hosts;
pub mod library;
pub mod limits;
pub mod locale;
pub mod machine;
pub mod mapped;
pub mod memory;
pub mod process;
pub mod processor;
pub mod sampling;
pub mod signals;
pub mod sockets;
pub mod steps;
mod symbol_file;
pub mod threads;
pub mod users;
mod zeros;

/// The numbers that the class library and the system must agree on.
pub mod constants {
    pub use libc::{
        AT_FDCWD, AT_SYMLINK_NOFOLLOW, F_OK, F_RDLCK, F_UNLCK, F_WRLCK, IP_PMTUDISC_DO, IP_PMTUDISC_DONT, POLLERR,
        POLLHUP, POLLIN, POLLNVAL, POLLOUT, POSIX_FADV_NOREUSE, POSIX_FADV_SEQUENTIAL, POSIX_FADV_WILLNEED, SIGBUS,
        SIGCHLD, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGPIPE, SIGQUIT, SIGSEGV, SIGTERM, SIGXFSZ, UIO_MAXIOV, W_OK,
        inotify_event,
    };
}

/// The C library's allocator, which frees without being told a size.
pub mod allocator {
    pub use libc::{free, malloc, malloc_usable_size, realloc};
}
