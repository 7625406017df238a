//! Timestamps in any common spelling, for formats that leave the spelling to their user.

use crate::api::Micros;
use crate::parse::cursor::Cursor;
use crate::parse::stamp::{self, Stamp};
use crate::parse::value::parse_number;
use crate::time::{DAY, HOUR, SECOND, date_of};

/// A value that is a time and nothing else, perhaps as a number since the epoch.
#[inline]
pub fn whole_stamp(text: &[u8]) -> Option<Stamp> {
    let mut cursor = Cursor(text);
    let stamp = if text.get(4) == Some(&b'-') { full(&mut cursor) } else { epoch(&mut cursor) };
    stamp.filter(|_| cursor.0.is_empty()).or_else(|| {
        let mut cursor = Cursor(text);
        any_stamp(&mut cursor).filter(|_| cursor.0.is_empty())
    })
}

/// A clock, with or without a date. The cursor stays where it is if there is none.
pub fn any_stamp(cursor: &mut Cursor) -> Option<Stamp> {
    type Spelling = fn(&mut Cursor) -> Option<Stamp>;
    let spellings: &[Spelling] = match cursor.0 {
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => &[full, compact],
        [b'0'..=b'9', ..] => &[clock_alone, day_first, short_numeric],
        [b'A'..=b'W', b'a'..=b'u', ..] => &[month_first, after_weekday],
        _ => return None,
    };
    spellings.iter().find_map(|read| {
        let mut ahead = *cursor;
        let stamp = read(&mut ahead)?;
        let goes_on =
            matches!(ahead.0, [b':', b'0'..=b'9', ..]) || ahead.peek().is_some_and(|b| b.is_ascii_alphanumeric());
        (!goes_on).then(|| *cursor = ahead).map(|()| stamp)
    })
}

/// Seconds, milliseconds, microseconds or nanoseconds, as the number's size tells, from 2001 to 2096.
#[inline]
pub fn epoch(cursor: &mut Cursor) -> Option<Stamp> {
    let start = cursor.0;
    let digits = cursor.number().filter(|digits| matches!(digits[0], b'1'..=b'3'))?;
    let fraction = stamp::fraction(cursor);
    let whole = || digits.iter().take(16).fold(0, |value, digit| value * 10 + Micros::from(digit - b'0'));
    let time = match digits.len() {
        10 => whole() * SECOND + fraction,
        13 => whole() * 1000 + fraction / 1000,
        16 | 19 => whole(),
        1 if cursor.skip(b"e+09") || cursor.skip(b"e9") => {
            (parse_number(&start[..start.len() - cursor.0.len()])? * 1e6).round() as Micros
        }
        _ => return None,
    };
    let date = date_of(time);
    Some(Stamp::at(time % DAY).with_date(date).in_zone(Some(0)))
}

/// `2024-03-09 14:05:07`, also with `/` or `.`, or the month's name.
#[inline]
pub fn full(cursor: &mut Cursor) -> Option<Stamp> {
    let year = cursor.digits::<4>().filter(|year| *year != 0)?;
    let month = date_part(cursor).or_else(|| month(cursor))?;
    at_clock(year, month, date_part(cursor)?, cursor)
}

#[inline]
fn date_part(cursor: &mut Cursor) -> Option<u32> {
    matches!(cursor.take(1)?, b"-" | b"/" | b".").then(|| stamp::day_number(cursor))?
}

/// `20240309 14:05:07`, `240309 14:05:07` or `20240309T140507`.
fn compact(cursor: &mut Cursor) -> Option<Stamp> {
    let is_short = matches!(cursor.0.get(6..10), Some([b' ', _, _, b':']));
    let year = if is_short { 2000 + cursor.digits::<2>()? } else { cursor.digits::<4>().filter(|year| *year != 0)? };
    let (month, day) = (cursor.digits::<2>()?, cursor.digits::<2>()?);
    if cursor.0.get(3) == Some(&b':') {
        return at_clock(year, month, day, cursor);
    }
    matches!(cursor.take(1)?, b"T" | b"-" | b" ").then_some(())?;
    Some(Stamp::on(year, month, day, compact_clock(cursor)?)?.in_zone(zone(cursor)))
}

