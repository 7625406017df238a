//! A run of whole records of one file: the unit in which text is read again.

use std::ops::Range;

use super::calendar::Times;
use super::{RecordId, Records};
use crate::api::{FileId, Micros, Place, Span};
use crate::scan::{FirstLines, Layout, Packed};

pub struct Block {
    pub file: FileId,
    pub span: Span,
    pub first_record: RecordId,
    pub first_line: u32,
    pub layout: Layout,
    pub is_all_timed: bool,
    pub problems: u32,
    pub kinds: Packed,
    pub times: Times,
    pub(super) first_lines: FirstLines,
}

/// One record's columns.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub block: &'a Block,
    pub at: usize,
}

impl Block {
    #[inline(always)]
    pub fn records(&self) -> Range<RecordId> {
        self.first_record..self.first_record + self.kinds.count() as u32
    }

    #[inline(always)]
    pub fn entry(&self, record: RecordId) -> Entry<'_> {
        Entry { block: self, at: (record - self.first_record) as usize }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..self.kinds.count()).map(|at| Entry { block: self, at })
    }

    /// The span of its times, if every record has one.
    pub fn full_time_span(&self) -> Option<(Micros, Micros)> {
        self.times.span.filter(|_| self.is_all_timed)
    }

    /// A record's first line, counted from 0 in the block.
    #[inline(always)]
    pub fn line_of(&self, at: usize) -> u32 {
        self.first_lines.get(at)
    }
}

/// Blocks that follow each other go in as one range, which is many times quicker.
pub fn records_of<'a>(blocks: impl Iterator<Item = &'a Block>) -> Records {
    let (mut records, mut run) = (Records::new(), 0..0);
    for next in blocks.map(Block::records) {
        if run.end == next.start {
            run.end = next.end;
        } else {
            records.insert_range(std::mem::replace(&mut run, next));
        }
    }
    records.insert_range(run);
    records
}

impl Entry<'_> {
    #[inline(always)]
    pub fn record(self) -> RecordId {
        self.block.first_record + self.at as u32
    }

    #[inline(always)]
    pub fn kind(self) -> u32 {
        self.block.kinds.get(self.at) as u32
    }

    /// As [`super::Index::nearest_time`], but 0 in the blocks before its file's first time.
    #[inline(always)]
    pub(super) fn instant(self) -> Micros {
        self.block.times.instants.get(self.at)
    }

    #[inline(always)]
    pub fn place(self) -> Place {
        Place { file: self.block.file, line: self.block.first_line + self.block.line_of(self.at) }
    }
}
