//! What is kept in memory of an open log: for each record its kind, time and line, in about seven bytes.
//!
//! Records are numbered in the order in which they were indexed, and a set of records is a bitmap of these numbers.

mod block;
mod calendar;
mod file;
mod kinds;
mod order;
mod origin;

use roaring::RoaringBitmap;

pub use block::{Block, Entry};
pub use file::File;
pub use kinds::{Finder, Kinds};
pub use order::{Order, bitmap_of};
pub use origin::{labels, pod_prefix, short_names};

use crate::api::{BlobId, FileId, Micros, Place};
use crate::parse::format::Section;
use crate::scan::{IndexedStretch, Kind, Member, Packed, Span};

pub type RecordId = u32;
pub type Records = RoaringBitmap;

/// Above this, the index would no longer fit beside the rest in wasm's 4 GiB.
pub const MAX_RECORDS: u32 = 250_000_000;

#[derive(Default)]
pub struct Index {
    pub files: Vec<File>,
    /// In the order of their records' numbers. A block that was read again stays, for work that began before.
    pub blocks: Vec<Block>,
    pub kinds: Kinds,
    /// The records of the blocks that belong to a file.
    all: Records,
    next_record: RecordId,
}

impl Index {
    pub fn new(files: Vec<File>, kinds: Kinds) -> Self {
        Self { files, kinds, ..Self::default() }
    }

    pub fn is_full(&self) -> bool {
        self.next_record >= MAX_RECORDS
    }

    /// Adds the blocks of `stretch`, which must start where the file's index ends.
    #[inline(never)]
    pub fn commit(&mut self, id: FileId, stretch: IndexedStretch, job_kinds: &mut JobKinds) {
        let file = &mut self.files[id as usize];
        let sections = stretch.sections.into_iter();
        file.sections.extend(sections.map(|section| Section { line: file.lines + section.line, ..section }));
        for sighting in &stretch.sightings {
            let kind = job_kinds.resolve(sighting.kind, &mut self.kinds);
            if file.kinds.insert(kind) {
                file.calendar.note_dates(&sighting.dates, file.lines + sighting.line + 1);
            }
        }
        let (mut kinds, mut times) = (Vec::new(), Vec::new());
        let mut resolve = |file: &mut File, raw: &crate::scan::RawBlock, known: &Kinds| {
            raw.kinds.unpack(&mut kinds);
            raw.walls.unpack(&mut times);
            kinds.iter_mut().for_each(|kind| *kind = job_kinds.global[*kind as usize].into());
            let span = file.calendar.resolve(&mut times, kinds.iter().map(|&kind| known.facts(kind as u32).clock));
            (Packed::new(&kinds), Packed::new(&times), span)
        };
        // The year is guessed from the days that the first stretch covers, so these are gone through beforehand.
        if file.profile.replace(stretch.profile).is_none()
            && stretch
                .sightings
                .iter()
                .any(|sighting| self.kinds.facts(job_kinds.global[sighting.kind as usize]).clock.is_partial())
        {
            stretch.blocks.iter().for_each(|raw| drop(resolve(file, raw, &self.kinds)));
            file.calendar.restart();
        }
        for raw in stretch.blocks {
            file.calendar.checkpoint();
            let (kinds, times, time_span) = resolve(file, &raw, &self.kinds);
            let end = file.indexed_to + u64::from(raw.length);
            let (problems, is_all_timed) = self.kinds.count(&kinds, 1, &mut file.layouts);
            let block = Block {
                is_all_timed,
                problems,
                file: id,
                span: Span { start: file.indexed_to, end, ..file.member.span },
                first_record: self.next_record,
                first_line: file.lines + 1,
                layout: raw.layout,
                time_span,
                kinds,
                times,
                extra_lines: raw.extra_lines,
            };
            (file.indexed_to, file.lines, file.checksum) = (end, file.lines + raw.lines, raw.checksum);
            file.records += block.kinds.count() as u32;
            file.blocks.push(self.blocks.len());
            self.next_record = block.records().end;
            self.all.insert_range(block.records());
            self.blocks.push(block);
        }
    }

    /// Takes the file's new extent, and takes its last block out of the log.
    pub fn rewind(&mut self, id: FileId, member: Member, input: BlobId) {
        let file = &mut self.files[id as usize];
        if let Some(block) = file.blocks.pop().map(|last| &self.blocks[last]) {
            self.all.remove_range(block.records());
            self.kinds.count(&block.kinds, -1, &mut file.layouts);
            (file.indexed_to, file.lines) = (block.span.start, block.first_line - 1);
            file.records -= block.kinds.count() as u32;
        }
        let kept = file.sections.partition_point(|section| section.line < file.lines);
        file.sections.truncate(kept.max(1));
        file.calendar.roll_back(member.modified);
        (file.member, file.input) = (member, input);
    }

