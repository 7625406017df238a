//! What is said about many records at once.

use serde::{Deserialize, Serialize};

use super::{Counted, LevelCounts, Micros, Place, Severity};

/// The records to look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// Those that pass the view's filters.
    View,
    /// Those that match, whatever the view. An empty query matches all.
    Query(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// Bucket `n` starts at `start + n * step`. Both are round.
    pub start: Micros,
    pub step: Micros,
    /// At most as many as asked for; none when no record has a time.
    pub buckets: Vec<Bucket>,
    /// Strays far before or after the rest, left out so that they do not flatten it.
    pub earlier: Option<Strays>,
    pub later: Option<Strays>,
    /// The list's rows in equal shares, for the scrollbar.
    pub track: Vec<TrackCell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub levels: LevelCounts,
    pub problems: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strays {
    pub count: u32,
    /// The time of the one nearest to the rest.
    pub nearest: Micros,
    pub query: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TrackCell {
    pub problem: bool,
    pub hit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    pub title: String,
    /// What it means and what to check.
    pub reason: String,
    pub severity: Severity,
    pub count: u32,
    /// Selects its records. For [`Scope::Query`] it includes that query.
    pub query: String,
    /// The rule behind it, unless it is an error that no rule knows.
    pub rule: Option<String>,
    /// The field with a duration that the rule measures.
    pub longest: Option<String>,
    pub spread: Spread,
}

/// The first findings, with the harmless ones apart so that no number of others hides them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FindingsPage {
    pub serious: Vec<Finding>,
    pub serious_total: u32,
    pub harmless: Vec<Finding>,
    pub harmless_total: u32,
}

/// Where a group of records lies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub levels: LevelCounts,
    pub first: Option<Micros>,
    pub last: Option<Micros>,
    /// Counts in equal steps over the scope's time span.
    pub sparkline: Vec<u32>,
    /// Its first record.
    pub example: Option<Place>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Patterns {
    /// Patterns in the scope, before the limit.
    pub total: u32,
    pub patterns: Vec<Pattern>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub id: String,
    /// The message with `<*>` for the parts that vary.
    pub template: String,
    /// The first such message in the log, clipped.
    pub example: String,
    pub count: u32,
    pub query: String,
    pub spread: Spread,
}

/// One field over the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Facet {
    /// As a query writes it.
    pub name: String,
    /// Records that have it.
    pub count: u32,
    /// Different values, or `None` when there are too many to count; then `top` is empty.
    pub distinct: Option<u32>,
    pub top: Vec<Counted>,
    pub distribution: Option<Distribution>,
}

/// Of a field whose values are all numbers or all durations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    pub unit: Unit,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
    /// Ranges in rising order, such as `10ms – 20ms`.
    pub bins: Vec<Counted>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Number,
    Seconds,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// Ready to insert: quoted where the language needs it.
    pub text: String,
    /// What to show beside it, such as a finding's title.
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub baseline_records: u32,
    pub current_records: u32,
    pub findings: Vec<Difference>,
    pub patterns: Vec<Difference>,
    /// Findings and patterns by `change as usize`. Of very many, only the largest are listed.
    pub totals: [u32; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    pub change: Change,
    /// A finding's title or a pattern's template.
    pub label: String,
    pub severity: Option<Severity>,
    pub baseline: u32,
    pub current: u32,
    /// Selects its records on both sides.
    pub query: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Change {
    New,
    MoreFrequent,
    Gone,
}
