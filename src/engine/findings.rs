//! The findings of a set of records, most important first.

use std::cmp::Reverse;

use super::groups::{group_of, within};
use super::{Engine, Host};
use crate::api::{Failure, Finding, Level, Scope, Severity, Spread};

const RULE_WEIGHT: u32 = 10;

impl<H: Host> Engine<H> {
    pub(super) async fn findings(&self, scope: &Scope) -> Result<Vec<Finding>, Failure> {
        let records = self.in_scope(scope).await?;
        let state = self.state();
        let counts = state.index.count_by_kind(&records);
        let groups = state.kinds_by_finder(&counts);
        let spreads = state.spreads(&records, groups.len(), &group_of(counts.len(), groups.values()));
        let is_whole_log = records.len() == state.index.included().len();
        let findings = groups.iter().zip(spreads).map(|((&finder, kinds), spread)| {
            let finding = state.finding(finder, kinds, &counts);
            let mut reason = state.observations(kinds, &counts, finding.severity, &spread);
            // The end of a filtered span says nothing of the log's.
            if is_whole_log && finding.severity == Severity::Problem && lasts_to_the_end(&spread) {
                reason += "Still occurring near the end. ";
            }
            reason += &finding.reason;
            let weight = state.index.kinds.rule(kinds[0]).map_or(1, |rule| rule.weight.unwrap_or(RULE_WEIGHT));
            (weight, Finding { query: within(scope, &finding.query), reason, spread, ..finding })
        });
        let mut findings: Vec<(u32, Finding)> = findings.collect();
        findings.sort_by_cached_key(|(weight, finding)| importance(finding, *weight));
        Ok(findings.into_iter().map(|(_, finding)| finding).collect())
    }
}

/// Lowest first: by severity, with what ended the program ahead, then by weighted count.
fn importance(finding: &Finding, weight: u32) -> impl Ord + use<> {
    let is_fatal = finding.spread.levels[Level::Fatal as usize] > 0;
    (finding.severity, !is_fatal, Reverse(u64::from(weight) * u64::from(finding.count)), finding.spread.example)
}

fn lasts_to_the_end(spread: &Spread) -> bool {
    spread.sparkline.iter().filter(|&&count| count > 0).count() > 2 && spread.sparkline.last() > Some(&0)
}
