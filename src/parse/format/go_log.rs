//! Go's standard logger: `[shelf] 2024/03/09 14:05:07.123456 main.go:9: text`. It writes no level.

use super::{Format, Header, TEXT, is_source_place, sample};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::table::ALPHANUMERIC;
use crate::parse::{Context, level, stamp};

pub const GO_LOG: Format = Format {
    name: "golog",
    first_bytes: &[ALPHANUMERIC, b"["],
    read,
    free_lines: true,
    samples: &[
        sample("2024/03/09 14:05:07 bin low", Level::None, "bin low"),
        sample("[shelf] 2024/03/09 14:05:07.123456 main.go:9: bin low", Level::None, "bin low"),
        sample("WARNING: 2024/03/09 14:05:07 bin low", Level::Warn, "bin low"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let mut level = Level::None;
    if !line[0].is_ascii_digit() {
        let prefix = cursor.word()?;
        let name = prefix.strip_suffix(b":").or_else(|| prefix.strip_circumfix(b"[", b"]"))?;
        level = level::from_word(name).unwrap_or_default();
        cursor.spaces()?;
    }
    (cursor.0.get(4) == Some(&b'/')).then_some(())?;
    let stamp = stamp::date_time(&mut cursor)?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    // HashiCorp's programs and others write a level of their own next, which the general reader finds.
    let mut after_name = cursor;
    let has_name = matches!(after_name.until(b' '), Some([.., b'|' | b':' | b']']));
    (level != Level::None || !(starts_with_level(cursor) || (has_name && starts_with_level(after_name))))
        .then_some(())?;
    let caller = go_caller(&mut cursor).unwrap_or_default();
    Some(Header { stamp: Some(stamp), level, caller, message: cursor.0, ..Header::default() })
}

fn starts_with_level(mut cursor: Cursor) -> bool {
    cursor.skip(b"[p=") || {
        cursor.skip(b"[");
        level::from_word(cursor.any(|byte| byte.is_ascii_uppercase())).is_some()
    }
}

/// `main.go:9: `. The cursor stays where it is if there is none.
fn go_caller<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut ahead = *cursor;
    let caller = ahead.word()?.strip_suffix(b":")?;
    is_source_place(caller).then_some(())?;
    ahead.skip(b" ");
    *cursor = ahead;
    Some(caller)
}
