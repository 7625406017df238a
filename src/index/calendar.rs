//! Turns a file's clock readings into instants, by guessing the year and zone that they lack.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::Kinds;
use crate::api::{ClockOverride, Micros};
use crate::parse::dates::{WrittenDate, find_dates};
use crate::parse::stamp::YEARS;
use crate::scan::{Clock, Dating, Packed};
use crate::time::{DAY, HOUR, MINUTE, SECOND, date_of, midnight, zone_name};

#[derive(Clone, Default)]
pub struct Calendar {
    wishes: ClockOverride,
    has_new_wishes: bool,
    modified: Micros,
    /// The guess that times are resolved with.
    guess: Guess,
    /// Each day of a stamp with no year: how many New Years came before it, the month and the day.
    days: BTreeSet<(i16, i8, i8)>,
    /// For each full date in the text: how often it stands there, and on which line first (0 for the file's name).
    dates: BTreeMap<(i16, i8, i8), (u32, u32)>,
    zones: BTreeMap<i16, (u32, u32)>,
    lacks_zone: bool,
    lacks_date: bool,
    position: Position,
    saved: Position,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Guess {
    /// Of the first stamp that has none.
    year: i16,
    /// Seconds east of UTC.
    zone: i32,
}

/// What the next stamp is read in the light of.
#[derive(Clone, Copy, Default)]
struct Position {
    new_years: i16,
    /// The midnight of the last stamp with no year, as written and as resolved.
    day: Option<(Micros, Micros)>,
    /// The last reading, with its date.
    wall: Option<Micros>,
    time: Option<Micros>,
    first_time: Option<Micros>,
}

/// The times of a block's records.
pub struct Times {
    /// A record with no time has a neighbour's.
    pub instants: Packed,
    /// The earliest and the latest.
    pub span: Option<(Micros, Micros)>,
    readings: Readings,
}

/// What the clocks read, so that a new guess needs no second reading of the file.
enum Readings {
    /// All by this much.
    Behind(Micros),
    Own(Packed),
}

impl Times {
    pub fn readings(&self) -> Packed {
        match &self.readings {
            Readings::Behind(step) => self.instants.clone().shifted(-step),
            Readings::Own(readings) => readings.clone(),
        }
    }
}

impl Calendar {
    pub fn new(name: &str, modified: Micros, wishes: ClockOverride) -> Self {
        let mut calendar = Self { wishes, modified, ..Self::default() };
        calendar.note_dates(&find_dates(name.as_bytes(), None), 0);
        calendar.restart();
        calendar
    }

    pub fn wishes(&self) -> ClockOverride {
        self.wishes
    }

    pub fn wish(&mut self, wishes: ClockOverride) {
        (self.wishes, self.has_new_wishes) = (wishes, true);
    }

    pub fn note_dates(&mut self, dates: &[WrittenDate], line: u32) {
        for date in dates {
            self.dates.entry((date.year, date.month, date.day)).or_insert((0, line)).0 += 1;
            if let Some(zone) = date.zone {
                self.zones.entry(zone).or_insert((0, line)).0 += 1;
            }
        }
    }

    /// Goes back to the file's start, with the best guess so far.
    pub fn restart(&mut self) {
        (self.guess, self.position, self.has_new_wishes) = (self.best_guess(), Position::default(), false);
    }

    /// Whether the user and all the evidence agree with the guess that times were resolved with.
    pub fn is_settled(&self) -> bool {
        let best = self.best_guess();
        !self.has_new_wishes
            && (self.days.is_empty() || best.year == self.guess.year)
            && (!self.lacks_zone || best.zone == self.guess.zone)
    }

    pub fn checkpoint(&mut self) {
        self.saved = self.position;
    }

    /// Goes back to the last checkpoint, in a file that has been written to since.
    pub fn roll_back(&mut self, modified: Micros) {
        (self.position, self.modified) = (self.saved, modified);
    }

    /// That of the file's first timed record, or 0.
    pub fn first_time(&self) -> Micros {
        self.position.first_time.unwrap_or_default()
    }

