//! The patterns of a set of records, by frequency.

use super::groups::{group_of, total, within};
use super::{Engine, Host};
use crate::api::{Failure, Pattern, Patterns, Scope};
use crate::query;
use crate::sorting::Arrange;

impl<H: Host> Engine<H> {
    pub(super) async fn patterns(
        &self,
        scope: &Scope,
        rarest_first: bool,
        limit: Option<u32>,
    ) -> Result<Patterns, Failure> {
        let records = self.in_scope(scope).await?;
        let state = self.state();
        let (kinds, counts) = (&state.index.kinds, state.index.count_by_kind(&records));
        let mut groups: Vec<(u32, Vec<u32>)> =
            state.kinds_by_pattern(&counts).into_values().map(|kinds| (total(&kinds, &counts), kinds)).collect();
        groups.arrange_by_key(|(count, kinds)| {
            (if rarest_first { i64::from(*count) } else { -i64::from(*count) }, kinds[0])
        });
        let all = groups.len() as u32;
        groups.truncate(limit.unwrap_or(all) as usize);
        let spreads =
            state.spreads(&records, groups.len(), &group_of(counts.len(), groups.iter().map(|(_, kinds)| kinds)));
        let patterns = groups.iter().zip(spreads).map(|((count, members), spread)| {
            let (id, template) = kinds.pattern(members[0]).clone();
            let query = within(scope, &query::equals("pattern", &id));
            Pattern { id, template, example: kinds.get(members[0]).example.clone(), count: *count, query, spread }
        });
        Ok(Patterns { total: all, patterns: patterns.collect() })
    }
}
