//! Signal handlers. Faults apart, one only notes its signal and wakes the thread that waits for the VM's end.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst, fence};
use std::thread::Thread;

use crate::errors::{OsResult, checked};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disposition {
    Default,
    Ignore,
    /// Count it for [`take_arrived`].
    Note,
}

/// How often each signal has arrived and not yet been taken.
static ARRIVED: [AtomicU32; 65] = [const { AtomicU32::new(0) }; 65];

static WAITER: OnceLock<Thread> = OnceLock::new();

/// Has the calling thread unparked whenever a signal is noted. Only the first call has an effect.
pub fn become_waiter() {
    WAITER.get_or_init(std::thread::current);
    fence(SeqCst);
}

/// A signal handler may call this: it takes no lock.
pub fn wake_waiter() {
    // With the fence in `become_waiter`: either this sees the waiter, or the waiter sees what it was to be woken for.
    fence(SeqCst);
    WAITER.get().map(Thread::unpark);
}

extern "C" fn note(signal: c_int) {
    ARRIVED[signal as usize].fetch_add(1, SeqCst);
    wake_waiter();
}

extern "C" fn do_nothing(_: c_int) {}

pub fn take_arrived() -> Option<i32> {
    let take = |count: &AtomicU32| count.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
    ARRIVED.iter().position(take).map(|signal| signal as i32)
}

/// Returns the handler that was there.
fn swap_handler(signal: i32, handler: Option<libc::sighandler_t>, flags: c_int) -> OsResult<Disposition> {
    // SAFETY: zeros are a valid `sigaction`, and this crate's handlers do only what a handler may.
    let old = unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        let new = handler.map(|sa_sigaction| libc::sigaction { sa_sigaction, sa_flags: flags, ..old });
        checked(libc::sigaction(signal, new.as_ref().map_or(std::ptr::null(), std::ptr::from_ref), &mut old))?;
        old
    };
    Ok(match old.sa_sigaction {
        libc::SIG_DFL => Disposition::Default,
        libc::SIG_IGN => Disposition::Ignore,
        _ => Disposition::Note,
    })
}

pub fn disposition(signal: i32) -> OsResult<Disposition> {
    swap_handler(signal, None, 0)
}

/// Returns the disposition that the signal had.
pub fn set_disposition(signal: i32, disposition: Disposition) -> OsResult<Disposition> {
    let handler = match disposition {
        Disposition::Default => libc::SIG_DFL,
        Disposition::Ignore => libc::SIG_IGN,
        Disposition::Note => note as *const () as usize,
    };
    swap_handler(signal, Some(handler), libc::SA_RESTART)
}

/// The handler runs on the thread that has faulted, in the middle of its access.
pub(crate) fn catch_fault(signal: i32, handler: extern "C" fn(c_int, &libc::siginfo_t, *mut c_void)) -> OsResult<()> {
    swap_handler(signal, Some(handler as usize), libc::SA_SIGINFO | libc::SA_RESTART).map(drop)
}

pub fn raise(signal: i32) {
    // SAFETY: any number may be tried.
    unsafe { libc::raise(signal) };
}

fn interrupt_signal() -> i32 {
    libc::SIGRTMAX() - 2
}

/// Lets the signals that the VM relies on reach the calling thread, and those that it starts, whatever it has inherited.
pub fn unblock_own() {
    unblock(&[libc::SIGBUS, libc::SIGSEGV, libc::SIGILL, libc::SIGFPE, interrupt_signal()]);
}

pub(crate) fn unblock(signals: &[c_int]) {
    // SAFETY: the set is emptied before it is used.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &set, std::ptr::null_mut());
    }
}

/// Must come before the first [`interrupt`].
pub fn allow_interrupts() -> OsResult<()> {
    swap_handler(interrupt_signal(), Some(do_nothing as *const () as usize), 0).map(drop)
}

/// Makes the system call that a thread is blocked in fail with `EINTR`.
pub fn interrupt(thread: i64) -> OsResult<()> {
    send_to_thread(thread as i32, interrupt_signal())
}

pub(crate) fn send_to_thread(thread: i32, signal: i32) -> OsResult<()> {
    // SAFETY: any numbers may be tried.
    checked(unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, signal) }).map(drop)
}
