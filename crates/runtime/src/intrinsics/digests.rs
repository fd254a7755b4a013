//! Routines for the digests that processors have instructions for.

use heap::ObjRef;

use super::leaf::{Array, Parameter};
use crate::{KnownClass, KnownField, Reference, Thread};

const BLOCK: usize = 64;

/// Compresses one block into the `int[]` in a digest's field.
fn compress<const WORDS: usize>(
    digest: ObjRef,
    state: &KnownField<Reference>,
    bytes: Array<u8>,
    from: usize,
    step: impl FnOnce(&mut [u32; WORDS], [u8; BLOCK]),
) -> Option<i32> {
    // SAFETY: the digest is of the field's class, and the field is an `int[]`.
    let mut state = unsafe { Array::<u32>::of(digest.get::<Option<ObjRef>>(state.get().offset()).into()) }?;
    step(state.all_mut(&[])?.try_into().ok()?, bytes.range(from, BLOCK)?.try_into().ok()?);
    Some(0)
}

pub fn sha1(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| sha1::compress(state, &[block.into()]))
}

pub fn sha256(_: &Thread, digest: ObjRef, bytes: Array<u8>, from: usize) -> Option<i32> {
    static CLASS: KnownClass = KnownClass::new("sun/security/provider/SHA2");
    static STATE: KnownField<Reference> = CLASS.field("state");
    compress(digest, &STATE, bytes, from, |state, block| sha2::compress256(state, &[block.into()]))
}
