//! A line's shape: its text, with a placeholder for each word that holds a digit or a slash.
//!
//! Millions of records have a few thousand shapes, so rules and patterns are worked out once per shape, and each
//! record costs only a hash.

use std::hint::select_unpredictable as select;

use wide::i8x16;

use crate::hash::{SPREADER, stir};
use crate::parse::offset_in;
use crate::vectors::{ByteRange, all, hidden};

/// What a placeholder stands for, as the byte that marks it in a shape. Rules pick out failed and slow requests by
/// these, without reading the fields of all the others.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Placeholder {
    Other = 1,
    /// 400 to 499.
    ClientError,
    /// 500 to 599.
    ServerError,
    /// A duration of a second or more.
    Seconds,
}

pub fn is_placeholder(character: char) -> bool {
    ('\x01'..='\x04').contains(&character)
}

/// Words end at these bytes: space and controls, `!"#$%&'()`, `,`, `=`, `[\]` and `{|}`.
pub fn is_break(byte: u8) -> bool {
    byte <= b')' || byte == b',' || byte == b'=' || matches!(byte | 0x20, b'{'..=b'}')
}

/// Hashes the shapes of a block's lines.
///
/// This is half the cost of indexing, and its branches would follow random digits. So it always loads whole windows,
/// past the line's end into the rest of the block, and masks what it does not need.
pub struct Hasher<'a> {
    block: &'a [u8],
    copy: Vec<u8>,
}

const WINDOW: usize = 64;
const RUN: usize = 32;

impl<'a> Hasher<'a> {
    pub fn new(block: &'a [u8]) -> Self {
        Self { block, copy: Vec::new() }
    }

    #[inline(never)]
    pub fn hash(&mut self, line: &[u8]) -> u64 {
        let padded = self.padded(line);
        let mut state = u64::MAX / 3;
        let rest = walk(padded, |start, end, placeholder| state = hash_stretch(state, padded, start, end, placeholder));
        hash_stretch(state, padded, rest, line.len(), 0)
    }

    #[inline(never)]
    pub fn append_text(&mut self, line: &[u8], shape: &mut Vec<u8>) {
        let padded = self.padded(line);
        shape.reserve(padded.len());
        // Copying whole runs and dropping the excess is quicker than a call for each short stretch.
        let copy = |shape: &mut Vec<u8>, start: usize, end: usize| {
            let length = shape.len() + end - start;
            (start..end).step_by(RUN).for_each(|at| shape.extend_from_slice(load::<RUN>(padded, at)));
            shape.truncate(length);
        };
        let rest = walk(padded, |start, end, placeholder| {
            copy(shape, start, end);
            shape.push(placeholder);
        });
        copy(shape, rest, line.len());
    }

    /// Adds `text`, as it is, to a hash.
    #[inline]
    pub fn with(&mut self, hash: u64, text: &[u8]) -> u64 {
        hash_stretch(hash, self.padded(text), 0, text.len(), 0)
    }

    #[inline(always)]
    fn padded(&mut self, line: &[u8]) -> &[u8] {
        let start = if line.is_empty() { Some(0) } else { offset_in(self.block, line) };
        start.and_then(|at| self.block.get(at..at + line.len() + WINDOW)).unwrap_or_else(|| pad(line, &mut self.copy))
    }
}

pub fn text(line: &[u8]) -> Vec<u8> {
    let mut shape = Vec::new();
    Hasher::new(&[]).append_text(line, &mut shape);
    shape
}

#[cold]
fn pad<'a>(line: &[u8], copy: &'a mut Vec<u8>) -> &'a [u8] {
    copy.clear();
    copy.reserve(line.len() + WINDOW);
    copy.extend_from_slice(line);
    copy.extend_from_slice(&[0; WINDOW]);
    copy
}

#[inline(always)]
fn load<const N: usize>(padded: &[u8], at: usize) -> &[u8; N] {
    padded[at..at + N].try_into().expect("the slice has that length")
}

#[inline(always)]
fn hash_stretch(mut state: u64, padded: &[u8], mut start: usize, end: usize, placeholder: u8) -> u64 {
    static MASKS: [[u8; RUN]; 2] = [[0xff; RUN], [0; RUN]];
    loop {
        let length = (end - start).min(RUN);
        let (run, mask) = (load::<RUN>(padded, start), load::<RUN>(MASKS.as_flattened(), RUN - length));
        let word = |at: usize| u64::from_le_bytes(*load(run, 8 * at)) & u64::from_le_bytes(*load(mask, 8 * at));
        // The four products do not wait for each other, and each is turned so that they cannot cancel out.
        let spread = |at: usize| word(at).wrapping_mul(SPREADER).rotate_left(17 * at as u32 + 9);
        let header = (length as u64) << 3 | u64::from(placeholder);
        state = stir(state, (spread(0) ^ spread(1)).wrapping_add(spread(2) ^ spread(3)).wrapping_add(header));
        start += length;
        if start == end {
            return state;
        }
    }
}

/// Reports each constant stretch with the placeholder after it, and returns where the last stretch starts. `padded`
/// is the line and then a window of any bytes.
#[inline(always)]
fn walk(padded: &[u8], mut stretch: impl FnMut(usize, usize, u8)) -> usize {
    let (length, classes) = (padded.len() - WINDOW, hidden(&CLASSES));
    let (mut base, mut stretch_start, mut word_start, mut carry) = (0, 0, 0, false);
    while base <= length {
        let past_end = u64::MAX.unbounded_shl((length - base).min(WINDOW) as u32);
        let (breaks, variables) = classes.masks(load(padded, base));
        let (breaks, variables) = (breaks | past_end, variables & !past_end);
        // Adding a word's variable bits to its own bits carries into the break that ends it.
        let (sum, overflowed) = (!breaks).overflowing_add(variables);
        let (sum, carried) = sum.overflowing_add(u64::from(carry));
        carry = overflowed | carried;
        let after_last = |breaks: u64| select(breaks == 0, word_start, base + WINDOW - breaks.leading_zeros() as usize);
        let mut ends = sum & breaks;
        while ends != 0 {
            let (start, end) = (after_last(breaks & (ends - 1) & !ends), base + ends.trailing_zeros() as usize);
            // A colon after the word belongs to the sentence.
            let end = end - usize::from(padded[end - 1] == b':');
            stretch(stretch_start, start, placeholder(padded, start, end));
            stretch_start = end;
            ends &= ends - 1;
        }
        word_start = after_last(breaks);
        base += WINDOW;
    }
    stretch_start
}

