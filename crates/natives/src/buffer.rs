//! A buffer that each thread keeps, for bytes on their way to or from an array.

use std::cell::RefCell;

pub const BUFFER_LIMIT: usize = 128 << 10;

thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Lends as many bytes as are wanted, up to the limit. `work` must not run Java code.
pub fn with_buffer<T>(wanted: usize, work: impl FnOnce(&mut [u8]) -> T) -> T {
    let length = wanted.min(BUFFER_LIMIT);
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(buffer.len().max(length), 0);
        work(&mut buffer[..length])
    })
}
