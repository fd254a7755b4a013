//! The files that Java code has mapped.
//!
//! Touching a page that the file has lost, or that a full disk has no room for, raises `SIGBUS`. The handler lays zeros
//! over the page so that the thread goes on, and [`take_fault`] then reports that and makes the page fault again.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustix::fd::OwnedFd;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::param::page_size;

use crate::address::Address;
use crate::errors::OsResult;
use crate::files::Fd;
use crate::signals::{self, Disposition};

const READ_WRITE: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);

struct Mapping {
    end: usize,
    zeroed_pages: Vec<usize>,
}

static EMPTY_FILE: OnceLock<OsResult<OwnedFd>> = OnceLock::new();
/// Spares most programs the look at a thread-local variable.
static ANY_HAS_FAULTED: AtomicBool = AtomicBool::new(false);
thread_local!(static HAS_FAULTED: Cell<bool> = const { Cell::new(false) });

/// By start. No holder touches a mapped file, so the handler may lock them.
fn mappings() -> MutexGuard<'static, BTreeMap<usize, Mapping>> {
    static MAPPINGS: Mutex<BTreeMap<usize, Mapping>> = Mutex::new(BTreeMap::new());
    MAPPINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps part of a file anywhere, and returns its address.
pub fn map(file: Fd, offset: i64, length: i64, protection: ProtFlags, flags: MapFlags) -> OsResult<i64> {
    signals::catch_fault(libc::SIGBUS, on_fault)?;
    // SAFETY: the kernel chooses addresses that are not in use.
    let start = unsafe { mm::mmap(std::ptr::null_mut(), length as usize, protection, flags, file, offset as u64) }?;
    mappings().insert(start as usize, Mapping { end: start as usize + length as usize, zeroed_pages: Vec::new() });
    Ok(start as i64)
}

pub fn unmap(start: Address, length: i64) -> OsResult<()> {
    mappings().remove(&(start.pointer::<u8>() as usize));
    // SAFETY: the buffer that owned the mapping is gone.
    unsafe { mm::munmap(start.pointer(), length as usize) }
}

extern "C" fn on_fault(signal: c_int, info: &libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel gives an address with this signal.
    let page = unsafe { info.si_addr() } as usize / page_size() * page_size();
    let (mut mappings, flags) = (mappings(), MapFlags::PRIVATE | MapFlags::FIXED);
    match mappings.range_mut(..=page).next_back().filter(|(_, mapping)| page < mapping.end) {
        // SAFETY: the page belongs to a mapping that has no contents there.
        Some((_, mapping)) if unsafe { mm::mmap_anonymous(page as _, page_size(), READ_WRITE, flags) }.is_ok() => {
            mapping.zeroed_pages.push(page);
            ANY_HAS_FAULTED.store(true, Relaxed);
            HAS_FAULTED.set(true);
        }
        _ => {
            _ = signals::set_disposition(signal, Disposition::Default);
            signals::raise(signal);
        }
    }
}

/// Whether the calling thread has touched a missing page since it last asked.
#[inline]
pub fn take_fault() -> bool {
    ANY_HAS_FAULTED.load(Relaxed) && take_own_fault()
}

#[cold]
#[inline(never)]
fn take_own_fault() -> bool {
    let has_faulted = HAS_FAULTED.take();
    if has_faulted && let Ok(empty) = EMPTY_FILE.get_or_init(|| memfd_create("empty", MemfdFlags::CLOEXEC)) {
        for page in mappings().values_mut().flat_map(|mapping| mapping.zeroed_pages.drain(..)) {
            let flags = MapFlags::SHARED | MapFlags::FIXED;
            // SAFETY: the page is one of the handler's, in a mapping that still exists. Offsets that follow addresses
            // let the kernel merge neighbours.
            _ = unsafe { mm::mmap(page as _, page_size(), READ_WRITE, flags, empty, page as u64) };
        }
    }
    has_faulted
}
