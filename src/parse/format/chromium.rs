//! Chromium and Electron: `[77:78:0309/140507.123456:ERROR:bin.cc(9)] text`. The ids and the fraction are optional.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Error, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, spelling};

pub const CHROMIUM: Format = Format {
    name: "chromium",
    first_bytes: &[b"["],
    read,
    samples: &[
        sample("[77:78:0309/140507.123456:ERROR:bin.cc(9)] no such bin", Error, "no such bin"),
        sample("[0309/140507:WARNING:shelf/bin.cc:9] bin low", Warn, "bin low"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let (pid, stamp) = spelling::after_ids(&mut cursor)?;
    context.common("pid", pid);
    let level = level::from_value(cursor.expect(b":").and_then(|()| cursor.until(b':'))?)?;
    let caller = cursor.until(b']')?;
    cursor.skip(b" ");
    Some(Header { stamp: Some(stamp), level, caller, message: cursor.0, ..Header::default() })
}
