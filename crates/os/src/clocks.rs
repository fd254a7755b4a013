//! Elapsed time and processor time, in nanoseconds.

/// Since some moment in the past. It never goes back.
#[inline]
pub fn monotonic() -> i64 {
    read(libc::CLOCK_MONOTONIC).unwrap_or_default()
}

pub fn process_time() -> i64 {
    read(libc::CLOCK_PROCESS_CPUTIME_ID).unwrap_or_default()
}

pub fn own_thread_time() -> i64 {
    read(libc::CLOCK_THREAD_CPUTIME_ID).unwrap_or_default()
}

#[derive(Clone, Copy)]
pub enum CpuTime {
    User = 1,
    Total = 2,
}

/// `None` if the thread has ended. `thread` is the kernel's id.
pub fn thread_time(thread: i32, kind: CpuTime) -> Option<i64> {
    read(thread_clock(thread, kind))
}

pub(crate) fn thread_clock(thread: i32, kind: CpuTime) -> libc::clockid_t {
    // Linux numbers the clocks of threads in this way.
    const PER_THREAD: i32 = 4;
    !thread << 3 | PER_THREAD | kind as i32
}

#[inline]
fn read(clock: libc::clockid_t) -> Option<i64> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local.
    let status = unsafe { libc::clock_gettime(clock, &mut time) };
    (status == 0).then_some(time.tv_sec * 1_000_000_000 + time.tv_nsec)
}
