//! journalctl's text forms, which syslog files share: `STAMP [HOST ]IDENT[[PID]]: MESSAGE`.

use super::{BASE, Envelope, Opened, syslog};
use crate::hash::hash_bytes;
use crate::parse::cursor::Cursor;
use crate::parse::stamp::{self, Stamp};
use crate::parse::table::DIGITS;
use crate::parse::{Context, level};

pub const JOURNAL: Envelope = Envelope {
    name: "journal text",
    first_bytes: &[DIGITS, b"ADFJMNOSTW["],
    open,
    samples: &[
        "Mar 09 14:05:07 node-a shelfd[4121]: {}",
        "Mar  9 14:05:07.123456 node-a kernel: {}",
        "Mar 09 14:05:07 shelfd[4121]: {}",
        "2024-03-09T15:05:07+0100 node-a shelfd[4121]: {}",
        "2024-03-09T14:05:07.123456+00:00 node-a kernel: {}",
        "Sat 2024-03-09 14:05:07 UTC node-a shelfd.service[4121]: {}",
        "[  812.123456] node-a shelfd[4121]: {}",
    ],
    ..BASE
};

fn open<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Opened<'a>> {
    let mut cursor = Cursor(line);
    // Other programs write the numeric stamps too, so these need more than a word and a colon after them.
    let (stamp, is_distinctive) = match line[0] {
        b'[' => (stamp::since_boot(&mut cursor).map(|_| None)?, false),
        b'0'..=b'9' if has_numeric_zone(line) => (Some(stamp::rfc3339(&mut cursor)?), false),
        b'0'..=b'9' => return None,
        _ if line.get(8) == Some(&b'-') => (Some(with_weekday(&mut cursor)?), true),
        _ => (Some(stamp::month_day_time(&mut cursor)?), true),
    };
    let written = &line[..line.len() - cursor.0.len()];
    let opened = after_stamp(cursor, stamp, is_distinctive, context)?;
    Some(if is_syslog_stamp(written) { syslog::unescaped(opened, context) } else { opened })
}

/// The two that syslog files have: `Mar  9 14:05:07`, which journalctl pads with a zero, and RFC 3339 with microseconds.
#[inline(always)]
fn is_syslog_stamp(stamp: &[u8]) -> bool {
    (stamp.len() == 15 && stamp[0] != b'[' && stamp[4] != b'0') || (stamp.len() == 32 && stamp[10] == b'T')
}

#[inline(always)]
pub(super) fn after_stamp<'a>(
    mut cursor: Cursor<'a>,
    stamp: Option<Stamp>,
    is_distinctive: bool,
    context: &mut Context<'a>,
) -> Option<Opened<'a>> {
    cursor.expect(b" ")?;
    let origin = cursor.0;
    let first = cursor.word()?;
    let (host, tag) =
        if first.ends_with(b":") { (&first[..0], first) } else { (first, cursor.expect(b" ").and(cursor.word())?) };
    let (ident, pid) = split_tag(tag)?;
    let is_host = host.first().is_none_or(u8::is_ascii_alphanumeric) && level::from_word(host).is_none();
    let is_sure = is_distinctive || !pid.is_empty() || (!host.is_empty() && ident == b"kernel");
    (is_host && is_sure && level::from_word(ident).is_none()).then_some(())?;
    let writer = hash_bytes(0, &origin[..origin.len() - cursor.0.len()]);
    cursor.skip(b" ");
    context.common("host", host);
    context.common("unit", ident);
    context.common("pid", pid);
    Some(Opened { content: cursor.0, stamp, writer, indents_later_lines: true, ..Opened::default() })
}

/// The journal never writes `Z`, nor nine digits of fraction; this spares most stamped lines a second reading.
fn has_numeric_zone(line: &[u8]) -> bool {
    [19, 26].iter().any(|&at| matches!(line.get(at), Some(b'+' | b'-')))
}

/// `kubelet[4121]:` or `kernel:`.
fn split_tag(tag: &[u8]) -> Option<(&[u8], &[u8])> {
    let tag = tag.strip_suffix(b":").filter(|tag| !tag.is_empty())?;
    let Some(open) = tag.strip_suffix(b"]") else { return Some((tag, b"")) };
    let (ident, pid) = open.split_at(open.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
    Some((ident.strip_suffix(b"[").filter(|ident| !ident.is_empty())?, pid))
}

/// `Sat 2024-03-09 14:05:07 CET`.
fn with_weekday(cursor: &mut Cursor) -> Option<Stamp> {
    cursor.take(3).and(cursor.expect(b" "))?;
    let stamp = stamp::date_time(cursor)?.in_zone(stamp::spaced_zone(cursor));
    if !stamp.is_zoned() {
        cursor.expect(b" ").and(cursor.word())?;
    }
    Some(stamp)
}
