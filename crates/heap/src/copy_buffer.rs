//! Where a minor collection puts its copies: each worker fills a buffer of its own in each space that receives them.

use std::ops::Range;

use crate::config::MAX_WORKERS;
use crate::spaces::leave_gap;

const BUFFER_SIZE: usize = 32 << 10;
/// A larger object that does not fit in the buffer goes beside it, so that little is wasted.
pub(crate) const MAX_BUFFERED: usize = BUFFER_SIZE / 16;

/// The most that gaps can add to `bytes` of copies.
pub(crate) fn max_waste(bytes: usize) -> usize {
    bytes / (BUFFER_SIZE / MAX_BUFFERED) + MAX_WORKERS * BUFFER_SIZE
}

/// The free part of a space, which the workers share under a lock.
pub(crate) type Room = Range<usize>;

#[derive(Default)]
pub(crate) struct CopyBuffer {
    pub free: Range<usize>,
}

impl CopyBuffer {
    /// Where an object that does not fit in the buffer would go, if `room` can take it.
    pub fn make_room(&mut self, room: &mut Room, size: usize) -> Option<usize> {
        // So a worker that is alone leaves no gaps.
        if self.free.end == room.start {
            room.start = std::mem::take(&mut self.free).start;
        }
        (size <= room.len()).then_some(room.start)
    }

    /// Takes the place that [`CopyBuffer::make_room`] has named, and a new buffer behind it if this one is used up.
    pub fn take_room(&mut self, room: &mut Room, size: usize) {
        room.start += size;
        if self.free.len() < size.min(MAX_BUFFERED) {
            self.retire(room);
            self.free = room.start..room.end.min(room.start + BUFFER_SIZE);
            room.start = self.free.end;
        }
    }

    pub fn retire(&mut self, room: &mut Room) {
        self.make_room(room, 0);
        // SAFETY: the buffer is free memory of the heap, and this worker's own.
        unsafe { leave_gap(std::mem::take(&mut self.free)) };
    }
}
