//! Hands out what an entry of a jar is known to inflate to, in place of inflating it.
//!
//! It reads the input at another pace than zlib, so it is only for the inflaters that `ZipFile` keeps to itself.

use std::ops::ControlFlow;

use runtime::Env;
use runtime::archive::inflated;

use super::buffers::progress;

pub struct Replay {
    unread: usize,
    unwritten: &'static [u8],
}

/// Whether `ZipFile` is making the inflater that the thread is constructing.
pub fn is_for_zip_file(env: &Env) -> bool {
    let maker = env.thread().walk(|frame| match frame.method.holder().name() {
        "java/util/zip/Inflater" => ControlFlow::Continue(()),
        other => ControlFlow::Break(other),
    });
    maker == Some("java/util/zip/ZipFile$CleanableResource")
}

impl Replay {
    /// For the first input of a stream.
    pub fn of(input: &[u8]) -> Option<Replay> {
        inflated::recall(input).map(|(unread, unwritten)| Replay { unread, unwritten })
    }

    pub fn step(&mut self, output: &mut [u8]) -> i64 {
        let (now, later) = self.unwritten.split_at(output.len().min(self.unwritten.len()));
        output[..now.len()].copy_from_slice(now);
        // The last byte waits for the last of the output, or the stream would ask for more input.
        let read = self.unread - usize::from(!later.is_empty());
        (self.unread, self.unwritten) = (self.unread - read, later);
        progress(read, now.len(), later.is_empty(), false)
    }
}
