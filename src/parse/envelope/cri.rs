//! Container runtime logs: `TIME STREAM TAGS CONTENT`.

use super::{BASE, Envelope, Opened};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, stamp};

pub const CRI: Envelope = Envelope {
    name: "CRI",
    first_bytes: &[DIGITS],
    open,
    samples: &["2024-03-09T14:05:07.123456789+00:00 stdout F {}", "2024-03-09T14:05:07Z stderr F {}"],
    ..BASE
};

#[inline(always)]
pub fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    let stamp = stamp::rfc3339(&mut cursor)?;
    cursor.expect(b" ")?;
    let stream = cursor.0.get(..6)?;
    let writer = if cursor.skip(b"stdout ") { 1 } else { cursor.expect(b"stderr ").map(|()| 2)? };
    let tags = cursor.some(|byte| byte.is_ascii_uppercase() || byte == b':')?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    context.common("stream", stream);
    let partial = matches!(tags, [b'P'] | [b'P', b':', ..]);
    Some(Opened { content: cursor.0, stamp: Some(stamp), writer, partial, ..Opened::default() })
}
