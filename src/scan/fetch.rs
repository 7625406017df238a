//! Takes the text of some records out of their blocks, for those who write them out.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::api::Micros;
use crate::export::mask::lead_in;
use crate::parse::{Parsed, Physical};
use crate::query::Candidate;
use crate::query::names::{Name, named_fields};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Fetch {
    /// The physical lines.
    Lines,
    /// Those, and what a masker must hear of the records that were passed over before.
    LinesToMask,
    /// The message and all fields.
    Record,
    /// The message and these fields, where the record has them.
    Cells(Vec<Name>),
}

/// One record. What was not asked for is empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fetched {
    /// The physical lines, or else the message.
    #[serde(with = "serde_bytes")]
    pub text: Vec<u8>,
    lines: Vec<Line>,
    pub line_ranges: Vec<(u32, u32)>,
    /// As its header says it.
    pub time_of_day: Option<Micros>,
    pub lead_in: Vec<ByteBuf>,
    pub fields: Vec<(Name, String)>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Line {
    number: u32,
    length: usize,
    is_wrap: bool,
    is_rest: bool,
}

impl Fetch {
    /// The record `at`, which `candidate` is at. Those from `skipped` up to it were not taken.
    pub(super) fn take(&self, parsed: &Parsed, skipped: usize, at: usize, candidate: &mut Candidate) -> Fetched {
        let (record, mut fetched) = (&parsed.records[at], Fetched::default());
        if let Self::Lines | Self::LinesToMask = self {
            for Physical { number, bytes, is_wrap, is_rest } in parsed.physical(record) {
                fetched.text.extend_from_slice(bytes);
                fetched.lines.push(Line { number, length: bytes.len(), is_wrap, is_rest });
            }
            fetched.time_of_day = record.header.stamp.map(|stamp| stamp.micros);
        } else {
            fetched.text = parsed.message(record).to_vec();
        }
        match self {
            Self::Lines => {}
            Self::LinesToMask => {
                let earlier = parsed.records[skipped..at].iter().rev().map(|record| parsed.text(record));
                fetched.lead_in = lead_in(earlier, parsed.grammar()).into_iter().map(ByteBuf::from).collect();
            }
            Self::Record => {
                fetched.line_ranges = parsed.line_ranges(record);
                fetched.fields = named_fields(candidate.fields(), usize::MAX).0;
            }
            Self::Cells(names) => {
                let cell = |name: &Name| Some((name.clone(), String::from_utf8_lossy(candidate.value(name)?).into()));
                fetched.fields = names.iter().filter_map(cell).collect();
            }
        }
        fetched
    }
}

impl Fetched {
    pub fn physical(&self) -> impl Iterator<Item = Physical<'_>> {
        let mut rest = &self.text[..];
        self.lines.iter().map(move |&Line { number, length, is_wrap, is_rest }| Physical {
            number,
            bytes: rest.split_off(..length).unwrap_or_default(),
            is_wrap,
            is_rest,
        })
    }
}
