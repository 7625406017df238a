//! What the engine and the scan workers send each other.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Census, Column, Fetch, Fetched, FirstLines, Kind, Packed, Wanted};
use crate::api::{Settings, Span};
use crate::parse::dates::WrittenDate;
use crate::parse::format::Section;
use crate::parse::{Ending, Fidelity, Profile};
use crate::query::Term;

/// Jobs and outputs cross between workers as postcard bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub(crate) settings: Rc<Settings>,
    pub(crate) work: Work,
}

impl Job {
    /// The bytes to feed, one span after another, in two lists. The second is for a record that runs far past the
    /// job's end, so a reader that reads ahead should start on it only once the scanner wants more.
    pub fn spans(&self) -> [Vec<Span>; 2] {
        match &self.work {
            Work::Index { stretches, block_bytes, .. } => {
                let mut spans: Vec<Span> = stretches.iter().map(|stretch| stretch.span).collect();
                let Some((last, span)) = stretches.last().zip(spans.last_mut()) else { return Default::default() };
                span.end = span.end.min(last.stop + 2 * *block_bytes as u64);
                let reserve = Some(Span { start: span.end, ..last.span }).filter(|rest| rest.start < rest.end);
                [spans, Vec::from_iter(reserve)]
            }
            Work::Visit { blocks, .. } => {
                let mut spans: Vec<Span> = blocks.iter().map(|block| block.span).collect();
                spans.dedup_by(|next, span| {
                    ((span.blob, span.end) == (next.blob, next.start)).then(|| span.end = next.end).is_some()
                });
                [spans, Vec::new()]
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Work {
    Index { stretches: Vec<Stretch>, block_bytes: usize, known: KnownKinds },
    Visit { blocks: Vec<BlockRef>, profiles: Vec<Profile>, task: Task },
}

/// What the index has already, so that a job describes only what is new.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct KnownKinds {
    /// The bytes of their keys.
    #[serde(with = "serde_bytes")]
    pub keys: Vec<u8>,
    /// Past its limits, the index no longer tells new kinds apart by these.
    pub merges_subjects: bool,
    pub merges_shapes: bool,
    /// With more new kinds than this, the job ends early.
    pub room: Option<usize>,
}

/// Part of a file to index: from the first cut at or after `from`, to the first at or after `stop`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Stretch {
    /// Runs to the file's end. It starts before `from` where no cut is known there, so that the reader finds its step.
    pub span: Span,
    pub from: u64,
    pub stop: u64,
    /// `None` at the start of a file.
    pub profile: Option<Profile>,
    pub skip_if_binary: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BlockRef {
    pub span: Span,
    /// Its file's place among the job's profiles.
    pub profile: u32,
    pub sections: Vec<Section>,
    pub layout: Layout,
}

/// How a block's records lie in its bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Layout {
    pub ending: Ending,
    pub fidelity: Fidelity,
    pub interleaved: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    Search(Vec<Term>),
    Columns { picks: Picks, wanted: Vec<Wanted> },
    Census(Picks),
    Fetch(Picks, Fetch),
}

/// For each block, the runs of its records to look at: from the first up to, and without, the second.
pub(crate) type Picks = Vec<Vec<(u32, u32)>>;

#[derive(Debug, Serialize, Deserialize)]
pub enum Output {
    Indexed(Indexed),
    /// For each block, for each term.
    Hits(Vec<Vec<Hits>>),
    Columns(Vec<Column>),
    Census(Census),
    Fetched(Vec<Fetched>),
    /// The bytes ended before the spans did.
    Short,
}

/// Counted from the block's start, in order.
#[derive(Debug, Serialize, Deserialize)]
pub enum Hits {
    Records(Vec<u32>),
    /// Found without parsing; the index knows each line's record.
    Lines(Vec<u32>),
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Indexed {
    pub kinds: Vec<Kind>,
    pub stretches: Vec<IndexedStretch>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct IndexedStretch {
    pub profile: Profile,
    /// The cut at which its first block starts.
    pub start: u64,
    pub blocks: Vec<RawBlock>,
    pub sections: Vec<Section>,
    /// Its kinds, in the order of their first records.
    pub kinds: Packed,
    /// Those first records that hold dates.
    pub sightings: Vec<Sighting>,
    /// A record was cut in two, for its size.
    pub split_record: bool,
    /// A record has more fields than are read.
    pub lost_fields: bool,
    /// Reading ended at a line that is too long.
    pub gave_up: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Sighting {
    pub kind: u32,
    /// From 0, in the stretch.
    pub line: u32,
    pub dates: Vec<WrittenDate>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct RawBlock {
    pub length: u32,
    pub lines: u32,
    pub layout: Layout,
    /// Of the bytes of a file's last block: tells a file that grew from one that was replaced.
    pub checksum: u64,
    /// Places among the job's kinds.
    pub kinds: Packed,
    /// The clock's reading, as [`crate::parse::stamp::Stamp::wall`].
    pub walls: Packed,
    pub first_lines: FirstLines,
}

impl RawBlock {
    /// Whether so many lines lie between the start of a record and that of the next.
    pub fn has_record_of(&self, lines: u32) -> bool {
        let (count, start) = (self.kinds.count(), |at| self.first_lines.get(at));
        let end = |at: usize| if at + 1 < count { start(at + 1) } else { self.lines };
        self.lines >= lines && (0..count).any(|at| end(at) - start(at) >= lines)
    }
}
