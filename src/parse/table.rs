//! Finds the readers that a line's first byte allows, so that most lines try only one.

/// Bit `n` of an entry is set when row `n` of a table can start with that byte.
pub struct FirstBytes([u64; 256]);

/// For a reader whose lines can start with any letter or digit.
pub const ALPHANUMERIC: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
pub const LETTERS: &[u8] = ALPHANUMERIC.split_at(10).1;
pub const DIGITS: &[u8] = b"0123456789";

impl FirstBytes {
    pub const NONE: Self = Self([0; 256]);

    pub const fn allow(&mut self, row: usize, sets: &[&[u8]]) {
        let mut set = 0;
        while set < sets.len() {
            let mut at = 0;
            while at < sets[set].len() {
                self.0[sets[set][at] as usize] |= 1 << row;
                at += 1;
            }
            set += 1;
        }
    }

    #[inline]
    pub fn set(&self, line: &[u8]) -> u64 {
        line.first().map_or(0, |&byte| self.0[usize::from(byte)])
    }
}

/// The rows in a set of bits, in order.
#[inline]
pub fn rows_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let row = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        row
    })
}
