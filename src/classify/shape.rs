//! A line's shape: its text, with a placeholder for each word that holds a digit or a slash.
//!
//! Millions of records have a few thousand shapes, so rules and patterns are worked out once per shape, and each
//! record costs only a hash.

use wide::u8x16;

use crate::hash::hash_range;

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

fn is_variable(byte: u8) -> bool {
    matches!(byte, b'/'..=b'9')
}

#[inline(always)]
pub fn hash(line: &[u8]) -> u64 {
    let mut state = 0;
    let rest = walk(line, |start, end, placeholder| {
        state = hash_range(state, line, start, end).wrapping_add(placeholder as u64);
    });
    hash_range(state, line, rest, line.len())
}

pub fn text(line: &[u8]) -> Vec<u8> {
    let mut shape = Vec::with_capacity(line.len());
    let rest = walk(line, |start, end, placeholder| {
        shape.extend_from_slice(&line[start..end]);
        shape.push(placeholder as u8);
    });
    shape.extend_from_slice(&line[rest..]);
    shape
}

/// Reports each constant stretch with the placeholder after it, and returns where the last stretch starts.
#[inline(always)]
fn walk(line: &[u8], mut stretch: impl FnMut(usize, usize, Placeholder)) -> usize {
    let (mut stretch_start, mut word_start, mut carry) = (0, 0, false);
    let mut base = 0;
    while base <= line.len() {
        let (breaks, variables) = masks(line, base);
        // Adding a word's variable bits to its own bits carries into the break that ends it.
        let (sum, overflowed) = (!breaks).overflowing_add(variables);
        let (sum, carried) = sum.overflowing_add(u64::from(carry));
        carry = overflowed | carried;
        let mut ends = sum & breaks;
        while ends != 0 {
            let end = ends.trailing_zeros() as usize;
            let earlier_breaks = breaks & !(u64::MAX << end);
            let start =
                if earlier_breaks == 0 { word_start } else { base + 64 - earlier_breaks.leading_zeros() as usize };
            // A colon after the word belongs to the sentence.
            let word_end = base + end - usize::from(line[base + end - 1] == b':');
            stretch(stretch_start, start, placeholder(&line[start..word_end]));
            stretch_start = word_end;
            ends &= ends - 1;
        }
        if breaks != 0 {
            word_start = base + 64 - breaks.leading_zeros() as usize;
        }
        base += 64;
    }
    stretch_start
}

/// One bit for each of 64 bytes from `base`: the breaks, which include all past the end, and the variable bytes.
#[inline(always)]
fn masks(line: &[u8], base: usize) -> (u64, u64) {
    let past_end = u64::MAX.unbounded_shl((line.len() - base).min(64) as u32);
    let Some(last_start) = line.len().checked_sub(16) else {
        let bits = |test: fn(u8) -> bool| line.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(test(byte)));
        return (bits(is_break) | past_end, bits(is_variable));
    };
    let (mut breaks, mut variables) = (0, 0);
    for lane in 0..4 {
        // The last load overlaps the one before, so that no byte past the end is read.
        let wanted = base + 16 * lane;
        let start = wanted.min(last_start);
        let bytes = u8x16::from(line[start..].first_chunk().copied().unwrap_or_default());
        let within = |bytes: u8x16, low: u8, high: u8| {
            let above = bytes - u8x16::splat(low);
            above.min(u8x16::splat(high - low)).simd_eq(above)
        };
        let is = |byte| bytes.simd_eq(u8x16::splat(byte));
        let is_break = within(bytes, 0, b')') | is(b',') | is(b'=') | within(bytes | u8x16::splat(0x20), b'{', b'}');
        let place = |mask: u8x16| (u64::from(mask.to_bitmask()) >> (wanted - start).min(16)) << (16 * lane);
        breaks |= place(is_break);
        variables |= place(within(bytes, b'/', b'9'));
    }
    (breaks | past_end, variables)
}

#[inline(always)]
fn placeholder(word: &[u8]) -> Placeholder {
    // JSON puts a colon before a number.
    match word.strip_prefix(b":").unwrap_or(word) {
        [b'4', b'0'..=b'9', b'0'..=b'9'] => Placeholder::ClientError,
        [b'5', b'0'..=b'9', b'0'..=b'9'] => Placeholder::ServerError,
        [b'1'..=b'9', b's'] | [b'1'..=b'9', .., b'0'..=b'9', b's'] => Placeholder::Seconds,
        [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', .., b'm', b's'] => Placeholder::Seconds,
        _ => Placeholder::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain_shape(line: &[u8]) -> Vec<u8> {
        let words = line.chunk_by(|&a, &b| !is_break(a) && !is_break(b));
        words
            .flat_map(|word| match word.strip_suffix(b":") {
                _ if !word.iter().any(|&b| is_variable(b)) => word.to_vec(),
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
            let alphabet: &[u8] =
                random.choice([&b"ab 5s/:=\xff["[..], b"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1 ", b"a1 "]).unwrap();
            let longest = random.choice([12, 200]).unwrap();
            let line: Vec<u8> = (0..random.usize(..longest)).map(|_| *random.choice(alphabet).unwrap()).collect();
            assert_eq!(text(&line), plain_shape(&line));
            assert_eq!(*hashes.entry(text(&line)).or_insert(hash(&line)), hash(&line));
            assert_eq!(*shapes.entry(hash(&line)).or_insert(text(&line)), text(&line));
        }
    }
}
