//! The memory of one thread.
//!
//! ```text
//! | unused    <-- native stack | slots -->      <-- records | block, transfer, handles --> |
//! ```
//!
//! Where two areas start they share a page, so a shallow thread touches two, and with the default `-Xss` one page table
//! maps both. Only a virtual thread has its native stack here. That has no guard page, which would cost a mapping for
//! each thread: Java frames check their depth, and the runtime's have a reserve with as much again unused below it.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::time::Duration;

use corosensei::stack::StackPointer;
use os::memory::{Region, page_size};
use parking_lot::{Mutex, MutexGuard};

use super::reserve;

/// Frames differ in size from HotSpot's, so `-Xss` is scaled to allow at least its depth of recursion.
const SLOT_STACK_SCALE: usize = 2;
const NATIVE_STACK_SCALE: usize = 4;
/// Native stack that Java frames leave for the runtime: loading a class, collecting, throwing the overflow.
pub const NATIVE_STACK_RESERVE: usize = 512 << 10;
const HANDLE_BYTES: usize = 4 << 20;
/// How much of a shared page belongs to the area that grows down.
const NATIVE_SHARE: usize = 3 << 10;
const RECORDS_SHARE: usize = 5 << 9;
/// What one table of 4 KB pages maps, and how far the frames stay from its ends.
const TABLE_SPAN: usize = 2 << 20;
const TABLE_MARGIN: usize = 16 << 10;
/// Each call of `mmap` holds up the page faults of other threads.
const LARGEST_BATCH: usize = 64;
const SPARE_ADDRESS_SPACE: usize = 64 << 20;
const KEPT_WARM: usize = 64;
const TRIM_INTERVAL: Duration = Duration::from_secs(2);

/// `-Xss`, in bytes of a HotSpot stack.
#[derive(Clone, Copy)]
pub struct StackSize(usize);

impl StackSize {
    /// HotSpot raises a smaller request to about the same least size.
    pub fn new(bytes: usize) -> StackSize {
        StackSize(bytes.clamp(144 << 10, 1 << 30))
    }

    pub fn native(self) -> usize {
        self.native_for_java() + reserve::NATIVE_BYTES + NATIVE_STACK_RESERVE
    }

    pub fn native_for_java(self) -> usize {
        self.0 * NATIVE_STACK_SCALE
    }
}

/// Where a thread keeps its block with its handles after it, and its frames.
#[derive(Clone)]
pub struct Areas {
    pub block_and_handles: Range<usize>,
    pub frames: Range<usize>,
}

pub struct Stacks {
    memory: Region,
    frames: Range<usize>,
}

impl Stacks {
    pub fn for_platform_thread(size: StackSize) -> io::Result<Stacks> {
        Ok(Stacks::reserve(size, 0, 1)?.next().expect("one was reserved"))
    }

    fn reserve(size: StackSize, native_bytes: usize, count: usize) -> io::Result<impl Iterator<Item = Stacks>> {
        let frame_bytes = size.0 * SLOT_STACK_SCALE - 2 * TABLE_MARGIN;
        let bytes = (native_bytes + frame_bytes + HANDLE_BYTES).next_multiple_of(TABLE_SPAN) + TABLE_SPAN;
        if os::limits::address_space().is_some() {
            // A refused thread is an error that the program can catch, but a failed allocation of ours ends it.
            Region::reserve(count * bytes + size.native() + SPARE_ADDRESS_SPACE)?;
        }
        let mut all = Region::reserve(count * bytes)?;
        all.avoid_huge_pages();
        Ok((0..count).map(move |_| {
            let memory = all.take_front(bytes);
            let start = (memory.start() + native_bytes).next_multiple_of(TABLE_SPAN) + TABLE_MARGIN;
            let end = (start + frame_bytes) / page_size() * page_size();
            Stacks { memory, frames: start + NATIVE_SHARE..end + RECORDS_SHARE }
        }))
    }

    pub fn areas(&self) -> Areas {
        Areas { block_and_handles: self.frames.end..self.memory.end(), frames: self.frames.clone() }
    }
}

// SAFETY: the range is aligned, and used for nothing else. The module's comment says what stands in for a guard page.
unsafe impl corosensei::stack::Stack for Stacks {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.frames.start).expect("nothing is mapped at zero")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.memory.start()).expect("nothing is mapped at zero")
    }
}

/// The stacks of virtual threads that have ended or have yet to run. A queue of short threads runs on the same few.
struct Pool {
    /// Those that have pages, the last used at the back.
    warm: VecDeque<Stacks>,
    /// They are never unmapped: each hole between the stacks of living threads would cost a mapping.
    cold: Vec<Stacks>,
    promised: usize,
    /// Whether [`trim`] is running, and the least number of warm stacks since it last looked.
    is_trimmed: bool,
    fewest_warm: usize,
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { warm: VecDeque::new(), cold: Vec::new(), promised: 0, is_trimmed: false, fewest_warm: 0 });

/// The right to the stacks of a virtual thread. All are of one size.
pub struct Promise(());

impl Promise {
    pub fn new(size: StackSize) -> io::Result<Promise> {
        let mut pool = POOL.lock();
        if pool.warm.len() + pool.cold.len() == pool.promised {
            let (native_bytes, count) = (size.native() + NATIVE_STACK_RESERVE, pool.promised / LARGEST_BATCH + 1);
            let fresh =
                MutexGuard::unlocked(&mut pool, || Stacks::reserve(size, native_bytes, count.min(LARGEST_BATCH)))?;
            pool.cold.extend(fresh);
        }
        pool.promised += 1;
        Ok(Promise(()))
    }

    pub fn redeem(self) -> Stacks {
        let pool = &mut *POOL.lock();
        let stacks = pool.warm.pop_back().or_else(|| pool.cold.pop()).expect("there is one for each promise");
        pool.promised -= 1;
        pool.fewest_warm = pool.fewest_warm.min(pool.warm.len());
        stacks
    }
}

/// Takes back what a promise was redeemed for.
pub fn recycle(stacks: Stacks) {
    let mut pool = POOL.lock();
    pool.warm.push_back(stacks);
    if pool.warm.len() > KEPT_WARM && !pool.is_trimmed {
        pool.is_trimmed = os::threads::spawn_detached("Stack trimmer", NATIVE_STACK_RESERVE, trim).is_ok();
    }
}

/// Frees the pages of stacks that go unused for a while. Doing so at once would slow every burst of threads.
fn trim() {
    let mut pool = POOL.lock();
    while pool.warm.len() > KEPT_WARM {
        pool.fewest_warm = pool.warm.len();
        MutexGuard::unlocked(&mut pool, || std::thread::sleep(TRIM_INTERVAL));
        while pool.fewest_warm > 0
            && let Some(stacks) = pool.warm.pop_front()
        {
            pool.fewest_warm -= 1;
            stacks.memory.release(stacks.memory.start()..stacks.memory.end());
            pool.cold.push(stacks);
            MutexGuard::bump(&mut pool);
        }
    }
    pool.is_trimmed = false;
}
