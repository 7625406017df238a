//! Timestamps as written: perhaps with no zone, no year or no date.

use std::num::NonZeroU64;

use jiff::civil::Date;

use super::cursor::Cursor;
use crate::api::Micros;

pub const SECOND: Micros = 1_000_000;
pub const MINUTE: Micros = 60 * SECOND;
pub const HOUR: Micros = 60 * MINUTE;
pub const DAY: Micros = 24 * HOUR;
/// Dates with no year are placed in this one, which has a 29 February.
pub const NEUTRAL_YEAR: i16 = 2000;
/// Outside these years a stamp is a placeholder, and its microseconds would not fit a JavaScript number.
pub const YEARS: std::ops::RangeInclusive<i16> = 1969..=2200;
const EPOCH: Date = Date::constant(1970, 1, 1);

/// Two words, so that it travels in registers. Copying it field by field cost a third of the time of parsing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// Since midnight.
    pub micros: Micros,
    /// From the low bits up: the day (8), month (8), year (16), offset (16), whether it is zoned (1), and a mark.
    parts: NonZeroU64,
}

const DAY_AND_MONTH: u64 = 0xffff;
const YEAR: u64 = 0xffff << 16;
const ZONE: u64 = 0x1_ffff << 32;
const MARK: NonZeroU64 = NonZeroU64::new(1 << 49).unwrap();

impl Stamp {
    /// A time of day with no date.
    #[inline]
    pub fn at(micros: Micros) -> Self {
        Self { micros, parts: MARK }
    }

