//! klog and glog text: `W0309 14:05:07.123456    4121 shelf.go:88] message`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level;
use crate::parse::Context;
use crate::parse::cursor::Cursor;
use crate::parse::stamp::{self, Stamp};

pub const KLOG: Format = Format {
    name: "klog",
    first_bytes: &[b"IWEF"],
    read,
    free_lines: true,
    samples: &[
        sample("W0309 14:05:07.123456    4121 shelf.go:88] bin 7 is full", Level::Warn, "bin 7 is full"),
        sample("I20240309 14:05:07.123456 140213 depot/shelf.cc:88] empty", Level::Info, "empty"),
        sample("F0309 14:05:07.123456 1 ???:1]", Level::Fatal, ""),
        sample("I0309 14:05:07.123456789 - shelf - starting", Level::Info, "shelf - starting"),
    ],
    ..TEXT
};

#[inline(always)]
pub fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    // The two low bits tell `I`, `F` and `W` apart, and a table spares a branch that nothing predicts.
    let level = if line[0] == b'E' {
        Level::Error
    } else {
        [Level::Info, Level::Info, Level::Fatal, Level::Warn][usize::from(line[0] & 3)]
    };
    let mut cursor = Cursor(&line[1..]);
    let year = if line.get(5)? == &b' ' { 0 } else { cursor.digits::<4>()? };
    let (month, day) = (cursor.digits::<2>()?, cursor.digits::<2>()?);
    cursor.expect(b" ")?;
    let stamp = Stamp::on(year, month, day, stamp::clock(&mut cursor)?)?;
    cursor.spaces()?;
    let Some(pid) = cursor.number() else {
        // Start-up scripts imitate the header this far.
        return cursor.skip(b"- ").then(|| Header {
            stamp: Some(stamp),
            level,
            message: cursor.0,
            ..Header::default()
        });
    };
    context.common("pid", pid);
    cursor.expect(b" ")?;
    let caller = cursor.word()?.strip_suffix(b"]")?;
    cursor.skip(b" ");
    Some(Header { stamp: Some(stamp), level, caller, message: cursor.0, ..Header::default() })
}
