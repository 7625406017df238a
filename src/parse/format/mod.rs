//! What applications write. A format is one file and one row of the table.

mod crash;
mod go_log;
mod klog;

use super::Context;
use super::stamp::Stamp;
use super::table::FirstBytes;
use crate::api::Level;

/// Tried in order, so the specific come before the general. Row 0 is for lines that no other reads.
pub const FORMATS: &[Format] = &[TEXT, klog::KLOG, crash::CRASH, go_log::GO_LOG];

const TEXT: Format = Format { name: "text", first_bytes: &[], read: |_, _| None, free_lines: false, samples: &[] };

pub struct Format {
    /// The value of the `format` field.
    pub name: &'static str,
    pub first_bytes: &'static [&'static [u8]],
    pub read: for<'a> fn(&'a [u8], &mut Context<'a>) -> Option<Header<'a>>,
    /// Whether a message can go on over lines of any look. Stack traces join a record in any case.
    pub free_lines: bool,
    pub samples: &'static [Sample],
}

/// A line, and what must be read from it.
pub struct Sample {
    pub line: &'static str,
    pub level: Level,
    pub message: &'static str,
}

/// What the first line of a record says.
#[derive(Clone, Copy, Default)]
pub struct Header<'a> {
    pub stamp: Option<Stamp>,
    pub level: Level,
    pub caller: &'a [u8],
    pub message: &'a [u8],
    /// Text beside the message that rules search too, such as the other keys of a JSON line.
    pub detail: &'a [u8],
}

static FIRST_BYTES: FirstBytes = {
    let (mut table, mut row) = (FirstBytes::NONE, 0);
    while row < FORMATS.len() {
        table.allow(row, FORMATS[row].first_bytes);
        row += 1;
    }
    table
};

/// The header of `line`, with its format's row.
#[inline]
pub(super) fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<(u8, Header<'a>)> {
    FIRST_BYTES
        .rows(line)
        .find_map(|row| Some((row as u8, context.attempt(|context| (FORMATS[row].read)(line, context))?)))
}
