//! The files that Java code has mapped.
//!
//! Touching a page that the file has lost, or that a full disk has no room for, raises `SIGBUS`. The handler lays zeros
//! over the page so that the thread goes on, and [`take_fault`] then reports that and makes the page fault again.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use rustix::fd::OwnedFd;
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::param::page_size;

use crate::address::Address;
use crate::errors::OsResult;
use crate::files::Fd;
use crate::signals;

const READ_WRITE: ProtFlags = ProtFlags::READ.union(ProtFlags::WRITE);

struct Mapping {
    end: usize,
    /// From the first page that has faulted to the last: single pages could use up the system's limit on mappings.
    zeroed: Option<Range<usize>>,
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
    mappings().insert(start as usize, Mapping { end: start as usize + length as usize, zeroed: None });
    Ok(start as i64)
}

pub fn unmap(start: Address, length: i64) -> OsResult<()> {
    mappings().remove(&(start.pointer::<u8>() as usize));
    // SAFETY: the buffer that owned the mapping is gone.
    unsafe { mm::munmap(start.pointer(), length as usize) }
}

extern "C" fn on_fault(signal: c_int, info: &libc::siginfo_t, context: *mut c_void) {
    // SAFETY: the kernel gives an address with this signal.
    let page = unsafe { info.si_addr() } as usize / page_size() * page_size();
    let mut mappings = mappings();
    let mapping = mappings.range_mut(..=page).next_back().map(|entry| entry.1).filter(|mapping| page < mapping.end);
    if mapping.is_some_and(|mapping| mapping.zero_up_to(page).is_ok()) {
        note_fault();
    } else {
        crate::crashes::give_up(signal, info, context);
    }
}

impl Mapping {
    fn zero_up_to(&mut self, page: usize) -> OsResult<()> {
        let before = self.zeroed.clone().unwrap_or(page..page);
        let after = before.start.min(page)..before.end.max(page + page_size());
        for added in [after.start..before.start, before.end..after.end].into_iter().filter(|added| !added.is_empty()) {
            let flags = MapFlags::PRIVATE | MapFlags::FIXED | MapFlags::NORESERVE;
            // SAFETY: the pages belong to this mapping, whose user is about to hear that it has failed.
            unsafe { mm::mmap_anonymous(added.start as _, added.len(), READ_WRITE, flags) }?;
        }
        self.zeroed = Some(after);
        Ok(())
    }
}

/// Makes the calling thread's next [`take_fault`] true. Neither is inlined, since a fiber may change threads.
#[inline(never)]
pub fn note_fault() {
    ANY_HAS_FAULTED.store(true, Relaxed);
    HAS_FAULTED.set(true);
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
        for pages in mappings().values_mut().filter_map(|mapping| mapping.zeroed.take()) {
            let flags = MapFlags::SHARED | MapFlags::FIXED;
            // SAFETY: the pages are the handler's, in a mapping that still exists. Offsets that follow addresses
            // let the kernel merge neighbours.
            _ = unsafe { mm::mmap(pages.start as _, pages.len(), READ_WRITE, flags, empty, pages.start as u64) };
        }
    }
    has_faulted
}
