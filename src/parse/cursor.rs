//! Steps through a line. A step that does not fit gives `None`, so a grammar reads as a chain of `?`.

use wide::i8x16;

use crate::vectors::splat;

#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    #[inline]
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// Passes `text` if it comes next.
    #[inline]
    pub fn skip<const N: usize>(&mut self, text: &[u8; N]) -> bool {
        self.expect(text).is_some()
    }

    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, text: &[u8; N]) -> Option<()> {
        let (next, rest) = self.0.split_first_chunk::<N>()?;
        (next == text).then(|| self.0 = rest)
    }

    /// Exactly `N` digits.
    #[inline(always)]
    pub fn digits<const N: usize>(&mut self) -> Option<u32> {
        let (digits, rest) = self.0.split_first_chunk::<N>()?;
        let (mut value, mut valid) = (0u32, true);
        for byte in digits {
            let digit = byte.wrapping_sub(b'0');
            valid &= digit < 10;
            value = value.wrapping_mul(10).wrapping_add(u32::from(digit));
        }
        valid.then(|| {
            self.0 = rest;
            value
        })
    }

    #[inline(always)]
    pub fn any(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.0.iter().position(|&byte| !wanted(byte)).unwrap_or(self.0.len());
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    /// As `any`, but at least one byte.
    #[inline(always)]
    pub fn some(&mut self, wanted: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        Some(self.any(wanted)).filter(|taken| !taken.is_empty())
    }

    #[inline]
    pub fn number(&mut self) -> Option<&'a [u8]> {
        self.some(|byte| byte.is_ascii_digit())
    }

    /// One space or more: pastes collapse padding.
    #[inline]
    pub fn spaces(&mut self) -> Option<()> {
        self.some(|byte| byte == b' ').map(drop)
    }

    /// Up to the next space or the end.
    #[inline(always)]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.take(position(self.0, b' ', b' ').unwrap_or(self.0.len())).filter(|word| !word.is_empty())
    }

    /// After spaces, a word or what stands between quotes.
    #[inline]
    pub fn column(&mut self) -> Option<&'a [u8]> {
        self.spaces();
        self.quoted().or_else(|| self.word())
    }

    pub fn columns(mut self) -> impl Iterator<Item = &'a [u8]> {
        std::iter::from_fn(move || self.column())
    }

    /// Up to `end`, which is passed too.
    #[inline(always)]
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let taken = self.take(position(self.0, end, end)?);
        self.take(1).and(taken)
    }

    /// Up to `end`, which is passed too.
    pub fn until_text(&mut self, end: &[u8]) -> Option<&'a [u8]> {
        let taken = self.take(find(self.0, end)?);
        self.take(end.len()).and(taken)
    }

    /// What stands between double quotes, still escaped.
    #[inline(always)]
    pub fn quoted(&mut self) -> Option<&'a [u8]> {
        let [b'"', inside @ ..] = self.0 else { return None };
        let mut at = 0;
        loop {
            at += position(inside.get(at..)?, b'"', b'\\')?;
            if inside[at] == b'"' {
                self.0 = &inside[at + 1..];
                return Some(&inside[..at]);
            }
            at += 2;
        }
    }
}

/// The first of either byte. Words and strings mostly end sooner than `memchr2` has set itself up.
#[inline(always)]
pub fn position(text: &[u8], one: u8, other: u8) -> Option<usize> {
    let ones = splat(one);
    let others = if other == one { ones } else { splat(other) };
    let hits = |bytes: &[u8; 16]| {
        let bytes: i8x16 = bytemuck::cast(*bytes);
        (bytes.simd_eq(ones) | bytes.simd_eq(others)).to_bitmask()
    };
    let mut at = 0;
    while let Some([low, high]) = text[at..].as_chunks().0.first_chunk() {
        match hits(low) | hits(high) << 16 {
            0 => at += 32,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
    let Some([low, high]) = text.last_chunk::<32>().and_then(|last| last.as_chunks().0.first_chunk()) else {
        return text.iter().position(|&byte| byte == one || byte == other);
    };
    // These overlap bytes that hold no hit.
    let found = hits(low) | hits(high) << 16;
    (found != 0).then(|| text.len() - 32 + found.trailing_zeros() as usize)
}

/// A search with no set-up, for short texts.
pub fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    memchr::memchr_iter(*needle.first()?, text).find(|&at| text[at..].starts_with(needle))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_of_either_byte_is_found_at_any_place() {
        for (length, at) in (0..100).flat_map(|length| (0..=length).map(move |at| (length, at))) {
            let text: Vec<u8> = (0..length).map(|place| if place < at { b'.' } else { b"ab"[place % 2] }).collect();
            assert_eq!(position(&text, b'a', b'b'), (at < length).then_some(at));
        }
    }
}
