//! Answers whose JSON form is the script API.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Level;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub files: Vec<FileSummary>,
    pub records: u32,
    pub levels: BTreeMap<Level, u32>,
    pub first: Option<String>,
    pub last: Option<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileSummary {
    pub name: String,
    pub bytes: u64,
    pub lines: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub file: String,
    pub kind: WarningKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WarningKind {
    Truncated,
    Limit,
    Changed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatternCount {
    pub id: String,
    pub template: String,
    pub count: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Records {
    pub total: u32,
    pub records: Vec<LogRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LogRecord {
    pub file: String,
    pub line: u32,
    pub last_line: u32,
    pub lines: Vec<(u32, u32)>,
    /// RFC 3339, UTC, microseconds.
    pub time: Option<String>,
    pub level: Option<Level>,
    pub message: String,
    pub fields: BTreeMap<String, String>,
    pub pattern: String,
}
