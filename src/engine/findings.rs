//! The findings and the patterns of a set of records.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::styled::clipped;
use super::{Engine, Host, State};
use crate::api::{Failure, Finding, Level, Pattern, Patterns, Scope, Severity, Spread};
use crate::index::Finder;
use crate::query;

const TITLE_BYTES: usize = 120;

impl<H: Host> Engine<H> {
    pub(super) async fn findings(&self, scope: &Scope) -> Result<Vec<Finding>, Failure> {
        let records = self.in_scope(scope).await?;
        let state = self.state();
        let counts = state.index.count_by_kind(&records);
        let groups = state.kinds_by_finder(&counts);
        let spreads = state.spreads(&records, groups.len(), &group_of(counts.len(), groups.values()));
        let findings = groups.iter().zip(spreads).map(|((&finder, kinds), spread)| {
            let finding = state.finding(finder, kinds, &counts);
            Finding { query: within(scope, &finding.query), spread, ..finding }
        });
        let mut findings: Vec<Finding> = findings.collect();
        findings.sort_by_cached_key(importance);
        Ok(findings)
    }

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
        groups.sort_by_key(|(count, kinds)| {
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

impl State {
    /// The kinds that have any records, by their finding.
    pub(super) fn kinds_by_finder(&self, counts: &[u32]) -> BTreeMap<Finder, Vec<u32>> {
        group_kinds(counts, |kind| self.index.kinds.finder(kind))
    }

    pub(super) fn kinds_by_pattern(&self, counts: &[u32]) -> BTreeMap<u32, Vec<u32>> {
        group_kinds(counts, |kind| Some(self.index.kinds.patterns().of_kind[kind as usize]))
    }

    /// The finding that a kind belongs to, without its spread.
    pub(super) fn finding_of(&self, kind: u32, counts: &[u32]) -> Option<Finding> {
        let finder = self.index.kinds.finder(kind)?;
        Some(self.finding(finder, self.kinds_by_finder(counts).get(&finder)?, counts))
    }

    /// Without its spread.
    pub(super) fn finding(&self, finder: Finder, members: &[u32], counts: &[u32]) -> Finding {
        let kinds = &self.index.kinds;
        let (id, rule) = (kinds.finding_id(finder), kinds.rule(members[0]));
        let (title, reason) = match rule {
            Some(rule) => (
                titled(
                    &rule.title,
                    members.iter().map(|&kind| (kinds.get(kind).subject.as_str(), counts[kind as usize])),
                ),
                rule.reason.clone(),
            ),
            None => {
                let is_one = members.len() == 1 && counts[members[0] as usize] == 1;
                let wording = if is_one { &kinds.get(members[0]).example } else { &kinds.pattern(members[0]).1 };
                let is_fatal = members.iter().any(|&kind| kinds.facts(kind).level == Level::Fatal);
                let level = if is_fatal { "fatal, which most programs do not survive" } else { "an error" };
                (
                    clipped(wording.trim().as_bytes(), TITLE_BYTES),
                    format!("Logged as {level}. No rule knows this message: read it with the records around it."),
                )
            }
        };
        Finding {
            query: query::equals("finding", &id),
            id,
            title,
            reason,
            severity: rule.map_or(Severity::Problem, |rule| rule.severity),
            count: total(members, counts),
            rule: rule.map(|rule| rule.id.clone()),
            spread: Spread::default(),
        }
    }
}

/// Lowest first: what ended the program, then known problems, then other errors; within each, the frequent.
fn importance(finding: &Finding) -> impl Ord + use<> {
    let is_fatal = finding.spread.levels[Level::Fatal as usize] > 0;
    (finding.severity, !is_fatal, finding.rule.is_none(), Reverse(finding.count), finding.spread.example)
}

/// `Health check failing: etcd, ping and 2 more`.
fn titled<'a>(title: &str, subjects: impl Iterator<Item = (&'a str, u32)>) -> String {
    let mut counts = BTreeMap::<&str, u32>::new();
    subjects
        .filter(|(subject, _)| !subject.is_empty())
        .for_each(|(subject, count)| *counts.entry(subject).or_default() += count);
    let mut subjects: Vec<&str> = counts.keys().copied().collect();
    subjects.sort_by_key(|subject| Reverse(counts[subject]));
    match subjects[..] {
        [] => title.to_owned(),
        [only] => format!("{title}: {only}"),
        [first, second] if first.len() + second.len() < 60 => format!("{title}: {first}, {second}"),
        [first, ..] => format!("{title}: {first} and {} more", subjects.len() - 1),
    }
}

fn group_kinds<K: Ord>(counts: &[u32], key: impl Fn(u32) -> Option<K>) -> BTreeMap<K, Vec<u32>> {
    let mut groups = BTreeMap::<K, Vec<u32>>::new();
    for (kind, _) in (0..).zip(counts).filter(|(_, count)| **count > 0) {
        key(kind).into_iter().for_each(|key| groups.entry(key).or_default().push(kind));
    }
    groups
}

fn group_of<'a>(kinds: usize, groups: impl Iterator<Item = &'a Vec<u32>>) -> Vec<Option<u32>> {
    let mut group_of = vec![None; kinds];
    (0..)
        .zip(groups)
        .for_each(|(group, members)| members.iter().for_each(|&kind| group_of[kind as usize] = Some(group)));
    group_of
}

pub fn total(members: &[u32], counts: &[u32]) -> u32 {
    members.iter().map(|&kind| counts[kind as usize]).sum()
}

fn within(scope: &Scope, query: &str) -> String {
    match scope {
        Scope::View => query.to_owned(),
        Scope::Query(outer) => query::both(outer, query),
    }
}
