//! Constant vectors for hot loops.
//!
//! Chromium builds a constant vector anew at every use, in three steps, which is more than the work on it. One whose
//! value it cannot see stays in a register.

use std::hint::black_box;

use wide::i8x16;

/// `byte` in every lane. Call it outside the loop.
#[inline(always)]
pub fn splat(byte: u8) -> i8x16 {
    i8x16::splat(black_box(byte).cast_signed())
}

/// As [`splat`], for a set of vectors that is made once.
#[inline(always)]
pub fn hidden<T: Copy>(constants: &'static T) -> T {
    *black_box(constants)
}

/// `byte` in every lane, for such a set.
pub const fn all(byte: u8) -> i8x16 {
    i8x16::from_array([byte.cast_signed(); 16])
}

/// Tests sixteen bytes at once.
#[derive(Clone, Copy)]
pub struct ByteRange {
    shift: i8x16,
    end: i8x16,
}

impl ByteRange {
    /// Both ends are in it.
    pub const fn new(low: u8, high: u8) -> Self {
        Self { shift: all(0x80 - low), end: all(0x81 + (high - low)) }
    }

    /// Moves the range to the bottom of the signed bytes, which compare in one step on every processor.
    #[inline(always)]
    pub fn holds(self, bytes: i8x16) -> i8x16 {
        (bytes + self.shift).simd_lt(self.end)
    }
}
