//! Hands out what a stream is known to inflate to, as an inflater would.

use runtime::archive::inflated;
use runtime::{Result, throw};

use super::buffers::progress;

pub struct Replay {
    unread: usize,
    /// It is read only with the last of the output, since a caller may take an empty input for a stream cut short.
    last_byte: u8,
    unwritten: &'static [u8],
}

impl Replay {
    /// For the first input of a raw stream.
    pub fn of(input: &[u8]) -> Option<Replay> {
        let (unread, unwritten) = inflated::recall(input)?;
        Some(Replay { unread, last_byte: input[unread - 1], unwritten })
    }

    pub fn step(&mut self, input: &[u8], output: &mut [u8]) -> Result<i64> {
        let written = output.len().min(self.unwritten.len());
        let is_all = written == self.unwritten.len();
        let read = input.len().min(self.unread.saturating_sub((!is_all).into()));
        if read > 0 && read == self.unread && input[read - 1] != self.last_byte {
            throw!(java.util.zip.DataFormatException, "invalid block type");
        }
        output[..written].copy_from_slice(&self.unwritten[..written]);
        (self.unread, self.unwritten) = (self.unread - read, &self.unwritten[written..]);
        Ok(progress(read, written, self.unread == 0, false))
    }
}
