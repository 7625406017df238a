//! `key=value` lines, from go-kit, logrus, slog and others. Any prose parses as logfmt, so it takes known keys.

use super::{Claim, Format, Header, TEXT, sample};
use crate::api::Level::{Error, Info, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::keys::Keys;
use crate::parse::table::LETTERS;
use crate::parse::{Context, pairs};

pub const LOGFMT: Format = Format {
    name: "logfmt",
    first_bytes: &[LETTERS, b"@_"],
    read,
    keyed: true,
    samples: &[
        sample(r#"ts=2024-03-09T14:05:07Z caller=bin.go:9 level=warn msg="bin low" dry"#, Warn, "bin low"),
        sample(r#"time="2024-03-09 14:05:07.123456789Z" level=error msg="no \"bin\"" why= n=7"#, Error, "no \"bin\""),
        sample(r#"time=2024-03-09T14:05:07.123Z level=INFO+2 msg=ready req.id=7 "a b"=1"#, Info, "ready"),
        sample(r#"level=info ts=2024-03-09T14:05:07Z bins=7"#, Info, "level=info ts=2024-03-09T14:05:07Z bins=7"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut start = Cursor(line);
    start.any(|byte| byte.is_ascii_alphanumeric() || b"_.-@".contains(&byte));
    start.expect(b"=")?;
    let (mut keys, mut count) = (Keys::default(), 0);
    let is_whole = each_pair(line, |key, value| {
        keys.note(key, value);
        count += 1;
    });
    let mut header = keys.header(line, is_whole, context);
    header.claim = match keys.evidence(&header) {
        0 => return None,
        1 if count == 1 || !is_whole => return None,
        1 => Claim::Weak,
        _ => Claim::Likely,
    };
    if context.wants_fields() {
        each_pair(line, |key, value| keys.add_field(key, value, context));
        keys.add_shared_fields(context);
    }
    Some(header)
}

/// Values come as written, with their quotes. False if the line is cut off, or goes on in prose.
#[inline(always)]
fn each_pair<'a>(line: &'a [u8], mut visit: impl FnMut(&'a [u8], &'a [u8])) -> bool {
    const MOST_BARE_KEYS: usize = 1;
    let (mut cursor, mut bare_keys) = (Cursor(line), 0);
    while !cursor.0.is_empty() {
        let Some(key) = cursor.quoted().or_else(|| pairs::key(&mut cursor)) else { return false };
        let has_value = cursor.skip(b"=");
        let value = cursor.0;
        bare_keys += usize::from(!has_value);
        if bare_keys > MOST_BARE_KEYS || (has_value && pairs::value(&mut cursor).is_none()) {
            return false;
        }
        visit(key, &value[..value.len() - cursor.0.len()]);
        cursor.spaces();
    }
    true
}
