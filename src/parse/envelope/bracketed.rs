//! A stamp in brackets that a CI system put before another program's own header, or before a line of its stack.

use super::{BASE, Envelope, Opened, starts_like_header};
use crate::parse::continuation::{Look, look_of};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, spelling, stamp};

pub const BRACKETED: Envelope = Envelope { name: "timestamps in brackets", first_bytes: &[b"["], open, ..BASE };

fn open<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let stamp = stamp::date_time(&mut cursor)?;
    cursor.expect(b"] ")?;
    let has_header = match cursor.0 {
        [b'[', inside @ ..] => spelling::after_ids(&mut Cursor(inside)).is_some() || is_go_log(Cursor(inside)),
        content => starts_like_header(content) || look_of(content.trim_ascii_start()) == Look::Trace,
    };
    has_header.then_some(Opened { content: cursor.0, stamp: Some(stamp), ..Opened::default() })
}

/// `shelf] 2024/03/09 14:05:07`, after the opening bracket.
fn is_go_log(mut cursor: Cursor) -> bool {
    cursor.word().is_some_and(|prefix| prefix.ends_with(b"]"))
        && cursor.skip(b" ")
        && stamp::date_time(&mut cursor).is_some()
}
