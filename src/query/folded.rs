//! Finds a phrase in any ASCII letter case. Folding the text for `memmem` is many times faster in wasm than a regex.

use memchr::arch::all::packedpair::Pair;
use memchr::memmem::Finder;
use wide::i8x16;

use crate::vectors::{ByteRange, hidden, splat};

const CASE_BIT: u8 = 0x20;
const LEAST_STRETCH: usize = 64;
const MOST_STRETCH: usize = 16 << 10;

#[derive(Clone)]
pub struct Folded {
    finder: Finder<'static>,
    /// The places of two rare bytes of the phrase. Only the text around their like is folded.
    rare: [usize; 2],
    has_letters: bool,
}

impl Folded {
    pub fn new(phrase: &str) -> Self {
        let phrase = phrase.to_ascii_lowercase();
        let rare = Pair::new(phrase.as_bytes()).map_or([0, 0], |pair| [pair.index1(), pair.index2()].map(usize::from));
        let has_letters = phrase.bytes().any(|byte| byte.is_ascii_alphabetic());
        Self { finder: Finder::new(&phrase).into_owned(), rare, has_letters }
    }

    pub fn length(&self) -> usize {
        self.finder.needle().len()
    }

    /// Where the first hit from `from` on ends. `buffer` is only room to work in.
    #[inline(never)]
    pub fn end_of_next(&self, text: &[u8], mut from: usize, buffer: &mut Vec<u8>) -> Option<usize> {
        if !self.has_letters {
            return Some(from + self.finder.find(text.get(from..)?)? + self.length());
        }
        let mut stretch = LEAST_STRETCH;
        while from + self.length() <= text.len() {
            let start = self.first_possible_start(text, from);
            // Where the pair is common, longer stretches spare the starting and stopping.
            stretch = if start - from < stretch { (2 * stretch).min(MOST_STRETCH) } else { LEAST_STRETCH };
            from = start + stretch.max(self.length());
            let folded = fold_case(&text[start..text.len().min(from + self.length().next_multiple_of(16))], buffer);
            if let Some(at) = self.finder.find(folded) {
                return Some(start + at + self.length());
            }
        }
        None
    }

    #[inline(always)]
    fn first_possible_start(&self, text: &[u8], from: usize) -> usize {
        let [one, other] = self.rare;
        let (needle, case_bit) = (self.finder.needle(), splat(CASE_BIT));
        let wanted = [splat(needle[one] | CASE_BIT), splat(needle[other] | CASE_BIT)];
        let chunks = |offset: usize| text[from + offset..].as_chunks::<16>().0.as_chunks::<4>().0;
        let passed = chunks(one).iter().zip(chunks(other)).take_while(|(ones, others)| {
            let like = |bytes: [u8; 16], wanted| (bytemuck::cast::<_, i8x16>(bytes) | case_bit).simd_eq(wanted);
            let pairs = |at: usize| like(ones[at], wanted[0]) & like(others[at], wanted[1]);
            (pairs(0) | pairs(1) | pairs(2) | pairs(3)).to_bitmask() == 0
        });
        from + 64 * passed.count()
    }
}

/// A build for size does not vectorise a plain loop.
pub fn fold_case<'a>(text: &[u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    if buffer.len() < text.len() {
        buffer.resize(text.len(), 0);
    }
    let ((from, rest), (to, room)) = (text.as_chunks::<16>(), buffer[..text.len()].as_chunks_mut::<16>());
    let (capitals, case_bit) = (hidden(&const { ByteRange::new(b'A', b'Z') }), splat(CASE_BIT));
    for (from, to) in from.iter().zip(to) {
        let bytes: i8x16 = bytemuck::cast(*from);
        *to = bytemuck::cast(bytes | (capitals.holds(bytes) & case_bit));
    }
    rest.iter().zip(room).for_each(|(from, to)| *to = from.to_ascii_lowercase());
    &buffer[..text.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let alphabet =
                random.choice(["aAbB", "aB[{ @`1", "50.", "........................qQz"]).unwrap().as_bytes();
            let mut some = |most: usize| {
                Vec::from_iter((0..random.usize(..most)).map(|_| alphabet[random.usize(..alphabet.len())]))
            };
            let (phrase, before, after, from) = (some(90), some(900), some(90), some(70).len());
            let phrase = &phrase[..phrase.len().min(if from % 2 == 0 { 4 } else { 90 })];
            let text = [&before[..], &phrase.to_ascii_uppercase()[from % 3 / 2 * phrase.len()..], &after].concat();
            let expected = (from + phrase.len()..=text.len())
                .find(|&end| text[end - phrase.len()..end].eq_ignore_ascii_case(phrase));
            assert_eq!(
                Folded::new(str::from_utf8(phrase).unwrap()).end_of_next(&text, from, &mut Vec::new()),
                expected
            );
        }
    }
}
