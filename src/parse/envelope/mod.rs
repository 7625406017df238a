//! What collectors and transports put around an application's line. An envelope is one file and one row of the table.

mod bracketed;
mod compose;
mod cri;
mod detect;
mod docker;
mod exported;
mod grep;
mod journal;
mod journal_json;
mod kubectl;
mod label;
mod markup;
mod shipped;
mod stamped;
mod stern;
mod supervisor;
mod syslog;

pub(super) use detect::detect;

use super::Context;
use super::cursor::Cursor;
use super::stamp::{self, Stamp};
use super::table::{FirstBytes, rows_of};
use crate::api::Level;

/// Tried in order, so the specific come before the general.
pub const ENVELOPES: &[Envelope] = &[
    cri::CRI,
    journal::JOURNAL,
    stamped::STAMPED,
    docker::DOCKER,
    journal_json::JOURNAL_JSON,
    syslog::SYSLOG,
    kubectl::KUBECTL,
    bracketed::BRACKETED,
    compose::COMPOSE,
    grep::FILE_NAMES,
    grep::LINE_NUMBERS,
    stern::WITH_NAMESPACE,
    stern::STERN,
    stern::NODE,
    supervisor::SUPERVISOR,
    exported::EXPORTED,
    markup::MARKUP,
    shipped::SHIPPED,
    label::TWO_COLUMNS,
    label::ONE_WORD,
    label::TWO_WORDS,
];

const CRI_ROW: usize = 0;
const _: () = assert!(matches!(ENVELOPES[CRI_ROW].name.as_bytes(), b"CRI"));

const BASE: Envelope = Envelope {
    name: "",
    first_bytes: &[],
    open: |_, _| None,
    proves_itself: None,
    count_proofs: |fits| fits.iter().filter(|fit| fit.is_proven).count(),
    samples: &[],
};

#[derive(Clone, Copy)]
pub struct Envelope {
    /// Completes "klog inside …".
    pub name: &'static str,
    pub first_bytes: &'static [&'static [u8]],
    pub open: for<'a> fn(&'a [u8], &mut Context<'a>) -> Option<Opened<'a>>,
    /// For a prefix that other text can look like. It counts only where the file's profile has it, and only once in a
    /// line. This tells whether a line's look is proof enough.
    pub proves_itself: Option<fn(&[u8]) -> bool>,
    /// For such a prefix: how many of the lines that it fits show that it is one.
    pub count_proofs: fn(&[Fit]) -> usize,
    /// Lines with `{}` where the content goes, or `{escaped}` where it goes as in a JSON string. `{n}` counts up.
    pub samples: &'static [&'static str],
}

#[derive(Clone, Copy, Default)]
pub struct Opened<'a> {
    pub content: &'a [u8],
    pub stamp: Option<Stamp>,
    /// Counts only when no inner layer has one.
    pub level: Level,
    /// Tells apart writers whose lines can interleave: streams, hosts, processes.
    pub writer: u64,
    /// The writer's next line goes on where this one stops.
    pub partial: bool,
    /// Later lines of the same entry have no envelope, and are indented to its width.
    pub indents_later_lines: bool,
}

/// A line that an envelope opens, and what is inside.
pub struct Fit<'a> {
    line: &'a [u8],
    content: &'a [u8],
    writer: u64,
    /// Set where a format reads the line as it stands.
    own_level: Option<Level>,
    /// By its look, a notice, or a header inside.
    is_proven: bool,
    /// The header inside has a time and a level.
    is_full_header: bool,
}

/// A glance, which reads no further envelope: JSON, klog, logfmt, or a date and a clock.
fn starts_like_header(text: &[u8]) -> bool {
    match text {
        [b'{', b'"', ..] => true,
        [b'I' | b'W' | b'E' | b'F', date @ ..] if Cursor(date).digits::<4>().is_some() => true,
        [b'A'..=b'Z', ..] => stamp::month_day_time(&mut Cursor(text)).is_some(),
        [b'0'..=b'9', ..] => stamp::date_time(&mut Cursor(text)).is_some(),
        _ => [&b"time="[..], b"ts=", b"level="].iter().any(|key| text.starts_with(key)),
    }
}

/// A set of rows of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct EnvelopeSet(pub u32);

impl EnvelopeSet {
    pub fn named(name: &[u8]) -> Self {
        Self(ROWS.iter().position(|envelope| envelope.name.as_bytes() == name).map_or(0, |row| 1 << row))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        rows_of(self.0.into()).map(|row| ROWS[row].name)
    }
}

/// The table as it is shipped: without the samples, which only the tests read.
static ROWS: [Envelope; ENVELOPES.len()] = {
    let (mut rows, mut row) = ([ENVELOPES[0]; _], 0);
    while row < rows.len() {
        rows[row] = Envelope { samples: &[], ..ENVELOPES[row] };
        row += 1;
    }
    rows
};

static FIRST_BYTES: FirstBytes = {
    let (mut table, mut row) = (FirstBytes::NONE, 0);
    while row < ENVELOPES.len() {
        table.allow(row, ENVELOPES[row].first_bytes);
        row += 1;
    }
    table
};

/// The rows that count in every file.
const UNMISTAKABLE: u32 = {
    let (mut rows, mut row) = (0, 0);
    while row < ENVELOPES.len() {
        rows |= (ENVELOPES[row].proves_itself.is_none() as u32) << row;
        row += 1;
    }
    rows
};

/// Hands the outermost envelope of `line` to `take`, with its row. `peeled` are those around it.
#[inline(always)]
pub(super) fn open<'a>(
    line: &'a [u8],
    peeled: EnvelopeSet,
    context: &mut Context<'a>,
    take: impl FnOnce(usize, &Opened<'a>),
) -> bool {
    let rows = FIRST_BYTES.set(line) & u64::from(UNMISTAKABLE | context.grammar.profile.prefixes.0 & !peeled.0);
    // The user's own format may begin with what looks like an envelope.
    if rows == 0 || context.grammar.custom_formats.iter().any(|format| format.is_match(line)) {
        return false;
    }
    let before = context.checkpoint();
    // Called directly, the envelope of the largest logs is inlined, and its result is never copied.
    if rows & 1 << CRI_ROW != 0
        && let Some(opened) = &cri::open(line, context)
    {
        take(CRI_ROW, opened);
        return true;
    }
    for row in rows_of(rows & !(1 << CRI_ROW)) {
        if let Some(opened) = &(ROWS[row].open)(line, context) {
            take(row, opened);
            return true;
        }
        context.roll_back(before);
    }
    false
}
