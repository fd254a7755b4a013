//! How much memory and how many files the process may count on.

use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The bytes of address space that `ulimit -v` allows the process, if it is set.
pub fn address_space() -> Option<u64> {
    getrlimit(Resource::As).current
}

/// The bytes of the machine's memory, or of the container's.
pub fn memory() -> u64 {
    let physical = crate::machine::Memory::now().total;
    container_limit().map_or(physical, |limit| limit.min(physical))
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

/// The lowest limit of the process's control group and those above it.
fn container_limit() -> Option<u64> {
    let groups = std::fs::read_to_string("/proc/self/cgroup").ok()?;
    let limits = groups.lines().filter_map(|line| match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => Some(("/sys/fs/cgroup", group, "memory.max")),
        [_, "memory", group] => Some(("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes")),
        _ => None,
    });
    let files = limits.flat_map(|(root, group, file)| {
        Path::new(group.trim_start_matches('/')).ancestors().map(move |group| Path::new(root).join(group).join(file))
    });
    files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}
