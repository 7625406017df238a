//! The histogram over time, and the marks along the scrollbar.

use super::State;
use crate::api::{Bucket, Micros, Strays, Timeline, TrackCell};
use crate::index::Kinds;
use crate::query::short_time;
use crate::time::{DAY, round_steps};

const MOST_BUCKETS: u32 = 2000;
const MOST_CELLS: u32 = 4000;

impl State {
    #[inline(never)]
    pub(super) fn timeline(&mut self, buckets: u32, track_cells: u32) -> Timeline {
        let mut timeline = Timeline { track: self.track(track_cells.min(MOST_CELLS)), ..Timeline::default() };
        let Some((first, last)) = (buckets > 0).then(|| self.main_span(&self.view.matched)).flatten() else {
            return timeline;
        };
        let count = |step: Micros| last.div_euclid(step) - first.div_euclid(step) + 1;
        let step =
            round_steps().find(|&step| count(step) <= buckets.clamp(2, MOST_BUCKETS).into()).unwrap_or(DAY << 20);
        (timeline.start, timeline.step) = (first - first.rem_euclid(step), step);
        timeline.buckets = vec![Bucket::default(); count(step) as usize];
        let (start, end) = (timeline.start, timeline.start + step * count(step));
        let kinds = &self.index.kinds;
        self.index.for_each_block(&self.view.matched, &mut |picked| {
            let bucket_of = |time: Micros| (start..end).contains(&time).then(|| ((time - start) / step) as usize);
            let ends = picked.block.full_time_span().map(|(first, last)| (bucket_of(first), bucket_of(last)));
            if let Some((Some(only), _)) = ends.filter(|(first, last)| first == last) {
                return count_in(&mut timeline.buckets[only], picked.kinds, kinds);
            }
            for (&at, &kind) in picked.places.iter().zip(picked.kinds) {
                let time = picked.block.times.instants.get(at as usize);
                match bucket_of(time) {
                    _ if !kinds.facts(kind).clock.has_time() => {}
                    Some(bucket) => count_in(&mut timeline.buckets[bucket], &[kind], kinds),
                    None if time < start => {
                        note_stray(&mut timeline.earlier, time, Ord::max, || format!("time<{}", short_time(start)))
                    }
                    None => note_stray(&mut timeline.later, time, Ord::min, || format!("time>={}", short_time(end))),
                }
            }
        });
        timeline
    }

    fn track(&mut self, cells: u32) -> Vec<TrackCell> {
        if cells == 0 {
            return Vec::new();
        }
        let problems = self.positions_of("is:problem", &self.view.matched.clone());
        let (view, rows) = (&self.view, u64::from(self.view.status.rows));
        let (mut passed, mut start) = (0, 0);
        let cell = |cell: u32| {
            let row = (u64::from(cell) + 1) * rows / u64::from(cells);
            if row == passed {
                return TrackCell::default();
            }
            let last = view.shown.select(row as u32 - 1).unwrap_or(u32::MAX - 1);
            let positions = std::mem::replace(&mut start, last + 1)..=last;
            passed = row;
            TrackCell {
                problem: problems.range(positions.clone()).next().is_some(),
                hit: view.hits.range(positions).next().is_some(),
            }
        };
        (0..cells).map(cell).collect()
    }
}

#[inline(always)]
fn count_in(bucket: &mut Bucket, records: &[u32], kinds: &Kinds) {
    let mut problems = 0;
    for facts in records.iter().map(|&kind| kinds.facts(kind)) {
        bucket.levels[facts.level as usize] += 1;
        problems += u32::from(facts.is_problem);
    }
    bucket.problems += problems;
}

fn note_stray(
    strays: &mut Option<Strays>,
    time: Micros,
    nearer: fn(Micros, Micros) -> Micros,
    query: impl FnOnce() -> String,
) {
    let strays = strays.get_or_insert_with(|| Strays { count: 0, nearest: time, query: query() });
    (strays.count, strays.nearest) = (strays.count + 1, nearer(strays.nearest, time));
}
