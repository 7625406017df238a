//! What one set of records has that another has not.

use std::cmp::Reverse;

use super::groups::total;
use super::{Engine, Host};
use crate::api::{Change, Comparison, Difference, Failure, Severity};
use crate::query;
use crate::sorting::Arrange;
use crate::time::SECOND;

/// A difference's label, query and severity.
type Label = (String, String, Option<Severity>);

/// "Much more frequent" is this many times the baseline's rate, and more than a handful.
const MUCH_MORE: f64 = 3.0;
const HANDFUL: u32 = 5;
/// Of the findings, and of the patterns, with one kind of change.
const MOST_LISTED: usize = 300;

impl<H: Host> Engine<H> {
    pub(super) async fn compare(&self, baseline: &str, current: &str) -> Result<Comparison, Failure> {
        let sides = self.until_current(async || {
            let epoch = self.state().epoch;
            let sides = [self.select(baseline).await?, self.select(current).await?];
            self.state_at(epoch).map(|_| sides)
        });
        let sides = sides.await?;
        let state = &*self.state();
        let [before, now] = sides.each_ref().map(|records| state.index.count_by_kind(records));
        // Rates are per time where both sides have times, else per record.
        let scale = match sides
            .each_ref()
            .map(|records| state.main_span(records).map(|(first, last)| (last - first).max(SECOND)))
        {
            [Some(before), Some(now)] => now as f64 / before as f64,
            _ => sides[1].len() as f64 / sides[0].len().max(1) as f64,
        };
        let difference = |kinds: &[u32], label: &dyn Fn(&[u32]) -> Label| {
            let (baseline, current) = (total(kinds, &before), total(kinds, &now));
            let change = match (baseline, current) {
                (0, _) => Change::New,
                (_, 0) => Change::Gone,
                _ if current >= HANDFUL && f64::from(current) >= MUCH_MORE * scale * f64::from(baseline) => {
                    Change::MoreFrequent
                }
                _ => return None,
            };
            let (label, query, severity) = label(if change == Change::Gone { &before } else { &now });
            Some(Difference { change, label, severity, baseline, current, query })
        };
        let both: Vec<u32> = before.iter().zip(&now).map(|(before, now)| before + now).collect();
        let findings = state.kinds_by_finder(&both).into_iter().filter_map(|(finder, kinds)| {
            difference(&kinds, &|counts| {
                let present: Vec<u32> = kinds.iter().copied().filter(|&kind| counts[kind as usize] > 0).collect();
                let finding = state.finding(finder, &present, counts);
                (finding.title, finding.query, Some(finding.severity))
            })
        });
        let patterns = state.kinds_by_pattern(&both).into_values().filter_map(|kinds| {
            let (id, template) = state.index.kinds.pattern(kinds[0]);
            difference(&kinds, &|_| (template.clone(), query::equals("pattern", id), None))
        });
        let (baseline_records, current_records) = (sides[0].len() as u32, sides[1].len() as u32);
        let mut totals = [0; 3];
        let [findings, patterns] = [findings.collect(), patterns.collect()].map(|found| ranked(found, &mut totals));
        Ok(Comparison { baseline_records, current_records, findings, patterns, totals })
    }
}

fn ranked(mut differences: Vec<Difference>, totals: &mut [u32; 3]) -> Vec<Difference> {
    differences.arrange_by_key(|found| (found.change, found.severity, Reverse(found.current.max(found.baseline))));
    differences.iter().for_each(|found| totals[found.change as usize] += 1);
    differences
        .chunk_by(|a, b| a.change == b.change)
        .flat_map(|alike| alike.iter().take(MOST_LISTED))
        .cloned()
        .collect()
}
