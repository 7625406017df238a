//! A bare RFC 3339 prefix, from `kubectl logs --timestamps`, must-gather and CI systems.

use super::{BASE, Envelope, Opened};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, stamp};

pub const STAMPED: Envelope = Envelope {
    name: "timestamps",
    first_bytes: &[DIGITS],
    open,
    samples: &["2024-03-09T14:05:07.123456789Z {}", "2024-03-09T15:05:07.1234567+01:00 {}"],
    ..BASE
};

fn open<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    let stamp = stamp::rfc3339(&mut cursor)?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    // Collectors write seven or nine digits. A shorter stamp before a level is the application's own.
    if line.get(20..).is_none_or(|fraction| Cursor(fraction).digits::<7>().is_none()) {
        let word = Cursor(cursor.0.trim_prefix(b"-").trim_ascii_start()).any(|byte| byte.is_ascii_alphabetic());
        level::from_word(word).is_none().then_some(())?;
    }
    Some(Opened { content: cursor.0, stamp: Some(stamp), ..Opened::default() })
}
