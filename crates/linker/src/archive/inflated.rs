//! Which compressed streams inflate to a class file of the archive, so that reading a jar need not inflate them again.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use flate2::{Decompress, FlushDecompress, Status};
use meta::{Class, Id};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{OPEN, index};
use crate::content::{Hash, hash};

/// Of all the streams that one run notes.
const MAX_BYTES: usize = 16 << 20;
/// The JDK reads a larger class in several pieces, and its first piece is no whole stream.
const MAX_CLASS_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stream {
    /// How much of the input is the stream.
    length: u32,
    class: u32,
}

static NOTED: Mutex<Vec<Box<[u8]>>> = Mutex::new(Vec::new());

/// If the input starts with a whole raw stream that is known: its length, and what it inflates to.
pub fn recall(input: &[u8]) -> Option<(usize, &'static [u8])> {
    let stream = index().filter(|_| input.len() <= MAX_CLASS_BYTES)?.streams.get(&hash(input))?;
    // SAFETY: it is a class of the archive, whose file never changes.
    Some((stream.length as usize, unsafe { Class::from_bits(stream.class) }.file_bytes()))
}

/// Says that a raw stream has started with this input, and has given this output so far.
pub fn note(input: &[u8], output: &[u8]) {
    static TOTAL: AtomicUsize = AtomicUsize::new(0);
    let is_wanted = output.starts_with(&classfile::MAGIC.to_be_bytes()) && input.len() <= MAX_CLASS_BYTES;
    if is_wanted && OPEN.get().is_some_and(|open| !open.had_recipe) && TOTAL.fetch_add(input.len(), Relaxed) < MAX_BYTES
    {
        NOTED.lock().push(input.into());
    }
}

pub(super) fn take_noted() -> Vec<Box<[u8]>> {
    std::mem::take(&mut NOTED.lock())
}

impl Stream {
    /// `None` unless the input holds all of one of these classes.
    pub(super) fn of(input: &[u8], classes: &FxHashMap<Hash, Class>) -> Option<(Hash, Stream)> {
        let (mut inflater, mut output) = (Decompress::new(false), Vec::with_capacity(MAX_CLASS_BYTES));
        let status = inflater.decompress_vec(input, &mut output, FlushDecompress::Finish).ok()?;
        let class = classes.get(&hash(&output)).filter(|_| status == Status::StreamEnd)?;
        Some((hash(input), Stream { length: inflater.total_in() as u32, class: class.bits() }))
    }

    /// For the next archive, given where the classes of its own have gone.
    pub(super) fn moved(&self, classes: &FxHashMap<u32, Class>) -> Option<Stream> {
        Some(Stream { class: classes.get(&self.class)?.bits(), ..*self })
    }
}