    /// Seconds east of UTC of a record's own clock.
    pub fn offset(&self, clock: Clock) -> i32 {
        i32::from(clock.offset) * 60 + if clock.zoned { 0 } else { self.guess.zone }
    }

    /// The instants of a block's readings. `column` has its kinds.
    #[inline(never)]
    pub fn resolve(&mut self, walls: Packed, column: &[i64], kinds: &Kinds) -> Times {
        let clock_of = |kind: &i64| kinds.facts(*kind as u32).clock;
        let ((low, high), first) = (walls.bounds(), column.first().map(clock_of).unwrap_or_default());
        let is_one_day = first.dating == Dating::NoYear && low.div_euclid(DAY) == high.div_euclid(DAY);
        // Nearly always, all readings move by the same amount, and four of them tell all.
        if (is_one_day || first.dating == Dating::Full) && column.iter().all(|kind| clock_of(kind) == first) {
            let mut times = [walls.get(0), low, high, walls.get(walls.count() - 1)];
            let span = self.resolve_each(&mut times, &|_| first);
            let step = times[1] - low;
            return Times { instants: walls.shifted(step), span, readings: Readings::Behind(step) };
        }
        let mut times = Vec::new();
        walls.unpack(&mut times);
        let span = self.resolve_each(&mut times, &|at| clock_of(&column[at]));
        let timed = (0..times.len()).filter(|&at| clock_of(&column[at]).has_time());
        let mut steps = timed.map(|at| times[at] - walls.get(at));
        let step = steps.next().unwrap_or_default();
        let readings = if steps.all(|other| other == step) { Readings::Behind(step) } else { Readings::Own(walls) };
        Times { instants: Packed::new(&times), span, readings }
    }

    #[inline(never)]
    fn resolve_each(&mut self, walls: &mut [Micros], clock_at: &dyn Fn(usize) -> Clock) -> Option<(Micros, Micros)> {
        let (mut earliest, mut latest) = (Micros::MAX, Micros::MIN);
        let (mut untimed_at_start, mut position) = (0, self.position);
        for (at, wall) in walls.iter_mut().enumerate() {
            let clock = clock_at(at);
            let dated = match (clock.dating, position.day) {
                (Dating::NoTime, _) => {
                    untimed_at_start += usize::from(position.time.is_none());
                    *wall = position.time.unwrap_or_default();
                    continue;
                }
                (Dating::Full, _) => *wall,
                (Dating::NoYear, Some((written, resolved))) if (written..written + DAY).contains(wall) => {
                    *wall - written + resolved
                }
                (Dating::NoYear, _) => self.turn_to(*wall, &mut position),
                (Dating::NoDate, _) => self.on_likely_day(*wall, position.wall),
            };
            self.lacks_zone |= !clock.zoned;
            *wall = dated - Micros::from(self.offset(clock)) * SECOND + self.wishes.shift;
            (position.wall, position.time) = (Some(dated), Some(*wall));
            (earliest, latest) = (earliest.min(*wall), latest.max(*wall));
        }
        self.position = position;
        let first_time = *walls.get(untimed_at_start).filter(|_| earliest <= latest)?;
        walls[..untimed_at_start].fill(first_time);
        self.position.first_time.get_or_insert(first_time);
        Some((earliest, latest))
    }

    /// A long way back is a new year. A short way back is normal, even over New Year.
    #[cold]
    fn turn_to(&mut self, wall: Micros, position: &mut Position) -> Micros {
        let date = date_of(wall);
        let written = midnight(date);
        let days_on = position.day.map_or(0, |(before, _)| (written - before) / DAY);
        position.new_years = (position.new_years + i16::from(days_on < -183) - i16::from(days_on > 335)).clamp(-1, 99);
        self.days.insert((position.new_years, date.month(), date.day()));
        let first_of_month = Date::new(self.guess.year + position.new_years, date.month(), 1).unwrap_or(date);
        let resolved = midnight(first_of_month) + Micros::from(date.day() - 1) * DAY;
        position.day = Some((written, resolved));
        wall - written + resolved
    }

