//! Virtual memory, and making what is written there visible to other threads.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::Arc;

use memmap2::{MmapOptions, MmapRaw};
pub use rustix::param::page_size;

const READ_WRITE: i32 = libc::PROT_READ | libc::PROT_WRITE;

/// Once this returns, every thread's later loads and instruction fetches see what the caller has written, although
/// they use no barrier. x86-64 needs nothing for that.
pub fn fence_all_threads() -> io::Result<()> {
    icache::pipeline_flush_mt()
}

/// Must succeed before [`barrier_in_all_threads`]. It takes some milliseconds.
pub fn allow_barriers() -> io::Result<()> {
    Ok(rustix::thread::membarrier(rustix::thread::MembarrierCommand::RegisterPrivateExpedited)?)
}

/// Has every running thread pass a full memory barrier, so that their own code needs none.
pub fn barrier_in_all_threads() -> io::Result<()> {
    Ok(rustix::thread::membarrier(rustix::thread::MembarrierCommand::PrivateExpedited)?)
}

/// A range of addresses, readable and writable, whose pages read as zero and cost nothing until they are touched.
///
/// A region hands out addresses and never references, so whoever dereferences one answers for what it holds.
#[derive(Debug)]
pub struct Region {
    start: usize,
    len: usize,
    /// Shared by the parts of a region. One at a fixed address has none, and unmaps itself.
    mapping: Option<Arc<MmapRaw>>,
}

impl Region {
    /// Reserves `len` bytes wherever there is room.
    pub fn reserve(len: usize) -> io::Result<Region> {
        let mapping = MmapRaw::from(MmapOptions::new().len(len).no_reserve_swap().map_anon()?);
        Ok(Region { start: mapping.as_mut_ptr() as usize, len, mapping: Some(Arc::new(mapping)) })
    }

