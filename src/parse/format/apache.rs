//! Apache's error log: `[Sat Mar 09 14:05:07.123456 2024] [proxy:error] [pid 31:tid 45] [client 10.0.0.7:5123] text`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Trace, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, spelling};

pub const APACHE: Format = Format {
    name: "apache",
    first_bytes: &[b"["],
    read,
    free_lines: true,
    samples: &[
        sample(
            "[Sat Mar 09 14:05:07.123456 2024] [proxy:error] [pid 31:tid 45] [client 10.0.0.7:5123] no upstream",
            Error,
            "no upstream",
        ),
        sample("[Sat Mar 09 14:05:07 2024] [warn] bin low", Warn, "bin low"),
        sample("[Sat Mar 09 14:05:07.123456 2024] [ssl:trace3] [pid 31] loop", Trace, "loop"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let stamp = spelling::after_weekday(&mut cursor)?;
    cursor.expect(b"] [")?;
    let mut label = cursor.until(b']')?.rsplit(|&byte| byte == b':');
    let (word, module) = (label.next().filter(|word| word.len() > 2)?, label.next().unwrap_or_default());
    let level = level::from_value(word)?;
    if cursor.skip(b" [pid ") {
        context.common("pid", cursor.number()?);
        cursor.until(b']')?;
    }
    if cursor.skip(b" [client ") {
        context.common("client", cursor.until_text(b"] ")?);
    }
    cursor.skip(b" ");
    Some(Header { stamp: Some(stamp), level, caller: module, message: cursor.0, ..Header::default() })
}
