//! A buffer that each thread keeps, for bytes on their way to or from an array.

use std::cell::Cell;

pub const BUFFER_LIMIT: usize = 128 << 10;

thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });

/// Lends as many bytes as are wanted, up to the limit. `work` must not run Java code.
pub fn with_buffer<T>(wanted: usize, work: impl FnOnce(&mut [u8]) -> T) -> T {
    let length = wanted.min(BUFFER_LIMIT);
    // An attached thread may detach after its thread-local variables have ended.
    let mut buffer = BUFFER.try_with(Cell::take).unwrap_or_default();
    buffer.resize(buffer.len().max(length), 0);
    let result = work(&mut buffer[..length]);
    _ = BUFFER.try_with(|kept| kept.set(buffer));
    result
}
