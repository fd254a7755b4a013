//! Strings: making them, reading them, and the table of interned ones.

use hashbrown::HashTable;
use heap::{CollectionKind, ObjRef};
use meta::known::STRING;
use meta::{Class, KnownField, Reference, Result};

use crate::{Env, Obj, vm};

pub static VALUE: KnownField<Reference> = STRING.field("value");
pub static CODER: KnownField<i8> = STRING.field("coder");

const LATIN1: i8 = 0;
const UTF16: i8 = 1;

/// A string's coder and bytes, which are good until the next safepoint. Equal strings have equal contents.
fn contents<'a>(string: ObjRef) -> (i8, &'a [u8]) {
    assert!(Class::of(string) == STRING.get());
    // SAFETY: the object is a string, whose value is a `byte[]` that never changes.
    unsafe {
        let value: Option<ObjRef> = string.get(VALUE.get().offset());
        let bytes =
            value.map_or(&[][..], |value| std::slice::from_raw_parts(value.elements(), value.array_length() as usize));
        (string.get(CODER.get().offset()), bytes)
    }
}

fn decode(coder: i8, bytes: &[u8]) -> Vec<u16> {
    match coder {
        LATIN1 => bytes.iter().map(|&byte| byte.into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|&unit| u16::from_ne_bytes(unit)).collect(),
    }
}

/// Lone surrogates are replaced.
pub fn to_rust_string(string: ObjRef) -> String {
    match contents(string) {
        (LATIN1, bytes) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        (coder, bytes) => String::from_utf16_lossy(&decode(coder, bytes)),
    }
}

impl Obj<'_> {
    pub fn to_rust_string(self) -> String {
        // SAFETY: nothing here collects.
        to_rust_string(unsafe { self.raw() })
    }

    /// How many UTF-16 units a string has.
    pub fn string_length(self) -> usize {
        // SAFETY: nothing here collects.
        let (coder, bytes) = contents(unsafe { self.raw() });
        bytes.len() >> coder
    }

    /// Some of them.
    pub fn string_units(self, range: std::ops::Range<usize>) -> Vec<u16> {
        // SAFETY: nothing here collects.
        let (coder, bytes) = contents(unsafe { self.raw() });
        decode(coder, &bytes[range.start << coder..range.end << coder])
    }
}

fn encode(units: &[u16]) -> (i8, Vec<u8>) {
    match units.iter().all(|&unit| unit <= 0xff) {
        true => (LATIN1, units.iter().map(|&unit| unit as u8).collect()),
        false => (UTF16, units.iter().flat_map(|unit| unit.to_ne_bytes()).collect()),
    }
}

/// Weak: a string that nothing else holds is dropped.
#[derive(Default)]
pub(super) struct Interned {
    table: HashTable<(u32, ObjRef)>,
    /// Spares most minor collections a pass over the table.
    has_young: bool,
}

fn hash_of(contents: (i8, &[u8])) -> u32 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, contents) as u32
}

/// The table wants entropy in the high bits too.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interned {
    fn find(&self, wanted: (i8, &[u8])) -> Option<ObjRef> {
        let hash = hash_of(wanted);
        self.table
            .find(spread(hash), |&(other, string)| other == hash && contents(string) == wanted)
            .map(|&(_, string)| string)
    }
}

/// Every interned string, with the hash that the table knows it by.
///
/// # Safety
/// They must not be used after the next collection.
pub unsafe fn interned() -> Vec<(u32, ObjRef)> {
    vm().objects.interned.lock().table.iter().copied().collect()
}

/// Takes what [`interned`] returned in another process, without reading the strings. They must be old.
pub fn adopt_interned(strings: impl Iterator<Item = (u32, ObjRef)>) {
    let table = &mut vm().objects.interned.lock().table;
    table.reserve(strings.size_hint().1.unwrap_or(0), |&(hash, _)| spread(hash));
    strings.for_each(|entry| _ = table.insert_unique(spread(entry.0), entry, |&(hash, _)| spread(hash)));
}

pub(crate) fn update_interned(kind: CollectionKind, relocate: &mut dyn FnMut(ObjRef) -> Option<ObjRef>) {
    let interned = &mut *vm().objects.interned.lock();
    if std::mem::take(&mut interned.has_young) || kind == CollectionKind::Full {
        interned.table.retain(|(_, string)| {
            let moved = relocate(*string).inspect(|&moved| *string = moved);
            interned.has_young |= moved.is_some_and(|moved| vm().heap.is_young(moved));
            moved.is_some()
        });
    }
}

impl<'s> Env<'s> {
    fn new_encoded_string(&mut self, coder: i8, bytes: &[u8]) -> Result<Obj<'s>> {
        let (value, string) = (self.new_array_from(bytes)?, self.allocate_instance(STRING.get())?);
        string.set_object(self, &VALUE, value);
        string.set(&CODER, coder);
        Ok(string)
    }

    pub fn new_string(&mut self, text: &str) -> Result<Obj<'s>> {
        match text.is_ascii() {
            true => self.new_encoded_string(LATIN1, text.as_bytes()),
            false => self.new_string_utf16(&text.encode_utf16().collect::<Vec<_>>()),
        }
    }

    pub fn new_string_utf16(&mut self, units: &[u16]) -> Result<Obj<'s>> {
        let (coder, bytes) = encode(units);
        self.new_encoded_string(coder, &bytes)
    }

    pub fn intern(&mut self, text: &str) -> Result<Obj<'s>> {
        self.intern_utf16(&text.encode_utf16().collect::<Vec<_>>())
    }

    pub fn intern_utf16(&mut self, units: &[u16]) -> Result<Obj<'s>> {
        let (coder, bytes) = encode(units);
        let known = vm().objects.interned.lock().find((coder, &bytes));
        match known {
            Some(string) => Ok(self.handle(string)),
            None => self.new_encoded_string(coder, &bytes).map(|string| self.intern_object(string)),
        }
    }

    /// What `String.intern` does.
    pub fn intern_object(&self, string: Obj) -> Obj<'s> {
        // SAFETY: the collector keeps the table up to date.
        let (string, interned) = (unsafe { string.raw() }, &mut *vm().objects.interned.lock());
        self.handle(interned.find(contents(string)).unwrap_or_else(|| {
            let hash = hash_of(contents(string));
            interned.table.insert_unique(spread(hash), (hash, string), |&(hash, _)| spread(hash));
            interned.has_young = true;
            string
        }))
    }
}
