//! Puts a finding into words: its title, its badge and what its records show.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::State;
use super::groups::total;
use super::styled::clipped;
use crate::api::{Finding, Level, Severity, Spread};
use crate::classify::patterns::headline;
use crate::index::Finder;
use crate::parse::value::format_duration;
use crate::query;
use crate::sorting::Arrange;

const TITLE_BYTES: usize = 120;
const DETAIL_BYTES: usize = 220;
const BADGE_BYTES: usize = 36;
const SUBJECTS_BYTES: usize = 64;
const COMPARED_WORDINGS: usize = 20;

impl State {
    /// The finding that a kind belongs to, without its spread.
    pub(super) fn finding_of(&self, kind: u32, counts: &[u32]) -> Option<Finding> {
        let finder = self.index.kinds.finder(kind)?;
        Some(self.finding(finder, self.kinds_by_finder(counts).get(&finder)?, counts))
    }

    /// Without its spread.
    pub(super) fn finding(&self, finder: Finder, members: &[u32], counts: &[u32]) -> Finding {
        let kinds = &self.index.kinds;
        let (id, rule) = (kinds.finding_id(finder), kinds.rule(members[0]));
        let is_fatal = members.iter().any(|&kind| kinds.facts(kind).level == Level::Fatal);
        let (title, reason) = match rule {
            Some(rule) => (
                titled(
                    &rule.title,
                    members.iter().map(|&kind| (kinds.get(kind).subject.as_str(), counts[kind as usize])),
                ),
                rule.reason.clone(),
            ),
            None => self.describe_unknown(members, counts, is_fatal),
        };
        Finding {
            query: query::equals("finding", &id),
            id,
            title,
            reason,
            severity: rule.filter(|_| !is_fatal).map_or(Severity::Problem, |rule| rule.severity),
            count: total(members, counts),
            rule: rule.map(|rule| rule.id.clone()),
            longest: rule.and_then(|rule| rule.longest.clone()),
            spread: Spread::default(),
        }
    }

    /// The title is the most frequent wording, as the template often has a wildcard where the error stands.
    fn describe_unknown(&self, members: &[u32], counts: &[u32], is_fatal: bool) -> (String, String) {
        let kinds = &self.index.kinds;
        let shapes = by_frequency(members.iter().map(|&kind| (kinds.get(kind).shape.as_str(), counts[kind as usize])));
        let (first, is_one) = (kinds.get(members[0]), total(members, kinds.counts()) == 1);
        let title = headline(if is_one { &first.example } else { shapes[0] });
        let has_others = shapes.iter().skip(1).take(COMPARED_WORDINGS).any(|shape| headline(shape) != title);
        let reason = [
            (first.detail.is_empty() && title.contains("<*>"))
                .then(|| format!("First: “{}”.", clipped(headline(&first.example).as_bytes(), DETAIL_BYTES))),
            (!first.detail.is_empty())
                .then(|| format!("First error: {}.", clipped(first.detail.as_bytes(), DETAIL_BYTES))),
            has_others.then(|| format!("The most frequent of {} wordings.", shapes.len())),
            Some(
                if is_fatal { "Fatal, which most programs do not survive." } else { "Logged as an error." }.to_owned(),
            ),
            Some("No rule knows it: read it with the records around it.".to_owned()),
        ];
        let title = if title.is_empty() { "Error without a message" } else { &title };
        let title = clipped(title.as_bytes(), TITLE_BYTES) + if has_others { " (and similar)" } else { "" };
        (title, reason.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }

    /// What the records themselves show, as sentences to go before a rule's reason.
    pub(super) fn observations(&self, members: &[u32], counts: &[u32], severity: Severity, spread: &Spread) -> String {
        let kinds = &self.index.kinds;
        let mut facts = String::new();
        let (all, at) = (total(members, counts), |level: Level| spread.levels[level as usize]);
        // A kind knows its longest only over the whole log.
        let is_whole = members.iter().all(|&kind| counts[kind as usize] == kinds.counts()[kind as usize]);
        let longest = members.iter().map(|&kind| kinds.get(kind).longest).fold(0.0, f64::max);
        if is_whole && longest > 0.0 {
            facts += &format!("{} {}. ", if all == 1 { "Took" } else { "Up to" }, format_duration(longest));
        }
        if kinds.rule(members[0]).is_some() && at(Level::Fatal) > 0 {
            facts +=
                &if at(Level::Fatal) == all { "Fatal. ".to_owned() } else { format!("{} fatal. ", at(Level::Fatal)) };
        }
        if severity == Severity::Problem && at(Level::Info) == all {
            facts += "Logged at Info. ";
        }
        // Programs often log one event twice, and these are the records that a filter by level would alarm with.
        if severity != Severity::Problem && (1..all).contains(&at(Level::Error)) {
            facts += &format!("{} of them logged at Error. ", at(Level::Error));
        }
        facts
    }
}

/// For a row, which shows a long subject anyway.
pub(super) fn badge(title: &str, subject: &str) -> String {
    let fits = !subject.is_empty() && title.len() + subject.len() <= BADGE_BYTES;
    if fits { format!("{title}: {subject}") } else { title.to_owned() }
}

/// `Health check failing: etcd and 2 more`.
fn titled<'a>(title: &str, subjects: impl Iterator<Item = (&'a str, u32)>) -> String {
    let subjects = by_frequency(subjects.filter(|(subject, _)| !subject.is_empty()));
    let short = |subject: &str| clipped(subject.as_bytes(), SUBJECTS_BYTES);
    match subjects[..] {
        [] => title.to_owned(),
        [only] => format!("{title}: {}", short(only)),
        [first, second] if first.len() + second.len() < SUBJECTS_BYTES => format!("{title}: {first}, {second}"),
        [first, ..] => format!("{title}: {} and {} more", short(first), subjects.len() - 1),
    }
}

/// The distinct texts, the most frequent first.
fn by_frequency<'a>(texts: impl Iterator<Item = (&'a str, u32)>) -> Vec<&'a str> {
    let mut counts = BTreeMap::<&str, u32>::new();
    texts.for_each(|(text, count)| *counts.entry(text).or_default() += count);
    let mut counted: Vec<(&str, u32)> = counts.into_iter().collect();
    counted.arrange_by_key(|&(_, count)| Reverse(count));
    counted.into_iter().map(|(text, _)| text).collect()
}
