//! Names before a line with nothing to mark their end: stern's pod and container, and `oc adm node-logs`' node.

use super::{BASE, Envelope, Opened};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::stamp::{self, Stamp};
use crate::parse::table::ALPHANUMERIC;
use crate::parse::{Context, level};

pub const WITH_NAMESPACE: Envelope = Envelope {
    name: "stern prefixes with namespaces",
    open: |line, context| open(line, &["namespace", "pod", "container"], context),
    samples: &["depot picker-0 app {}"],
    ..STERN
};

pub const STERN: Envelope = Envelope {
    name: "stern prefixes",
    first_bytes: &[ALPHANUMERIC],
    open: |line, context| open(line, &["pod", "container"], context),
    proves_itself: Some(|_| false),
    samples: &["picker-0 app {}", "picker-7d9f8-x2k4q app 03-09 14:05:07 {}"],
    ..BASE
};

pub const NODE: Envelope = Envelope {
    name: "node names",
    open: |line, context| open(line, &["host"], context),
    samples: &["node-a.depot.example {}"],
    ..STERN
};

/// Whether `notice` is what stern writes when it starts to follow the writer of `prefix`: `+ depot picker-0 › app`.
pub fn announces(notice: &[u8], prefix: &[u8]) -> bool {
    let mut cursor = Cursor(notice);
    let Some(pod) = cursor.expect(b"+ ").and_then(|()| cursor.until_text(" › ".as_bytes())) else { return false };
    prefix.starts_with(&[pod, b" ", cursor.0].concat())
}

fn open<'a>(line: &'a [u8], names: &[&'static str], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    for &name in names {
        let label = cursor.some(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.'))?;
        let is_name = label[0].is_ascii_alphanumeric() && label.iter().any(u8::is_ascii_lowercase);
        // A pod or a node with no dash or digit is too like a word of prose.
        let is_made_up = || label.iter().any(|byte| !byte.is_ascii_lowercase());
        (is_name && level::from_word(label).is_none() && (!matches!(name, "pod" | "host") || is_made_up()))
            .then_some(())?;
        (cursor.skip(b" ") || (cursor.0.is_empty() && name == "container")).then_some(())?;
        context.common(name, label);
    }
    let writer = hash_bytes(0, line[..line.len() - cursor.0.len()].trim_ascii_end());
    let stamp = short_stamp(&mut cursor);
    Some(Opened { content: cursor.0, stamp, writer, ..Opened::default() })
}

/// `03-09 14:05:07 `. The cursor stays where it is if there is none.
fn short_stamp(cursor: &mut Cursor) -> Option<Stamp> {
    let mut ahead = *cursor;
    let month = ahead.digits::<2>().filter(|_| ahead.skip(b"-"))?;
    let day = ahead.digits::<2>().filter(|_| ahead.skip(b" "))?;
    let stamp = Stamp::on(0, month, day, stamp::clock(&mut ahead)?)?;
    (ahead.skip(b" ") || ahead.0.is_empty()).then(|| *cursor = ahead).map(|()| stamp)
}
