//! nginx's error log: `2024/03/09 14:05:07 [error] 31#31: *9 no upstream, client: 10.0.0.7`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, payload, stamp};

pub const NGINX: Format = Format {
    name: "nginx",
    first_bytes: &[DIGITS],
    read,
    free_lines: true,
    samples: &[
        sample(
            "2024/03/09 14:05:07 [error] 31#31: *9 no upstream, client: 10.0.0.7",
            Error,
            "no upstream, client: 10.0.0.7",
        ),
        sample("2024/03/09 14:05:07 [notice] 1#1: start worker processes", Info, "start worker processes"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    (line.get(20) == Some(&b'[')).then_some(())?;
    let mut cursor = Cursor(line);
    let stamp = stamp::date_time(&mut cursor)?;
    cursor.expect(b" [")?;
    let level = level::from_word(cursor.until(b']')?)?;
    context.common("pid", cursor.expect(b" ").and_then(|()| cursor.number())?);
    cursor.expect(b"#").and(cursor.number()).and(cursor.expect(b": "))?;
    if cursor.skip(b"*") {
        context.common("connection", cursor.number().filter(|_| cursor.skip(b" "))?);
    }
    if context.wants_fields() {
        request_fields(cursor, context);
    }
    Some(Header { stamp: Some(stamp), level, message: cursor.0, ..Header::default() })
}

/// `, client: 10.0.0.7, server: shelf, request: "GET / HTTP/1.1"`.
fn request_fields<'a>(mut cursor: Cursor<'a>, context: &mut Context<'a>) -> Option<()> {
    cursor.until_text(b", client: ")?;
    context.common("client", cursor.any(|byte| byte != b','));
    while cursor.skip(b", ") {
        let name = cursor.until_text(b": ")?;
        let value = cursor.quoted().unwrap_or_else(|| cursor.any(|byte| byte != b','));
        context.own(name, value);
        if name == b"request" {
            payload::request_line(value, context);
        }
    }
    Some(())
}
