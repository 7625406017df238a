//! The start of a code span in a bug report, where the log's first line follows on the same line.

use super::{BASE, Envelope, Opened, starts_like_header};
use crate::parse::Context;
use crate::parse::cursor::Cursor;

pub const MARKUP: Envelope = Envelope { name: "a code span", first_bytes: &[b"`{"], open, ..BASE };

/// Markdown's backticks, or Jira's `{code}`, `{code:java}` and `{noformat}`.
fn open<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    if cursor.skip(b"{code") || cursor.skip(b"{noformat") {
        cursor.until(b'}')?;
    } else {
        cursor.some(|byte| byte == b'`')?;
    }
    starts_like_header(cursor.0).then_some(Opened { content: cursor.0, ..Opened::default() })
}
