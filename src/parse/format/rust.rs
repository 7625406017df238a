//! Rust's `tracing` and `env_logger`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info, Warn};
use crate::parse::cursor::{Cursor, find};
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, pairs, stamp};

pub const RUST: Format = Format {
    name: "rust",
    first_bytes: &[DIGITS, b"[TDIWE"],
    read,
    free_lines: true,
    samples: &[
        sample(
            "2024-03-09T14:05:07.123456Z  INFO pick{bin=7 by=\"a b\"}:scan: depot::shelf: ready n=3",
            Info,
            "ready n=3",
        ),
        sample("2024-03-09T14:05:07.123456Z ERROR depot::shelf: jam: stuck", Error, "jam: stuck"),
        sample("[2024-03-09T14:05:07Z WARN  depot::shelf] bin low", Warn, "bin low"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let is_env_logger = cursor.skip(b"[");
    let stamp = if cursor.peek()?.is_ascii_digit() { Some(stamp::rfc3339(&mut cursor)?) } else { None };
    cursor.spaces();
    let level = level::from_word(cursor.any(|byte| byte.is_ascii_uppercase()))?;
    cursor.spaces()?;
    let target = if is_env_logger {
        module_path(&mut cursor).filter(|_| cursor.skip(b"]"))?
    } else {
        let spans = spans(&mut cursor);
        context.common("span", spans.unwrap_or_default());
        // One word and a colon may be the start of any logger's message.
        let is_target = |target: &&[u8]| spans.is_some() || find(target, b"::").is_some();
        module_path(&mut cursor).filter(is_target).filter(|_| cursor.skip(b":"))?
    };
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    context.common("logger", target);
    pairs::read_trailing(cursor.0, context);
    Some(Header { stamp, level, caller: target, message: cursor.0, ..Header::default() })
}

fn module_path<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let path = { *cursor }.some(|byte| byte.is_ascii_alphanumeric() || b"_:".contains(&byte))?;
    cursor.take(path.trim_suffix(b":").len())
}

/// `pick{bin=7}:scan: `. The cursor stays where it is if there are none.
fn spans<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let (mut ahead, mut has_fields) = (*cursor, false);
    loop {
        ahead.some(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte))?;
        if ahead.skip(b"{") {
            has_fields = ahead.until_text(b"}:").map(|_| true)?;
        } else {
            ahead.expect(b":")?;
        }
        if ahead.skip(b" ") {
            break;
        }
    }
    (has_fields || find(module_path(&mut { ahead })?, b"::").is_some()).then_some(())?;
    let spans = &cursor.0[..cursor.0.len() - ahead.0.len() - 2];
    *cursor = ahead;
    Some(spans)
}
