//! The state of the open log and of the view on it.

use serde::{Deserialize, Serialize};

use super::{ClockOverride, FileId, LevelCounts, Micros, Warning};

/// Sent whenever something changed. Rows and overviews from an older `revision` may be out of date.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub revision: u32,
    /// Changes when what is open is replaced or closed.
    pub opening: u32,
    /// The one input's name, or a count of files. Empty when nothing is open.
    pub title: String,
    pub files: u32,
    pub bytes: u64,
    pub records: u32,
    /// Set while unpacking or indexing.
    pub loading: Option<Progress>,
    /// Set while stats, facets or a sort read the log.
    pub analysing: Option<Progress>,
    pub first: Option<Micros>,
    pub last: Option<Micros>,
    /// How the text was read, such as `klog inside “>” quoting`.
    pub reading: String,
    /// The guesses about year and zone with their evidence, such as `year from a date on line 17`.
    pub clock: String,
    pub warnings: Vec<Warning>,
    pub view: ViewStatus,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Such as `Indexing`.
    pub doing: String,
    /// From 0 to 1.
    pub done: f32,
}

/// Which records to show. All the parts must hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewSpec {
    /// The query box. A `| stats` part is ignored here.
    pub query: String,
    /// The query only marks hits, and hides nothing.
    pub search_only: bool,
    /// One query for each chip: clicked values, muted patterns, the time range.
    pub filters: Vec<String>,
    /// Empty means all.
    pub levels: Vec<super::Level>,
    pub problems_only: bool,
    /// A run of records with one pattern shows as its first.
    pub collapse_repeats: bool,
    pub sort: Option<Sort>,
    /// Fields whose values each row carries.
    pub columns: Vec<String>,
    /// Queries whose terms are marked in the rows, each in its own colour.
    pub pinned: Vec<String>,
}

/// Records without the field come last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sort {
    pub field: String,
    pub descending: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ViewStatus {
    /// Changes with each accepted `SetView`.
    pub generation: u32,
    /// Rows in the list, with revealed context and less collapsed repeats.
    pub rows: u32,
    /// Records that pass the filters.
    pub matched: u32,
    /// Matched records that the query box selects; 0 when it is empty.
    pub hits: u32,
    /// What each level chip would show, given the other filters.
    pub levels: LevelCounts,
    /// What the problems chip would show, given the other filters.
    pub problems: u32,
    /// Set while the counts can still grow.
    pub searching: Option<Progress>,
    /// The search was cancelled or failed, so the counts are lower bounds.
    pub partial: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileInfo {
    pub id: FileId,
    /// The full path, through any archives.
    pub name: String,
    /// Tells it from the other open files in few characters.
    pub short_name: String,
    /// The short name cut down further, for the list's column. Empty unless the file is included.
    pub label: String,
    /// How many bytes of `name` all the files of its pod share, up to the end of the pod's name. 0 outside a pod.
    pub pod_prefix: u32,
    pub content: Content,
    /// Whether its records are in the timeline.
    pub included: bool,
    pub bytes: u64,
    pub lines: u32,
    pub records: u32,
    pub problems: u32,
    pub first: Option<Micros>,
    pub last: Option<Micros>,
    pub reading: String,
    pub clock: String,
    pub clock_override: ClockOverride,
    /// Selects exactly its records.
    pub query: String,
}

/// Of the records that a query selects, by [`FileId`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileCounts {
    pub records: Vec<u32>,
    pub problems: Vec<u32>,
}

/// What a file holds. Among several files only logs start out included; text can be included on request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    Log,
    Text,
    Binary,
    Empty,
}
