//! The ways in which a level stands in a header, and how each differs from the same word in prose.

use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::level;

/// How a level word was written, which tells it from the same word in prose.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    /// In capitals or in brackets.
    Strong,
    /// Before a colon, a bar or padding.
    Set,
    Bare,
}

pub fn level_word(mut cursor: Cursor) -> Option<(Level, Emphasis, Cursor)> {
    let closer = match cursor.peek()? {
        b'[' => b']',
        b'<' => b'>',
        b'(' => b')',
        b'*' if cursor.0.get(1).is_some_and(u8::is_ascii_uppercase) => b'*',
        b'"' => b'"',
        _ => 0,
    };
    if closer != 0 {
        cursor.take(1);
        cursor.spaces();
        // The priority of Go's grip logger.
        cursor.skip(b"p=");
        let word = cursor.any(|byte| byte.is_ascii_alphabetic());
        cursor.spaces();
        cursor.expect(&[closer])?;
        // A cell of CSV, but neither a quoted word nor a Markdown link.
        let ends_cell = matches!(cursor.0, [b',' | b';', next, ..] if *next != b' ');
        (if closer == b'"' { ends_cell } else { !cursor.0.starts_with(b"(http") }).then_some(())?;
        // MySQL's words.
        let word = if matches!(word, b"Note" | b"System") { b"info" } else { word };
        let level =
            if let (&[letter], b']') = (word, closer) { level::from_letter(letter) } else { level::from_word(word) };
        return Some((level?, Emphasis::Strong, cursor));
    }
    let is_keyed = cursor.skip(b"level=");
    let word = cursor.any(|byte| byte.is_ascii_alphabetic());
    // Loguru's and Nest's words are a level only in their own layouts.
    let is_info = matches!((word, cursor.0), (b"SUCCESS", [b' ', b' ', b'|', ..]) | (b"LOG", [b' ', b'[', ..]));
    let level = if is_info { Level::Info } else { level::from_word(word)? };
    if level == Level::Fatal && cursor.0.starts_with(b" error: ") {
        cursor.skip(b" error");
    }
    let emphasis = match cursor.0 {
        [b'!' | b'/' | b',' | b';' | b'[' | b']' | b' ' | b'\t' | b':' | b'|', ..] | []
            if is_keyed || word[1] < b'a' =>
        {
            Emphasis::Strong
        }
        [b':', b' ' | b'\t', ..]
        | [b'|' | b'\t', ..]
        | [b' ', b' ' | b'|' | b'[' | b':', ..]
        | [b' ', b'-', b' ', ..] => Emphasis::Set,
        [b' ', ..] => Emphasis::Bare,
        _ => return None,
    };
    cursor.skip(b"!");
    Some((level, emphasis, cursor))
}

/// BusyBox's syslog writes `daemon.warn`.
pub fn level_after_facility(mut cursor: Cursor) -> Option<(Level, Emphasis, Cursor)> {
    const FACILITIES: [&[u8]; 9] =
        [b"kern", b"user", b"mail", b"daemon", b"auth", b"authpriv", b"syslog", b"cron", b"local"];
    let name = cursor.any(|byte| byte.is_ascii_lowercase());
    cursor.number();
    (cursor.skip(b".") && FACILITIES.contains(&name)).then_some(())?;
    Some((level::from_word(cursor.word()?)?, Emphasis::Strong, cursor))
}

/// `I  NETWORK`, `W/Shelf`, `E Shelf:`, `W bin.cc:9]` or `I!`: more than a sentence that starts with "I".
pub fn level_letter(mut cursor: Cursor) -> Option<(Level, Emphasis, Cursor)> {
    let level = level::from_letter(cursor.take(1)?[0])?;
    let is_marked = cursor.skip(b"!") || cursor.skip(b"/") || cursor.skip(b"  ") || {
        cursor.expect(b" ")?;
        let next = { cursor }.word()?;
        next.ends_with(b":")
            || matches!(next, [b'a'..=b'z', .., b'0'..=b'9', b']'])
            || (next.len() > 2 && next.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_'))
    };
    is_marked.then_some((level, Emphasis::Strong, cursor))
}

/// `production.ERROR`, `shelf.py[ERROR]` or `Server thread/INFO`.
pub fn level_suffix(column: &[u8]) -> Option<Level> {
    let column = column.trim_suffix(b"]");
    let (name, word) = column.split_at(column.iter().rposition(|byte| !byte.is_ascii_uppercase())? + 1);
    matches!(name, [_, .., b'.' | b'/' | b'[']).then(|| level::from_word(word))?
}

/// "error rate is fine" is prose, but no sentence starts with "info" or "warn".
pub fn reads_as_level(level: Level, after: Cursor) -> bool {
    let next = Cursor(after.0.trim_ascii_start()).word().unwrap_or_default();
    let is_plain_word = next.iter().all(|byte| byte.is_ascii_lowercase() || b",'".contains(byte));
    matches!(level, Level::Info | Level::Debug | Level::Warn) || !(is_plain_word || next[0].is_ascii_digit())
}
