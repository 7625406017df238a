//! Full dates inside a record's text: evidence for the year and zone that its header lacks.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::cursor::Cursor;
use super::stamp::{self, Stamp};
use crate::time::MINUTE;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenDate {
    pub year: i16,
    pub month: i8,
    pub day: i8,
    /// Minutes east of UTC, where the date names a zone and shows the same time as the record's own clock.
    pub zone: Option<i16>,
}

/// The first few different dates in `text`. `own` is the stamp of the record that holds it.
pub fn find_dates(text: &[u8], own: Option<Stamp>) -> Vec<WrittenDate> {
    const MOST: usize = 4;
    let mut dates = Vec::new();
    static CENTURY: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"20"));
    let mut from = 0;
    while let Some(at) = CENTURY.find(&text[from..]).map(|at| from + at) {
        from = at + 2;
        let Some(found) = date_around(&text[..at], Cursor(&text[at..])) else { continue };
        let agrees = own.is_some_and(|own| own.day() == found.day() && (own.micros - found.micros).abs() < 5 * MINUTE);
        let zone = (found.is_zoned() && agrees).then_some(found.offset());
        let date = WrittenDate { year: found.year(), month: found.month(), day: found.day(), zone };
        if !dates.contains(&date) {
            dates.push(date);
        }
        if dates.len() == MOST {
            break;
        }
    }
    dates
}

/// `year` is at what may be a year; the day and month stand after it or in `before`.
fn date_around(before: &[u8], year: Cursor) -> Option<Stamp> {
    if before.last().is_some_and(u8::is_ascii_digit) {
        return None;
    }
    let mut cursor = year;
    if let Some(stamp) = stamp::date_time(&mut cursor) {
        return Some(if stamp.is_zoned() { stamp } else { stamp.in_zone(stamp::spaced_zone(&mut cursor)) });
    }
    stamp::numeric_date(&mut { year }).or_else(|| compact_date(year)).or_else(|| named_month_date(before, year))
}

/// `20240309-140507`, as in the names of rotated files.
fn compact_date(mut cursor: Cursor) -> Option<Stamp> {
    let date = Stamp::on(cursor.digits::<4>()?, cursor.digits::<2>()?, cursor.digits::<2>()?, 0);
    cursor.expect(b"-").and(cursor.digits::<6>()).and(date)
}

/// `09-Mar-2024`, `9 March 2024`, `March 9, 2024` or `Mar  9 14:05:07 UTC 2024`.
fn named_month_date(before: &[u8], mut cursor: Cursor) -> Option<Stamp> {
    let year = cursor.digits::<4>().filter(|_| cursor.peek().is_none_or(|next| !next.is_ascii_alphanumeric()))?;
    let near = &before[before.len().saturating_sub(32)..];
    let words = near.rsplit(|byte| b" ,-/(\"=[".contains(byte)).filter(|word| !word.is_empty());
    let mut words = words.skip_while(|word| word.contains(&b':') || word.iter().all(u8::is_ascii_uppercase));
    let (last, previous) = (words.next()?, words.next()?);
    let (month, day) = if last[0].is_ascii_digit() { (previous, last) } else { (last, previous) };
    Stamp::on(year, stamp::month_number(month)?, stamp::day_number(&mut Cursor(day))?, 0)
}
