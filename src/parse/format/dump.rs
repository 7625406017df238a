//! The lines around each container's log in `kubectl cluster-info dump`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level;
use crate::parse::Context;
use crate::parse::cursor::Cursor;

pub const DUMP: Format = Format {
    name: "dump",
    first_bytes: &[b"="],
    read,
    samples: &[sample(
        "==== START logs for container app of pod depot/picker-0 ====",
        Level::None,
        "==== START logs for container app of pod depot/picker-0 ====",
    )],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line.strip_suffix(b" ====")?);
    (cursor.skip(b"==== START") || cursor.skip(b"==== END")).then_some(())?;
    cursor.expect(b" logs for container ")?;
    context.common("container", cursor.until_text(b" of pod ")?);
    context.common("namespace", cursor.until(b'/')?);
    context.common("pod", cursor.0);
    Some(Header { message: line, ..Header::default() })
}