    /// Reserves `len` bytes at a page-aligned address. Fails with `AlreadyExists` if any of them is taken.
    pub fn reserve_at(address: usize, len: usize) -> io::Result<Region> {
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED_NOREPLACE;
        // SAFETY: without `MAP_FIXED`, a new mapping replaces nothing.
        let start = unsafe { libc::mmap(address as *mut _, len, READ_WRITE, flags, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let region = Region { start: start as usize, len, mapping: None };
        // Emulators and old kernels take the address as a hint.
        if region.start == address { Ok(region) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    }

    /// Gives the first `len` bytes, which must be whole pages, an owner of their own. They may stay mapped until
    /// the rest is dropped too.
    pub fn take_front(&mut self, len: usize) -> Region {
        assert!(len <= self.len && len.is_multiple_of(page_size()), "{len} bytes are not pages of {self:x?}");
        let front = Region { start: self.start, len, mapping: self.mapping.clone() };
        (self.start, self.len) = (front.end(), self.len - len);
        front
    }

    /// The first address.
    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// The address after the last.
    #[inline]
    pub fn end(&self) -> usize {
        self.start + self.len
    }

    /// The first address, as a pointer.
    #[inline]
    pub fn as_ptr(&self) -> *mut u8 {
        self.start as *mut u8
    }

    /// Gives back the whole pages within `addresses`. They read as zero again, or as the file mapped there.
    pub fn release(&self, addresses: Range<usize>) {
        self.advise(addresses, libc::MADV_DONTNEED);
    }

    /// Gives back all of each region. Neighbours share one call, and so one interruption of the other processors.
    pub fn release_together(regions: &mut [&Region]) {
        regions.sort_unstable_by_key(|region| region.start);
        for run in regions.chunk_by(|left, right| left.end() == right.start) {
            let len = run.iter().map(|region| region.len).sum();
            let whole = std::mem::ManuallyDrop::new(Region { start: run[0].start, len, mapping: None });
            whole.release(whole.start..whole.end());
        }
    }

    /// Asks for huge pages within `addresses`.
    pub fn prefer_huge_pages(&self, addresses: Range<usize>) {
        self.advise(addresses, libc::MADV_HUGEPAGE);
    }

    /// Takes the page faults of `addresses` now. What they hold does not change.
    pub fn populate(&self, addresses: Range<usize>) {
        self.advise(addresses, libc::MADV_POPULATE_WRITE);
    }

    /// Has another thread take the page faults of `addresses`, in order. What they hold does not change.
    pub fn populate_in_background(&self, addresses: Range<usize>) {
        /// Mapping and unmapping wait for each step.
        const STEP: usize = 2 << 20;
        let (start, end) = (addresses.start.next_multiple_of(STEP), addresses.end.min(self.end()));
        _ = crate::threads::spawn_detached("Page faults", 256 << 10, move || {
            for address in (start..end).step_by(STEP) {
                // SAFETY: this advice changes no contents, whatever is mapped there by now.
                unsafe { libc::madvise(address as *mut _, STEP.min(end - address), libc::MADV_POPULATE_WRITE) };
            }
        });
    }

    /// Keeps a region that is touched only here and there from being filled with huge pages.
    pub fn avoid_huge_pages(&self) {
        self.advise(self.start..self.end(), libc::MADV_NOHUGEPAGE);
    }

    fn advise(&self, addresses: Range<usize>, advice: i32) {
        let page = page_size();
        let (start, end) = (addresses.start.next_multiple_of(page), addresses.end / page * page);
        if start < end {
            assert!(self.start <= start && end <= self.end(), "{addresses:x?} is outside {self:x?}");
            // SAFETY: the pages belong to this region, which lends no references.
            let failed = unsafe { libc::madvise(start as *mut _, end - start, advice) } != 0;
            // Locked pages cannot be released, yet callers count on zeroes. The rest is only a hint.
            if failed && advice == libc::MADV_DONTNEED {
                // SAFETY: as above.
                unsafe { (start as *mut u8).write_bytes(0, end - start) };
            }
        }
    }

    /// Lets the whole region be run as well as read and written.
    pub fn allow_execution(&self) -> io::Result<()> {
        // SAFETY: the pages belong to this region, and lose no right.
        let failed = unsafe { libc::mprotect(self.as_ptr().cast(), self.len, READ_WRITE | libc::PROT_EXEC) } != 0;
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    /// Makes the instructions that have been written to `addresses` fit to run on any thread.
    pub fn publish_code(&self, addresses: Range<usize>) -> io::Result<()> {
        assert!(self.start <= addresses.start && addresses.end <= self.end(), "{addresses:x?} is outside {self:x?}");
        // SAFETY: the range is mapped.
        unsafe { flush_code(addresses) };
        fence_all_threads()
    }

    /// Lays a copy-on-write view of `len` bytes of `file` over the pages at `address`.
    /// Both `address` and `offset` must be page-aligned.
    pub fn map_file(&self, address: usize, file: &File, offset: u64, len: usize) -> io::Result<()> {
        assert!(self.start <= address && len <= self.end() - address, "{address:#x} + {len} is outside {self:x?}");
        if offset.saturating_add(len as u64) > file.metadata()?.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let flags = libc::MAP_PRIVATE | libc::MAP_FIXED;
        // SAFETY: the pages that are replaced belong to this region, which lends no references.
        let mapped = unsafe { libc::mmap(address as *mut _, len, READ_WRITE, flags, file.as_raw_fd(), offset as i64) };
        if mapped == libc::MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(()) }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        if self.mapping.is_none() && self.len > 0 {
            // SAFETY: the mapping belongs to this region alone.
            unsafe { libc::munmap(self.start as *mut _, self.len) };
        }
    }
}

/// Lets this thread run the instructions that it has just written.
///
/// # Safety
/// The addresses must be mapped.
pub(crate) unsafe fn flush_code(_addresses: Range<usize>) {
    // `icache::clear_cache` does not clean the data cache, which processors such as the Cortex-A72 need.
    #[cfg(target_arch = "aarch64")]
    {
        unsafe extern "C" {
            fn __clear_cache(start: *mut libc::c_void, end: *mut libc::c_void);
        }
        // SAFETY: the range is mapped, and its contents do not change.
        unsafe { __clear_cache(_addresses.start as *mut _, _addresses.end as *mut _) };
    }
}
