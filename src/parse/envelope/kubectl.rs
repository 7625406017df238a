//! `kubectl logs --prefix`: `[pod/picker-0/app] text`.

use super::{BASE, Envelope, Opened};
use crate::hash::hash_bytes;
use crate::parse::Context;
use crate::parse::cursor::Cursor;

pub const KUBECTL: Envelope = Envelope {
    name: "kubectl prefixes",
    first_bytes: &[b"["],
    open,
    samples: &["[pod/picker-0/app] {}", "[pod/picker-0/app] 2024-03-09T14:05:07.123456789Z {}"],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    cursor.expect(b"[pod/")?;
    let names = cursor.until(b']')?;
    let mut container = Cursor(names);
    context.common("pod", container.until(b'/')?);
    context.common("container", container.0);
    cursor.skip(b" ");
    Some(Opened { content: cursor.0, writer: hash_bytes(0, names), ..Opened::default() })
}
