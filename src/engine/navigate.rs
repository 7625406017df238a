//! Moving about in the view.

use std::rc::Rc;

use super::{Engine, Host, State};
use crate::api::{Anchor, Direction, Failure, Located, Micros, Place, Stop, Target};
use crate::index::{Index, Records};
use crate::query::parse_time;
use crate::time::{DAY, format_utc};

impl<H: Host> Engine<H> {
    pub(super) fn reveal(&self, from: Place, direction: Direction, count: u32) {
        let mut state = self.state_mut();
        let Some(position) = state.position_of(from) else { return };
        let order = state.view.order();
        let is_hidden = |position: &u32| !state.view.shown.contains(*position);
        let positions: Vec<u32> = match direction {
            Direction::Forward => order.all.range(position + 1..).take_while(is_hidden).take(count as usize).collect(),
            Direction::Backward => {
                order.all.range(..position).rev().take_while(is_hidden).take(count as usize).collect()
            }
        };
        let records: Vec<_> = positions.into_iter().map(|position| order.record_at(position)).collect();
        state.view.revealed.extend(records);
        drop(state);
        self.announce();
    }
}

impl State {
    pub(super) fn position_of(&self, place: Place) -> Option<u32> {
        self.view.order().position_of(self.index.record_at(place)?)
    }

    /// The number of rows before a position.
    pub(super) fn rows_before(&self, position: u32) -> u32 {
        self.view.shown.range_cardinality(..position) as u32
    }

    pub(super) fn row_of(&self, anchor: Anchor) -> u32 {
        let row = match anchor {
            Anchor::Row(row) => row,
            Anchor::Place(place) => self.position_of(place).map_or(0, |position| self.rows_before(position)),
        };
        row.min(self.view.status.rows.saturating_sub(1))
    }

    pub(super) fn step(&mut self, from: Option<Place>, direction: Direction, to: Stop) -> Option<Located> {
        let matched = self.view.matched.clone();
        let stops = match to {
            Stop::Hit => (*self.view.hits).clone(),
            Stop::Problem => self.positions_of("is:problem", &matched),
            Stop::Warning => self.positions_of("level=warn", &matched),
        };
        let stops = stops & &*self.view.shown;
        let position = match (direction, from.and_then(|place| self.position_of(place))) {
            (Direction::Forward, from) => from.and_then(|from| stops.range(from + 1..).next()).or(stops.min()),
            (Direction::Backward, from) => from.and_then(|from| stops.range(..from).next_back()).or(stops.max()),
        }?;
        let nth = Some((stops.rank(position) as u32, stops.len() as u32));
        Some(Located { nth, ..self.located(self.view.order().record_at(position)) })
    }

    pub(super) fn positions_of(&mut self, query: &str, among: &Rc<Records>) -> roaring::RoaringBitmap {
        let records = self.indexed(query, among);
        self.view.order().positions(&records)
    }

    pub(super) fn locate(&self, target: &Target) -> Result<Option<Located>, Failure> {
        let record = match *target {
            Target::Line { file, line } => {
                let first = || self.index.files.iter().position(|file| file.included).map(|file| file as u32);
                file.or_else(first).and_then(|file| self.index.record_at(Place { file, line }))
            }
            Target::Time(ref text) => {
                let time = self
                    .time_meant(text.trim())
                    .ok_or_else(|| Failure::invalid("Write a line number, or a time such as 14:05:07."))?;
                let order = &self.view.timeline;
                let mut entries = self.index.cursor();
                let timed = order.all.iter().map(|position| order.record_at(position));
                let mut last = None;
                let mut timed = timed
                    .filter_map(|record| Some((record, self.index.time(entries(record))?)))
                    .inspect(|found| last = Some(found.0));
                timed.find(|found| found.1 >= time).map(|found| found.0).or(last)
            }
        };
        Ok(record.map(|record| self.located(record)))
    }

    /// A time of day means its first occurrence in the log or, if it has none, the one nearest to the log.
    fn time_meant(&self, text: &str) -> Option<Micros> {
        parse_time(text).map(|time| time.0).or_else(|| {
            let (first, last) = Index::time_span(self.index.blocks.iter())?;
            let zero = if text.find(':') == Some(1) { "0" } else { "" };
            let (time, length) = parse_time(&format!("{}{zero}{text}", &format_utc(first)[..11]))?;
            let start = first - first.rem_euclid(length);
            let next = start + (time - start).rem_euclid(DAY);
            Some(if next - last <= first - (next - DAY) { next } else { next - DAY })
        })
    }

    fn located(&self, record: u32) -> Located {
        let position = self.view.order().position_of(record).filter(|&position| self.view.shown.contains(position));
        Located {
            place: self.index.entry(record).place(),
            row: position.map(|position| self.rows_before(position)),
            nth: None,
        }
    }
}
