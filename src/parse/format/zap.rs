//! zap's console layout. Tabs part the time, level, logger, caller, message and a JSON object.

use super::{Format, Header, is_source_place, sample};
use crate::api::Level::{Debug, Error, Info, Warn};
use crate::parse::cursor::{Cursor, find};
use crate::parse::json::Members;
use crate::parse::keys::Keys;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, spelling};

pub const ZAP: Format = Format {
    name: "zap",
    first_bytes: &[DIGITS],
    read,
    free_lines: true,
    keyed: true,
    samples: &[
        sample("2024-03-09T14:05:07Z\tERROR\tshelf\tRestock failed\t{\"bin\": 7}", Error, "Restock failed"),
        sample("2024-03-09T15:05:07.123+0100\twarn\tshelf.bins\tshelf/bin.go:9\tbin low", Warn, "bin low"),
        sample("1.709993107123e+09\tLEVEL(-2)\tscanning", Debug, "scanning"),
        sample("2024-03-09T14:05:07.123Z        INFO        shelf        ready        {\"n\": 3}", Info, "ready"),
        sample("2024-03-09T14:05:07Z\tINFO\tready\t{\"n\": 3} ", Info, "ready"),
    ],
};

/// What the journal makes of a tab.
const SPACES: &[u8; 8] = &[b' '; 8];

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let has_tabs = memchr::memchr(b'\t', &line[..line.len().min(40)]).is_some();
    let column = |cursor: &mut Cursor<'a>| if has_tabs { cursor.until(b'\t') } else { cursor.until_text(SPACES) };
    (has_tabs || find(&line[..line.len().min(48)], SPACES).is_some()).then_some(())?;
    let mut cursor = Cursor(line);
    let stamp = spelling::whole_stamp(column(&mut cursor)?)?;
    let level = level::from_value(column(&mut cursor).filter(|word| word.len() > 2)?.trim_ascii_end())?;
    let mut header = Header { stamp: Some(stamp), level, ..Header::default() };
    let mut logger = &b""[..];
    loop {
        let mut ahead = cursor;
        let Some(text) = column(&mut ahead) else { break };
        if ahead.0.starts_with(b"{\"") && ahead.0.trim_ascii_end().ends_with(b"}") {
            let mut keys = Keys::default();
            Members::of(ahead.0).for_each(|(key, value)| keys.note(key, value));
            header.detail = keys.error(context);
            header.is_troubled_request = keys.is_troubled_request();
            if context.wants_fields() {
                keys.add_object(ahead.0, context);
            }
            cursor.0 = text;
            break;
        } else if header.caller.is_empty() && is_source_place(text) {
            header.caller = text;
        } else if header.caller.is_empty() && logger.is_empty() && is_logger(text) {
            logger = text;
        } else {
            break;
        }
        cursor = ahead;
    }
    context.common("logger", logger);
    Some(Header { caller: if header.caller.is_empty() { logger } else { header.caller }, message: cursor.0, ..header })
}

/// Istio has names such as `envoy config`.
fn is_logger(text: &[u8]) -> bool {
    memchr::memchr(b' ', text.trim_prefix(b"envoy ")).is_none() && !text.ends_with(b":")
}
