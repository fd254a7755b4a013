//! Elapsed time and processor time, in nanoseconds.

/// Since some moment in the past. It never goes back.
#[inline]
pub fn monotonic() -> i64 {
    read(libc::CLOCK_MONOTONIC).unwrap_or_default()
}

/// Since 1970, by a clock that can be set.
#[inline]
pub fn since_epoch() -> i64 {
    read(libc::CLOCK_REALTIME).unwrap_or_default()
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

#[derive(Clone, Copy)]
pub enum Zone {
    Local,
    Utc,
}

/// A time since 1970 in a `format` of `strftime`.
pub fn date(time: std::time::Duration, zone: Zone, format: &str) -> String {
    let (seconds, format) = (time.as_secs() as libc::time_t, std::ffi::CString::new(format).unwrap_or_default());
    let mut text = [0u8; 64];
    // SAFETY: zeros are a valid `tm`, every pointer is to a local, and the length is the buffer's.
    let length = unsafe {
        let mut fields = std::mem::zeroed();
        match zone {
            Zone::Local => libc::localtime_r(&seconds, &mut fields),
            Zone::Utc => libc::gmtime_r(&seconds, &mut fields),
        };
        libc::strftime(text.as_mut_ptr().cast(), text.len(), format.as_ptr(), &fields)
    };
    String::from_utf8_lossy(&text[..length]).into()
}
