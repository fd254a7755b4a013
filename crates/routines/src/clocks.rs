//! Routines that read the time.

use execution::Thread;

pub fn nano_time(_: &Thread) -> Option<i64> {
    Some(os::clocks::monotonic())
}

pub fn milliseconds(_: &Thread) -> Option<i64> {
    Some(os::clocks::since_epoch().div_euclid(1_000_000))
}

/// The nanoseconds since a second of the epoch, or -1 if that is too far away.
pub fn nanoseconds_after(_: &Thread, second: i64) -> Option<i64> {
    const NANOSECONDS: i128 = 1_000_000_000;
    let elapsed = i128::from(os::clocks::since_epoch()) - i128::from(second) * NANOSECONDS;
    Some(if elapsed.abs() < NANOSECONDS << 32 { elapsed as i64 } else { -1 })
}