    /// `year` is 0 where it is not written.
    #[inline(always)]
    pub fn on(year: u32, month: u32, day: u32, micros: Micros) -> Option<Self> {
        const MONTH_LENGTHS: [u8; 13] = [0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        let stamp = Self { micros, parts: MARK | u64::from(year << 16 | month << 8 | day) };
        let is_day = (1..=u32::from(*MONTH_LENGTHS.get(month as usize)?)).contains(&day);
        let is_year =
            year == 0 || (YEARS.contains(&stamp.year()) && ((month, day) != (2, 29) || stamp.date().is_some()));
        (is_day && is_year).then_some(stamp)
    }

    /// 0 where it is not written, as are the month and the day.
    #[inline]
    pub fn year(self) -> i16 {
        (self.parts.get() >> 16) as i16
    }

    #[inline]
    pub fn month(self) -> i8 {
        (self.parts.get() >> 8) as i8
    }

    #[inline]
    pub fn day(self) -> i8 {
        self.parts.get() as i8
    }

    /// Minutes east of UTC or, unless it is zoned, of the file's own zone.
    #[inline]
    pub fn offset(self) -> i16 {
        (self.parts.get() >> 32) as i16
    }

    #[inline]
    pub fn is_zoned(self) -> bool {
        self.parts.get() >> 48 & 1 == 1
    }

    /// Whether all but the time of day is the same.
    #[inline]
    pub fn is_on_day_of(self, other: Self) -> bool {
        self.parts == other.parts
    }

    #[inline]
    pub fn with_clock(self, micros: Micros) -> Self {
        Self { micros, ..self }
    }

    #[inline]
    pub fn with_year(self, year: i16) -> Self {
        self.replacing(YEAR, u64::from(year as u16) << 16)
    }

    pub fn with_date(self, date: Date) -> Self {
        self.with_year(date.year()).replacing(DAY_AND_MONTH, (date.month() as u64) << 8 | date.day() as u64)
    }

    #[inline]
    pub fn in_zone(self, offset: Option<i16>) -> Self {
        self.with_offset(offset.unwrap_or(0), offset.is_some())
    }

    #[inline]
    fn with_offset(self, offset: i16, is_zoned: bool) -> Self {
        self.replacing(ZONE, u64::from(offset as u16) << 32 | u64::from(is_zoned) << 48)
    }

    #[inline]
    fn replacing(self, mask: u64, bits: u64) -> Self {
        Self { parts: MARK | (self.parts.get() & !mask) | bits, ..self }
    }

    #[inline(never)]
    fn date(self) -> Option<Date> {
        Date::new(if self.year() == 0 { NEUTRAL_YEAR } else { self.year() }, self.month(), self.day()).ok()
    }

    /// The clock's reading, counted as if it were UTC.
    pub fn wall(self) -> Micros {
        self.date().map_or(0, midnight) + self.micros
    }

    /// Takes the missing year and zone from the stamp of a layer around this one.
    #[inline(always)]
    pub fn within(self, outer: Stamp) -> Stamp {
        if (self.is_zoned() && self.year() != 0) || outer.month() == 0 {
            return self;
        }
        let is_same_day = (self.parts.get() ^ outer.parts.get()) & DAY_AND_MONTH == 0;
        let (placed, ahead) = if is_same_day && (self.year() == 0 || self.year() == outer.year()) {
            (self.with_year(outer.year()), self.micros - outer.micros)
        } else {
            self.placed_near(outer)
        };
        const STEP: Micros = 15 * MINUTE;
        let steps = if ahead.abs() < STEP / 2 { 0 } else { (ahead + STEP / 2).div_euclid(STEP) };
        let offset = Micros::from(outer.offset()) + 15 * steps;
        // Further apart than any zone, the text is old and only quoted here.
        if self.is_zoned() || offset.abs() > 14 * 60 {
            placed
        } else {
            placed.with_offset(offset as i16, outer.is_zoned())
        }
    }

    /// With the date that brings it nearest to `outer`, and by how much it is then ahead.
    #[cold]
    fn placed_near(self, outer: Stamp) -> (Stamp, Micros) {
        let Some(today) = outer.date() else { return (self, 0) };
        let candidates = match (self.month(), self.year()) {
            (0, _) => [Ok(today), today.yesterday(), today.tomorrow()],
            (_, 0) => [0, -1, 1].map(|step| Date::new(today.year() + step, self.month(), self.day())),
            (_, year) if outer.year() == 0 => return (self, self.wall() - outer.with_year(year).wall()),
            _ => return (self, self.wall() - outer.wall()),
        };
        let placed = candidates.into_iter().flatten().map(|date| self.with_date(date));
        let Some(nearest) = placed.min_by_key(|stamp| (stamp.wall() - outer.wall()).abs()) else {
            return (self, 2 * DAY);
        };
        (if outer.year() == 0 { nearest.with_year(0) } else { nearest }, nearest.wall() - outer.wall())
    }
}

pub fn midnight(date: Date) -> Micros {
    date.duration_since(EPOCH).as_secs() * SECOND
}

/// Lengths of time to count in, shortest first.
pub fn round_steps() -> impl Iterator<Item = Micros> {
    let of = |unit: Micros, counts: &'static [Micros]| counts.iter().map(move |count| count * unit);
    of(1000, &[1, 2, 5, 10, 20, 50, 100, 200, 500])
        .chain(of(SECOND, &[1, 2, 5, 10, 15, 30]))
        .chain(of(MINUTE, &[1, 2, 5, 10, 15, 30]))
        .chain(of(HOUR, &[1, 2, 3, 6, 12]))
        .chain(of(DAY, &[1, 2, 7, 14, 30, 91, 365, 3650]))
}

pub fn date_of(time: Micros) -> Date {
    EPOCH.saturating_add(jiff::SignedDuration::from_hours(time.div_euclid(DAY) * 24))
}

/// RFC 3339 in UTC, with microseconds.
pub fn format_utc(time: Micros) -> String {
    let (date, clock) = (date_of(time), time.rem_euclid(DAY));
    let (year, month, day) = (date.year(), date.month(), date.day());
    let (hour, minute, second) = (clock / HOUR, clock / MINUTE % 60, clock / SECOND % 60);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{:06}Z", clock % SECOND)
}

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
#[inline]
pub fn date_time(cursor: &mut Cursor) -> Option<Stamp> {
    let date = numeric_date(cursor)?;
    (cursor.skip(b"T") || cursor.skip(b" ")).then_some(())?;
    Some(date.with_clock(clock(cursor)?).in_zone(zone(cursor)))
}

#[inline]
pub fn rfc3339(cursor: &mut Cursor) -> Option<Stamp> {
    (cursor.0.get(10) == Some(&b'T')).then(|| date_time(cursor))?.filter(|stamp| stamp.is_zoned())
}

/// `Mar`, as 3.
#[inline]
pub fn month_name(cursor: &mut Cursor) -> Option<u32> {
    const NAMES: [&[u8; 3]; 12] =
        [b"Jan", b"Feb", b"Mar", b"Apr", b"May", b"Jun", b"Jul", b"Aug", b"Sep", b"Oct", b"Nov", b"Dec"];
    let name = cursor.0.first_chunk::<3>()?;
    let month = NAMES.iter().position(|known| *known == name)?;
    cursor.take(3).map(|_| month as u32 + 1)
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
