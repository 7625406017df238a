//! Python's `logging`: its default layout, the one from its manual, and OpenStack's.

use super::{Claim, Format, Header, TEXT, sample};
use crate::api::Level::{self, Error, Fatal, Info, Warn};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, stamp};

pub const PYTHON: Format = Format {
    name: "python",
    first_bytes: &[DIGITS, b"DIWEC"],
    read,
    free_lines: true,
    samples: &[
        sample("WARNING:root:bin low", Warn, "bin low"),
        sample("2024-03-09 14:05:07,123 - depot.shelf - CRITICAL - no bins", Fatal, "no bins"),
        sample("2024-03-09 14:05:07.123 77 INFO depot.shelf [-] ready", Info, "ready"),
        sample("2024-03-09 14:05:07.123 77 ERROR depot.shelf [None req-ab12 - -] jam", Error, "jam"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let (mut cursor, mut header) = (Cursor(line), Header { claim: Claim::Repeatable, ..Header::default() });
    if line[0].is_ascii_digit() {
        header.stamp = Some(stamp::date_time(&mut cursor)?);
        if cursor.skip(b" - ") {
            header.caller = logger(&mut cursor)?;
            header.level = cursor.expect(b" - ").and_then(|()| level_name(&mut cursor))?;
            cursor.expect(b" -")?;
            cursor.skip(b" ");
        } else {
            open_stack(&mut cursor, &mut header, context)?;
        }
    } else {
        header.level = level_name(&mut cursor)?;
        header.caller = cursor.expect(b":").and_then(|()| logger(&mut cursor))?;
        cursor.expect(b":")?;
    }
    context.common("logger", header.caller);
    Some(Header { message: cursor.0, ..header })
}

/// ` 77 ERROR depot.shelf [request] `. The lines of a traceback repeat all of it but the request.
fn open_stack<'a>(cursor: &mut Cursor<'a>, header: &mut Header<'a>, context: &mut Context<'a>) -> Option<()> {
    let pid = cursor.expect(b" ").and_then(|()| cursor.number())?;
    header.level = cursor.expect(b" ").and_then(|()| level_name(cursor))?;
    header.caller = cursor.expect(b" ").and_then(|()| logger(cursor)).filter(|name| name[0] >= b'_')?;
    header.process = hash_bytes(0, pid) as u32 | 1;
    context.common("pid", pid);
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    if [&b"[-]"[..], b"[req-", b"[None ", b"[- "].iter().any(|start| cursor.0.starts_with(start)) {
        let request = cursor.until(b']')?.rsplit(|byte| b"[ ".contains(byte)).find(|word| word.starts_with(b"req-"));
        context.common("request_id", request.unwrap_or_default());
        cursor.skip(b" ");
        header.claim = Claim::Sure;
    } else {
        // Without the request, only errors and dotted names tell a logger from a message's first word.
        (header.level >= Error || header.caller.contains(&b'.')).then_some(())?;
        header.claim = Claim::Repeated;
    }
    Some(())
}

fn level_name(cursor: &mut Cursor) -> Option<Level> {
    level::from_word(cursor.any(|byte| byte.is_ascii_uppercase()))
}

fn logger<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    cursor.some(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}