/// Tells the breaks of a window, and its digits and slashes.
#[derive(Clone, Copy)]
struct Classes {
    low_breaks: ByteRange,
    /// Once the case bit is set.
    brackets: ByteRange,
    variables: ByteRange,
    case_bit: i8x16,
    comma: i8x16,
    equals: i8x16,
}

static CLASSES: Classes = Classes {
    low_breaks: ByteRange::new(0, b')'),
    brackets: ByteRange::new(b'{', b'}'),
    variables: ByteRange::new(b'/', b'9'),
    case_bit: all(0x20),
    comma: all(b','),
    equals: all(b'='),
};

impl Classes {
    /// One bit for each byte.
    #[inline(always)]
    fn masks(&self, window: &[u8; WINDOW]) -> (u64, u64) {
        let (mut breaks, mut variables) = (0, 0);
        for lane in 0..4 {
            let bytes = i8x16::from(load::<16>(window, 16 * lane).map(u8::cast_signed));
            let is_mark = bytes.simd_eq(self.comma) | bytes.simd_eq(self.equals);
            let is_break = self.low_breaks.holds(bytes) | is_mark | self.brackets.holds(bytes | self.case_bit);
            breaks |= u64::from(is_break.to_bitmask()) << (16 * lane);
            variables |= u64::from(self.variables.holds(bytes).to_bitmask()) << (16 * lane);
        }
        (breaks, variables)
    }
}

#[inline(always)]
fn placeholder(padded: &[u8], start: usize, end: usize) -> u8 {
    if (end - start > 4) & (padded[end - 1] != b's') {
        return Placeholder::Other as u8;
    }
    // JSON puts a colon before a number.
    let start = start + usize::from(padded[start] == b':');
    let (head, length) = (u32::from_le_bytes(*load(padded, start)), end - start);
    // The high bit of each of the first four bytes that is no digit.
    let others = ((head ^ 0x3030_3030) & 0x7f7f_7f7f).wrapping_add(0x7676_7676) | head;
    let is_status = (length == 3) & (others & 0x80_8080 == 0) & (head & 0xfe == u32::from(b'4'));
    let (before_last, last) = (padded[end.saturating_sub(2)], padded[end - 1]);
    let is_long = before_last.is_ascii_digit() | ((before_last == b'm') & (others & 0x8080_8080 == 0) & (length >= 6));
    let is_seconds = (last == b's') & is_long & ((head as u8).wrapping_sub(b'1') < 9);
    let status = Placeholder::ClientError as u8 + (head as u8 & 1);
    select(is_status, status, select(is_seconds, Placeholder::Seconds as u8, Placeholder::Other as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placeholder(word: &[u8]) -> Placeholder {
        match word.trim_prefix(b":") {
            [b'4', b'0'..=b'9', b'0'..=b'9'] => Placeholder::ClientError,
            [b'5', b'0'..=b'9', b'0'..=b'9'] => Placeholder::ServerError,
            [b'1'..=b'9', b's'] | [b'1'..=b'9', .., b'0'..=b'9', b's'] => Placeholder::Seconds,
            [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', .., b'm', b's'] => Placeholder::Seconds,
            _ => Placeholder::Other,
        }
    }

    fn plain_shape(line: &[u8]) -> Vec<u8> {
        let words = line.chunk_by(|&a, &b| !is_break(a) && !is_break(b));
        words
            .flat_map(|word| match word.strip_suffix(b":") {
                _ if !word.iter().any(|&b| matches!(b, b'/'..=b'9')) => word.to_vec(),
                Some(word) => vec![placeholder(word) as u8, b':'],
                None => vec![placeholder(word) as u8],
            })
            .collect()
    }

    #[test]
    fn masks_words_with_digits_or_slashes() {
        assert_eq!(text(b"GET /bins: (1.5s) 503 pod=\"a-1\" in 12ms"), b"GET \x01: (\x04) \x03 pod=\"\x01\" in \x01");
    }

    #[test]
    fn agrees_with_a_plain_reading_and_hashes_the_shape_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut shapes = std::collections::HashMap::new();
        let mut hashes = std::collections::HashMap::new();
        for _ in 0..20_000 {
            let alphabet: &[u8] = random
                .choice([&b"ab 5s/:=\xff["[..], b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 ", b"a1 ", b"0455ms "])
                .unwrap();
            let longest = random.choice([12, 200]).unwrap();
            let line: Vec<u8> = (0..random.usize(..longest)).map(|_| *random.choice(alphabet).unwrap()).collect();
            let block = [&line[..], &[random.u8(..); 100]].concat();
            let hash = |line: &[u8]| Hasher::new(&block).hash(line);
            assert_eq!(hash(&block[..line.len()]), hash(&line));
            assert_eq!(text(&line), plain_shape(&line));
            assert_eq!(*hashes.entry(text(&line)).or_insert(hash(&line)), hash(&line));
            assert_eq!(*shapes.entry(hash(&line)).or_insert(text(&line)), text(&line));
        }
    }
}
