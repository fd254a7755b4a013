//! How much memory and how many files the process may count on.

use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// What the address space must hold besides the heap: metadata, code, stacks and the JDK's image.
const OTHER_ADDRESS_SPACE: u64 = 2 << 30;
const SMALLEST_DEFAULT: u64 = 16 << 20;

/// A quarter of the machine's or the container's memory, as on HotSpot, and no more than `ulimit -v` leaves room for.
pub fn default_heap_size() -> usize {
    let system = rustix::system::sysinfo();
    let physical = system.totalram * u64::from(system.mem_unit);
    let share = container_limit().map_or(physical, |limit| limit.min(physical)) / 4;
    // The heap reserves more than it may fill, for its young spaces and side tables.
    let room = heap::address_space_limit().map_or(u64::MAX, |limit| limit.saturating_sub(OTHER_ADDRESS_SPACE) / 2);
    (share.min(room).clamp(SMALLEST_DEFAULT, heap::layout::MAX_HEAP_SIZE as u64) as usize).next_multiple_of(2 << 20)
}

/// Under `ulimit -v`, keeps glibc from reserving 64 MB for the allocations of each thread, which leaves none for stacks.
pub fn spare_address_space() {
    #[cfg(target_env = "gnu")]
    if heap::address_space_limit().is_some() {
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
