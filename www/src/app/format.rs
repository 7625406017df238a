//! Numbers, sizes, durations and times as the page writes them.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use logpane::api::{FileId, Micros, Unit};
pub use logpane::time::zone_name;

use super::prefs::TimeMode;

/// `7,187`.
pub fn count(number: impl Into<u64>) -> String {
    let mut digits = number.into().to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 record`, `7,187 records`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// `1.2 MiB`.
pub fn bytes(size: u64) -> String {
    let power = (size.max(1).ilog2() / 10).min(4);
    format!(
        "{} {}",
        rounded(size as f64 / 1024f64.powi(power as i32)),
        ["B", "KiB", "MiB", "GiB", "TiB"][power as usize]
    )
}

/// `1.54 ms`, `2.64 s`, `3 min 20 s`.
pub fn seconds(value: f64) -> String {
    let two_units = |big: (u64, &str), small: (u64, &str)| {
        let whole = value.round() as u64;
        match whole % big.0 / small.0 {
            0 => format!("{} {}", whole / big.0, big.1),
            rest => format!("{} {} {rest} {}", whole / big.0, big.1, small.1),
        }
    };
    match value {
        0.0 => "0 s".into(),
        ..0.0 => format!("−{}", seconds(-value)),
        ..1e-6 => format!("{} ns", rounded(value * 1e9)),
        ..1e-3 => format!("{} µs", rounded(value * 1e6)),
        ..1.0 => format!("{} ms", rounded(value * 1e3)),
        ..120.0 => format!("{} s", rounded(value)),
        ..3600.0 => two_units((60, "min"), (1, "s")),
        ..86400.0 => two_units((3600, "h"), (60, "min")),
        _ => two_units((86400, "d"), (3600, "h")),
    }
}

/// A duration, or a number: `7,187`, `0.25`.
pub fn measure(value: f64, unit: Unit) -> String {
    match (unit, value.abs()) {
        (Unit::Seconds, _) => seconds(value),
        (_, 1000.0..1e18) => format!("{}{}", if value < 0.0 { "-" } else { "" }, count(value.abs().round() as u64)),
        (_, 0.1..1000.0 | 0.0) => rounded(value),
        _ => format!("{value:.2e}"),
    }
}

/// At most two decimals, and fewer as the number grows.
pub fn rounded(value: f64) -> String {
    let scale = match value.abs() {
        ..10.0 => 100.0,
        ..100.0 => 10.0,
        _ => 1.0,
    };
    ((value * scale).round() / scale).to_string()
}

/// The class that colours a file. Bundles repeat their layout, so files eight apart must not look alike.
pub fn file_hue(file: FileId) -> String {
    format!("hue-{}", (file + file / 8) % 8)
}

/// A finding's title or a template, with a bare `*` for each part that varies.
pub fn wording(template: &str) -> String {
    template.replace("<*>", "*")
}

/// Writes instants in the way that the user chose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub mode: TimeMode,
    /// Set for relative times only, so that other clocks stay equal when the selection moves.
    zero: Option<Micros>,
    /// For times as written, the offset from UTC of what is not about one record.
    written: i32,
}

impl Clock {
    pub fn new(mode: TimeMode, zero: Option<Micros>) -> Self {
        Self { mode, zero: zero.filter(|_| mode == TimeMode::Relative), written: 0 }
    }

    pub fn written_in(self, offset: i32) -> Self {
        Self { written: if self.mode == TimeMode::Written { offset } else { 0 }, ..self }
    }

    /// `10:01:25.931` or `+0:01.204`, for a row. `written` is the record's own offset from UTC.
    pub fn of_record(self, time: Micros, written: i32) -> String {
        match self.zero {
            Some(zero) => relative(time - zero),
            None => {
                let at = self.civil(time, written);
                format!("{}.{:03}", time_of_day(at), at.millisecond())
            }
        }
    }

    /// `2018-06-12 10:01:25.931204 UTC`.
    pub fn in_full(self, time: Micros, written: i32) -> String {
        let at = self.civil(time, written);
        let zone = zone_name(self.offset(time, written));
        format!("{} {}.{:06} {zone}", at.date(), time_of_day(at), at.subsec_nanosecond() / 1000)
    }

    /// `10:01:25`.
    pub fn time(self, time: Micros) -> String {
        time_of_day(self.civil(time, self.written))
    }

    /// As [`Self::time`], with milliseconds if there are any.
    pub fn exact_time(self, time: Micros) -> String {
        match time.rem_euclid(1_000_000) / 1000 {
            0 => self.time(time),
            millis => format!("{}.{millis:03}", self.time(time)),
        }
    }

    /// `10:01:20 – 10:01:40`, with dates if they differ.
    pub fn range(self, start: Micros, end: Micros) -> String {
        let with_dates = self.date(start) != self.date(end);
        let date = |time| if with_dates { self.date(time) + " " } else { String::new() };
        [start, end].map(|time| date(time) + &self.exact_time(time)).join(" – ")
    }

    /// `2018-06-12`.
    pub fn date(self, time: Micros) -> String {
        self.civil(time, self.written).date().to_string()
    }

    /// The zone of [`Self::time`] and [`Self::date`]: `UTC`, `UTC+02:00`.
    pub fn zone(self, time: Micros) -> String {
        zone_name(self.shown_offset(time))
    }

    /// That zone in seconds east of UTC.
    pub fn shown_offset(self, time: Micros) -> i32 {
        self.offset(time, self.written)
    }

    /// Seconds east of UTC of the zone in which `time` is shown.
    pub fn offset(self, time: Micros, written: i32) -> i32 {
        match self.mode {
            TimeMode::Utc | TimeMode::Relative => 0,
            TimeMode::Written => written,
            TimeMode::Local => (js_sys::Date::new(&(time as f64 / 1e3).into()).get_timezone_offset() * -60.0) as i32,
        }
    }

    pub fn civil(self, time: Micros, written: i32) -> DateTime {
        let offset = Offset::from_seconds(self.offset(time, written)).unwrap_or(Offset::UTC);
        offset.to_datetime(Timestamp::from_microsecond(time).unwrap_or_default())
    }
}

fn time_of_day(at: DateTime) -> String {
    format!("{:02}:{:02}:{:02}", at.hour(), at.minute(), at.second())
}

fn relative(difference: Micros) -> String {
    let (sign, millis) = (if difference < 0 { '−' } else { '+' }, difference.unsigned_abs() / 1000);
    let (hours, minutes, seconds) = (millis / 3_600_000, millis / 60_000 % 60, millis / 1000 % 60);
    match hours {
        0 => format!("{sign}{minutes}:{seconds:02}.{:03}", millis % 1000),
        1..100 => format!("{sign}{hours}:{minutes:02}:{seconds:02}.{}", millis % 1000 / 100),
        _ => format!("{sign}{} d {} h", hours / 24, hours % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers() {
        assert_eq!([0u32, 999, 1000, 123_456, 50_000_000].map(count), ["0", "999", "1,000", "123,456", "50,000,000"]);
        assert_eq!([0, 1023, 1536, 1 << 30].map(bytes), ["0 B", "1023 B", "1.5 KiB", "1 GiB"]);
        assert_eq!([0.001_540_9, 2.638, 200.0, 7200.0].map(seconds), ["1.54 ms", "2.64 s", "3 min 20 s", "2 h"]);
    }

    #[test]
    fn times() {
        let time = 1_528_797_685_931_204;
        assert_eq!(Clock::new(TimeMode::Utc, None).of_record(time, 7200), "10:01:25.931");
        assert_eq!(Clock::new(TimeMode::Written, None).in_full(time, -12600), "2018-06-12 06:31:25.931204 UTC-03:30");
        assert_eq!(Clock::new(TimeMode::Relative, Some(time)).of_record(time - 61_204_000, 0), "−1:01.204");
    }
}
