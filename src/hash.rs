//! 64-bit hashes that stand for short texts.
//!
//! The usual fast hashers multiply to 128 bits, which wasm has to emulate, and give 32 bits on a 32-bit target.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// An odd number whose products have well-mixed high bits.
pub const SPREADER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Adds a word to a hash, after which every bit depends on every other.
#[inline(always)]
pub fn mix(state: u64, word: u64) -> u64 {
    stir(stir(state, word), 0)
}

/// Half of [`mix`]: enough between the words of a text.
#[inline(always)]
pub fn stir(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(SPREADER);
    product ^ (product >> 29)
}

#[inline]
pub fn hash_bytes(state: u64, bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let start = state.wrapping_add(bytes.len() as u64 + 1).rotate_left(23);
    let state = words.iter().fold(start, |state, word| mix(state, u64::from_le_bytes(*word)));
    let short = || rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    mix(state, bytes.last_chunk().map_or_else(short, |word| u64::from_le_bytes(*word)))
}

/// A map whose keys are hashes already.
pub type HashedMap<V> = HashMap<u64, V, BuildHasherDefault<Prehashed>>;

#[derive(Default)]
pub struct Prehashed(u64);

impl Hasher for Prehashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = hash_bytes(self.0, bytes);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}
