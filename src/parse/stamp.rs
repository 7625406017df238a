//! Timestamps as written: perhaps with no zone, no year or no date.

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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    /// Since midnight.
    pub micros: Micros,
    /// 0 where it is not written, as are `month` and `day`.
    pub year: i16,
    pub month: i8,
    pub day: i8,
    /// Minutes east of UTC or, unless `zoned`, of the file's own zone.
    pub offset: i16,
    pub zoned: bool,
}

impl Stamp {
    /// `year` is 0 where it is not written.
    #[inline]
    pub fn on(year: u32, month: u32, day: u32, micros: Micros) -> Option<Self> {
        let stamp = Self { micros, year: year as i16, month: month as i8, day: day as i8, ..Self::default() };
        let plausible = (year == 0 || YEARS.contains(&stamp.year)) && (1..=12).contains(&month) && day >= 1;
        (plausible && (day <= 28 || stamp.date().is_some())).then_some(stamp)
    }

    #[inline]
    pub fn in_zone(self, offset: Option<i16>) -> Self {
        Self { offset: offset.unwrap_or(0), zoned: offset.is_some(), ..self }
    }

    fn date(&self) -> Option<Date> {
        Date::new(if self.year == 0 { NEUTRAL_YEAR } else { self.year }, self.month, self.day).ok()
    }

    /// The clock's reading, counted as if it were UTC.
    pub fn wall(&self) -> Micros {
        self.date().map_or(0, midnight) + self.micros
    }

    /// Takes the missing year and zone from the stamp of a layer around this one.
    #[inline]
    pub fn within(mut self, outer: &Stamp) -> Stamp {
        if (self.zoned && self.year != 0) || outer.month == 0 {
            return self;
        }
        let ahead = if (self.month, self.day) == (outer.month, outer.day) && (self.year == 0 || self.year == outer.year)
        {
            self.year = outer.year;
            self.micros - outer.micros
        } else {
            self.place_near(outer)
        };
        if !self.zoned {
            const STEP: Micros = 15 * MINUTE;
            let steps = if ahead.abs() < STEP / 2 { 0 } else { (ahead + STEP / 2).div_euclid(STEP) };
            let offset = Micros::from(outer.offset) + 15 * steps;
            // Further apart than any zone: the text is old, and quoted here.
            if offset.abs() <= 14 * 60 {
                (self.offset, self.zoned) = (offset as i16, outer.zoned);
            }
        }
        self
    }

    /// Fills in the date that brings this nearest to `outer`, and returns by how much it is then ahead.
    #[cold]
    fn place_near(&mut self, outer: &Stamp) -> Micros {
        let dated =
            |stamp: &Stamp, date: Date| Stamp { year: date.year(), month: date.month(), day: date.day(), ..*stamp };
        let Some(today) = outer.date() else { return 0 };
        let candidates = match (self.month, self.year) {
            (0, _) => [Ok(today), today.yesterday(), today.tomorrow()],
            (_, 0) => [0, -1, 1].map(|step| Date::new(today.year() + step, self.month, self.day)),
            _ if outer.year == 0 => return self.wall() - Stamp { year: self.year, ..*outer }.wall(),
            _ => return self.wall() - outer.wall(),
        };
        let placed = candidates.into_iter().flatten().map(|date| dated(self, date));
        let Some(nearest) = placed.min_by_key(|stamp| (stamp.wall() - outer.wall()).abs()) else { return DAY };
        *self = Stamp { year: if outer.year == 0 { 0 } else { nearest.year }, ..nearest };
        nearest.wall() - outer.wall()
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

/// `14:05:07`, with any fraction after `.` or `,`.
#[inline]
pub fn clock(cursor: &mut Cursor) -> Option<Micros> {
    let hour = cursor.digits::<2>()?;
    cursor.expect(b":")?;
    let minute = cursor.digits::<2>()?;
    cursor.expect(b":")?;
    let second = cursor.digits::<2>()?;
    (hour < 24 && minute < 60 && second <= 60)
        .then(|| Micros::from((hour * 60 + minute) * 60 + second) * SECOND + fraction(cursor))
}

/// Microseconds after `.` or `,`; further digits are dropped.
#[inline]
pub fn fraction(cursor: &mut Cursor) -> Micros {
    let [b'.' | b',', b'0'..=b'9', ..] = cursor.0 else { return 0 };
    cursor.take(1);
    let whole = cursor.digits::<6>();
    let digits = cursor.any(|byte| byte.is_ascii_digit());
    let padded = || (0..6).fold(0, |value, at| value * 10 + digits.get(at).map_or(0, |digit| u32::from(digit - b'0')));
    Micros::from(whole.unwrap_or_else(padded))
}

/// `Z`, `+01:00` or `+0100`, in minutes. The cursor stays where it is if there is none.
#[inline]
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
#[inline]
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
    Some(Stamp { micros: clock(cursor)?, ..date }.in_zone(zone(cursor)))
}

#[inline]
pub fn rfc3339(cursor: &mut Cursor) -> Option<Stamp> {
    (cursor.0.get(10) == Some(&b'T')).then(|| date_time(cursor))?.filter(|stamp| stamp.zoned)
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
