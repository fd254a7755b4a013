//! The memory of one thread.
//!
//! ```text
//! | guard |    <-- native stack | slots -->      <-- records | block, transfer, handles --> |
//! ```
//!
//! Where two areas start they share a page, so a shallow thread touches two, and with the default `-Xss` one page table
//! maps both. Only a virtual thread has its native stack and a guard here. Its stacks are *open* while they have the
//! guard and may have pages. *Closed* stacks are nothing but addresses.

use std::io;
use std::ops::Range;

use corosensei::stack::StackPointer;
use os::memory::{Region, page_size};

use super::reserve;

/// Frames differ in size from HotSpot's, so `-Xss` is scaled to allow at least its depth of recursion.
const SLOT_STACK_SCALE: usize = 2;
const NATIVE_STACK_SCALE: usize = 4;
/// Native stack that Java frames leave for the runtime: loading a class, collecting, throwing the overflow.
pub const NATIVE_STACK_RESERVE: usize = 512 << 10;
/// Whole pages of any size.
const GUARD_BYTES: usize = 64 << 10;
const HANDLE_BYTES: usize = 4 << 20;
/// How much of a shared page belongs to the area that grows down.
const NATIVE_SHARE: usize = 3 << 10;
const RECORDS_SHARE: usize = 5 << 9;
/// What one table of 4 KB pages maps, and how far the frames stay from its ends. No two threads share a table, so
/// closing stacks frees theirs.
const TABLE_SPAN: usize = 2 << 20;
const TABLE_MARGIN: usize = 16 << 10;
const SPARE_ADDRESS_SPACE: usize = 64 << 20;

/// `-Xss`, in bytes of a HotSpot stack.
#[derive(Clone, Copy)]
pub struct StackSize(usize);

impl StackSize {
    /// HotSpot raises a smaller request to about the same least size.
    pub fn new(bytes: usize) -> StackSize {
        StackSize(bytes.clamp(144 << 10, 1 << 30))
    }

    /// That of a thread which asks for none, and of every virtual thread.
    pub fn usual() -> StackSize {
        StackSize::new(crate::vm().config.stack_size)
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

    /// Closed stacks, at rising addresses.
    pub fn for_virtual_threads(count: usize) -> io::Result<Vec<Stacks>> {
        let size = StackSize::usual();
        let all: Vec<Stacks> = Stacks::reserve(size, size.native() + GUARD_BYTES, count)?.collect();
        // Linux joins the parts of a mapping again only if it had a page before guards split it.
        // SAFETY: the memory is nobody's yet.
        unsafe { (all[0].frames.start as *mut u8).write_volatile(0) };
        Ok(all)
    }

    fn reserve(size: StackSize, native_bytes: usize, count: usize) -> io::Result<impl Iterator<Item = Stacks>> {
        let native_bytes = native_bytes.next_multiple_of(TABLE_SPAN);
        let frame_bytes = size.0 * SLOT_STACK_SCALE - 2 * TABLE_MARGIN;
        let bytes = (native_bytes + frame_bytes + HANDLE_BYTES).next_multiple_of(TABLE_SPAN);
        if os::limits::address_space().is_some() {
            // A refused thread is an error that the program can catch, but a failed allocation of ours ends it.
            Region::reserve(count * bytes + size.native() + SPARE_ADDRESS_SPACE)?;
        }
        let mut all = Region::reserve(count * bytes + TABLE_SPAN)?;
        all.avoid_huge_pages();
        all.take_front(all.start().next_multiple_of(TABLE_SPAN) - all.start());
        Ok((0..count).map(move |_| {
            let memory = all.take_front(bytes);
            let start = memory.start() + native_bytes + TABLE_MARGIN;
            let end = (start + frame_bytes) / page_size() * page_size();
            Stacks { memory, frames: start + NATIVE_SHARE..end + RECORDS_SHARE }
        }))
    }

    pub fn areas(&self) -> Areas {
        Areas { block_and_handles: self.frames.end..self.memory.end(), frames: self.frames.clone() }
    }

    /// # Safety
    /// The stacks must be a virtual thread's, and open whenever code runs on the result.
    pub unsafe fn native(&self) -> NativeStack {
        NativeStack(self.memory.start()..self.frames.start)
    }

    /// Takes the first page faults too, while the caller holds no lock.
    ///
    /// # Safety
    /// The stacks must be closed.
    pub unsafe fn open(&self) {
        self.set_guard(true);
        for address in [self.frames.start, self.frames.end] {
            // SAFETY: closed stacks hold nothing.
            unsafe { (address as *mut u8).write_volatile(0) };
        }
    }

    /// # Safety
    /// Nothing may use what they hold any more.
    pub unsafe fn close<'a>(all: impl Iterator<Item = &'a Stacks>) {
        let mut regions: Vec<&Region> = all.inspect(|stacks| stacks.set_guard(false)).map(|it| &it.memory).collect();
        Region::release_together(&mut regions);
    }

    fn set_guard(&self, is_guard: bool) {
        let pages = self.memory.start()..self.memory.start() + GUARD_BYTES;
        if let Err(error) = os::guards::set(&self.memory, pages, is_guard) {
            meta::fatal(format_args!("could not guard a virtual thread's stack: {error}.\nRaise vm.max_map_count."));
        }
    }
}

pub struct NativeStack(Range<usize>);

// SAFETY: the range is aligned, is used for nothing else, and begins with a guard whenever code runs on it.
unsafe impl corosensei::stack::Stack for NativeStack {
    fn base(&self) -> StackPointer {
        StackPointer::new(self.0.end).expect("nothing is mapped at zero")
    }

    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start).expect("nothing is mapped at zero")
    }
}
