//! AES, and the modes in which the JDK runs it over many blocks. GCM is its counter mode and [GHASH](super::ciphers).
//!
//! The key is expanded at each call, which costs less than one block does in Java, and leaves no copy of it behind.

use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};
use aes::{Aes128Dec, Aes128Enc, Aes192Dec, Aes192Enc, Aes256Dec, Aes256Enc};
use heap::ObjRef;

use super::leaf::{Array, Bytes};
use super::wide::with_wide_vectors;
use execution::Thread;
use meta::{Class, KnownClass, KnownField, Reference};

const BLOCK: usize = 16;
type Block = [u8; BLOCK];
/// The number of blocks that the library works on at once, with its widest instructions.
const BATCH: usize = 64;

const AES: &str = "com/sun/crypto/provider/AESCrypt";
static AES_CLASS: KnownClass = KnownClass::new(AES);
static KEY: KnownField<Reference> = AES_CLASS.field("lastKey");
static MODE: KnownClass = KnownClass::new("com/sun/crypto/provider/FeedbackCipher");
static CIPHER: KnownField<Reference> = MODE.field("embeddedCipher");
static CHAINING: KnownClass = KnownClass::new("com/sun/crypto/provider/CipherBlockChaining");
static LAST_BLOCK: KnownField<Reference> = CHAINING.field("r");
static COUNTING: KnownClass = KnownClass::new("com/sun/crypto/provider/CounterMode");
static COUNTER: KnownField<Reference> = COUNTING.field("counter");
static PAD: KnownField<Reference> = COUNTING.field("encryptedCounter");
static PAD_USED: KnownField<i32> = COUNTING.field("used");

macro_rules! direction {
    ($name:ident: $short:ty, $medium:ty, $long:ty, $apply:ident) => {
        #[allow(clippy::large_enum_variant, reason = "it lives on the stack for one call")]
        enum $name {
            Short($short),
            Medium($medium),
            Long($long),
        }

        impl $name {
            /// `None` for another cipher than AES.
            fn new(cipher: ObjRef) -> Option<$name> {
                // SAFETY: the object is of the field's class, and the field is a `byte[]`.
                let key = (Class::of(cipher).name() == AES).then(|| unsafe { Bytes::in_field(cipher, &KEY) })??;
                match key.all() {
                    key if key.len() == 16 => KeyInit::new_from_slice(key).map($name::Short).ok(),
                    key if key.len() == 24 => KeyInit::new_from_slice(key).map($name::Medium).ok(),
                    key => KeyInit::new_from_slice(key).map($name::Long).ok(),
                }
            }

            #[inline(never)]
            fn apply(&self, blocks: &mut [Block]) {
                let blocks = aes::Block::cast_slice_from_core_mut(blocks);
                match self {
                    $name::Short(key) => key.$apply(blocks),
                    $name::Medium(key) => key.$apply(blocks),
                    $name::Long(key) => key.$apply(blocks),
                }
            }
        }
    };
}

direction!(Encryption: Aes128Enc, Aes192Enc, Aes256Enc, encrypt_blocks);
direction!(Decryption: Aes128Dec, Aes192Dec, Aes256Dec, decrypt_blocks);

impl Encryption {
    /// For a block that the next one waits for: this spares preparing the key for a batch.
    #[inline]
    fn apply_to_one(&self, block: &mut Block) {
        match self {
            Encryption::Short(key) => key.encrypt_block(block.into()),
            Encryption::Medium(key) => key.encrypt_block(block.into()),
            Encryption::Long(key) => key.encrypt_block(block.into()),
        }
    }
}

fn cipher_of(mode: ObjRef) -> Option<ObjRef> {
    // SAFETY: every mode is of the field's class.
    unsafe { mode.get(CIPHER.get().offset()) }
}

/// Copies the input to the output, which it may overlap, to be changed there. A routine must not decline after that.
fn moved(input: Bytes, from: usize, length: usize, output: &mut Bytes, to: usize) -> Option<&mut [u8]> {
    input.range(from, length).and(output.range(to, length))?;
    match input.0 == output.0 {
        true => output.all_mut(&[])?.copy_within(from..from + length, to),
        false => output.all_mut(&[])?[to..to + length].copy_from_slice(input.range(from, length)?),
    }
    output.range_mut(to, length, &[])
}

fn moved_blocks(input: Bytes, from: usize, length: usize, output: &mut Bytes, to: usize) -> Option<&mut [Block]> {
    length.is_multiple_of(BLOCK).then(|| Some(moved(input, from, length, output, to)?.as_chunks_mut().0))?
}

#[inline(always)]
fn xor(bytes: &mut [u8], pad: &[u8]) {
    bytes.iter_mut().zip(pad).for_each(|(byte, pad)| *byte ^= pad);
}

pub fn encrypt_block(_: &Thread, cipher: ObjRef, input: Bytes, from: usize, mut out: Bytes, to: usize) -> Option<i32> {
    Encryption::new(cipher)?.apply_to_one(moved_blocks(input, from, BLOCK, &mut out, to)?.first_mut()?);
    Some(0)
}

