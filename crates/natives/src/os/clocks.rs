//! The processor time of a thread.

#[derive(Clone, Copy)]
pub enum CpuTime {
    User = 1,
    Total = 2,
}

/// In nanoseconds; `None` if the thread has ended. `thread` is the kernel's id.
pub fn thread_time(thread: i32, kind: CpuTime) -> Option<i64> {
    const PER_THREAD: i32 = 4;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local. Linux numbers the clocks of threads in this way.
    let status = unsafe { libc::clock_gettime(!thread << 3 | PER_THREAD | kind as i32, &mut time) };
    (status == 0).then_some(time.tv_sec * 1_000_000_000 + time.tv_nsec)
}
