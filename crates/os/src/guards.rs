//! Guard pages, which end the process when they are touched.
//!
//! Since 6.13, Linux can mark one in the page table. Before, each takes two of the 65,530 mappings that a process may
//! have by default.

use std::io;
use std::ops::Range;
use std::sync::LazyLock;

use crate::memory::{Region, page_size};

const MADV_GUARD_INSTALL: i32 = 102;
const MADV_GUARD_REMOVE: i32 = 103;
/// Half of the mappings stay for the rest of the process.
const MOST_AS_MAPPINGS: usize = 16_000;

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Marks,
    Mappings,
}

static METHOD: LazyLock<Method> = LazyLock::new(|| {
    let trial = Region::reserve(page_size()).and_then(|page| Method::Marks.set(&page, page.start()..page.end(), true));
    if trial.is_ok() { Method::Marks } else { Method::Mappings }
});

/// How many guards there may be at once.
pub fn limit() -> usize {
    if *METHOD == Method::Marks { usize::MAX } else { MOST_AS_MAPPINGS }
}

/// Makes `pages` of the region a guard, or ordinary pages again. What they held may be lost.
pub fn set(region: &Region, pages: Range<usize>, is_guard: bool) -> io::Result<()> {
    METHOD.set(region, pages, is_guard)
}

impl Method {
    fn set(self, region: &Region, pages: Range<usize>, is_guard: bool) -> io::Result<()> {
        assert!(region.start() <= pages.start && pages.end <= region.end(), "{pages:x?} is outside {region:x?}");
        let (start, len) = (pages.start as *mut libc::c_void, pages.len());
        // SAFETY: the pages belong to the region, which lends no references.
        let status = unsafe {
            match (self, is_guard) {
                (Method::Marks, true) => libc::madvise(start, len, MADV_GUARD_INSTALL),
                (Method::Marks, false) => libc::madvise(start, len, MADV_GUARD_REMOVE),
                (Method::Mappings, true) => libc::mprotect(start, len, libc::PROT_NONE),
                (Method::Mappings, false) => libc::mprotect(start, len, libc::PROT_READ | libc::PROT_WRITE),
            }
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsRawFd;

    use super::*;

    /// Where the process would crash, the kernel only fails.
    fn is_readable(address: usize) -> bool {
        let (_reader, writer) = io::pipe().unwrap();
        // SAFETY: the kernel checks the address.
        unsafe { libc::write(writer.as_raw_fd(), address as *const _, 1) == 1 }
    }

    #[test]
    fn a_guard_cannot_be_read_until_it_is_removed() {
        for method in [*METHOD, Method::Mappings] {
            let region = Region::reserve(3 * page_size()).unwrap();
            let pages = [0, 1, 2].map(|page| region.start() + page * page_size());
            method.set(&region, pages[1]..pages[2], true).unwrap();
            assert_eq!(pages.map(is_readable), [true, false, true]);
            method.set(&region, pages[1]..pages[2], false).unwrap();
            assert_eq!(pages.map(is_readable), [true; 3]);
        }
    }
}
