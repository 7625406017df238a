//! The text in which snapshots and excerpt links carry records. Its tags hold what the reader would otherwise take
//! from the lines that were left out or masked. Snapshots are kept, so every release must read this.
//!
//! ```text
//! #logpane extract 1 167 >   the version; any prefix's name in parentheses; any wrap's width and margin
//! #11                        so many lines are left out
//! *17694,120 I0612 …         starts a record; its day since 1970, minutes east of UTC, and perhaps its time of day
//! ~ > …                      the rest of a wrapped line
//! + …                        any other line
//! ```

use std::io::Write;

use super::cursor::Cursor;
use super::envelope::EnvelopeSet;
use super::stamp::Stamp;
use super::wrap::Wrap;
use super::{Physical, Profile};
use crate::api::Micros;
use crate::time::{DAY, MINUTE, date_of};

const HEADER: &[u8] = b"#logpane extract 1";
pub(super) const GAP: u8 = b'#';
pub(super) const START: u8 = b'*';
pub(super) const WRAP: u8 = b'~';
const OTHER: u8 = b'+';
const LONGEST_TAG: usize = 32;

/// The profile of a file that starts with `head`, if that is an extract.
pub(super) fn profile(head: &[u8]) -> Option<Profile> {
    let rest = head.strip_prefix(HEADER)?.split(|&byte| byte == b'\n').next()?;
    let mut rest = Cursor(rest);
    let prefixes = EnvelopeSet::named(rest.expect(b" (").and_then(|()| rest.until(b')')).unwrap_or_default());
    let wrap = str::from_utf8(rest.0).ok()?.strip_prefix(' ').and_then(|wrap| wrap.split_once(' '));
    let wrap = wrap.and_then(|(width, margin)| Some(Wrap { width: width.parse().ok()?, margin: margin.into() }));
    Some(Profile { wrap, prefixes, is_extract: true, ..Profile::default() })
}

/// How many lines a line that starts with [`GAP`] stands for.
pub(super) fn gap_length(line: &[u8]) -> u32 {
    str::from_utf8(&line[1..]).ok().and_then(|count| count.trim_end().parse().ok()).unwrap_or(0)
}

/// A line's tag, and the line as it was.
pub(super) fn split(line: &[u8]) -> (&[u8], &[u8]) {
    let space = line.iter().take(LONGEST_TAG).position(|&byte| byte == b' ');
    match (line.first(), space) {
        (Some(&(START | WRAP | OTHER)), Some(space)) => (&line[..space], &line[space + 1..]),
        _ => (b"", line),
    }
}

/// `stamp` with the date and zone that the tag of `line` gives it.
pub(super) fn completed(stamp: Stamp, line: &[u8]) -> Option<Stamp> {
    let mut numbers = str::from_utf8(split(line).0.get(1..)?).ok()?.split(',');
    let day: i32 = numbers.next()?.parse().ok()?;
    let offset = numbers.next()?.parse().ok()?;
    let micros = numbers.next().and_then(|micros| micros.parse().ok()).filter(|micros| (0..DAY).contains(micros));
    let date = date_of(Micros::from(day).checked_mul(DAY)?);
    let stamp = Stamp::on(date.year() as u32, date.month() as u32, date.day() as u32, micros.unwrap_or(stamp.micros))?;
    Some(stamp.in_zone(Some(offset)))
}

/// Writes one file's lines, in order.
pub struct Writer {
    next_line: u32,
}

impl Writer {
    pub fn start(profile: &Profile, output: &mut Vec<u8>) -> Self {
        output.extend(HEADER);
        profile.prefixes.names().for_each(|name| _ = write!(output, " ({name})"));
        if let Some(Wrap { width, margin }) = &profile.wrap {
            _ = write!(output, " {width} ");
            output.extend(margin);
        }
        output.push(b'\n');
        Self { next_line: 1 }
    }

    /// `tagged` is from [`write_start`] or [`write_later`].
    pub fn add(&mut self, number: u32, tagged: &[u8], output: &mut Vec<u8>) {
        if number > self.next_line {
            _ = writeln!(output, "#{}", number - self.next_line);
        }
        output.extend_from_slice(tagged);
        self.next_line = number + 1;
    }
}

/// The tag of a record's first line, on a clock `offset` seconds east of UTC. `written` is the time of day that the
/// line itself says, where that is known.
pub fn write_start(time: Option<Micros>, offset: i32, written: Option<Micros>, output: &mut Vec<u8>) {
    output.push(START);
    if let Some(time) = time {
        let minutes = Micros::from(offset / 60);
        let wall = time + minutes * MINUTE;
        _ = write!(output, "{},{minutes}", wall.div_euclid(DAY));
        if written != Some(wall.rem_euclid(DAY)) {
            _ = write!(output, ",{}", wall.rem_euclid(DAY));
        }
    }
    output.push(b' ');
}

pub fn write_later(line: &Physical, output: &mut Vec<u8>) {
    output.extend([if line.is_wrap { WRAP } else { OTHER }, b' ']);
}
