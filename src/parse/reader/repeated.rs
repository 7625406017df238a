//! Lines that have a header and still go on with a record: stack traces logged line by line, and PostgreSQL's details.

use super::{Open, Peeled, Reader};
use crate::hash::mix;
use crate::parse::context::offset_in;
use crate::parse::continuation::{Look, is_exception, look_of};
use crate::parse::cursor::Cursor;
use crate::parse::format::{Claim, Header};
use crate::parse::prelude::column;
use crate::time::SECOND;

/// Where a process's latest record is kept among those of the lanes; 0 if the header names no process.
#[inline(always)]
pub(super) fn process_key(lane: u64, header: &Header) -> u64 {
    if header.process == 0 { 0 } else { mix(lane, u64::from(header.process) << 32) }
}

impl<'a> Reader<'a> {
    /// The record whose header the line repeats, and what the line adds to its message.
    pub(super) fn record_with_header_of(&self, peeled: &Peeled<'a>) -> Option<(Open<'a>, &'a [u8])> {
        let (format, header) = peeled.header().filter(|(_, header)| header.claim.may_repeat())?;
        let (lane, current) = (peeled.layers.lane, self.current.as_ref()?);
        let process = process_key(lane, &header);
        let is_current = current.lane == lane && current.process == process;
        let open =
            if is_current { current } else { self.other_lanes.get(if process == 0 { &lane } else { &process })? };
        let record = &self.records[open.record as usize];
        (record.format == format && open.process == process && open.is_near(peeled.line.extent.first_line))
            .then_some(())?;
        if header.claim == Claim::Sequel {
            return Some((*open, header.message));
        }
        let body = with_indentation(peeled.layers.content, without_shared_tags(header.message, record.header.message));
        let is_trace = look_of(body.trim_ascii_start()) == Look::Trace;
        (is_trace || open.has_trace).then_some(())?;
        let apart = record.header.stamp.zip(header.stamp).map_or(0, |(first, now)| (now.wall() - first.wall()).abs());
        let is_indented = |line: &[u8]| line.starts_with(b"  ") || line.starts_with(b"\t");
        let is_part = is_trace
            || is_indented(body)
            || body.is_empty()
            || (is_indented(open.tail) && is_exception(body))
            || (header.claim == Claim::Repeated && apart == 0);
        let is_same_write =
            apart <= SECOND && record.header.level >= header.level && record.header.caller == header.caller;
        (is_part && is_same_write).then_some((Open { has_trace: true, ..*open }, body))
    }
}

/// A header can end in tags that were left to the message, such as `[stderr] (task-1)`.
fn without_shared_tags<'a>(message: &'a [u8], first: &[u8]) -> &'a [u8] {
    let (mut rest, mut first) = (message, Cursor(first));
    while let [b'[' | b'(', ..] = rest {
        let mut cursor = Cursor(rest);
        if column(&mut cursor).is_none_or(|tag| Some(tag) != column(&mut first)) {
            break;
        }
        first.spaces();
        rest = cursor.0.trim_ascii_start();
    }
    rest
}

/// `message` with the white space before it in `line`, less the space that ends the header.
fn with_indentation<'a>(line: &'a [u8], message: &'a [u8]) -> &'a [u8] {
    let Some(start) = offset_in(line, message) else { return message };
    let indented = &line[line[..start].trim_ascii_end().len()..start + message.len()];
    indented.trim_prefix(b" ")
}
