//! Instants and lengths of time, which are counted in microseconds.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::api::Micros;

pub const SECOND: Micros = 1_000_000;
pub const MINUTE: Micros = 60 * SECOND;
pub const HOUR: Micros = 60 * MINUTE;
pub const DAY: Micros = 24 * HOUR;
const EPOCH: Date = Date::constant(1970, 1, 1);

pub(crate) fn midnight(date: Date) -> Micros {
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

pub(crate) fn date_of(time: Micros) -> Date {
    EPOCH.saturating_add(jiff::SignedDuration::from_hours(time.div_euclid(DAY) * 24))
}

/// `UTC` or `UTC+02:00`, from seconds east of UTC.
pub fn zone_name(seconds: i32) -> String {
    let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.abs() / 60);
    if minutes == 0 { "UTC".to_owned() } else { format!("UTC{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
}

/// RFC 3339 in UTC, with microseconds.
pub fn format_utc(time: Micros) -> String {
    format!("{:.6}", Timestamp::from_microsecond(time).unwrap_or_default())
}
