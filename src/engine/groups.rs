//! Sorts kinds into findings and patterns. `counts` has the records of each kind in the set that is looked at.

use std::collections::BTreeMap;

use super::State;
use crate::api::Scope;
use crate::index::Finder;
use crate::query;

impl State {
    /// The kinds that have any records, by their finding.
    pub(super) fn kinds_by_finder(&self, counts: &[u32]) -> BTreeMap<Finder, Vec<u32>> {
        group_kinds(counts, |kind| self.index.kinds.finder(kind))
    }

    pub(super) fn kinds_by_pattern(&self, counts: &[u32]) -> BTreeMap<u32, Vec<u32>> {
        group_kinds(counts, |kind| Some(self.index.kinds.patterns().of_kind[kind as usize]))
    }
}

fn group_kinds<K: Ord>(counts: &[u32], key: impl Fn(u32) -> Option<K>) -> BTreeMap<K, Vec<u32>> {
    let mut groups = BTreeMap::<K, Vec<u32>>::new();
    for (kind, _) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
        key(kind).into_iter().for_each(|key| groups.entry(key).or_default().push(kind));
    }
    groups
}

/// For each kind, its place among `groups`.
pub fn group_of<'a>(kinds: usize, groups: impl Iterator<Item = &'a Vec<u32>>) -> Vec<Option<u32>> {
    let mut group_of = vec![None; kinds];
    (0..)
        .zip(groups)
        .for_each(|(group, members)| members.iter().for_each(|&kind| group_of[kind as usize] = Some(group)));
    group_of
}

pub fn total(members: &[u32], counts: &[u32]) -> u32 {
    members.iter().map(|&kind| counts[kind as usize]).sum()
}

pub fn within(scope: &Scope, query: &str) -> String {
    match scope {
        Scope::View => query.to_owned(),
        Scope::Query(outer) => query::both(outer, query),
    }
}
