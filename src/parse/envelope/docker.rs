//! Docker's json-file driver: `{"log":"text\n","stream":"stdout","time":"…"}`.

use super::{BASE, Envelope, Opened};
use crate::parse::cursor::Cursor;
use crate::parse::json::{self, Members};
use crate::parse::{Context, stamp};

pub const DOCKER: Envelope = Envelope {
    name: "Docker JSON",
    first_bytes: &[b"{"],
    open,
    samples: &[
        r#"{"log":"{escaped}\n","stream":"stdout","time":"2024-03-09T14:05:07.1234Z"}"#,
        r#"{"log":"{escaped}\r\n","stream":"stderr","attrs":{"tag":"shelf"},"time":"2024-03-09T14:05:07.123456789Z"}"#,
    ],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    cursor.expect(b"{\"log\":")?;
    let escaped = cursor.quoted()?;
    cursor.expect(b",\"stream\":\"")?;
    let stream = cursor.0.get(..6)?;
    let writer = if cursor.skip(b"stdout\",") { 1 } else { cursor.expect(b"stderr\",").map(|()| 2)? };
    if cursor.skip(b"\"attrs\":") {
        for (key, value) in Members::of(cursor.0) {
            let value = json::decode(value, context);
            context.own(key, value);
        }
        cursor.until_text(b"},\"time\":\"")?;
    } else {
        cursor.expect(b"\"time\":\"")?;
    }
    let stamp = stamp::rfc3339(&mut cursor)?;
    context.common("stream", stream);
    let ended = without_escape(escaped, b'n');
    let content = context.unescape(ended.map_or(escaped, |text| without_escape(text, b'r').unwrap_or(text)));
    Some(Opened { content, stamp: Some(stamp), writer, partial: ended.is_none(), ..Opened::default() })
}

/// Dropping the line end before decoding spares most lines a copy.
fn without_escape(escaped: &[u8], letter: u8) -> Option<&[u8]> {
    let before = escaped.strip_suffix(&[letter])?;
    let backslashes = before.iter().rev().take_while(|&&byte| byte == b'\\').count();
    (backslashes % 2 == 1).then(|| &before[..before.len() - 1])
}
