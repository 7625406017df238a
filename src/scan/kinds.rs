//! Gives each record its kind. For nearly all, that is one hash and one look-up.

use super::{Clock, Dating, Kind, KnownKinds, Packed, Sighting, Traits};
use crate::classify::{RuleBook, shape};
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
    of_index: KnownKinds,
    keys_of_index: HashedMap<()>,
    new_kinds: usize,
    kinds: Vec<Kind>,
    known: HashedMap<Known>,
    stretch: u32,
    kinds_of_stretch: Vec<i64>,
    kind_column: Vec<i64>,
    wall_column: Vec<i64>,
    hashes: Vec<Hashes>,
}

#[derive(Clone, Copy)]
struct Hashes {
    shape: u64,
    /// Of the shape and the caller.
    site: u64,
    /// The key of its kind, unless it has a rule or a stack.
    plain_key: u64,
}

struct Block<'p, 'a> {
    parsed: &'p Parsed<'a>,
    candidate: Candidate<'p, 'a>,
    rules: &'p mut RuleBook,
    first_line: u32,
    sightings: &'p mut Vec<Sighting>,
}

#[derive(Clone, Copy)]
struct Known {
    kind: u32,
    /// Whether no rule can match its first line.
    is_shut: bool,
    /// The last stretch that had it.
    stretch: u32,
}

impl KindTable {
    pub fn new(of_index: KnownKinds) -> Self {
        let keys_of_index = of_index.keys.as_chunks().0.iter().map(|key| (u64::from_le_bytes(*key), ())).collect();
        Self { of_index, keys_of_index, ..Self::default() }
    }

    pub fn is_crowded(&self) -> bool {
        self.of_index.room.is_some_and(|room| self.new_kinds > room)
    }

    /// Returns its kinds, in the order of their first records.
    pub fn end_stretch(&mut self) -> Packed {
        self.stretch += 1;
        Packed::new(&std::mem::take(&mut self.kinds_of_stretch))
    }

    pub fn into_kinds(self) -> Vec<Kind> {
        self.kinds
    }

    /// The kinds and the walls of `records`, whose block starts at `first_line` of its stretch.
    #[inline(never)]
    pub fn columns<'a>(
        &mut self,
        parsed: &Parsed<'a>,
        records: &[Record<'a>],
        rules: &mut RuleBook,
        first_line: u32,
        sightings: &mut Vec<Sighting>,
    ) -> (Packed, Packed) {
        // Hashing all before looking any up lets the look-ups' cache misses overlap.
        let mut shapes = shape::Hasher::new(parsed.bytes);
        let mut walls = Walls::default();
        let mut wall = records.iter().find_map(|record| record.header.stamp).map_or(0, |stamp| stamp.wall());
        self.wall_column.clear();
        self.hashes.clear();
        for record in records {
            wall = record.header.stamp.as_ref().map_or(wall, |stamp| walls.of(stamp));
            self.wall_column.push(wall);
            let shape = shapes.hash(record.header.message);
            let site = shapes.with(shape, record.header.caller);
            self.hashes.push(Hashes { shape, site, plain_key: mix(site, traits_of(record).key()) });
        }
        let mut block = Block { parsed, candidate: Candidate::new(parsed, &[]), rules, first_line, sightings };
        self.kind_column.clear();
        for (at, record) in records.iter().enumerate() {
            let is_one_line =
                record.is_one_piece() && record.header.detail.is_empty() && !record.header.is_troubled_request;
            let kind = match self.known.get_mut(&self.hashes[at].plain_key) {
                Some(Known { kind, is_shut: true, stretch }) if is_one_line => {
                    let kind = *kind;
                    if *stretch != self.stretch {
                        *stretch = self.stretch;
                        self.note_first(kind, record, &mut block);
                    }
                    kind
                }
                _ => self.look_closer(record, self.hashes[at], &mut block),
            };
            self.kind_column.push(kind.into());
        }
        (Packed::new(&self.kind_column), Packed::new(&self.wall_column))
    }

