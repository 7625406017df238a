//! The kernel's ring buffer: seconds since boot or, with `-T`, a date; with `-x`, a facility and a level first.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{self, Error};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, spelling, stamp};

pub const DMESG: Format = Format {
    name: "dmesg",
    first_bytes: &[b"[kdu"],
    read,
    samples: &[
        sample("[  812.123456] eth9: link up", Level::None, "eth9: link up"),
        sample("[Sat Mar  9 14:05:07 2024] eth9: link up", Level::None, "eth9: link up"),
        sample("kern  :err   : [  812.123456] sdb: I/O error", Error, "sdb: I/O error"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let (mut cursor, mut header) = (Cursor(line), Header::default());
    if cursor.skip(b"kern  :") || cursor.skip(b"daemon:") || cursor.skip(b"user  :") {
        header.level = level::from_word(cursor.until_text(b": ")?.trim_ascii_end())?;
    }
    if let [b'[', b'A'..=b'Z', ..] = cursor.0 {
        cursor.take(1);
        header.stamp = Some(spelling::after_weekday(&mut cursor)?);
        cursor.expect(b"]")?;
        // Other programs write this date too, and a level after it.
        let next = Cursor(cursor.0.trim_ascii_start()).any(|byte| byte.is_ascii_uppercase());
        level::from_word(next).is_none().then_some(())?;
    } else {
        context.common("uptime", stamp::since_boot(&mut cursor)?);
    }
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(Header { message: cursor.0, ..header })
}
