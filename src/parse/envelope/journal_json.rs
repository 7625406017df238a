//! `journalctl -o json`. Its keys come in any order, and its numbers are strings.

use super::{BASE, Envelope, Opened};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::json::{self, Members, bare};
use crate::parse::{Context, level, spelling};

pub const JOURNAL_JSON: Envelope = Envelope {
    name: "journal JSON",
    first_bytes: &[b"{"],
    open,
    samples: &[
        r#"{"_PID":"77","MESSAGE":"{escaped}","__REALTIME_TIMESTAMP":"1709993107123456","_HOSTNAME":"node-a"}"#,
        r#"{ "__REALTIME_TIMESTAMP" : "1709993107123456", "_CMDLINE" : null, "MESSAGE" : "{escaped}" }"#,
    ],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let [mut time, mut message, mut priority, mut host, mut pid, mut unit, mut ident, mut partial] = [&line[..0]; 8];
    for (key, value) in Members::of(line) {
        match key {
            b"__REALTIME_TIMESTAMP" => time = value,
            b"MESSAGE" => message = value,
            b"PRIORITY" => priority = value,
            b"_HOSTNAME" => host = value,
            b"_PID" => pid = value,
            b"_SYSTEMD_UNIT" => unit = value,
            b"SYSLOG_IDENTIFIER" => ident = value,
            b"CONTAINER_PARTIAL_MESSAGE" => partial = value,
            // The journal's names have no small letters, so other JSON ends here at its first key.
            [b'a'..=b'z' | b'@', ..] | [_, b'a'..=b'z', ..] if time.is_empty() => return None,
            _ => {}
        }
    }
    // A line that is cut off before its message ends is left to show as it is.
    (!message.is_empty() || line.ends_with(b"}")).then_some(())?;
    let stamp = spelling::epoch(&mut Cursor(bare(time)))?;
    if context.wants_fields() {
        for (key, value) in Members::of(line).filter(|(key, value)| *key != b"MESSAGE" && *value != b"null") {
            let value = json::decode(value, context);
            context.own(key, value);
        }
        for (name, value) in [("host", host), ("unit", ident), ("unit", unit), ("pid", pid)] {
            let value = if value.starts_with(b"\"") { json::decode(value, context) } else { b"" };
            context.common(name, value);
        }
    }
    Some(Opened {
        content: text(message, context),
        stamp: Some(stamp),
        level: level::number(bare(priority)).and_then(level::from_syslog).unwrap_or_default(),
        writer: hash_bytes(hash_bytes(0, host), pid),
        partial: partial == b"\"true\"",
        ..Opened::default()
    })
}

/// A string, an array of bytes, an array of either for a repeated field, or `null` where journalctl left it out.
fn text<'a>(value: &'a [u8], context: &mut Context<'a>) -> &'a [u8] {
    let text = match value {
        b"null" => b"",
        [b'[', ..] => {
            let bytes = |array| json::items(array).filter_map(|item| str::from_utf8(item).ok()?.parse::<u8>().ok());
            let mut text: Vec<u8> = bytes(value).collect();
            for item in json::items(value).filter(|item| matches!(item[0], b'"' | b'[')) {
                text.extend(bytes(item));
                text.extend(if item[0] == b'"' { json::decode(item, context) } else { b"" });
                text.push(b'\n');
            }
            let text = context.join(&[&text]);
            context.without_colour(text)
        }
        _ => json::decode(value, context),
    };
    text.trim_suffix(b"\n")
}