pub fn decrypt_block(_: &Thread, cipher: ObjRef, input: Bytes, from: usize, mut out: Bytes, to: usize) -> Option<i32> {
    Decryption::new(cipher)?.apply(moved_blocks(input, from, BLOCK, &mut out, to)?);
    Some(0)
}

pub fn encrypt_each(
    _: &Thread,
    mode: ObjRef,
    input: Bytes,
    from: usize,
    length: usize,
    mut out: Bytes,
    to: usize,
) -> Option<i32> {
    Encryption::new(cipher_of(mode)?)?.apply(moved_blocks(input, from, length, &mut out, to)?);
    Some(length as i32)
}

pub fn decrypt_each(
    _: &Thread,
    mode: ObjRef,
    input: Bytes,
    from: usize,
    length: usize,
    mut out: Bytes,
    to: usize,
) -> Option<i32> {
    Decryption::new(cipher_of(mode)?)?.apply(moved_blocks(input, from, length, &mut out, to)?);
    Some(length as i32)
}

pub fn encrypt_chain(
    _: &Thread,
    mode: ObjRef,
    input: Bytes,
    from: usize,
    length: usize,
    mut out: Bytes,
    to: usize,
) -> Option<i32> {
    // SAFETY: the mode is of the field's class, and the field is a `byte[]`.
    let (key, mut last) = (Encryption::new(cipher_of(mode)?)?, unsafe { Bytes::in_field(mode, &LAST_BLOCK) }?);
    let last: &mut Block = last.exactly(&[input.0, out.0])?;
    for block in moved_blocks(input, from, length, &mut out, to)? {
        xor(last, block);
        key.apply_to_one(last);
        *block = *last;
    }
    Some(length as i32)
}

pub fn decrypt_chain(
    _: &Thread,
    mode: ObjRef,
    input: Bytes,
    from: usize,
    length: usize,
    mut out: Bytes,
    to: usize,
) -> Option<i32> {
    // SAFETY: the mode is of the field's class, and the field is a `byte[]`.
    let (key, mut last) = (Decryption::new(cipher_of(mode)?)?, unsafe { Bytes::in_field(mode, &LAST_BLOCK) }?);
    let last: &mut Block = last.exactly(&[input.0, out.0])?;
    let mut before = [*last; BATCH + 1];
    for batch in moved_blocks(input, from, length, &mut out, to)?.chunks_mut(BATCH) {
        before[1..=batch.len()].copy_from_slice(batch);
        key.apply(batch);
        with_wide_vectors(|| xor(batch.as_flattened_mut(), before.as_flattened()));
        before[0] = before[batch.len()];
    }
    *last = before[0];
    Some(length as i32)
}

/// The counter mode. It keeps the pad of its last block, of which a call may leave a part for the next.
pub fn count(
    _: &Thread,
    mode: ObjRef,
    input: Bytes,
    from: usize,
    length: usize,
    mut out: Bytes,
    to: usize,
) -> Option<i32> {
    let (key, used_offset) = (Encryption::new(cipher_of(mode)?)?, PAD_USED.get().offset());
    // SAFETY: the mode is of the fields' class, and they have these types.
    let (mut counter, mut pad, used) =
        unsafe { (Bytes::in_field(mode, &COUNTER)?, Array::in_field(mode, &PAD)?, mode.get::<i32>(used_offset)) };
    let counter: &mut Block = counter.exactly(&[input.0, out.0, pad.0])?;
    let pad: &mut Block = pad.exactly(&[input.0, out.0])?;
    let left = pad.get(used as usize..)?;
    let (head, rest) = moved(input, from, length, &mut out, to)?.split_at_mut(length.min(left.len()));
    xor(head, left);
    let (mut used, mut next) = (used as usize + head.len(), u128::from_be_bytes(*counter));
    let mut pads = [[0; BLOCK]; BATCH];
    with_wide_vectors(
        #[inline(always)]
        || {
            for batch in rest.chunks_mut(BATCH * BLOCK) {
                let pads = &mut pads[..batch.len().div_ceil(BLOCK)];
                fill_with_counts(pads, next);
                next = next.wrapping_add(pads.len() as u128);
                key.apply(pads);
                xor(batch, pads.as_flattened());
                (*pad, used) = (pads[pads.len() - 1], (batch.len() - 1) % BLOCK + 1);
            }
        },
    );
    *counter = next.to_be_bytes();
    // SAFETY: as above.
    unsafe { mode.set(used_offset, used as i32) };
    Some(length as i32)
}

/// Unless the lower half carries, only that is counted, which vectors can do.
#[inline(always)]
fn fill_with_counts(blocks: &mut [Block], first: u128) {
    let (high, low) = (((first >> 64) as u64).to_be_bytes(), first as u64);
    if low.checked_add(blocks.len() as u64).is_none() {
        return blocks.iter_mut().zip(0..).for_each(|(block, step)| *block = first.wrapping_add(step).to_be_bytes());
    }
    for (step, block) in blocks.iter_mut().enumerate() {
        block[..8].copy_from_slice(&high);
        block[8..].copy_from_slice(&(low + step as u64).to_be_bytes());
    }
}
