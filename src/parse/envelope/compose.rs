//! `docker compose logs`: `picker-1  | text`.

use super::{BASE, Envelope, Opened};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::table::LETTERS;
use crate::parse::{Context, level};

pub const COMPOSE: Envelope = Envelope {
    name: "Compose prefixes",
    first_bytes: &[LETTERS],
    open,
    // Tables have bars too, but no replica numbers.
    proves_itself: Some(|line| {
        let name = Cursor(line).word().unwrap_or_default();
        matches!(name, [_, .., b'-' | b'_', b'0'..=b'9'] | [_, .., b'-' | b'_', b'0'..=b'9', b'0'..=b'9'])
    }),
    samples: &["picker-1  | {}", "depot_shelf_12 | 2024-03-09T14:05:07.123456789Z {}"],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    let name = cursor.any(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte));
    cursor.spaces().and(cursor.expect(b"|"))?;
    ((cursor.skip(b" ") || cursor.0.is_empty()) && level::from_word(name).is_none()).then_some(())?;
    context.common("container", name);
    Some(Opened { content: cursor.0, writer: hash_bytes(0, name), ..Opened::default() })
}