    /// The kind of a record that is the first of its kind, has more than a line, or may match a rule.
    #[inline(never)]
    fn look_closer<'p, 'a>(&mut self, record: &'p Record<'a>, hashes: Hashes, block: &mut Block<'p, 'a>) -> u32 {
        let Block { parsed, candidate, rules, .. } = block;
        let gate = rules.gate(record.header.message, hashes.shape, &mut shape::Hasher::new(parsed.bytes));
        let verdict = rules.judge(gate, parsed, record, candidate.at(record));
        let traits = Traits {
            rule: verdict.map(|verdict| verdict.rule),
            stack: stack_hash(parsed, record),
            ..traits_of(record)
        };
        let (subject, seconds) = verdict.map_or((&b""[..], 0.0), |verdict| (verdict.subject, verdict.seconds));
        let key = mix(if subject.is_empty() { hashes.site } else { hash_bytes(hashes.site, subject) }, traits.key());
        let merges = if subject.is_empty() { self.of_index.merges_shapes } else { self.of_index.merges_subjects };
        // The first record of a group stands for it, and the index will merge that as it would all the others.
        let group = match merges && !self.keys_of_index.contains_key(&key) {
            true if subject.is_empty() => hash_bytes(!traits.key(), record.header.caller),
            true => mix(!hashes.site, traits.key()),
            false => key,
        };
        let kind = match self.known.get(&group).copied() {
            Some(known) if known.stretch == self.stretch => known.kind,
            known => {
                let kind = known.map_or_else(|| self.add(key, traits, subject, record), |known| known.kind);
                self.known.insert(group, Known { kind, is_shut: rules.is_shut(gate), stretch: self.stretch });
                self.note_first(kind, record, block);
                kind
            }
        };
        let longest = &mut self.kinds[kind as usize].longest;
        *longest = longest.max(seconds);
        kind
    }

    /// For the first record of a kind in its stretch.
    #[inline(never)]
    fn note_first<'a>(&mut self, kind: u32, record: &Record<'a>, block: &mut Block<'_, 'a>) {
        self.kinds_of_stretch.push(kind.into());
        let text = block.parsed.text(record);
        let dates = find_dates(&text[..text.len().min(MAX_DATED_BYTES)], record.header.stamp);
        if !dates.is_empty() {
            block.sightings.push(Sighting { kind, line: block.first_line + record.first_line(), dates });
        }
    }

    #[cold]
    fn add(&mut self, key: u64, traits: Traits, subject: &[u8], record: &Record) -> u32 {
        if self.keys_of_index.contains_key(&key) {
            self.kinds.push(Kind { key, ..Kind::default() });
            return self.kinds.len() as u32 - 1;
        }
        self.new_kinds += 1;
        let message = record.header.message;
        let text = |bytes: &[u8]| String::from_utf8_lossy_owned(bytes.to_vec());
        self.kinds.push(Kind {
            key,
            traits,
            caller: text(record.header.caller),
            subject: text(subject),
            longest: 0.0,
            shape: text(clip(&shape::text(clip(message, 8 * MAX_SHAPE_BYTES)), MAX_SHAPE_BYTES)),
            example: text(clip(message, MAX_EXAMPLE_BYTES)),
            detail: text(clip(record.header.detail, MAX_EXAMPLE_BYTES)),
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
        let dating = match (stamp.year(), stamp.month()) {
            (_, 0) => Dating::NoDate,
            (0, _) => Dating::NoYear,
            _ => Dating::Full,
        };
        Clock { dating, offset: stamp.offset(), zoned: stamp.is_zoned() }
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
    day: Option<Stamp>,
    midnight: i64,
}

impl Walls {
    #[inline(always)]
    fn of(&mut self, stamp: &Stamp) -> i64 {
        if !self.day.is_some_and(|day| stamp.is_on_day_of(day)) {
            *self = Self { day: Some(*stamp), midnight: stamp.wall() - stamp.micros };
        }
        self.midnight + stamp.micros
    }
}