    /// Where a block's bytes are now: a file gets a new blob each time that it grows.
    pub fn span_of(&self, block: &Block) -> Span {
        Span { blob: self.files[block.file as usize].member.span.blob, ..block.span }
    }

    pub fn blocks_of(&self, file: &File) -> impl DoubleEndedIterator<Item = &Block> {
        file.blocks.iter().map(|&block| &self.blocks[block])
    }

    /// The records of the files in the timeline.
    pub fn included(&self) -> Records {
        let mut records = self.all.clone();
        for block in self.files.iter().filter(|file| !file.included).flat_map(|file| self.blocks_of(file)) {
            records.remove_range(block.records());
        }
        records
    }

    /// The place in `blocks` of a record's block.
    pub fn block_of(&self, record: RecordId) -> usize {
        self.blocks.partition_point(|block| block.first_record <= record) - 1
    }

    pub fn entry(&self, record: RecordId) -> Entry<'_> {
        self.blocks[self.block_of(record)].entry(record)
    }

    /// The entry's time, if it has one.
    #[inline(always)]
    pub fn time(&self, entry: Entry) -> Option<Micros> {
        self.kinds.facts(entry.kind()).clock.has_time().then(|| entry.nearest_time())
    }

    /// The last record that starts at or before `place`.
    pub fn record_at(&self, place: Place) -> Option<RecordId> {
        let blocks = &self.files.get(place.file as usize)?.blocks;
        let after = blocks.partition_point(|&block| self.blocks[block].first_line <= place.line);
        let block = &self.blocks[*blocks.get(after.max(1) - 1)?];
        let started = block.entries().take_while(|entry| entry.place().line <= place.line);
        Some(started.last().map_or(block.first_record, Entry::record))
    }

    /// The places of the blocks that hold any of `records`.
    pub fn blocks_holding(&self, records: &Records) -> Vec<usize> {
        let (mut blocks, mut rest) = (Vec::new(), records.iter());
        while let Some(record) = rest.next() {
            blocks.push(self.block_of(record));
            rest.advance_to(self.blocks[blocks[blocks.len() - 1]].records().end.max(record + 1));
        }
        blocks
    }

    /// As [`Self::entry`], but quick where a record is in the block of the one before.
    #[inline]
    pub fn cursor<'a>(&'a self) -> impl FnMut(RecordId) -> Entry<'a> {
        let mut current: Option<&Block> = None;
        move |record| {
            current.take_if(|block| !block.records().contains(&record));
            current.get_or_insert_with(|| &self.blocks[self.block_of(record)]).entry(record)
        }
    }

    pub fn for_each(&self, records: &Records, mut visit: impl FnMut(Entry)) {
        /// Browsers optimise a function between calls, never in the middle of a loop, so the loop is its own.
        #[inline(never)]
        fn in_block(block: &Block, records: impl Iterator<Item = RecordId>, visit: &mut impl FnMut(Entry)) {
            records.for_each(|record| visit(block.entry(record)));
        }
        // Not `next_many`, which in roaring 0.12 skips a run of 65,536.
        for block in self.blocks_holding(records).into_iter().map(|block| &self.blocks[block]) {
            if records.contains_range(block.records()) {
                in_block(block, block.records(), &mut visit);
            } else {
                in_block(block, records.range(block.records()), &mut visit);
            }
        }
    }

    /// How many of `records` there are of each kind.
    #[inline(never)]
    pub fn count_by_kind(&self, records: &Records) -> Vec<u32> {
        if records.len() > self.all.len() / 2 && records.is_subset(&self.all) {
            let mut counts = self.kinds.counts().to_vec();
            self.for_each(&(&self.all - records), |entry| counts[entry.kind() as usize] -= 1);
            return counts;
        }
        let mut counts = vec![0; self.kinds.counts().len()];
        self.for_each(records, |entry| counts[entry.kind() as usize] += 1);
        counts
    }

    /// The earliest and the latest time.
    pub fn time_span<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<(Micros, Micros)> {
        blocks.filter_map(|block| block.time_span).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))
    }
}

/// The kinds of one job, which join the log's as their first records do.
pub struct JobKinds {
    kinds: Vec<Kind>,
    global: Vec<u32>,
}

impl JobKinds {
    const UNKNOWN: u32 = u32::MAX;

    pub fn new(kinds: Vec<Kind>) -> Self {
        Self { global: vec![Self::UNKNOWN; kinds.len()], kinds }
    }

    fn resolve(&mut self, local: u32, known: &mut Kinds) -> u32 {
        let global = &mut self.global[local as usize];
        if *global == Self::UNKNOWN {
            *global = known.add(std::mem::take(&mut self.kinds[local as usize]));
        }
        *global
    }
}
