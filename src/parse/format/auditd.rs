//! Linux's audit log: `type=SYSCALL msg=audit(1709993107.123:456): key=value`. It writes no level.

use super::{Format, Header, TEXT, sample};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::{Context, pairs, spelling};

pub const AUDITD: Format = Format {
    name: "auditd",
    first_bytes: &[b"tn"],
    read,
    keyed: true,
    samples: &[
        sample(
            "type=USER_AUTH msg=audit(1709993107.123:456): pid=77 msg='op=login acct=\"ana\" res=failed'\x1dUID=\"root\"",
            Level::None,
            "pid=77 msg='op=login acct=\"ana\" res=failed'",
        ),
        sample(
            "node=node-a type=AVC msg=audit(03/09/2024 14:05:07.123:457) : avc:  denied  { read } for  pid=77",
            Level::None,
            "avc:  denied  { read } for  pid=77",
        ),
    ],
    ..TEXT
};

/// The enriched layout appends names for the numbers after this.
const GROUP_SEPARATOR: u8 = 0x1d;

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    if cursor.skip(b"node=") {
        context.common("host", cursor.until(b' ')?);
    }
    let kind = cursor.expect(b"type=").and_then(|()| cursor.word())?;
    let event = cursor.expect(b" msg=audit(").and_then(|()| cursor.until(b')'))?;
    let (time, serial) = event.split_at(memchr::memrchr(b':', event)?);
    let stamp = spelling::whole_stamp(time)?;
    cursor.until(b':')?;
    cursor.spaces();
    let message = cursor.until(GROUP_SEPARATOR).unwrap_or_else(|| std::mem::take(&mut cursor.0));
    if context.wants_fields() {
        context.own(b"type", kind);
        context.common("serial", &serial[1..]);
        pairs::read_trailing(message, context);
        let mut nested = Cursor(message);
        if nested.until_text(b" msg='").is_some() {
            pairs::read_structured(nested.until(b'\'').unwrap_or_default(), context);
        }
        pairs::read_structured(cursor.0, context);
    }
    Some(Header { stamp: Some(stamp), caller: kind, message, ..Header::default() })
}
