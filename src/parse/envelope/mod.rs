//! What collectors and transports put around an application's line. An envelope is one file and one row of the table.

mod cri;
mod journal;
mod stamped;

use super::Context;
use super::stamp::Stamp;
use super::table::{FirstBytes, rows_of};
use crate::api::Level;

/// Tried in order, so the specific come before the general.
pub const ENVELOPES: &[Envelope] = &[cri::CRI, journal::JOURNAL, stamped::STAMPED];

pub struct Envelope {
    /// Completes "klog inside …".
    pub name: &'static str,
    pub first_bytes: &'static [&'static [u8]],
    pub open: for<'a> fn(&'a [u8], &mut Context<'a>) -> Option<Opened<'a>>,
    /// Lines with `{}` where the content goes.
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

/// A set of rows of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct EnvelopeSet(pub u32);

impl EnvelopeSet {
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        rows_of(self.0).map(|row| ENVELOPES[row].name)
    }
}

static FIRST_BYTES: FirstBytes = {
    let (mut table, mut row) = (FirstBytes::NONE, 0);
    while row < ENVELOPES.len() {
        table.allow(row, ENVELOPES[row].first_bytes);
        row += 1;
    }
    table
};

/// The outermost envelope of `line`, with its row.
#[inline]
pub(super) fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<(usize, Opened<'a>)> {
    FIRST_BYTES.rows(line).find_map(|row| Some((row, context.attempt(|context| (ENVELOPES[row].open)(line, context))?)))
}
