//! Layouts with no reader of their own.

use super::{Claim, Format, Header, TEXT, is_source_place, sample};
use crate::api::Level::{self, Debug, Error, Fatal, Info, Warn};
use crate::parse::continuation::is_exception;
use crate::parse::cursor::Cursor;
use crate::parse::prelude::{Column, Prelude, column, skip_separator};
use crate::parse::table::ALPHANUMERIC;
use crate::parse::{Context, level, pairs};

pub const GENERAL: Format = Format {
    name: "general",
    first_bytes: &[ALPHANUMERIC, b"[<(\""],
    read: with_stamp,
    free_lines: true,
    samples: &[
        sample("2024-03-09 14:05:07 WARNING depot.shelf bin.go:9 bin low", Warn, "bin low"),
        sample("[2024-03-09 14:05:07.123][1][debug][main] [source/bin.cc:9] scanning", Debug, "scanning"),
        sample("ERROR 09/Mar/2024 14:05:07 no such bin", Error, "no such bin"),
        sample("Mar  9 14:05:07.123: INFO: 0 errors", Info, "0 errors"),
    ],
    ..TEXT
};

/// Such lines stand among the output of other programs, so they take no lines but stack traces.
pub const LEVEL_ONLY: Format = Format {
    name: "general",
    first_bytes: &[ALPHANUMERIC, b"[<"],
    read: without_stamp,
    samples: &[
        sample("FATAL: no such bin", Fatal, "no such bin"),
        sample("[warn] bin low", Warn, "bin low"),
        sample("[FAIL] Bins sort by size", Error, "[FAIL] Bins sort by size"),
        sample("npm error code E404", Error, "npm error code E404"),
        sample("com.depot.BinException: jam", Error, "com.depot.BinException: jam"),
    ],
    ..TEXT
};

fn with_stamp<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    // Tornado and Jupyter: `[W 2024-03-09 14:05:07.123 ServerApp] text`.
    if let [b'[', letter, b' ', inside @ ..] = line
        && let Some(level) = level::from_letter(*letter)
    {
        let prelude = Prelude::of(inside, false).filter(|prelude| prelude.stamp.is_some())?;
        let mut rest = Cursor(prelude.rest);
        let name = rest.until(b']')?;
        return Some(header(Prelude { level, name, rest: rest.0.trim_ascii_start(), ..prelude }, context));
    }
    // Ruby, CUPS and CockroachDB start with the level's letter.
    let after_letter = match line {
        [b'A'..=b'Z', b',', b' ', b'[', ..] => 3,
        [b'A'..=b'Z', b' ', b'[', b'0'..=b'9', ..] => 2,
        [b'I' | b'W' | b'E' | b'F', b'0'..=b'9', _, _, _, _, _, b' ', _, _, b':', ..] => 1,
        _ => 0,
    };
    let mut prelude = Prelude::of(&line[after_letter..], false).filter(|prelude| prelude.stamp.is_some())?;
    if after_letter > 0 && prelude.level == Level::None {
        prelude.level = level::from_letter(line[0]).unwrap_or_default();
    }
    Some(Header { claim: Claim::Repeatable, ..header(prelude, context) })
}

fn without_stamp<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let whole = |level, claim| Header { level, claim, message: line, ..Header::default() };
    let mut cursor = Cursor(line);
    let first = cursor.any(|byte| byte.is_ascii_alphabetic());
    let has_words = || Cursor(cursor.0[1..].trim_ascii()).until(b' ').is_some();
    if first == b"npm" && cursor.skip(b" ") {
        return Some(whole(level::from_word(cursor.any(|byte| byte.is_ascii_alphabetic()))?, Claim::Likely));
    }
    // A test runner's verdict is also what the line says.
    if [&b"FAIL "[..], b"FAIL\t", b"[FAIL] ", b"[Fail] "].iter().any(|verdict| line.starts_with(verdict)) {
        return Some(whole(Error, Claim::Likely));
    }
    // A YAML key can be any word, but its value is seldom a sentence, and seldom at the margin.
    let is_key = cursor.0.starts_with(b": ");
    if is_key && (context.around.is_indented || !has_words()) && !is_exception(line) {
        return None;
    }
    if is_key && matches!(first, b"error" | b"Error" | b"fatal" | b"Fatal" | b"warning" | b"Warning") {
        // Compilers and command-line tools end on "fatal"; nothing crashed.
        return Some(whole(level::from_word(first)?.min(Error), Claim::Weak));
    }
    if let Some(level) = compiler_verdict(line) {
        return Some(whole(level, Claim::Weak));
    }
    // zerolog writes this where it has no time.
    match Prelude::of(line.trim_prefix(b"<nil> "), context.around.is_stamped && !context.around.is_indented) {
        Some(prelude) if prelude.level != Level::None && !prelude.rest.is_empty() => {
            Some(Header { claim: Claim::Likely, ..header(prelude, context) })
        }
        _ => is_exception(line).then(|| whole(Error, Claim::Weak)),
    }
}

/// `shelf.c:9:5: error: text`.
fn compiler_verdict(line: &[u8]) -> Option<Level> {
    let mut cursor = Cursor(line);
    let place = cursor.word()?.strip_suffix(b":")?;
    cursor.skip(b" fatal");
    let level = if cursor.skip(b" warning: ") { Warn } else { cursor.expect(b" error: ").map(|()| Error)? };
    (is_source_place(place) || is_source_place(&place[..memchr::memrchr(b':', place)?])).then_some(level)
}

fn header<'a>(prelude: Prelude<'a>, context: &mut Context<'a>) -> Header<'a> {
    prelude.add_fields(context);
    let (logger, caller, message) = source_place(prelude.rest).unwrap_or((prelude.name, prelude.name, prelude.rest));
    context.common("logger", logger);
    pairs::read_trailing(message, context);
    Header { stamp: prelude.stamp, level: prelude.level, caller, message, ..Header::default() }
}

/// A file and line, perhaps after a logger's name, and the message after them.
fn source_place(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let (mut cursor, mut logger) = (Cursor(text), &b""[..]);
    for _ in 0..2 {
        let found = column(&mut cursor)?;
        let (Column::Bracketed(name) | Column::Word(name)) = found;
        skip_separator(&mut cursor);
        let name = name.strip_suffix(b"]").filter(|name| is_source_place(name)).unwrap_or(name);
        if is_source_place(name) {
            // zerolog's mark.
            cursor.skip(b"> ");
            return (!cursor.0.is_empty()).then_some((logger, name, cursor.0));
        }
        // "opened bin.go:9" is a sentence.
        (matches!(found, Column::Bracketed(_)) || name.contains(&b'.')).then_some(())?;
        logger = name;
    }
    None
}
