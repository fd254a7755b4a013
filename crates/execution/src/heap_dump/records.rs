//! The framing of an HPROF file: a header, and then records that each have a tag and a length.
//!
//! Numbers are big-endian, and an *id* has eight bytes. Roots, classes and objects are *entries*, which have a tag but
//! no length, and lie in records called segments.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub enum Record {
    Text = 0x01,
    Class = 0x02,
    Frame = 0x04,
    Trace = 0x05,
    Segment = 0x1c,
    End = 0x2c,
}

#[derive(Clone, Copy)]
pub enum Entry {
    FrameRoot = 0x03,
    ClassRoot = 0x05,
    HandleRoot = 0x06,
    ThreadRoot = 0x08,
    Class = 0x20,
    Instance = 0x21,
    ReferenceArray = 0x22,
    PrimitiveArray = 0x23,
    OtherRoot = 0xff,
}

/// A segment ends once it is this long.
const SEGMENT_BYTES: usize = 1 << 20;
/// What a segment's length leaves for the elements of one array.
pub const MAX_ARRAY_BYTES: usize = u32::MAX as usize - 2 * SEGMENT_BYTES;

/// The body of a record, or some entries.
#[derive(Default)]
pub struct Bytes(Vec<u8>);

impl Bytes {
    /// The low `size` bytes.
    pub fn number(&mut self, size: usize, value: u64) -> &mut Bytes {
        self.0.extend_from_slice(&value.to_be_bytes()[size_of::<u64>() - size..]);
        self
    }

    pub fn id(&mut self, id: u64) -> &mut Bytes {
        self.number(8, id)
    }

    pub fn u32(&mut self, value: u32) -> &mut Bytes {
        self.number(4, value.into())
    }
}

pub struct Records<'f> {
    file: BufWriter<&'f File>,
    segment: Bytes,
    texts: FxHashMap<String, u64>,
}

impl<'f> Records<'f> {
    pub fn start(file: &'f File) -> io::Result<Records<'f>> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let mut file = BufWriter::with_capacity(SEGMENT_BYTES, file);
        file.write_all(&Bytes(b"JAVA PROFILE 1.0.2\0".into()).u32(size_of::<u64>() as u32).id(now).0)?;
        Ok(Records { file, segment: Bytes::default(), texts: FxHashMap::default() })
    }

    fn head(&mut self, tag: Record, length: usize) -> io::Result<()> {
        self.file.write_all(&Bytes(vec![tag as u8]).u32(0).u32(length as u32).0)
    }

    pub fn record(&mut self, tag: Record, body: &Bytes) -> io::Result<()> {
        self.head(tag, body.0.len()).and_then(|()| self.file.write_all(&body.0))
    }

    /// The id of a name, whose record is written when it is first asked for. Viewers want all before any entry.
    pub fn text(&mut self, text: &str) -> io::Result<u64> {
        if let Some(&id) = self.texts.get(text) {
            return Ok(id);
        }
        let (id, mut body) = (self.texts.len() as u64 + 1, Bytes::default());
        self.texts.insert(text.into(), id);
        body.id(id).0.extend(text.bytes());
        self.record(Record::Text, &body).map(|()| id)
    }

    /// Starts an entry, whose rest the caller adds.
    pub fn entry(&mut self, tag: Entry) -> io::Result<&mut Bytes> {
        if self.segment.0.len() >= SEGMENT_BYTES {
            self.end_segment(0)?;
        }
        Ok(self.segment.number(1, tag as u64))
    }

    /// Ends an entry with values of `size` bytes each. A large array goes straight to the file.
    pub fn elements(&mut self, size: usize, values: impl ExactSizeIterator<Item = u64>) -> io::Result<()> {
        let is_large = size * values.len() >= SEGMENT_BYTES;
        if is_large {
            self.end_segment(size * values.len())?;
        }
        for value in values {
            if self.segment.number(size, value).0.len() >= SEGMENT_BYTES && is_large {
                self.write_segment()?;
            }
        }
        if is_large { self.write_segment() } else { Ok(()) }
    }

    /// The segment also takes in the next `following` bytes.
    fn end_segment(&mut self, following: usize) -> io::Result<()> {
        self.head(Record::Segment, self.segment.0.len() + following).and_then(|()| self.write_segment())
    }

    fn write_segment(&mut self) -> io::Result<()> {
        self.file.write_all(self.segment.0.drain(..).as_slice())
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.segment.0.is_empty() {
            self.end_segment(0)?;
        }
        self.head(Record::End, 0).and_then(|()| self.file.flush())
    }
}
