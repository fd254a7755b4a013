//! ChaCha20, and the authenticators that go with it and with AES.

use std::array::from_fn;

use chacha20::cipher::{KeyIvInit, StreamCipherCore};
use chacha20::{ChaChaCore, R20, variants::Ietf};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use heap::ObjRef;

use super::leaf::{Array, Bytes};
use super::wide::with_wide_vectors;
use execution::Thread;

/// Fills the whole buffer with the key stream, and returns its length. The state holds a key, a counter and a nonce.
pub fn chacha20(_: &Thread, state: Array<u32>, mut stream: Bytes) -> Option<i32> {
    let (state, blocks) = (state.range(0, 16)?, stream.all_mut(&[])?.as_chunks_mut::<64>().0);
    state[12].checked_add(blocks.len() as u32)?;
    let byte = |first: usize, index: usize| state[first + index / 4].to_le_bytes()[index % 4];
    let (key, nonce): ([u8; 32], [u8; 12]) = (from_fn(|index| byte(4, index)), from_fn(|index| byte(13, index)));
    let mut core = ChaChaCore::<R20, Ietf>::new(&key.into(), &nonce.into());
    core.set_block_pos(state[12]);
    core.write_keystream_blocks(chacha20::cipher::Array::cast_slice_from_core_mut(blocks));
    Some(size_of_val(blocks) as i32)
}

/// The state and the key are each two words, the more significant first.
pub fn ghash(
    _: &Thread,
    bytes: Bytes,
    from: usize,
    count: usize,
    mut state: Array<u64>,
    key: Array<u64>,
) -> Option<i32> {
    let joined = |words: &[u64]| u128::from(words[0]) << 64 | u128::from(words[1]);
    let (state, key) = (state.exactly::<2>(&[key.0])?, joined(key.range(0, 2)?));
    let Some((first, rest)) = bytes.range(from, count * 16)?.as_chunks().0.split_first() else { return Some(0) };
    // The library starts from zero, and a state is simply added to the next block.
    let first = u128::from_be_bytes(*first) ^ joined(state);
    let sum = with_wide_vectors(
        #[inline(always)]
        || {
            let mut hash = GHash::new(&key.to_be_bytes().into());
            hash.update(&[first.to_be_bytes().into()]);
            hash.update(ghash::Block::cast_slice_from_core(rest));
            u128::from_be_bytes(hash.finalize().into())
        },
    );
    *state = [(sum >> 64) as u64, sum as u64];
    Some(0)
}

pub fn poly1305(
    _: &Thread,
    _: ObjRef,
    bytes: Bytes,
    from: usize,
    length: usize,
    mut sum: Array<i64>,
    key: Array<i64>,
) -> Option<i32> {
    let (sum, blocks) = (sum.exactly(&[key.0])?, bytes.range(from, length)?.as_chunks().0);
    let key = key.all().try_into().ok()?;
    with_wide_vectors(
        #[inline(always)]
        || math::poly1305::absorb(sum, key, blocks),
    );
    Some(0)
}
