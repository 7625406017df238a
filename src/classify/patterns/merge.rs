//! Finds the plain words that are values: those at a place where outlines that are otherwise the same differ.

use std::ops::Range;

use super::outline::{MAX_PARTS, Outline, VALUE};
use crate::hash::HashedMap;

/// A name at the end of a message can have this many words.
const MAX_LAST_PARTS: usize = 3;

/// The group of each outline, named by its first member.
pub fn groups(mut outlines: Vec<Outline>) -> Vec<usize> {
    let mut leaders: Vec<usize> = (0..outlines.len()).collect();
    let mut open: Vec<usize> = leaders.iter().copied().filter(|&at| !outlines[at].is_structured).collect();
    // From the end, since a merge there can leave outlines that differ in only one earlier place.
    for start in (0..MAX_PARTS).rev() {
        let one_part = |length| (start < length).then_some(start..start + 1);
        merge_at(&mut outlines, &mut open, &mut leaders, one_part);
        let last_parts = |length| (start < length && length - start <= MAX_LAST_PARTS).then_some(start..length);
        merge_at(&mut outlines, &mut open, &mut leaders, last_parts);
    }
    for at in 0..leaders.len() {
        // A leader comes before its members, so it is settled already.
        leaders[at] = leaders[leaders[at]];
    }
    leaders
}

/// `place` says where the gap is in an outline of some length. Those that join another leave `open`.
fn merge_at(
    outlines: &mut [Outline],
    open: &mut Vec<usize>,
    leaders: &mut [usize],
    place: impl Fn(usize) -> Option<Range<usize>>,
) {
    let key_of = |&at: &usize| Some((at, outlines[at].key_without(place(outlines[at].parts.len())?)));
    let (mut gaps, mut members, mut known) = (Vec::new(), Vec::new(), HashedMap::default());
    for (at, key) in likely_shared(open.iter().filter_map(key_of).collect()) {
        let parts = &outlines[at].parts;
        let Some(place) = place(parts.len()) else { continue };
        let gap = *known.entry(key).or_insert_with(|| {
            gaps.push(Gap::new(at, &parts[..place.start], &parts[place.end..]));
            gaps.len() - 1
        });
        gaps[gap].add(&parts[place.clone()]);
        members.push((at, gap, place));
    }
    for (at, gap, place) in members.into_iter().filter(|(_, gap, _)| gaps[*gap].holds_value()) {
        leaders[at] = gaps[gap].leader;
        let parts = &mut outlines[at].parts;
        parts.splice(place, [VALUE]);
        parts.dedup_by(|next, last| *next == VALUE && *last == VALUE);
    }
    open.retain(|&at| leaders[at] == at);
}

/// Drops most of those whose key no other has. Its table fits the processor's cache, which a map of all would not.
fn likely_shared(mut keyed: Vec<(usize, u64)>) -> Vec<(usize, u64)> {
    let mut words = vec![[0u32; 2]; (keyed.len() / 2).next_power_of_two()];
    let mask = words.len() - 1;
    let place = |key: u64| ((key >> 32) as usize & mask, 1 << (key >> 59));
    for (word, bit) in keyed.iter().map(|(_, key)| place(*key)) {
        let [once, twice] = words[word];
        words[word] = [once | bit, twice | (once & bit)];
    }
    keyed.retain(|(_, key)| matches!(place(*key), (word, bit) if words[word][1] & bit != 0));
    keyed
}

/// What the outlines with the same surroundings have at one place.
struct Gap {
    leader: usize,
    words_before: usize,
    words_after: usize,
    fillers: usize,
    has_value: bool,
    has_phrase: bool,
}

impl Gap {
    fn new(leader: usize, before: &[u64], after: &[u64]) -> Self {
        let [words_before, words_after] = [before, after].map(|parts| parts.iter().filter(|&&it| it != VALUE).count());
        Self { leader, words_before, words_after, fillers: 0, has_value: false, has_phrase: false }
    }

    fn add(&mut self, filler: &[u64]) {
        self.fillers += 1;
        self.has_value |= filler == [VALUE];
        self.has_phrase |= filler.len() > 1;
    }

    /// The fewer words agree, the more different fillers it takes. A message's first word is seldom a value.
    fn holds_value(&self) -> bool {
        let needed = match self.words_before + self.words_after {
            0 => return false,
            1 => 30,
            _ if self.has_value && !self.has_phrase && self.words_before > 0 => 2,
            _ if self.words_before == 0 => 4,
            2 => 8,
            _ if self.has_phrase => 4,
            _ => 3,
        };
        self.fillers >= needed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shared_key_is_kept_and_few_others() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut keys: Vec<u64> = (0..5000).map(|_| random.u64(..)).collect();
        keys.extend_from_within(..100);
        let kept = likely_shared(keys.into_iter().enumerate().collect());
        assert_eq!(kept.iter().filter(|(at, _)| at % 5000 < 100).count(), 200);
        assert!(kept.len() < 600, "{}", kept.len());
    }
}
