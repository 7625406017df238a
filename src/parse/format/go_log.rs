//! Go's standard logger: `[shelf] 2024/03/09 14:05:07.123456 main.go:9: text`. It writes no level.

use super::{Format, Header, Sample};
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
        Sample { line: "2024/03/09 14:05:07 bin low", level: Level::None, message: "bin low" },
        Sample {
            line: "[shelf] 2024/03/09 14:05:07.123456 main.go:9: bin low",
            level: Level::None,
            message: "bin low",
        },
        Sample { line: "WARNING: 2024/03/09 14:05:07 bin low", level: Level::Warn, message: "bin low" },
    ],
};

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let mut level = Level::None;
    if !line[0].is_ascii_digit() {
        let prefix = cursor.word()?;
        let name = prefix.strip_suffix(b":").or_else(|| prefix.strip_prefix(b"[")?.strip_suffix(b"]"))?;
        level = level::from_word(name).unwrap_or_default();
        cursor.spaces()?;
    }
    (cursor.0.get(4) == Some(&b'/')).then_some(())?;
    let stamp = stamp::date_time(&mut cursor)?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    let caller = go_caller(&mut cursor).unwrap_or_default();
    Some(Header { stamp: Some(stamp), level, caller, message: cursor.0, detail: b"" })
}

/// `main.go:9: `. The cursor stays where it is if there is none.
fn go_caller<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let mut ahead = *cursor;
    let caller = ahead.word()?.strip_suffix(b":")?;
    let digits = caller.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0 && caller[..caller.len() - digits].ends_with(b".go:")).then_some(())?;
    ahead.skip(b" ");
    *cursor = ahead;
    Some(caller)
}
