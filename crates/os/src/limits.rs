//! How much memory, and how many processors and files, the process may count on.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::container;

/// The bytes of address space that `ulimit -v` allows the process, if it is set.
pub fn address_space() -> Option<u64> {
    getrlimit(Resource::As).current
}

/// The bytes of the machine's memory, or of the container's.
pub fn memory(heeds_container: bool) -> u64 {
    let limit = heeds_container.then(|| container::OWN.memory()).flatten();
    crate::machine::Memory::now().total.min(limit.unwrap_or(u64::MAX))
}

/// The processors that the process may run on, or as many of them as the container has time for.
pub fn processors(heeds_container: bool) -> usize {
    let limit = heeds_container.then(|| container::OWN.processors()).flatten();
    // The call fails on a machine with more processors than a set can hold.
    let allowed =
        rustix::thread::sched_getaffinity(None).map_or(rustix::thread::CpuSet::MAX_CPU, |set| set.count() as usize);
    allowed.min(limit.map_or(usize::MAX, |limit| limit as usize))
}

/// Under `ulimit -v`, keeps glibc from reserving 64 MB for the allocations of each thread, which leaves none for stacks.
pub fn spare_address_space() {
    #[cfg(target_env = "gnu")]
    if address_space().is_some() {
        // SAFETY: it only sets a parameter of the allocator.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

/// Allows as many open files as the system does, as HotSpot does. The usual soft limit is only 1024.
pub fn raise_open_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}
