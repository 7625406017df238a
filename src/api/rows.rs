//! The list and the details pane.

use serde::{Deserialize, Serialize};

use super::{FileId, Level, Micros, Place, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Anchor {
    /// Counted from 0; past the end means the last.
    Row(u32),
    /// That record or, when it is hidden, the next shown one, else the last.
    Place(Place),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// The [`super::Status::revision`] and [`super::ViewStatus::generation`] that these rows belong to.
    pub revision: u32,
    pub generation: u32,
    pub total: u32,
    /// The row that the anchor came to.
    pub anchor: u32,
    /// The number of `rows[0]`.
    pub start: u32,
    pub rows: Vec<Row>,
    /// Hidden records after the view's last row.
    pub hidden_at_end: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub place: Place,
    pub time: Option<Micros>,
    /// Seconds east of UTC of the clock that wrote `time`.
    pub written_offset: i32,
    pub level: Level,
    pub caller: Styled,
    /// The message's first line, clipped when very long.
    pub message: Styled,
    /// Lines of the message after the first; `Request::Text` gives them.
    pub more_lines: u32,
    /// The first few hits outside `caller` and `message`: in folded lines, clipped parts or headers.
    pub excerpts: Vec<Styled>,
    pub flag: Option<Flag>,
    /// Values of [`super::ViewSpec::columns`].
    pub columns: Vec<Option<String>>,
    /// Records that the filters hide between the previous row and this one.
    pub hidden_before: u32,
    /// Time since the previous row, when that is long for this view.
    pub silence: Option<Micros>,
    /// Records that this row stands for; above 1 only with collapsed repeats.
    pub repeats: u32,
    /// Shown as context, though the filters would hide it.
    pub revealed: bool,
}

/// The finding that a record belongs to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub severity: Severity,
    /// A few words for a badge. Empty where no rule knows the record, and its level says it all.
    pub label: String,
}

/// One line of text. Ranges are UTF-8 byte offsets into `text`, on character boundaries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Styled {
    pub text: String,
    /// The line goes on before or after `text`.
    pub clipped_start: bool,
    pub clipped_end: bool,
    /// In order of their start; they can overlap.
    pub marks: Vec<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub from: u32,
    pub to: u32,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MarkKind {
    Hit,
    /// By its index in [`super::ViewSpec::pinned`].
    Pinned(u8),
    Ansi(AnsiStyle),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AnsiStyle {
    pub foreground: Option<AnsiColour>,
    pub background: Option<AnsiColour>,
    pub bold: bool,
    pub dim: bool,
    pub italic: bool,
    pub underline: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AnsiColour {
    /// One of the 16 that a theme defines.
    Named(u8),
    Rgb(u8, u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stop {
    Hit,
    Problem,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Target {
    /// Without a file, in the first included one. Past the end means the last line.
    Line { file: Option<FileId>, line: u32 },
    /// RFC 3339, a date, or a time of day in the log's span; UTC unless it says otherwise.
    Time(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Located {
    pub place: Place,
    /// Its row, unless the view hides it.
    pub row: Option<u32>,
    /// For a step: that it is the nth, from 1, of so many.
    pub nth: Option<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub place: Place,
    pub file: String,
    /// Physical lines, inclusive.
    pub lines: Vec<(u32, u32)>,
    pub time: Option<Micros>,
    pub written_offset: i32,
    pub level: Level,
    /// The most telling first.
    pub fields: Vec<FieldValue>,
    /// How many are left out, past the limit.
    pub more_fields: u32,
    /// How long its message is.
    pub bytes: u32,
    pub finding: Option<super::Finding>,
    /// The template, and a query for it.
    pub pattern: Counted,
    /// The records of the log with the same stack, if it has one.
    pub same_stack: Option<Counted>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldValue {
    /// As a query writes it.
    pub name: String,
    /// Clipped when very long.
    pub value: String,
    /// Selects the records with this value; `-` before it excludes them.
    pub query: String,
}

/// Something to show with a count, and the query that gives that many records.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counted {
    pub label: String,
    pub count: u32,
    pub query: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TextForm {
    /// Without headers, envelopes and damage.
    Message,
    /// The physical lines.
    Original,
}

/// As much of a record as draws quickly. A very long line goes on over several pages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextPage {
    pub lines: Vec<Styled>,
    /// For [`TextForm::Original`], the number of each line.
    pub numbers: Vec<u32>,
    pub next: Option<u32>,
    pub total_bytes: u32,
}
