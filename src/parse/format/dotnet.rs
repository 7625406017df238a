//! .NET's console logger: `warn: Depot.Shelf[0]`, with the message after it or indented below.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level};

pub const DOTNET: Format = Format {
    name: "dotnet",
    first_bytes: &[b"tdiwfc"],
    read,
    free_lines: true,
    samples: &[
        sample("fail: Depot.Shelf[13]", Error, "Depot.Shelf[13]"),
        sample("warn: Depot.Shelf[0] bin low", Warn, "bin low"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let word = cursor.take(4)?;
    cursor.expect(b": ")?;
    let level = level::from_word(word)?;
    let category = cursor.some(|byte| byte != b'[' && byte != b' ')?;
    cursor.expect(b"[").and(cursor.number()).and(cursor.expect(b"]"))?;
    context.common("logger", category);
    let (caller, message) = if cursor.skip(b" ") { (category, cursor.0) } else { (&line[..0], &line[6..]) };
    Some(Header { level, caller, message, ..Header::default() })
}
