//! The parts of a stamp, and the spellings that envelopes fix. Every line of a large log passes here, so each function
//! takes one spelling only; `spelling` builds the lenient ones from these.

use super::Stamp;
use crate::api::Micros;
use crate::parse::cursor::Cursor;
use crate::time::SECOND;

/// A word with this in every byte.
const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// `14:05:07`, with any fraction after `.` or `,`. Every line has one, so its eight bytes are read as one word.
#[inline(always)]
pub fn clock(cursor: &mut Cursor) -> Option<Micros> {
    let (text, rest) = cursor.0.split_first_chunk()?;
    let digits = u64::from_le_bytes(*text) ^ u64::from_le_bytes(*b"00:00:00");
    let headroom = u64::from_le_bytes([0x76, 0x76, 0x7f, 0x76, 0x76, 0x7f, 0x76, 0x76]);
    let [hour, _, _, minute, _, _, second, _] = digits.wrapping_mul(10).wrapping_add(digits >> 8).to_le_bytes();
    if (digits.wrapping_add(headroom) | digits) & each_byte(0x80) != 0 || hour >= 24 || minute >= 60 || second > 60 {
        return None;
    }
    cursor.0 = rest;
    Some((Micros::from(hour) * 3600 + Micros::from(minute) * 60 + Micros::from(second)) * SECOND + fraction(cursor))
}

/// Microseconds after `.` or `,`; further digits are dropped.
#[inline(always)]
pub fn fraction(cursor: &mut Cursor) -> Micros {
    let [b'.' | b',', text @ ..] = cursor.0 else { return 0 };
    let short = || text.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    let digits = text.first_chunk().map_or_else(short, |word| u64::from_le_bytes(*word)) ^ each_byte(b'0');
    let count = ((((digits & each_byte(0x7f)) + each_byte(0x76)) | digits) & each_byte(0x80)).trailing_zeros() / 8;
    if count > 0 {
        cursor.0 = &text[count as usize..];
    }
    if count == 8 {
        cursor.any(|byte| byte.is_ascii_digit());
    }
    let six = digits & ((1 << (8 * count.min(6))) - 1);
    let [high, _, middle, _, low, ..] = (six * 10 + (six >> 8)).to_le_bytes();
    Micros::from(high) * 10_000 + Micros::from(middle) * 100 + Micros::from(low)
}

/// `Z`, `+01:00` or `+0100`, in minutes. The cursor stays where it is if there is none.
#[inline(always)]
pub fn zone(cursor: &mut Cursor) -> Option<i16> {
    let mut ahead = *cursor;
    let offset = match ahead.take(1)?[0] {
        b'Z' => 0,
        sign @ (b'+' | b'-') => {
            let hours = ahead.digits::<2>().filter(|hours| *hours <= 14)?;
            ahead.skip(b":");
            let minutes = (hours * 60 + ahead.digits::<2>()?) as i16;
            if sign == b'-' { -minutes } else { minutes }
        }
        _ => return None,
    };
    *cursor = ahead;
    Some(offset)
}

/// A zone after a space: an offset, `UTC` or `GMT`. Other names are ambiguous, so they give none.
pub fn spaced_zone(cursor: &mut Cursor) -> Option<i16> {
    let mut ahead = *cursor;
    ahead.expect(b" ")?;
    let offset =
        if ahead.skip(b"UTC") || ahead.skip(b"GMT") { zone(&mut ahead).unwrap_or(0) } else { zone(&mut ahead)? };
    ahead.peek().is_none_or(|next| !next.is_ascii_alphanumeric()).then(|| *cursor = ahead)?;
    Some(offset)
}

/// `2024-03-09` or `2024/03/09`, at midnight.
#[inline(always)]
pub fn numeric_date(cursor: &mut Cursor) -> Option<Stamp> {
    let year = cursor.digits::<4>().filter(|year| *year != 0)?;
    let separator = [cursor.take(1)?[0]];
    matches!(&separator, b"-" | b"/").then_some(())?;
    let month = cursor.digits::<2>()?;
    cursor.expect(&separator)?;
    Stamp::on(year, month, cursor.digits::<2>()?, 0)
}

/// A numeric date, `T` or a space, a clock, and perhaps a zone.
#[inline(never)]
pub fn date_time(cursor: &mut Cursor) -> Option<Stamp> {
    date_time_inlined(cursor)
}

#[inline(always)]
fn date_time_inlined(cursor: &mut Cursor) -> Option<Stamp> {
    let date = numeric_date(cursor)?;
    (cursor.skip(b"T") || cursor.skip(b" ")).then_some(())?;
    Some(date.with_clock(clock(cursor)?).in_zone(zone(cursor)))
}

/// Inlined, since envelopes read one on every line.
#[inline(always)]
pub fn rfc3339(cursor: &mut Cursor) -> Option<Stamp> {
    (cursor.0.get(10) == Some(&b'T')).then_some(())?;
    date_time_inlined(cursor).filter(|stamp| stamp.is_zoned())
}

/// `Mar`, as 3.
#[inline]
pub fn month_name(cursor: &mut Cursor) -> Option<u32> {
    month_number(cursor.0).inspect(|_| _ = cursor.take(3))
}

/// The same from a name's first three letters.
#[inline]
pub fn month_number(name: &[u8]) -> Option<u32> {
    const NAMES: [&[u8; 3]; 12] =
        [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
    // The sum of the last two letters is another for each month.
    const fn slot(name: &[u8; 3]) -> usize {
        name[1].wrapping_add(name[2]) as usize % 32
    }
    static MONTHS: [u8; 32] = {
        let (mut months, mut month) = ([0; _], 0);
        while month < NAMES.len() {
            months[slot(NAMES[month])] = month as u8;
            month += 1;
        }
        months
    };
    let name = name.first_chunk()?;
    let month = MONTHS[slot(name)];
    (NAMES[usize::from(month)] == name).then_some(u32::from(month) + 1)
}

/// One or two digits.
#[inline]
pub fn day_number(cursor: &mut Cursor) -> Option<u32> {
    cursor.digits::<2>().or_else(|| cursor.digits::<1>())
}

/// `Mar  9 14:05:07`, as syslog and the journal write it.
#[inline]
pub fn month_day_time(cursor: &mut Cursor) -> Option<Stamp> {
    let month = month_name(cursor)?;
    cursor.spaces()?;
    let day = day_number(cursor)?;
    cursor.expect(b" ")?;
    Stamp::on(0, month, day, clock(cursor)?)
}

/// As [`date_time`], with nothing after it.
pub fn whole_date_time(text: &[u8]) -> Option<Stamp> {
    let mut cursor = Cursor(text);
    date_time(&mut cursor).filter(|_| cursor.0.is_empty())
}

/// The seconds in `[  812.123456]`, as the kernel counts them from its start.
pub fn since_boot<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    cursor.expect(b"[")?;
    cursor.spaces();
    let start = cursor.0;
    let whole = cursor.number().filter(|digits| digits.len() < 10)?;
    cursor.expect(b".").and(cursor.digits::<6>()).and(cursor.expect(b"]"))?;
    Some(&start[..whole.len() + 7])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_months_have_a_number() {
        let names = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov December".split(' ');
        assert!(names.map(|name| month_number(name.as_bytes())).eq((1..=12).map(Some)));
        assert_eq!(["Ban", "Jna", "Mon", "jan", "Ja"].map(|name| month_number(name.as_bytes())), [None; 5]);
    }
}
