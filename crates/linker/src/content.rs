//! The caches know a class file by its bytes alone, wherever it comes from.

pub type Hash = [u8; 16];

pub fn hash(bytes: &[u8]) -> Hash {
    xxhash_rust::xxh3::xxh3_128(bytes).to_le_bytes()
}
