//! Timestamps as written: perhaps with no zone, no year or no date.

mod fixed;
pub mod spelling;

use std::num::NonZeroU64;

use jiff::civil::Date;

pub use fixed::*;

use crate::api::Micros;
use crate::time::{DAY, MINUTE, midnight};

/// Dates with no year are placed in this one, which has a 29 February.
const NEUTRAL_YEAR: i16 = 2000;
/// Outside these years a stamp is a placeholder, and its microseconds would not fit a JavaScript number.
pub const YEARS: std::ops::RangeInclusive<i16> = 1969..=2200;

/// Two words, so that it travels in registers. A copy field by field would stall the processor.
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
        // A later day of that month may be a 29 February that the outer year lacks.
        let is_in_month = self.month() == outer.month() && (self.day() <= outer.day() || self.month() != 2);
        let (placed, ahead) = if is_in_month && (self.year() == 0 || self.year() == outer.year()) {
            (self.with_year(outer.year()), Micros::from(self.day() - outer.day()) * DAY + self.micros - outer.micros)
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
