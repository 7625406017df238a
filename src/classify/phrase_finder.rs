//! Finds which of hundreds of phrases a text holds, in any ASCII letter case.
//!
//! An automaton waits for a table look-up at every byte. This looks at every second or fourth place, and its look-ups
//! do not wait for each other.

use memchr::memmem::Finder;

use crate::hash::{HashedMap, SPREADER, mix};
use crate::query::fold_case;

/// Phrases are named by their place in the list that it was made from.
#[derive(Default)]
pub struct PhraseFinder {
    phrases: Vec<Vec<u8>>,
    long: Samples<8, 4>,
    medium: Samples<4, 2>,
    short: Vec<(usize, Finder<'static>)>,
    folded: Vec<u8>,
}

/// Wherever a phrase stands, one of its last `STEP` runs of `LENGTH` bytes starts at a multiple of `STEP`.
struct Samples<const LENGTH: usize, const STEP: usize> {
    /// Whether any run has this slot.
    is_taken: Box<[bool; 1 << 16]>,
    /// Each phrase that has the run, and where.
    holders: HashedMap<Vec<(usize, usize)>>,
}

impl PhraseFinder {
    pub fn new(phrases: &[Vec<u8>]) -> Self {
        let mut finder = Self::default();
        for (id, phrase) in phrases.iter().map(|phrase| phrase.to_ascii_lowercase()).enumerate() {
            if !finder.long.add(id, &phrase) && !finder.medium.add(id, &phrase) {
                finder.short.push((id, Finder::new(&phrase).into_owned()));
            }
            finder.phrases.push(phrase);
        }
        finder
    }

    /// A phrase can be `found` more than once.
    #[inline(never)]
    pub fn find(&mut self, text: &[u8], found: &mut dyn FnMut(usize)) {
        let text = fold_case(text, &mut self.folded);
        self.long.find(text, &self.phrases, found);
        self.medium.find(text, &self.phrases, found);
        self.short.iter().filter(|(_, finder)| finder.find(text).is_some()).for_each(|(id, _)| found(*id));
    }
}

impl<const LENGTH: usize, const STEP: usize> Default for Samples<LENGTH, STEP> {
    fn default() -> Self {
        Self { is_taken: Box::new([false; _]), holders: HashedMap::default() }
    }
}

impl<const LENGTH: usize, const STEP: usize> Samples<LENGTH, STEP> {
    /// Returns whether the phrase is long enough.
    fn add(&mut self, id: usize, phrase: &[u8]) -> bool {
        let Some(first) = phrase.len().checked_sub(LENGTH + STEP - 1) else { return false };
        for (at, run) in phrase.array_windows().enumerate().skip(first) {
            let (slot, key) = Self::hash(run);
            self.is_taken[slot] = true;
            self.holders.entry(mix(key, 0)).or_default().push((id, at));
        }
        true
    }

    #[inline(always)]
    fn hash(run: &[u8; LENGTH]) -> (usize, u64) {
        let mut word = [0; 8];
        word[..LENGTH].copy_from_slice(run);
        let key = u64::from_le_bytes(word).wrapping_mul(SPREADER);
        ((key >> 48) as usize, key)
    }

    #[inline(never)]
    fn find(&self, text: &[u8], phrases: &[Vec<u8>], found: &mut dyn FnMut(usize)) {
        let (mut rest, is_taken) = (text, &*self.is_taken);
        while let Some(run) = rest.first_chunk() {
            let (slot, key) = Self::hash(run);
            if is_taken[slot] {
                self.confirm(key, text, text.len() - rest.len(), phrases, found);
            }
            rest = &rest[STEP..];
        }
    }

    #[inline(never)]
    fn confirm(&self, key: u64, text: &[u8], at: usize, phrases: &[Vec<u8>], found: &mut dyn FnMut(usize)) {
        for &(id, inside) in self.holders.get(&mix(key, 0)).into_iter().flatten() {
            if at.checked_sub(inside).is_some_and(|start| text[start..].starts_with(&phrases[id])) {
                found(id);
            }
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
            let text: Vec<u8> = (0..random.usize(1..80)).map(|_| b"aAb \x01"[random.usize(..5)]).collect();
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
