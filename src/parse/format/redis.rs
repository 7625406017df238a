//! Redis and Valkey: `1:M 09 Mar 2024 14:05:07.123 # text`, where the mark is the level.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Debug, Info, Trace, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, spelling};

pub const REDIS: Format = Format {
    name: "redis",
    first_bytes: &[DIGITS],
    read,
    samples: &[
        sample("1:M 09 Mar 2024 14:05:07.123 * Ready to accept connections", Info, "Ready to accept connections"),
        sample("77:S 09 Mar 14:05:07.123 # Timeout connecting", Warn, "Timeout connecting"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    context.common("pid", cursor.number()?);
    matches!(cursor.take(3)?, [b':', b'M' | b'S' | b'C' | b'X', b' ']).then_some(())?;
    let stamp = spelling::day_first(&mut cursor)?;
    let level = match cursor.take(3)? {
        b" . " => Trace,
        b" - " => Debug,
        b" * " => Info,
        b" # " => Warn,
        _ => return None,
    };
    Some(Header { stamp: Some(stamp), level, message: cursor.0, ..Header::default() })
}