/// Chromium's `77:78:0309/140507.123456`, with the first of the ids, which are optional.
pub fn after_ids<'a>(cursor: &mut Cursor<'a>) -> Option<(&'a [u8], Stamp)> {
    let ids = { *cursor }.any(|byte| byte.is_ascii_digit() || byte == b':').len().checked_sub("MMDD".len())?;
    let pid = Cursor(cursor.take(ids)?).number().unwrap_or_default();
    let (month, day) = (cursor.digits::<2>()?, cursor.digits::<2>()?);
    cursor.expect(b"/")?;
    Some((pid, Stamp::on(0, month, day, compact_clock(cursor)?)?))
}

fn compact_clock(cursor: &mut Cursor) -> Option<Micros> {
    let [hour, minute, second] = [24, 60, 61].map(|end| cursor.digits::<2>().filter(|part| *part < end));
    Some(Micros::from((hour? * 60 + minute?) * 60 + second?) * SECOND + stamp::fraction(cursor))
}

/// `03/09/2024`, `09.03.2024`, `24/03/09` or `03-09`. With slashes or dashes the month is first if it can be.
fn short_numeric(cursor: &mut Cursor) -> Option<Stamp> {
    let first = stamp::day_number(cursor)?;
    let separator = cursor.peek()?;
    let second = date_part(cursor)?;
    let (month, day) = if separator == b'.' || first > 12 { (second, first) } else { (first, second) };
    let mut ahead = *cursor;
    let (year, month, day) = match ahead.expect(&[separator]).map(|()| ahead.digits::<4>()) {
        None => (0, month, day),
        Some(Some(year)) => (year, month, day),
        Some(None) if first > 12 && separator != b'.' => (2000 + first, second, ahead.digits::<2>()?),
        Some(None) => (2000 + ahead.digits::<2>()?, month, day),
    };
    *cursor = ahead;
    at_clock(year, month, day, cursor)
}

/// `09/Mar/2024:14:05:07 +0100`, `09-MAR-24 14:05:07` or `9 March 2024 14:05:07`.
pub fn day_first(cursor: &mut Cursor) -> Option<Stamp> {
    let day = stamp::day_number(cursor)?;
    let separator = [cursor.take(1).filter(|byte| matches!(*byte, b"/" | b"-" | b" "))?[0]];
    let month = month(cursor)?;
    cursor.expect(&separator)?;
    let year = if cursor.0.get(2) == Some(&b':') {
        None
    } else {
        cursor.digits::<4>().or_else(|| Some(2000 + cursor.digits::<2>()?))
    };
    match year {
        Some(year) => at_clock(year, month, day, cursor),
        None => with_clock(0, month, day, cursor),
    }
}

/// `Mar  9 14:05:07`, `Mar  9 14:05:07 UTC 2024` or `March 9, 2024 2:05:07 PM`.
fn month_first(cursor: &mut Cursor) -> Option<Stamp> {
    let month = month(cursor)?;
    cursor.spaces()?;
    let day = stamp::day_number(cursor)?;
    cursor.skip(b",");
    cursor.spaces()?;
    match cursor.digits::<4>() {
        Some(year) => at_clock(year, month, day, cursor),
        None => with_clock(0, month, day, cursor),
    }
}

pub fn after_weekday(cursor: &mut Cursor) -> Option<Stamp> {
    matches!(cursor.take(3)?, b"Mon" | b"Tue" | b"Wed" | b"Thu" | b"Fri" | b"Sat" | b"Sun").then_some(())?;
    cursor.any(|byte| byte.is_ascii_lowercase());
    cursor.skip(b",");
    cursor.spaces()?;
    if cursor.peek()?.is_ascii_digit() {
        return any_stamp(cursor);
    }
    let stamp = month_first(cursor)?;
    let mut ahead = *cursor;
    let year = ahead.spaces().and(ahead.digits::<4>()).filter(|_| stamp.year() == 0);
    let Some(dated) = year.and_then(|year| Stamp::on(year, stamp.month() as u32, stamp.day() as u32, 0)) else {
        return Some(stamp);
    };
    *cursor = ahead;
    Some(stamp.with_year(dated.year()))
}

fn month(cursor: &mut Cursor) -> Option<u32> {
    let [first, second, third] = *cursor.0.first_chunk()?;
    let month = stamp::month_number(&[first, second.to_ascii_lowercase(), third.to_ascii_lowercase()])?;
    cursor.take(3);
    cursor.any(|byte| byte.is_ascii_lowercase());
    Some(month)
}

fn clock_alone(cursor: &mut Cursor) -> Option<Stamp> {
    Some(Stamp::at(clock(cursor, false)?))
}

