//! syslog as it is sent: RFC 5424, and RFC 3164, which is a priority before the journal's text form.

use super::{BASE, Envelope, Opened, journal};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level, stamp};

pub const SYSLOG: Envelope = Envelope {
    name: "syslog",
    first_bytes: &[b"<"],
    open,
    samples: &[
        "<134>Mar  9 14:05:07 node-a shelfd[77]: {}",
        "<134>2024-03-09T14:05:07Z node-a shelfd: {}",
        r#"<134>1 2024-03-09T14:05:07.123456Z node-a shelfd 77 - [bin@1 id="7" note="a \] b"][x@1] {}"#,
        "<134>1 - - - - - - \u{feff}{}",
    ],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(&line[1..]);
    let digits = cursor.number().filter(|digits| digits.len() <= 3 && cursor.skip(b">"))?;
    let priority = digits.iter().fold(0, |value, digit| value * 10 + u32::from(digit - b'0'));
    let level = level::from_syslog(priority % 8).filter(|_| priority < 192)?;
    let opened = context.attempt(|context| rfc_5424(cursor, context)).or_else(|| {
        let stamp = if cursor.peek()?.is_ascii_digit() { stamp::rfc3339 } else { stamp::month_day_time }(&mut cursor)?;
        let unnamed = Opened { content: cursor.0.trim_ascii_start(), stamp: Some(stamp), ..Opened::default() };
        Some(journal::after_stamp(cursor, Some(stamp), true, context).unwrap_or(unnamed))
    });
    let opened = opened.map(|opened| unescaped(opened, context));
    // The kernel and systemd's services put only the priority before their text.
    let content = &line[digits.len() + 2..];
    let bare = (priority < 8 || content.starts_with(b"[")).then_some(Opened { content, ..Opened::default() });
    Some(Opened { level, ..opened.or(bare)? })
}

/// rsyslog writes a control character as `#` and three octal digits.
#[inline(always)]
pub(super) fn unescaped<'a>(opened: Opened<'a>, context: &mut Context<'a>) -> Opened<'a> {
    let decoded = memchr::memchr(b'#', opened.content).and_then(|_| decode_controls(opened.content, context));
    decoded.map_or(opened, |content| Opened { content, indents_later_lines: false, ..opened })
}

/// Only tabs, line ends and the start of colour codes: any other `#001` is more likely a number.
#[inline(never)]
fn decode_controls<'a>(text: &'a [u8], context: &mut Context<'a>) -> Option<&'a [u8]> {
    let (mut parts, mut from) = (Vec::new(), 0);
    for at in memchr::memchr_iter(b'#', text) {
        let control: &[u8] = match text[at + 1..] {
            [b'0', b'1', b'1', ..] => b"\t",
            [b'0', b'1', b'2', ..] => b"\n",
            [b'0', b'1', b'5', ..] => b"\r",
            [b'0', b'3', b'3', b'[', ..] => b"\x1b",
            _ => continue,
        };
        parts.extend([&text[from..at], control]);
        from = at + 4;
    }
    (from > 0).then(|| {
        parts.push(&text[from..]);
        let decoded = context.join(&parts);
        context.without_colour(decoded).trim_ascii_end()
    })
}

fn rfc_5424<'a>(mut cursor: Cursor<'a>, context: &mut Context<'a>) -> Option<Opened<'a>> {
    cursor.expect(b"1 ")?;
    let stamp = if cursor.skip(b"-") { None } else { Some(stamp::rfc3339(&mut cursor)?) };
    let mut writer = 0;
    for name in ["host", "unit", "pid"] {
        let value = cursor.column()?;
        context.present(name, value);
        writer = hash_bytes(writer, value);
    }
    context.present("msgid", cursor.column()?);
    cursor.expect(b" ")?;
    cursor.skip(b"-");
    // Some senders leave the structured data out, and their text may start with a bracket.
    while context.attempt(|context| element(&mut cursor, context)).is_some() {}
    cursor.skip(b" ");
    cursor.skip(b"\xef\xbb\xbf");
    Some(Opened { content: cursor.0, stamp, writer, ..Opened::default() })
}

/// `[bin@1 id="7"]`. The cursor stays where it is if there is none.
fn element<'a>(cursor: &mut Cursor<'a>, context: &mut Context<'a>) -> Option<()> {
    let mut ahead = *cursor;
    ahead.expect(b"[").and(ahead.some(|byte| byte != b' ' && byte != b']'))?;
    while ahead.skip(b" ") {
        let (name, escaped) = (ahead.until(b'=')?, ahead.quoted()?);
        if context.wants_fields() {
            let (mut rest, mut parts) = (Cursor(escaped), Vec::new());
            while let Some(plain) = rest.until(b'\\') {
                let is_escape = matches!(rest.peek(), Some(b'"' | b'\\' | b']'));
                parts.extend([plain, if is_escape { rest.take(1)? } else { b"\\" }]);
            }
            parts.push(rest.0);
            context.own(name, context.derive(&parts));
        }
    }
    ahead.expect(b"]").map(|()| *cursor = ahead)
}
