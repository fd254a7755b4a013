//! Routines for digests and checksums.

use heap::ObjRef;

use super::leaf::{Array, Parameter};
use execution::Thread;
use meta::{KnownClass, KnownField, Reference};

/// Compresses one block into the array in a digest's field.
fn compress<Word, const WORDS: usize, const BLOCK: usize>(
    digest: ObjRef,
    state: &KnownField<Reference>,
    bytes: Array<u8>,
    from: usize,
    step: impl FnOnce(&mut [Word; WORDS], [u8; BLOCK]),
) -> Option<i32> {
    // SAFETY: the digest is of the field's class, and the field is an array of such words.
    let mut state = unsafe { Array::<Word>::of(digest.get::<Option<ObjRef>>(state.get().offset()).into()) }?;
    step(state.all_mut(&[])?.try_into().ok()?, bytes.range(from, BLOCK)?.try_into().ok()?);
    Some(0)
}

pub fn sha1(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| sha1::block_api::compress(state, &[block]))
}

pub fn sha256(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA2");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| sha2::block_api::compress256(state, &[block]))
}

pub fn sha512(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA5");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| sha2::block_api::compress512(state, &[block]))
}

pub fn md5(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/MD5");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| md5::block_api::compress(state, &[block]))
}

/// The JDK keeps the register itself, and the library takes and returns its complement.
pub fn crc32c(_: &Thread, register: i32, bytes: Array<u8>, from: usize, end: usize) -> Option<i32> {
    Some(!crc32c::crc32c_append(!register as u32, bytes.all().get(from..end)?) as i32)
}
