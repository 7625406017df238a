//! Gives each record its kind. For nearly all, that is one hash and one look-up.

use super::{Clock, Dating, Kind, Packed, Sighting, Traits};
use crate::classify::{Gate, RuleBook, shape};
use crate::hash::{HashedMap, hash_bytes, mix};
use crate::parse::dates::find_dates;
use crate::parse::stamp::Stamp;
use crate::parse::{Parsed, Record, is_frame_location};
use crate::query::Candidate;

const MAX_SHAPE_BYTES: usize = 600;
const MAX_EXAMPLE_BYTES: usize = 300;
const MAX_DATED_BYTES: usize = 16 << 10;

/// The kinds of one job.
#[derive(Default)]
pub struct KindTable {
    kinds: Vec<Kind>,
    known: HashedMap<Known>,
    stretch: u32,
    kind_column: Vec<i64>,
    wall_column: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Known {
    kind: u32,
    gate: Gate,
    /// The last stretch that had it.
    stretch: u32,
}

impl KindTable {
    pub fn start_stretch(&mut self) {
        self.stretch += 1;
    }

    pub fn into_kinds(self) -> Vec<Kind> {
        self.kinds
    }

    /// The kinds and the walls of `records`, whose block starts at `first_line` of its stretch.
    pub fn columns<'a>(
        &mut self,
        parsed: &Parsed<'a>,
        records: &[Record<'a>],
        rules: &mut RuleBook,
        first_line: u32,
        sightings: &mut Vec<Sighting>,
    ) -> (Packed, Packed) {
        self.kind_column.clear();
        self.wall_column.clear();
        let mut candidate = Candidate::new(parsed, &[]);
        let mut walls = Walls::default();
        let mut wall = records.iter().find_map(|record| record.header.stamp).map_or(0, |stamp| stamp.wall());
        for record in records {
            let header = &record.header;
            wall = header.stamp.as_ref().map_or(wall, |stamp| walls.of(stamp));
            self.wall_column.push(wall);
            let mut traits = traits_of(record);
            let shape_hash = shape::hash(header.message);
            let site = hash_bytes(shape_hash, header.caller);
            let mut key = mix(site, traits.key());
            let mut known = self.known.get(&key).copied();
            let gate = known.map_or_else(|| rules.gate(header.message, shape_hash), |known| known.gate);
            let (mut subject, mut seconds) = (&b""[..], 0.0);
            if !(record.is_one_piece() && header.detail.is_empty() && rules.is_shut(gate)) {
                if let Some(verdict) = rules.judge(gate, parsed, record, candidate.at(record)) {
                    (traits.rule, subject, seconds) = (Some(verdict.rule), verdict.subject, verdict.seconds);
                }
                traits.stack = stack_hash(parsed, record);
                if traits.rule.is_some() || traits.stack != 0 {
                    key = hash_bytes(mix(site, traits.key()), subject);
                    known = self.known.get(&key).copied();
                }
            }
            let kind = match known {
                Some(known) if known.stretch == self.stretch => known.kind,
                _ => {
                    let kind = known.map_or_else(|| self.add(key, traits, subject, record), |known| known.kind);
                    self.known.insert(key, Known { kind, gate, stretch: self.stretch });
                    let text = parsed.text(record);
                    let dates = find_dates(&text[..text.len().min(MAX_DATED_BYTES)], header.stamp);
                    sightings.push(Sighting { kind, line: first_line + record.first_line(), dates });
                    kind
                }
            };
            if seconds > 0.0 {
                let longest = &mut self.kinds[kind as usize].longest;
                *longest = longest.max(seconds);
            }
            self.kind_column.push(kind.into());
        }
        (Packed::new(&self.kind_column), Packed::new(&self.wall_column))
    }

    #[cold]
    fn add(&mut self, key: u64, traits: Traits, subject: &[u8], record: &Record) -> u32 {
        let message = record.header.message;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        self.kinds.push(Kind {
            key,
            traits,
            caller: text(record.header.caller),
            subject: text(subject),
            longest: 0.0,
            shape: text(clip(&shape::text(message), MAX_SHAPE_BYTES)),
            example: text(clip(message, MAX_EXAMPLE_BYTES)),
        });
        self.kinds.len() as u32 - 1
    }
}

/// At most `most` bytes, ending between words where there is a break.
fn clip(text: &[u8], most: usize) -> &[u8] {
    let Some(start) = text.get(..=most) else { return text };
    &text[..start.iter().rposition(|&byte| shape::is_break(byte)).filter(|&at| at > most / 2).unwrap_or(most)]
}

#[inline(always)]
fn traits_of(record: &Record) -> Traits {
    let clock = record.header.stamp.map_or(Clock::default(), |stamp| {
        let dating = match (stamp.year, stamp.month) {
            (_, 0) => Dating::NoDate,
            (0, _) => Dating::NoYear,
            _ => Dating::Full,
        };
        Clock { dating, offset: stamp.offset, zoned: stamp.zoned }
    });
    let Record { format, envelopes, quoted, .. } = *record;
    Traits { level: record.header.level, format, envelopes, quoted, clock, rule: None, stack: 0 }
}

fn stack_hash<'a>(parsed: &Parsed<'a>, record: &Record<'a>) -> u64 {
    parsed.later_lines(record).map(<[u8]>::trim_ascii).filter(|line| is_frame_location(line)).fold(0, hash_bytes)
}

/// Remembers the last date's midnight, since nearly every record has the date of the one before.
#[derive(Default)]
struct Walls {
    date: (i16, i8, i8),
    midnight: i64,
}

impl Walls {
    #[inline(always)]
    fn of(&mut self, stamp: &Stamp) -> i64 {
        let date = (stamp.year, stamp.month, stamp.day);
        if date != self.date {
            *self = Self { date, midnight: stamp.wall() - stamp.micros };
        }
        self.midnight + stamp.micros
    }
}
