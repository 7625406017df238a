//! 64-bit hashes that stand for short texts.
//!
//! The usual fast hashers multiply to 128 bits, which wasm has to emulate, and give 32 bits on a 32-bit target.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

#[inline(always)]
pub fn mix(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let folded = (product ^ (product >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    folded ^ (folded >> 29)
}

#[inline(always)]
pub fn hash_bytes(state: u64, bytes: &[u8]) -> u64 {
    hash_range(state, bytes, 0, bytes.len())
}

/// Hashes `text[start..end]`. The bytes around it let short runs be loaded in one step.
#[inline(always)]
pub fn hash_range(mut state: u64, text: &[u8], mut start: usize, end: usize) -> u64 {
    let word_at = |at: usize| text.get(at..).and_then(<[u8]>::first_chunk).map(|word| u64::from_le_bytes(*word));
    state = state.wrapping_add((end - start) as u64 + 1).rotate_left(23);
    while end - start > 8 {
        state = mix(state, word_at(start).unwrap_or_default());
        start += 8;
    }
    let spare_bits = 8 * (8 - (end - start)) as u32;
    let tail = match word_at(end.wrapping_sub(8)) {
        Some(word) => word.unbounded_shr(spare_bits),
        None => text[start..end].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    mix(state, tail)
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
