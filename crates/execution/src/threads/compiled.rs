//! What the runtime knows about compiled frames, and how it walks them.
//!
//! Compiled code keeps frame pointers. On both targets a frame pointer leads to the caller's frame pointer, with
//! the return address in the word after it.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

use heap::layout::REFERENCE_SHIFT;
use parking_lot::RwLock;

use super::JavaFrame;

/// A call in compiled code during which the stack may be walked.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct CallSite {
    /// The return address, from the start of the code.
    pub offset: u32,
    /// The whole of it in this run, which [`register`] fills in.
    #[serde(skip)]
    pub return_address: usize,
    /// Where the frame holds the full addresses of objects, from its frame pointer.
    pub references: Box<[i32]>,
    /// The Java frames that this one stands for, innermost first.
    pub scopes: Box<[JavaFrame]>,
}

struct Registry {
    /// The call sites of each piece of code, sorted, by its start address.
    code: RwLock<BTreeMap<usize, Vec<CallSite>>>,
    /// The lowest address of any of it. The stubs, where a walk ends, lie below.
    first: AtomicUsize,
    /// The sites that have been looked up lately, by the low bits of their return addresses.
    recent: &'static [AtomicPtr<CallSite>],
}

static REGISTRY: Registry = {
    static RECENT: [AtomicPtr<CallSite>; 1 << 12] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];
    Registry { code: RwLock::new(BTreeMap::new()), first: AtomicUsize::new(usize::MAX), recent: &RECENT }
};

impl Registry {
    fn recent(&self, return_address: usize) -> &AtomicPtr<CallSite> {
        &self.recent[return_address / 4 % self.recent.len()]
    }

    /// # Safety
    /// A frame must have this return address for as long as the site is used.
    unsafe fn site_at(&self, return_address: usize) -> Option<&'static CallSite> {
        let recent = self.recent(return_address);
        // SAFETY: only registered sites are stored there, and no walk is under way when one is taken out.
        let cached = unsafe { recent.load(Acquire).as_ref() }.filter(|site| site.return_address == return_address);
        if cached.is_some() || return_address < self.first.load(Acquire) {
            return cached;
        }
        let code = self.code.read();
        let (_, sites) = code.range(..return_address).next_back()?;
        let index = sites.binary_search_by_key(&return_address, |site| site.return_address).ok()?;
        let site = std::ptr::from_ref(&sites[index]);
        recent.store(site.cast_mut(), Release);
        // SAFETY: code stays registered while it has a frame.
        Some(unsafe { &*site })
    }
}

/// Describes code. It must be done before the code can run.
pub fn register(start: usize, mut sites: Vec<CallSite>) {
    sites.sort_unstable_by_key(|site| site.offset);
    sites.iter_mut().for_each(|site| site.return_address = start + site.offset as usize);
    REGISTRY.first.fetch_min(start, Release);
    REGISTRY.code.write().insert(start, sites);
}

/// # Safety
/// The code must have no frame. If it has ever had one, the world must be stopped.
pub unsafe fn unregister(start: usize) {
    for site in &REGISTRY.code.write().remove(&start).unwrap_or_default() {
        let (site, recent) = (std::ptr::from_ref(site).cast_mut(), REGISTRY.recent(site.return_address));
        _ = recent.compare_exchange(site, std::ptr::null_mut(), Relaxed, Relaxed);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pointer: usize,
    site: &'static CallSite,
}

/// The compiled frames that called the frame at `callee`, up to the first return address that is not a call site.
///
/// # Safety
/// `callee` must be a frame pointer of a thread that does not return from these frames meanwhile.
pub(super) unsafe fn frames(mut callee: usize) -> impl Iterator<Item = Frame> {
    // Recursion repeats one site many times.
    let mut last = (0, None);
    std::iter::from_fn(move || {
        // SAFETY: the caller's promise, and each compiled frame has a caller.
        let [pointer, return_address] = unsafe { *(callee as *const [usize; 2]) };
        if last.0 != return_address {
            // SAFETY: the caller's promise.
            last = (return_address, unsafe { REGISTRY.site_at(return_address) });
        }
        let site = last.1?;
        callee = pointer;
        Some(Frame { pointer, site })
    })
}

/// Makes the frame pointers that [`frames`] follows lead into a copy of the stack, which lies `shift` bytes on.
///
/// # Safety
/// `callee` must be a frame pointer in the copy, which nothing else is using.
pub(super) unsafe fn relocate(callee: usize, shift: isize) {
    let mut link = callee as *mut usize;
    // SAFETY: the caller's promise, and each link is moved before it is followed.
    unsafe {
        while REGISTRY.site_at(*link.add(1)).is_some() {
            *link = (*link).wrapping_add_signed(shift);
            link = *link as *mut usize;
        }
    }
}

impl Frame {
    /// Where its code starts.
    pub fn code(self) -> usize {
        self.site.return_address - self.site.offset as usize
    }

    pub fn scopes(self) -> impl Iterator<Item = JavaFrame> {
        self.site.scopes.iter().copied()
    }

    /// # Safety
    /// The frame's thread must be stopped.
    pub unsafe fn visit_references(self, visit: &mut dyn FnMut(&mut u32)) {
        for &offset in &self.site.references {
            // SAFETY: the compiler spilled a reference there.
            let address = unsafe { &mut *(self.pointer.wrapping_add_signed(offset as isize) as *mut usize) };
            let mut bits = (*address >> REFERENCE_SHIFT) as u32;
            visit(&mut bits);
            *address = (bits as usize) << REFERENCE_SHIFT;
        }
    }
}
