//! The files that Java code has mapped.
//!
//! Touching a page that the file has lost, or that a full disk has no room for, raises `SIGBUS`. The handler lets the
//! thread go on over [zeros that no other thread sees](crate::zeros), and [`take_fault`] then reports that.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use memmap2::{MmapOptions, MmapRaw};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::param::page_size;

use crate::address::Address;
use crate::errors::{OsResult, errno_of};
use crate::files::Fd;
use crate::signals;
use crate::zeros;

/// Spares most programs the look at a thread-local variable.
static ANY_HAS_FAULTED: AtomicBool = AtomicBool::new(false);
thread_local!(static HAS_FAULTED: Cell<bool> = const { Cell::new(false) });

/// By start. No holder touches a mapped file, so the handler may lock them.
fn mappings() -> MutexGuard<'static, BTreeMap<usize, MmapRaw>> {
    static MAPPINGS: Mutex<BTreeMap<usize, MmapRaw>> = Mutex::new(BTreeMap::new());
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    ReadOnly,
    ReadWrite,
    CopyOnWrite,
}

/// Maps part of a file anywhere, and returns its address. `is_durable` asks for direct access to persistent memory.
pub fn map(file: Fd, offset: i64, length: i64, mode: Mode, is_durable: bool) -> OsResult<i64> {
    static HANDLER: OnceLock<OsResult<()>> = OnceLock::new();
    (*HANDLER.get_or_init(|| signals::catch_fault(libc::SIGBUS, on_signal)))?;
    // Mapping needs no `/proc`, so without it only a fault ends the process.
    _ = zeros::prepare();
    let mut options = MmapOptions::new();
    options.offset(offset as u64).len(length as usize);
    let mapping = match mode {
        Mode::ReadOnly => options.map_raw_read_only(file.0),
        Mode::ReadWrite => options.map_raw(file.0),
        // SAFETY: it becomes a raw mapping at once, so nothing refers to bytes that the file may change.
        Mode::CopyOnWrite => unsafe { options.map_copy(file.0) }.map(MmapRaw::from),
    }
    .map_err(errno_of)?;
    let start = mapping.as_mut_ptr();
    if is_durable {
        let protection = if mode == Mode::ReadOnly { ProtFlags::READ } else { ProtFlags::READ | ProtFlags::WRITE };
        let flags = MapFlags::SHARED_VALIDATE | MapFlags::SYNC | MapFlags::FIXED;
        // SAFETY: this replaces only the mapping that was just made, for which `memmap2` has no such flag.
        unsafe { mm::mmap(start.cast(), mapping.len(), protection, flags, file, offset as u64) }?;
    }
    mappings().insert(start as usize, mapping);
    Ok(start as i64)
}

/// For when the buffer that owned the mapping is gone.
pub fn unmap(start: Address) {
    let mapping = mappings().remove(&(start.pointer::<u8>() as usize));
    drop(mapping);
}

extern "C" fn on_signal(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    // SAFETY: each thread has an `errno`, which the interrupted code may be about to read.
    let errno = unsafe { Cell::from_mut(&mut *libc::__errno_location()) };
    let interrupted_errno = errno.get();
    // SAFETY: a signal that was sent has a sender, and a fault has an address.
    let is_handled = unsafe {
        match info.si_code {
            libc::SI_TKILL if info.si_pid() == libc::getpid() => {
                zeros::await_lifting(HAS_FAULTED.get());
                true
            }
            1.. => go_on_past(info.si_addr() as usize),
            _ => false,
        }
    };
    if !is_handled {
        crate::crashes::give_up(signal, info, context);
    }
    errno.set(interrupted_errno);
}

/// Says whether the address is in a mapped file, and the thread can now touch it.
fn go_on_past(address: usize) -> bool {
    let end = mappings().range(..=address).next_back().map_or(0, |(start, mapping)| start + mapping.len());
    // A file that lacks this page lacks those after it too.
    let pages = address / page_size() * page_size()..end.next_multiple_of(page_size());
    note_fault();
    // SAFETY: the pages belong to a mapping, whose user is about to hear that it has failed.
    !pages.is_empty() && unsafe { zeros::lay_over(pages) }.is_ok()
}

/// Makes the calling thread's next [`take_fault`] true. Neither is inlined, since a fiber may change threads.
#[inline(never)]
pub fn note_fault() {
    ANY_HAS_FAULTED.store(true, Relaxed);
    HAS_FAULTED.set(true);
}

/// The address of a byte that is not zero while the calling native thread's [`take_fault`] would be true.
pub fn fault_flag() -> usize {
    HAS_FAULTED.with(|flag| flag.as_ptr() as usize)
}

/// Whether the calling thread has touched a missing page since it last asked. If so, it sees the file again.
#[inline]
pub fn take_fault() -> bool {
    ANY_HAS_FAULTED.load(Relaxed) && take_own_fault()
}

/// Whether [`take_fault`] would find one.
#[inline]
pub fn has_fault() -> bool {
    ANY_HAS_FAULTED.load(Relaxed) && HAS_FAULTED.get()
}

#[cold]
#[inline(never)]
fn take_own_fault() -> bool {
    let has_faulted = HAS_FAULTED.take();
    if has_faulted {
        zeros::lift_own();
    }
    has_faulted
}
