//! What users can change about how logs are read.

use serde::{Deserialize, Serialize};

use super::{Level, Micros, Severity};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The user's own; they come before built-in rules of the same severity.
    pub rules: Vec<Rule>,
    /// Ids of the rules that are switched off, built-in or not.
    pub disabled_rules: Vec<String>,
    pub formats: Vec<CustomFormat>,
}

/// Knowledge about one kind of record. A record belongs to the first rule that matches, most severe first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: String,
    pub severity: Severity,
    /// The finding's title; the most frequent subjects follow it after a colon.
    pub title: String,
    /// What it means and what to check.
    #[serde(default)]
    pub reason: String,
    /// The message must hold one of these, in any letter case. `{*}` stands for a word with a digit or a slash,
    /// `{4xx}` and `{5xx}` for such numbers, `{seconds}` for a duration of a second or more. The phrase `{crash}`
    /// stands for a runtime's report of a crash, whatever its words, and `{request}` for a request whose keys or
    /// columns give a status of 429 or 5xx, or a latency of a second or more.
    #[serde(default)]
    pub phrases: Vec<String>,
    /// A query that the record must match too. Without `phrases` it runs on every record, which is slower.
    #[serde(default)]
    pub when: String,
    /// Where the record names what it is about; the first that is found counts.
    #[serde(default)]
    pub subject: Vec<Subject>,
    /// How many unknown errors one of its records outranks in the list of findings; 10 unless given.
    #[serde(default)]
    pub weight: Option<u32>,
    /// A field with a duration, whose largest value the finding states.
    #[serde(default)]
    pub longest: Option<String>,
    /// Logs of one record that must match, and that must not.
    #[serde(default)]
    pub examples: Vec<String>,
    #[serde(default)]
    pub near_misses: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Field(String),
    /// The message's text between two markers.
    Between(String, String),
    /// The word that follows a marker, without quotes.
    After(String),
    /// The word that ends at a marker, without quotes.
    Before(String),
    /// The first word that holds a text.
    Word(String),
}

/// A line layout as a regex. The groups `time`, `level`, `caller` and `message` mean those; others become fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CustomFormat {
    pub name: String,
    pub regex: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PreviewLine {
    pub text: String,
    pub matched: bool,
    /// As it was understood; `None` if there is no such group or it is no time.
    pub time: Option<String>,
    pub level: Level,
    pub message: String,
    pub fields: Vec<(String, String)>,
}

/// The user's word on a file's clock, in place of the guesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClockOverride {
    /// The year of the first stamp that has none.
    pub year: Option<i16>,
    /// Seconds east of UTC, for stamps that name no zone.
    pub zone: Option<i32>,
    /// Added to every time.
    pub shift: Micros,
}
