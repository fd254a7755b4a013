//! Routines for digests.

use heap::ObjRef;

use super::leaf::{Array, Bytes};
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
    let mut state = unsafe { Array::<Word>::in_field(digest, state) }?;
    step(state.exactly(&[])?, bytes.range(from, BLOCK)?.try_into().ok()?);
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

pub fn keccak(_: &Thread, mut state: Array<u64>) -> Option<i32> {
    let lanes = state.exactly(&[])?;
    keccak::Keccak::new().with_f1600(|permute| permute(lanes));
    Some(0)
}

/// Older JDKs keep the state as bytes.
pub fn keccak_of(thread: &Thread, digest: ObjRef) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA3");
    static STATE: KnownField<Reference> = CLASS.field("state");
    if STATE.get().descriptor() == "[J" {
        // SAFETY: the digest is of the field's class, and the field has this type.
        return keccak(thread, unsafe { Array::in_field(digest, &STATE) }?);
    }
    // SAFETY: as above.
    let mut state = unsafe { Bytes::in_field(digest, &STATE) }?;
    let bytes = state.exactly::<200>(&[])?.as_chunks_mut().0;
    let mut lanes = std::array::from_fn(|lane| u64::from_le_bytes(bytes[lane]));
    keccak::Keccak::new().with_f1600(|permute| permute(&mut lanes));
    bytes.copy_from_slice(&lanes.map(u64::to_le_bytes));
    Some(0)
}