/// What stands between a date and its clock, then the clock.
#[inline]
fn at_clock(year: u32, month: u32, day: u32, cursor: &mut Cursor) -> Option<Stamp> {
    (cursor.skip(b"T")
        || cursor.skip(b" - ")
        || cursor.skip(b" @ ")
        || cursor.skip(b", ")
        || cursor.skip(b"  ")
        || b" _:-|".contains(&cursor.take(1)?[0]))
    .then(|| with_clock(year, month, day, cursor))?
}

#[inline]
fn with_clock(year: u32, month: u32, day: u32, cursor: &mut Cursor) -> Option<Stamp> {
    Some(Stamp::on(year, month, day, clock(cursor, year != 0)?)?.in_zone(zone(cursor)))
}

/// Also with a one-digit hour, `AM` or `PM`, or milliseconds after a third colon. Only a year before it or a half of the
/// day after it tells a clock with no seconds from a ratio.
#[inline]
fn clock(cursor: &mut Cursor, has_year: bool) -> Option<Micros> {
    let (mut micros, has_seconds) =
        stamp::clock(cursor).map(|micros| (micros, true)).or_else(|| short_clock(cursor))?;
    if let [b':', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] = cursor.0 {
        micros += 1000 * Micros::from(cursor.take(1).and(cursor.digits::<3>())?);
    }
    if let [b' ', half @ (b'A' | b'P'), b'M', rest @ ..] | [half @ (b'A' | b'P'), b'M', rest @ ..] = cursor.0
        && rest.first().is_none_or(|next| !next.is_ascii_alphanumeric())
    {
        cursor.0 = rest;
        return Some(micros % (12 * HOUR) + if *half == b'P' { 12 * HOUR } else { 0 });
    }
    (has_seconds || has_year).then_some(micros)
}

/// `2:05:07` or `14:05`, and whether it has seconds.
#[cold]
fn short_clock(cursor: &mut Cursor) -> Option<(Micros, bool)> {
    let hour = stamp::day_number(cursor).filter(|hour| *hour < 24 && cursor.skip(b":"))?;
    let minute = cursor.digits::<2>().filter(|minute| *minute < 60)?;
    let micros = Micros::from(hour * 60 + minute) * 60 * SECOND;
    if !matches!(cursor.0, [b':', b'0'..=b'9', ..]) {
        return Some((micros, false));
    }
    let second = cursor.take(1).and(cursor.digits::<2>()).filter(|second| *second <= 60)?;
    Some((micros + Micros::from(second) * SECOND + stamp::fraction(cursor), true))
}

/// `+01` or ` GMT+1`. The cursor stays where it is if there is none.
fn whole_hours(cursor: &mut Cursor) -> Option<i16> {
    let mut ahead = *cursor;
    let is_named = ahead.skip(b" GMT") || ahead.skip(b" UTC");
    let sign = if ahead.skip(b"-") { -60 } else { ahead.expect(b"+").map(|()| 60)? };
    let hours =
        if is_named { stamp::day_number(&mut ahead) } else { ahead.digits::<2>() }.filter(|hours| *hours <= 14)?;
    matches!(ahead.0, [] | [b' ' | b']' | b'\t', ..]).then(|| *cursor = ahead)?;
    Some(sign * hours as i16)
}

/// An offset or a name. A name that several zones share is passed, but gives none.
#[inline]
fn zone(cursor: &mut Cursor) -> Option<i16> {
    stamp::zone(cursor).or_else(|| whole_hours(cursor)).or_else(|| {
        let offset = stamp::spaced_zone(cursor);
        let mut ahead = *cursor;
        let name = ahead.expect(b" ").map(|()| ahead.any(|byte| byte.is_ascii_alphanumeric()));
        let hours = match name.unwrap_or_default() {
            b"PST" => Some(-8),
            b"PDT" | b"MST" => Some(-7),
            b"MDT" => Some(-6),
            b"EST" | b"CDT" => Some(-5),
            b"EDT" => Some(-4),
            b"UTC" | b"WET" => Some(0),
            b"CET" | b"WEST" => Some(1),
            b"CEST" | b"EET" => Some(2),
            b"EEST" | b"MSK" => Some(3),
            b"HKT" | b"SGT" => Some(8),
            b"JST" | b"KST" => Some(9),
            b"AEST" => Some(10),
            b"AEDT" => Some(11),
            b"CST" | b"IST" | b"BST" | b"AST" => None,
            _ => return offset,
        };
        *cursor = ahead;
        offset.or(hours.map(|hours| hours * 60))
    })
}
