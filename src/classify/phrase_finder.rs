//! Finds which of hundreds of phrases a text holds, in any ASCII letter case.
//!
//! An automaton waits for a table look-up at every byte. This looks at every fourth place, and its look-ups do not wait
//! for each other.

use memchr::memmem::Finder;

use super::shape::Placeholder;
use crate::hash::{HashedMap, SPREADER, mix};
use crate::query::fold_case;

const STEP: usize = 4;
/// Few shapes have these, and the shortest of the rules' phrases are little else.
const RARE: [u8; 3] = [Placeholder::ClientError as u8, Placeholder::ServerError as u8, Placeholder::Seconds as u8];

/// A phrase, and a place in it.
type Holder = (usize, usize);

/// Phrases are named by their place in the list that it was made from.
#[derive(Default)]
pub struct PhraseFinder {
    phrases: Vec<Vec<u8>>,
    long: Samples<8>,
    medium: Samples<4>,
    /// Too short to sample, and found by a rare byte.
    anchored: Vec<Holder>,
    short: Vec<(usize, Finder<'static>)>,
    folded: Vec<u8>,
}

/// Wherever a phrase stands, one of its last [`STEP`] runs of `LENGTH` bytes starts at a multiple of that.
struct Samples<const LENGTH: usize> {
    /// Each run picks a slot, and sets one of its bits.
    slots: Box<[u8; 1 << 14]>,
    /// By run.
    holders: HashedMap<Vec<Holder>>,
}

impl PhraseFinder {
    pub fn new(phrases: &[Vec<u8>]) -> Self {
        let mut finder = Self::default();
        for (id, phrase) in phrases.iter().map(|phrase| phrase.to_ascii_lowercase()).enumerate() {
            if !finder.long.add(id, &phrase) && !finder.medium.add(id, &phrase) {
                match phrase.iter().position(|byte| RARE.contains(byte)) {
                    Some(at) => finder.anchored.push((id, at)),
                    None => finder.short.push((id, Finder::new(&phrase).into_owned())),
                }
            }
            finder.phrases.push(phrase);
        }
        finder
    }

    /// A phrase can be `found` more than once.
    #[inline(never)]
    pub fn find(&mut self, text: &[u8], found: &mut dyn FnMut(usize)) {
        let text = fold_case(text, &mut self.folded);
        let confirm = &mut |holders: &[Holder], at: usize| {
            for &(id, inside) in holders {
                if at.checked_sub(inside).is_some_and(|start| text[start..].starts_with(&self.phrases[id])) {
                    found(id);
                }
            }
        };
        self.long.find(text, confirm);
        self.medium.find(text, confirm);
        memchr::memchr3_iter(RARE[0], RARE[1], RARE[2], text).for_each(|at| confirm(&self.anchored, at));
        self.short.iter().filter(|(_, finder)| finder.find(text).is_some()).for_each(|(id, _)| found(*id));
    }
}

impl<const LENGTH: usize> Default for Samples<LENGTH> {
    fn default() -> Self {
        Self { slots: Box::new([0; _]), holders: HashedMap::default() }
    }
}

impl<const LENGTH: usize> Samples<LENGTH> {
    /// Returns whether the phrase is long enough.
    fn add(&mut self, id: usize, phrase: &[u8]) -> bool {
        let Some(first) = phrase.len().checked_sub(LENGTH + STEP - 1) else { return false };
        for (at, run) in phrase.array_windows().enumerate().skip(first) {
            let key = Self::key(run);
            let (slot, bit) = Self::place(key);
            self.slots[slot] |= 1 << bit;
            self.holders.entry(mix(key, 0)).or_default().push((id, at));
        }
        true
    }

    #[inline(always)]
    fn key(run: &[u8; LENGTH]) -> u64 {
        let mut word = [0; 8];
        word[..LENGTH].copy_from_slice(run);
        u64::from_le_bytes(word).wrapping_mul(SPREADER)
    }

    #[inline(always)]
    fn place(key: u64) -> (usize, u32) {
        ((key >> 50) as usize, (key >> 47) as u32 & 7)
    }

    /// Tells `confirm` of each place where a phrase's run may stand.
    #[inline(never)]
    fn find(&self, text: &[u8], confirm: &mut dyn FnMut(&[Holder], usize)) {
        const AT_ONCE: usize = 4;
        let slots = &*self.slots;
        let key_at = |text: &[u8], at: usize| Self::key(text[at..].first_chunk().expect("the run is within the text"));
        let is_taken = |key: u64| {
            let (slot, bit) = Self::place(key);
            u32::from(slots[slot]) >> bit
        };
        let mut at = 0;
        while at + LENGTH <= text.len() {
            if let Some(runs) = text[at..].first_chunk::<{ (AT_ONCE - 1) * STEP + 8 }>()
                && (0..AT_ONCE).fold(0, |any, run| any | is_taken(key_at(runs, run * STEP))) & 1 == 0
            {
                at += AT_ONCE * STEP;
                continue;
            }
            let key = key_at(text, at);
            if is_taken(key) & 1 == 1 {
                confirm(self.holders.get(&mix(key, 0)).map_or(&[], Vec::as_slice), at);
            }
            at += STEP;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_a_plain_search() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let text: Vec<u8> = (0..random.usize(1..80)).map(|_| b"aAb \x01\x03"[random.usize(..6)]).collect();
            let phrase = |_| {
                let start = random.usize(..text.len());
                let mut phrase = text[start..text.len().min(start + random.usize(1..20))].to_ascii_uppercase();
                let at = random.usize(..2 * phrase.len());
                phrase.get_mut(at).into_iter().for_each(|byte| *byte = b'b');
                phrase
            };
            let phrases: Vec<Vec<u8>> = (0..30).map(phrase).collect();
            let is_there = |phrase: &[u8]| text.windows(phrase.len()).any(|part| part.eq_ignore_ascii_case(phrase));
            let expected: BTreeSet<usize> = (0..30).filter(|&id| is_there(&phrases[id])).collect();
            let mut found = BTreeSet::new();
            PhraseFinder::new(&phrases).find(&text, &mut |id| _ = found.insert(id));
            assert_eq!(found, expected);
        }
    }
}
