//! The patterns of a set of records, by frequency.

use super::groups::{group_of, total, within};
use super::{Engine, Host, State};
use crate::api::{Failure, Pattern, PatternCount, Patterns, Scope};
use crate::index::Records;
use crate::query;
use crate::sorting::Arrange;

impl<H: Host> Engine<H> {
    pub(super) async fn patterns(&self, scope: &Scope, rarest_first: bool, limit: u32) -> Result<Patterns, Failure> {
        let records = self.in_scope(scope).await?;
        let state = self.state();
        let (kinds, mut groups) = (&state.index.kinds, state.ranked_patterns(&records, rarest_first));
        let total = groups.len() as u32;
        groups.truncate(limit as usize);
        let group_of = group_of(kinds.ids().len(), groups.iter().map(|(_, kinds)| kinds));
        let spreads = state.spreads(&records, groups.len(), &group_of);
        let patterns = groups.iter().zip(spreads).map(|((count, members), spread)| {
            let (id, template) = kinds.pattern(members[0]).clone();
            let query = within(scope, &query::equals("pattern", &id));
            Pattern { id, template, example: kinds.get(members[0]).example.clone(), count: *count, query, spread }
        });
        Ok(Patterns { total, patterns: patterns.collect() })
    }

    pub(super) async fn pattern_counts(&self, scope: &Scope) -> Result<Vec<PatternCount>, Failure> {
        let records = self.in_scope(scope).await?;
        let state = self.state();
        let counted = state.ranked_patterns(&records, false).into_iter().map(|(count, members)| {
            let (id, template) = state.index.kinds.pattern(members[0]).clone();
            PatternCount { id, template, count }
        });
        Ok(counted.collect())
    }
}

impl State {
    /// How many of `records` each pattern has, and its kinds.
    #[inline(never)]
    fn ranked_patterns(&self, records: &Records, rarest_first: bool) -> Vec<(u32, Vec<u32>)> {
        let counts = self.index.count_by_kind(records);
        let mut groups: Vec<(u32, Vec<u32>)> =
            self.kinds_by_pattern(&counts).into_values().map(|kinds| (total(&kinds, &counts), kinds)).collect();
        groups.arrange_by_key(|(count, kinds)| {
            (if rarest_first { i64::from(*count) } else { -i64::from(*count) }, kinds[0])
        });
        groups
    }
}
