//! Zeros that lie over the missing pages of a mapped file, so that a thread which has faulted can finish its access.
//!
//! All threads share their pages, so the others must not run meanwhile: each is sent a `SIGBUS`, whose handler waits
//! here. The file's pages are moved aside, and come back when the thread hears of its fault, or when one of the others
//! has waited for a millisecond. All of this runs in that handler, where a second `SIGBUS` waits its turn, and
//! allocates nothing, since a waiting thread may hold the allocator's lock.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::ptr::null_mut;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rustix::fs::{self, Mode, OFlags, RawDir, SeekFrom};
use rustix::io::Errno;
use rustix::mm::{self, MapFlags, MremapFlags, ProtFlags};
use rustix::thread::{MembarrierCommand, membarrier};

use crate::errors::OsResult;
use crate::signals::send_to_thread;
use crate::threads::current_id;

/// How long the others wait, and then how long they run.
const TURN: Duration = Duration::from_millis(1);

struct Cover {
    pages: Range<usize>,
    /// Where the file's pages are meanwhile.
    aside: usize,
}

struct State {
    /// The thread that sees the zeros.
    owner: Option<i32>,
    /// One instruction may touch two files.
    covers: [Option<Cover>; 8],
    /// When the owner's turn ends, or without one, that of the others.
    turn_ends: Option<Instant>,
}

static STATE: Mutex<State> = Mutex::new(State { owner: None, covers: [const { None }; _], turn_ends: None });
static LIFTED: Condvar = Condvar::new();
/// The folder that lists the process's threads.
static THREADS: OnceLock<OwnedFd> = OnceLock::new();

/// Must come before the first [`lay_over`], by when no descriptor may be left.
pub fn prepare() -> OsResult<()> {
    if THREADS.get().is_none() {
        _ = THREADS.set(fs::open(c"/proc/self/task", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?);
    }
    Ok(())
}

impl State {
    fn lock() -> MutexGuard<'static, State> {
        STATE.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lift(&mut self) {
        for Cover { pages, aside } in self.covers.iter_mut().filter_map(Option::take) {
            // SAFETY: the pages go back to where they were. Nothing that could unmap that place has run since.
            _ = unsafe { move_pages(aside, pages.len(), pages.start, MremapFlags::empty()) };
        }
        (self.owner, self.turn_ends) = (None, None);
        LIFTED.notify_all();
    }
}

/// Waits for a while if the turn is not over, and otherwise ends it.
fn pass_time(mut state: MutexGuard<'static, State>) -> MutexGuard<'static, State> {
    match state.turn_ends.and_then(|end| end.checked_duration_since(Instant::now())) {
        Some(left) => return LIFTED.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0,
        None if state.owner.is_none() => state.turn_ends = None,
        None => {
            state.lift();
            state.turn_ends = Some(Instant::now() + TURN);
        }
    }
    state
}

/// For the handler of a `SIGBUS` that this module has sent. Returns when there are no zeros, or only the thread's own
/// and it `still_needs` them: a signal from an earlier turn may come late.
pub fn await_lifting(still_needs: bool) {
    let mut state = State::lock();
    match state.owner == Some(current_id()) {
        true if still_needs => return,
        true => state.lift(),
        false => {}
    }
    while state.owner.is_some() {
        state = pass_time(state);
    }
}

/// Takes the calling thread's zeros away. It goes through the handler, so that no signal finds the state locked.
pub fn lift_own() {
    _ = send_to_thread(current_id(), libc::SIGBUS);
}

/// For the handler of a fault at the first of `pages`.
///
/// # Safety
/// The pages must belong to one mapped file, whose user may be shown zeros.
pub unsafe fn lay_over(mut pages: Range<usize>) -> OsResult<()> {
    let (mut state, own_id) = (State::lock(), current_id());
    if state.owner == Some(own_id) && state.covers.iter().all(Option::is_some) {
        state.lift();
    }
    while state.owner != Some(own_id) && state.turn_ends.is_some() {
        state = pass_time(state);
    }
    if state.owner.is_none() {
        stop_other_threads(own_id)?;
        (state.owner, state.turn_ends) = (Some(own_id), Some(Instant::now() + TURN));
    }
    let starts = state.covers.iter().flatten().map(|cover| cover.pages.start);
    pages.end = starts.filter(|&start| start > pages.start).fold(pages.end, usize::min);

    let (start, length, flags) = (pages.start, pages.len(), MapFlags::PRIVATE | MapFlags::NORESERVE);
    // SAFETY: the caller's promise, and the place aside is new.
    unsafe {
        let aside = mm::mmap_anonymous(null_mut(), length, ProtFlags::empty(), flags)? as usize;
        // The flag leaves no gap that another thread's `mmap` could take. Linux before 5.13 refuses it.
        move_pages(start, length, aside, MremapFlags::DONTUNMAP)
            .or_else(|_| move_pages(start, length, aside, MremapFlags::empty()))?;
        mm::mmap_anonymous(start as _, length, ProtFlags::READ | ProtFlags::WRITE, flags | MapFlags::FIXED)?;
        *state.covers.iter_mut().find(|cover| cover.is_none()).expect("room was made") = Some(Cover { pages, aside });
    }
    Ok(())
}

/// # Safety
/// Both ranges must be the caller's to change.
unsafe fn move_pages(from: usize, length: usize, to: usize, flags: MremapFlags) -> OsResult<()> {
    // SAFETY: the caller's promise.
    unsafe { mm::mremap_fixed(from as _, length, length, flags | MremapFlags::MAYMOVE, to as _) }.map(drop)
}

/// Once this returns, no other thread runs an instruction before those of its handler.
fn stop_other_threads(own_id: i32) -> OsResult<()> {
    let mut signalled = None;
    // A thread may have started another before its signal came.
    loop {
        let folder = THREADS.get().ok_or(Errno::NOENT)?;
        fs::seek(folder, SeekFrom::Start(0))?;
        let (mut buffer, mut sum_of_ids) = ([MaybeUninit::uninit(); 1024], 0);
        let mut entries = RawDir::new(folder, &mut buffer);
        while let Some(entry) = entries.next() {
            let id = entry?.file_name().to_str().ok().and_then(|name| name.parse().ok());
            if let Some(id) = id.filter(|&id| id != own_id && send_to_thread(id, libc::SIGBUS).is_ok()) {
                sum_of_ids += i64::from(id);
            }
        }
        if signalled.replace(sum_of_ids) == Some(sum_of_ids) {
            return Ok(());
        }
        // Sending a signal interrupts a running thread too, but does not wait for that.
        _ = membarrier(MembarrierCommand::RegisterPrivateExpedited);
        _ = membarrier(MembarrierCommand::PrivateExpedited);
    }
}
