//! The small types that every layer shares.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Warning, WarningKind};

/// Microseconds: since the epoch for an instant, or a length of time.
pub type Micros = i64;
/// A file's place in the order of opening.
pub type FileId = u32;
/// The host's name for a run of bytes that it can read.
pub type BlobId = u32;

/// Severity as the producer wrote it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    None,
    Trace,
    Debug,
    Info,
    Warn,
    Error,
    Fatal,
}

impl Level {
    pub const ALL: [Self; 7] = [Self::None, Self::Trace, Self::Debug, Self::Info, Self::Warn, Self::Error, Self::Fatal];

    pub fn name(self) -> &'static str {
        ["none", "trace", "debug", "info", "warn", "error", "fatal"][self as usize]
    }
}

/// Records per level, indexed by `level as usize`.
pub type LevelCounts = [u32; 7];

/// How much a finding matters, most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Problem,
    Notice,
    Harmless,
}

/// Names a record by its first line, counted from 1. It stays valid when the view changes or the file grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: FileId,
    pub line: u32,
}

/// Bytes to open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub blob: BlobId,
    pub size: u64,
    /// When it was last written: the last resort for a missing year.
    pub modified: Micros,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Backward,
    Forward,
}

/// Why a call failed, in words for the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    /// The bytes `from..to` of the query are at fault.
    Query {
        from: u32,
        to: u32,
    },
    /// Another argument makes no sense.
    Invalid,
    /// A newer call or a cancel took over; there is nothing to tell the user.
    Superseded,
    /// The file changed or vanished since it was opened.
    Changed,
    Read,
    Crash,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The refusal of something past a stated limit, as the summary lists it.
    pub fn as_warning(&self) -> Option<Warning> {
        let warning = || Warning { file: String::new(), kind: WarningKind::Limit, message: self.message.clone() };
        self.message.contains("the limit ").then(warning)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Invalid, message)
    }

    pub fn superseded() -> Self {
        Self::new(FailureKind::Superseded, "Cancelled, or replaced by a newer request.")
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// The bytes `start..end` of a blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub blob: BlobId,
    pub start: u64,
    pub end: u64,
}

impl Span {
    pub(crate) fn len(&self) -> u64 {
        self.end - self.start
    }

    /// At most so many bytes from its start.
    pub(crate) fn first(self, bytes: u64) -> Self {
        Self { end: self.end.min(self.start + bytes), ..self }
    }
}

/// One file's text. Many members can share a blob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub span: Span,
    pub modified: Micros,
}
