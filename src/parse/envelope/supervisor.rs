//! Process managers that put each service's name before its lines, as Pebble does: `[shelf] text`.

use super::{BASE, Envelope, Opened};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level};

pub const SUPERVISOR: Envelope = Envelope {
    name: "service names",
    first_bytes: &[b"["],
    open,
    proves_itself: Some(|_| false),
    samples: &["2024-03-09T14:05:07.123Z [shelf-api] {}", "[shelf-api] {}"],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let name = cursor.some(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b':'))?;
    cursor.expect(b"]")?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    (name[0].is_ascii_lowercase() && level::from_word(name).is_none()).then_some(())?;
    context.common("unit", name);
    Some(Opened { content: cursor.0, writer: hash_bytes(0, name), ..Opened::default() })
}
