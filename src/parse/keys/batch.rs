//! Many entries on one line. A line belongs to one record, so they share it.

use super::{Keys, look_up};
use crate::parse::cursor::Cursor;
use crate::parse::format::{Claim, Header};
use crate::parse::json::{self, Members};
use crate::parse::{Context, offset_in};

#[cold]
pub(super) fn open_telemetry<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let (mut cursor, mut headers) = (Cursor(line), Vec::new());
    while cursor.until_text(b"\"logRecords\":").is_some() {
        let (more, rest) = entries(cursor.0.trim_ascii_start(), context);
        // Looking again through a list that is cut off would take quadratic time.
        if more.is_empty() && !rest.starts_with(b"[]") {
            break;
        }
        headers.extend(more);
        cursor.0 = rest;
    }
    as_batch(&headers, context)
}

/// The header of each item of the array that `text` starts with, and the text after the last.
#[inline(never)]
pub fn entries<'a>(text: &'a [u8], context: &mut Context<'a>) -> (Vec<Header<'a>>, &'a [u8]) {
    let (mut headers, mut end) = (Vec::new(), 0);
    for entry in json::items(text) {
        let mut keys = Keys::default();
        for (key, value) in Members::of(entry).filter(|(key, _)| *key != b"resourceLogs") {
            keys.note_as(look_up(key), key, value);
        }
        headers.push(keys.header(entry, true, context));
        end = offset_in(text, entry).unwrap_or(0) + entry.len();
    }
    (headers, &text[end..])
}

/// The first one's time, the worst level, and a line for each message.
pub fn as_batch<'a>(headers: &[Header<'a>], context: &mut Context<'a>) -> Option<Header<'a>> {
    let (first, later) = headers.split_first()?;
    let lines: Vec<&[u8]> = later.iter().flat_map(|header| [b"\n", header.message]).skip(1).collect();
    let level = headers.iter().map(|header| header.level).max()?;
    Some(Header { level, more: context.join(&lines), claim: Claim::Sure, ..*first })
}