    fn on_likely_day(&mut self, clock: Micros, before: Option<Micros>) -> Micros {
        self.lacks_date |= before.is_none();
        let earliest = before.map_or(self.modified - DAY + MINUTE, |before| before - 12 * HOUR);
        earliest + (clock - earliest).rem_euclid(DAY)
    }

    fn best_guess(&self) -> Guess {
        let year = self.wishes.year.or(self.year_in_text().map(|found| found.0)).unwrap_or_else(|| self.year_of_file());
        let zone = self.wishes.zone.or(self.zone_in_text().map(|found| found.0)).unwrap_or(0);
        Guess { year, zone }
    }

    /// With its line. Certificates expire on the day of the year on which they were made, so the earliest year wins
    /// unless another is far more frequent.
    fn year_in_text(&self) -> Option<(i16, u32)> {
        let mut votes = BTreeMap::<i16, (u32, u32)>::new();
        for &(new_years, month, day) in &self.days {
            for (&(year, ..), &(count, line)) in self.dates.iter().filter(|(date, _)| (date.1, date.2) == (month, day))
            {
                let vote = votes.entry(year - new_years).or_insert((0, line));
                *vote = (vote.0 + count, vote.1.min(line));
            }
        }
        votes.retain(|&year, _| self.is_possible(year));
        let most = votes.values().map(|vote| vote.0).max()?;
        votes.into_iter().find(|(_, vote)| vote.0 * 4 >= most).map(|(year, vote)| (year, vote.1))
    }

    fn year_of_file(&self) -> i16 {
        let written = date_of(self.modified + DAY).year().clamp(*YEARS.start(), *YEARS.end());
        (*YEARS.start()..=written).rev().find(|&year| self.is_possible(year)).unwrap_or(written)
    }

    /// Whether every day exists, and none comes after the file was written, in any zone.
    fn is_possible(&self, year: i16) -> bool {
        self.days.iter().all(|&(new_years, month, day)| {
            Date::new(year + new_years, month, day).is_ok_and(|date| midnight(date) <= self.modified + 14 * HOUR)
        })
    }

    /// With its line.
    fn zone_in_text(&self) -> Option<(i32, u32)> {
        self.zones.iter().max_by_key(|(_, vote)| vote.0).map(|(&minutes, vote)| (i32::from(minutes) * 60, vote.1))
    }

    /// The guesses and their evidence, for the page.
    pub fn describe(&self) -> String {
        let source =
            |line: u32| if line == 0 { "the file's name".to_owned() } else { format!("a date on line {line}") };
        let year = match (self.wishes.year, self.year_in_text()) {
            _ if self.lacks_date => "day guessed from the file's date".to_owned(),
            _ if self.days.is_empty() => String::new(),
            (Some(year), _) => format!("year set to {year}"),
            (None, Some((_, line))) => format!("year taken from {}", source(line)),
            (None, None) => "year guessed from the file's date".to_owned(),
        };
        let zone = match (self.wishes.zone, self.zone_in_text()) {
            _ if !self.lacks_zone => String::new(),
            (Some(zone), _) => format!("zone set to {}", zone_name(zone)),
            (None, Some((zone, line))) => format!("zone {} taken from {}", zone_name(zone), source(line)),
            (None, None) => "no zone written, so UTC is assumed".to_owned(),
        };
        let shift = self.wishes.shift as f64 / SECOND as f64;
        let shift = if shift == 0.0 {
            String::new()
        } else {
            format!("clock moved by {}", crate::parse::value::format_duration(shift))
        };
        let guesses: Vec<String> = [year, zone, shift].into_iter().filter(|part| !part.is_empty()).collect();
        if guesses.is_empty() && self.position.first_time.is_some() {
            "year and zone taken from the timestamps".to_owned()
        } else {
            guesses.join("; ")
        }
    }
}
