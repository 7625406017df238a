//! Where groups of records lie in time.

use super::State;
use crate::api::{Micros, Spread};
use crate::index::Records;

const SPARKLINE_STEPS: usize = 24;
/// Of the records, at most this share at either end can be strays.
const STRAY_SHARE: usize = 50;

impl State {
    /// The spread of `records` in each of `groups` groups; `group_of` has each kind's.
    #[inline(never)]
    pub(super) fn spreads(&self, records: &Records, groups: usize, group_of: &[Option<u32>]) -> Vec<Spread> {
        let mut spreads = vec![Spread { sparkline: vec![0; SPARKLINE_STEPS], ..Spread::default() }; groups];
        let (start, end) = self.main_span(records).unwrap_or_default();
        let steps_per_micro = SPARKLINE_STEPS as f64 / (end - start + 1) as f64;
        self.index.for_each(records, |entry| {
            let kind = entry.kind();
            let Some(group) = group_of[kind as usize] else { return };
            let (spread, facts) = (&mut spreads[group as usize], self.index.kinds.facts(kind));
            spread.levels[facts.level as usize] += 1;
            spread.example.get_or_insert_with(|| entry.place());
            if facts.clock.has_time() {
                let time = entry.nearest_time();
                spread.first = Some(spread.first.map_or(time, |first| first.min(time)));
                spread.last = spread.last.max(Some(time));
                spread.sparkline[(((time - start) as f64 * steps_per_micro) as usize).min(SPARKLINE_STEPS - 1)] += 1;
            }
        });
        spreads
    }

    /// The first and last time of `records`, without a few that lie much further away than the rest spans.
    #[inline(never)]
    pub(super) fn main_span(&self, records: &Records) -> Option<(Micros, Micros)> {
        const SAMPLES: u64 = 2000;
        let (mut rest, stride) = (records.iter(), (records.len() / SAMPLES) as usize);
        let samples = std::iter::from_fn(|| rest.nth(stride)).chain(records.min());
        let mut times: Vec<Micros> = samples.filter_map(|record| self.index.time(self.index.entry(record))).collect();
        times.sort_unstable();
        let trimmed = if times.len() < 10 { 0 } else { (times.len() / STRAY_SHARE).max(2) };
        let (low, high) = match times[trimmed..times.len() - trimmed] {
            [low, .., high] if trimmed > 0 => (low, high),
            _ => (Micros::MIN / 8, Micros::MAX / 8),
        };
        let reach = (3 * (high - low)).max(crate::parse::stamp::MINUTE);
        let near = low - reach..=high + reach;
        // Only the blocks that could widen the span are gone through.
        let mut span: Option<(Micros, Micros)> = None;
        let blocks = self.index.blocks_holding(records);
        for block in blocks.first().into_iter().chain(blocks.iter().rev()).map(|&block| &self.index.blocks[block]) {
            if block.time_span.is_some_and(|(first, last)| span.is_none_or(|span| first < span.0 || last > span.1)) {
                let times = records.range(block.records()).filter_map(|record| self.index.time(block.entry(record)));
                for time in times.filter(|time| near.contains(time)) {
                    span = Some(span.map_or((time, time), |span| (span.0.min(time), span.1.max(time))));
                }
            }
        }
        span
    }
}
