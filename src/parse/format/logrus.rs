//! logrus on a terminal: `WARN[0012] bin low   bin=7`. The number is seconds since the start.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Fatal, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, pairs, spelling};

pub const LOGRUS: Format = Format {
    name: "logrus",
    first_bytes: &[b"TDIWEFP"],
    read,
    samples: &[
        sample("WARN[0012] bin low   bin=7", Warn, "bin low   bin=7"),
        sample("FATA[2024-03-09T14:05:07Z] no bins ", Fatal, "no bins"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    let word = cursor.take(4)?;
    let level = cursor.expect(b"[").and_then(|()| level::from_word(word))?;
    let time = cursor.until(b']')?;
    let stamp = spelling::whole_stamp(time);
    (stamp.is_some() || (time.len() >= 4 && time.iter().all(u8::is_ascii_digit))).then_some(())?;
    let message = cursor.0.trim_ascii();
    pairs::read_trailing(message, context);
    Some(Header { stamp, level, message, ..Header::default() })
}
