//! What is kept in memory of an open log: for each record its kind, time and line, in about seven bytes.
//!
//! Records are numbered in the order in which they were indexed, and a set of records is a bitmap of these numbers.

mod block;
mod calendar;
mod file;
mod kinds;
mod order;
mod origin;
mod passes;

use roaring::RoaringBitmap;

pub use block::{Block, Entry, records_of};
pub use file::File;
pub use kinds::{Finder, Kinds};
pub use order::{Order, bitmap_of};
pub use origin::{labels, pod_prefix, short_names};
pub use passes::{Picked, even_sample};

use crate::api::{BlobId, FileId, Member, Micros, Place, Span};
use crate::parse::format::Section;
use crate::scan::{IndexedStretch, Kind, Packed};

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
        let (mut kinds, mut sightings, mut is_partial) = (Vec::new(), stretch.sightings.iter().peekable(), false);
        stretch.kinds.unpack(&mut kinds);
        for local in kinds.iter().map(|&local| local as u32) {
            let kind = job_kinds.resolve(local, &mut self.kinds);
            let (is_new, sighting) = (file.kinds.insert(kind), sightings.next_if(|sighting| sighting.kind == local));
            if let Some(sighting) = sighting.filter(|_| is_new) {
                file.calendar.note_dates(&sighting.dates, file.lines + sighting.line + 1);
            }
            is_partial |= self.kinds.facts(kind).clock.is_partial();
        }
        // The year is guessed from the days that the first stretch covers, so these are gone through beforehand.
        if file.profile.replace(stretch.profile).is_none() && is_partial {
            for raw in &stretch.blocks {
                job_kinds.translate(&raw.kinds, &mut kinds);
                file.calendar.resolve(raw.walls.clone(), &kinds, &self.kinds);
            }
            file.calendar.restart();
        }
        for raw in stretch.blocks {
            file.calendar.checkpoint();
            job_kinds.translate(&raw.kinds, &mut kinds);
            let times = file.calendar.resolve(raw.walls, &kinds, &self.kinds);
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
                kinds: Packed::new(&kinds),
                times,
                first_lines: raw.first_lines,
            };
            (file.indexed_to, file.lines, file.checksum) = (end, file.lines + raw.lines, raw.checksum);
            file.records += block.kinds.count() as u32;
            file.blocks.push(self.blocks.len());
            self.next_record = block.records().end;
            self.all.insert_range(block.records());
            self.blocks.push(block);
        }
    }

    /// Works out again the times of files whose year, zone or shift has changed. Returns whether there were any.
    pub fn settle_times(&mut self) -> bool {
        let (mut kinds, mut has_changed) = (Vec::new(), false);
        for file in self.files.iter_mut().filter(|file| !file.calendar.is_settled()) {
            has_changed = true;
            file.calendar.restart();
            for &block in &file.blocks {
                let block = &mut self.blocks[block];
                block.kinds.unpack(&mut kinds);
                file.calendar.checkpoint();
                block.times = file.calendar.resolve(block.times.readings(), &kinds, &self.kinds);
            }
        }
        has_changed
    }

    /// Takes the file's new extent, and takes its last block out of the log.
    pub fn rewind(&mut self, id: FileId, member: Member, input: BlobId) {
        let file = &mut self.files[id as usize];
        if let Some(block) = file.blocks.pop().map(|last| &self.blocks[last]) {
            self.all.remove_range(block.records());
            let mut kinds = Vec::new();
            block.kinds.unpack(&mut kinds);
            self.kinds.count(&kinds, -1, &mut file.layouts);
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
        &self.all - records_of(self.files.iter().filter(|file| !file.included).flat_map(|file| self.blocks_of(file)))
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
        self.kinds.facts(entry.kind()).clock.has_time().then(|| entry.instant())
    }

    /// Its own, or else that of the record before. Untimed records at a file's start go with its first time, and all of
    /// a file with no times have 0.
    #[inline]
    pub fn nearest_time(&self, entry: Entry) -> Micros {
        match entry.instant() {
            0 if entry.block.times.span.is_none() => self.files[entry.block.file as usize].calendar.first_time(),
            instant => instant,
        }
    }

    /// Seconds east of UTC, of the clock that wrote it.
    pub fn written_offset(&self, entry: Entry) -> i32 {
        self.files[entry.block.file as usize].calendar.offset(self.kinds.facts(entry.kind()).clock)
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
        let mut block = 0;
        while let Some(record) = rest.next() {
            if !self.blocks.get(block).is_some_and(|next| next.records().contains(&record)) {
                block = self.block_of(record);
            }
            blocks.push(block);
            rest.advance_to(self.blocks[block].records().end.max(record + 1));
            block += 1;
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

    /// The earliest and the latest time.
    pub fn time_span<'a>(blocks: impl Iterator<Item = &'a Block>) -> Option<(Micros, Micros)> {
        blocks.filter_map(|block| block.times.span).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))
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

    #[inline(never)]
    fn translate(&self, local: &Packed, global: &mut Vec<i64>) {
        let ids = self.global.as_slice();
        global.resize(local.count(), 0);
        local.zip(global.iter_mut(), |kind, place| *place = ids[kind as usize].into());
    }

    fn resolve(&mut self, local: u32, known: &mut Kinds) -> u32 {
        let global = &mut self.global[local as usize];
        if *global == Self::UNKNOWN {
            *global = known.add(std::mem::take(&mut self.kinds[local as usize]));
        }
        *global
    }
}
