//! PostgreSQL: a prefix that starts with the time, then `LABEL:  text`.

use super::{Claim, Format, Header, TEXT, sample};
use crate::api::Level::{self, Debug, Error, Fatal, Info, Warn};
use crate::hash::hash_bytes;
use crate::parse::cursor::{Cursor, find};
use crate::parse::table::DIGITS;
use crate::parse::{Context, spelling};

pub const POSTGRES: Format = Format {
    name: "postgres",
    first_bytes: &[DIGITS],
    read,
    free_lines: true,
    samples: &[
        sample("2024-03-09 14:05:07.123 UTC [77] ERROR:  no such bin", Error, "no such bin"),
        sample("2024-03-09 15:05:07 CET [77-1] ana@depot LOG:  duration: 1.2 ms", Info, "duration: 1.2 ms"),
        sample("2024-03-09 14:05:07 UTC:10.0.0.7(5123):ana@depot:[77]:FATAL:  no role", Fatal, "no role"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    const LONGEST_PREFIX: usize = 200;
    let near = &line[..line.len().min(LONGEST_PREFIX)];
    (near.get(10) == Some(&b' ')).then_some(())?;
    let (start, end, level) = memchr::memchr_iter(b':', near).skip(2).find_map(|end| {
        // Pastes collapse the two spaces after the label; then the usual prefix must stand before it.
        let start = near[..end].iter().rposition(|byte| !matches!(byte, b'A'..=b'Z' | b'1'..=b'5'))? + 1;
        let is_usual =
            near[..start].ends_with(b"] ") && find(&near[..start], b"C [").or(find(&near[..start], b"T [")).is_some();
        (line[end..].starts_with(b":  ") || is_usual).then_some((start, end, label(&near[start..end])?))
    })?;
    let mut prefix = Cursor(&line[..start]);
    let stamp = spelling::full(&mut prefix)?;
    let pid = prefix.until(b'[').and_then(|_| prefix.number());
    (pid.is_some() || stamp.is_zoned()).then_some(())?;
    context.common("pid", pid.unwrap_or_default());
    let process = hash_bytes(0, pid.unwrap_or_default()) as u32 | 1;
    let header = Header { stamp: Some(stamp), level, process, ..Header::default() };
    if level == Level::None {
        return Some(Header { message: &line[start..], claim: Claim::Sequel, ..header });
    }
    let message = line[end + 1..].trim_ascii_start();
    if context.wants_fields()
        && let Some(amount) = message.strip_prefix(b"duration: ").and_then(|rest| Cursor(rest).until_text(b" ms"))
    {
        context.common("duration", context.derive(&[amount, b"ms"]));
    }
    Some(Header { message, ..header })
}

/// The labels that add to the record before have no level.
fn label(word: &[u8]) -> Option<Level> {
    Some(match word {
        [b'D', b'E', b'B', b'U', b'G', ..] => Debug,
        b"LOG" | b"INFO" | b"NOTICE" => Info,
        b"WARNING" => Warn,
        b"ERROR" => Error,
        b"FATAL" | b"PANIC" => Fatal,
        b"DETAIL" | b"HINT" | b"CONTEXT" | b"STATEMENT" | b"QUERY" | b"LOCATION" => Level::None,
        _ => return None,
    })
}
