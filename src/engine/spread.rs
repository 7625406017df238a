//! Where groups of records lie in time.

use super::State;
use crate::api::{LevelCounts, Micros, Spread};
use crate::index::{Picked, RecordId, Records, even_sample};

const SPARKLINE_STEPS: usize = 24;
/// Of the records, at most this share at either end can be strays.
const STRAY_SHARE: usize = 50;

/// A [`Spread`] in the making, flat so that counting a record takes no branch.
#[derive(Clone)]
struct Tally {
    first: Micros,
    last: Micros,
    example: RecordId,
    levels: LevelCounts,
    steps: [u32; SPARKLINE_STEPS],
}

impl Tally {
    const EMPTY: Self =
        Self { first: Micros::MAX, last: Micros::MIN, example: RecordId::MAX, levels: [0; _], steps: [0; _] };
}

impl State {
    /// The spread of `records` in each of `groups` groups; `group_of` has each kind's.
    #[inline(never)]
    pub(super) fn spreads(&self, records: &Records, groups: usize, group_of: &[Option<u32>]) -> Vec<Spread> {
        let mut tallies = vec![Tally::EMPTY; groups];
        let (start, end) = self.main_span(records).unwrap_or_default();
        let steps_per_micro = SPARKLINE_STEPS as f64 / (end - start + 1) as f64;
        let step_of = |time: Micros| (((time - start) as f64 * steps_per_micro) as usize).min(SPARKLINE_STEPS - 1);
        let counts = self.index.kinds.counts().iter().zip(group_of);
        let in_groups: u32 = counts.filter(|(_, group)| group.is_some()).map(|(count, _)| count).sum();
        // Sifting by kind is several times quicker than picking records one by one.
        let few = (u64::from(in_groups) < records.len() / 2)
            .then(|| self.index.of_kinds(records, &Vec::from_iter(group_of.iter().map(Option::is_some))));
        self.index.for_each_block(few.as_ref().unwrap_or(records), &mut |Picked { block, places, kinds }| {
            let ends = block.times.span.map(|(first, last)| (step_of(first), step_of(last)));
            let only_step = ends.filter(|(first, last)| first == last).map(|ends| ends.0);
            let tallies = tallies.as_mut_slice();
            for (&at, &kind) in places.iter().zip(kinds) {
                let Some(group) = group_of[kind as usize] else { continue };
                let (tally, facts) = (&mut tallies[group as usize], self.index.kinds.facts(kind));
                tally.levels[facts.level as usize] += 1;
                tally.example = tally.example.min(block.first_record + at);
                if facts.clock.has_time() {
                    let time = block.times.instants.get(at as usize);
                    (tally.first, tally.last) = (tally.first.min(time), tally.last.max(time));
                    tally.steps[only_step.unwrap_or_else(|| step_of(time))] += 1;
                }
            }
        });
        let spread = |Tally { first, last, example, levels, steps }| Spread {
            levels,
            first: (first <= last).then_some(first),
            last: (first <= last).then_some(last),
            sparkline: steps.to_vec(),
            example: (example != RecordId::MAX).then(|| self.index.entry(example).place()),
        };
        tallies.into_iter().map(spread).collect()
    }

    /// The first and last time of `records`, without a few that lie much further away than the rest spans.
    #[inline(never)]
    pub(super) fn main_span(&self, records: &Records) -> Option<(Micros, Micros)> {
        const SAMPLES: u64 = 2000;
        let samples = even_sample(records, SAMPLES).chain(records.min());
        let mut times: Vec<Micros> = samples.filter_map(|record| self.index.time(self.index.entry(record))).collect();
        times.sort_unstable();
        let trimmed = if times.len() < 10 { 0 } else { (times.len() / STRAY_SHARE).max(2) };
        let (low, high) = match times[trimmed..times.len() - trimmed] {
            [low, .., high] if trimmed > 0 => (low, high),
            _ => (Micros::MIN / 8, Micros::MAX / 8),
        };
        let reach = (3 * (high - low)).max(crate::time::MINUTE);
        let near = low - reach..=high + reach;
        // Only the blocks that could widen the span are gone through.
        let mut span: Option<(Micros, Micros)> = None;
        let blocks = self.index.blocks_holding(records);
        for block in blocks.first().into_iter().chain(blocks.iter().rev()).map(|&block| &self.index.blocks[block]) {
            if block.times.span.is_some_and(|(first, last)| span.is_none_or(|span| first < span.0 || last > span.1)) {
                let times = records.range(block.records()).filter_map(|record| self.index.time(block.entry(record)));
                for time in times.filter(|time| near.contains(time)) {
                    span = Some(span.map_or((time, time), |span| (span.0.min(time), span.1.max(time))));
                }
            }
        }
        span
    }
}
