//! What the page asks of the engine, and what it gets back. Times are microseconds since the epoch, UTC.

mod basics;
mod overview;
mod rows;
mod script;
mod settings;
mod sharing;
mod status;
mod table;

pub use basics::*;
pub use overview::*;
pub use rows::*;
pub use script::*;
pub use settings::*;
pub use sharing::*;
pub use status::*;
pub use table::*;

use serde::{Deserialize, Serialize};

/// One call to the engine. Each variant names the type of its answer; the others answer `()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// [`Summary`], once all is indexed and classified. Replacing what is open also resets the view.
    Open {
        inputs: Vec<Input>,
        replace: bool,
    },
    /// The file that was opened from `previous` is now `input`: reads what was appended, or all of it if it was
    /// truncated or replaced.
    Refresh {
        previous: BlobId,
        input: Input,
    },
    Close,
    /// Stops indexing and searching, and keeps what is done.
    Cancel,
    /// Reads what is open again under new rules and formats.
    Configure(Settings),
    /// Reads one file again with another year, zone or clock offset.
    SetClock {
        file: FileId,
        clock: ClockOverride,
    },
    /// Puts files into the timeline or takes them out.
    Include {
        files: Vec<FileId>,
        included: bool,
    },

    /// [`ViewStatus`], once the view is complete; partial views are announced by [`Status`]. A query that does not
    /// parse fails, and leaves the view as it was. The search starts at `near`.
    SetView {
        view: ViewSpec,
        near: Option<Place>,
    },
    /// Shows up to `count` hidden records on one side of a shown record, until the view changes.
    Reveal {
        from: Place,
        direction: Direction,
        count: u32,
    },
    /// [`Rows`]: those around `at`.
    Rows {
        at: Anchor,
        before: u32,
        after: u32,
    },
    /// `Option<`[`Located`]`>`: the next such shown record, wrapping around. Without `from`, the first or last.
    Step {
        from: Option<Place>,
        direction: Direction,
        to: Stop,
    },
    /// `Option<`[`Located`]`>`: the record that holds a line, or the first at or after a time.
    Locate(Target),
    /// [`Detail`].
    Detail(Place),
    /// [`TextPage`]: a record's text from a byte offset on.
    Text {
        place: Place,
        form: TextForm,
        from: u32,
    },
    /// `String`: a record's message, cut off just past what the inspectors take.
    Message(Place),
    /// Adds a limit that the inspectors met to the warnings, since they run on the page.
    WarnOfLimit(String),
    /// [`ExportPage`]. Start with `skip` 0 and go on with the answer's `next`.
    Export {
        part: Part,
        form: ExportForm,
        skip: u32,
    },
    /// [`SharePage`]. Start with `skip` 0 and go on with the answer's `next`, up to the end.
    Share {
        spec: ShareSpec,
        skip: u32,
    },
    /// [`Fingerprint`].
    Fingerprint(FileId),
    /// `Vec<(`[`FileId`]`, u32)>`: the open files that have one of these fingerprints, and which.
    Recognise(Vec<Fingerprint>),

    /// [`Timeline`] of the view.
    Timeline {
        buckets: u32,
        track_cells: u32,
    },
    /// `Vec<`[`Finding`]`>`, most important first.
    Findings(Scope),
    /// [`FindingsPage`].
    FindingsPage {
        scope: Scope,
        limit: u32,
    },
    /// [`Patterns`].
    Patterns {
        scope: Scope,
        rarest_first: bool,
        limit: u32,
    },
    /// `Vec<`[`Facet`]`>` of the view. Indexed fields need no reading; the others take one pass over the view.
    Facets {
        indexed_only: bool,
    },
    /// [`Table`] for a query that ends in `| stats`.
    Stats {
        query: String,
    },
    /// [`TablePage`]: the first rows of that table. A newer such request takes over.
    TablePage {
        query: String,
        order: Option<TableOrder>,
        limit: u32,
    },
    /// `Vec<`[`Suggestion`]`>`: field names that start with `prefix`, or values of `field` that contain it.
    Suggest {
        field: Option<String>,
        prefix: String,
    },
    /// [`Comparison`] of the records that match one query with those that match another.
    Compare {
        baseline: String,
        current: String,
    },
    /// `Vec<`[`FileInfo`]`>`, by [`FileId`].
    Files,
    /// [`FileCounts`] for a query.
    FileCounts(String),
    /// `Vec<`[`Rule`]`>`: the built-in rules.
    Rules,
    /// `Vec<`[`PreviewLine`]`>`: how a format would read the first lines of the view, or the given text.
    PreviewFormat {
        format: CustomFormat,
        text: Option<String>,
    },

    /// [`Summary`].
    Summary,
    /// `Vec<`[`PatternCount`]`>`: all the patterns, the most frequent first.
    PatternCounts(Scope),
    /// [`Records`], whatever the view.
    Records {
        query: String,
        offset: u32,
        limit: u32,
    },
}

/// An answer. It is written without a tag, so the caller reads the inner type.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Reply {
    Done(()),
    Summary(Summary),
    View(ViewStatus),
    Rows(Rows),
    Located(Option<Located>),
    Detail(Box<Detail>),
    Text(TextPage),
    Message(String),
    Export(ExportPage),
    Share(SharePage),
    Fingerprint(Fingerprint),
    Recognised(Vec<(FileId, u32)>),
    Timeline(Timeline),
    Findings(Vec<Finding>),
    FindingsPage(FindingsPage),
    Patterns(Patterns),
    Facets(Vec<Facet>),
    Table(Table),
    TablePage(TablePage),
    Suggestions(Vec<Suggestion>),
    Comparison(Comparison),
    Files(Vec<FileInfo>),
    FileCounts(FileCounts),
    Rules(Vec<Rule>),
    Preview(Vec<PreviewLine>),
    PatternCounts(Vec<PatternCount>),
    Records(Records),
}
