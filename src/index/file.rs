//! One file of the log, and how far it has been read.

use std::collections::BTreeMap;

use roaring::RoaringBitmap;

use super::calendar::Calendar;
use super::{Block, origin};
use crate::api::{BlobId, ClockOverride, Content, CustomFormat, Member, Warning, WarningKind};
use crate::parse::Profile;
use crate::parse::format::{Format, Section};
use crate::query::names::Name;

pub struct File {
    pub member: Member,
    /// The input that it came from.
    pub input: BlobId,
    /// First what its path says about all its records, then what markers in its text say.
    pub(super) sections: Vec<Section>,
    pub included: bool,
    /// The user's word on `included`.
    pub wanted: Option<bool>,
    /// Known once its start has been read.
    pub profile: Option<Profile>,
    pub indexed_to: u64,
    /// While more of it is being unpacked: how far jobs may go for now.
    pub ready_to: Option<u64>,
    /// No more of it will be read.
    pub stopped: bool,
    pub lines: u32,
    pub records: u32,
    pub blocks: Vec<usize>,
    /// Of its last block.
    pub checksum: u64,
    pub calendar: Calendar,
    pub warnings: Vec<Warning>,
    pub(super) kinds: RoaringBitmap,
    pub(super) layouts: Layouts,
}

/// A format, its envelopes, and whether it is quoted.
pub(super) type Layout = (u8, u32, bool);
/// How many records have each.
pub(super) type Layouts = BTreeMap<Layout, i64>;

impl File {
    pub fn new(member: Member, input: BlobId, wishes: ClockOverride) -> Self {
        let calendar = Calendar::new(&member.name, member.modified, wishes);
        Self {
            indexed_to: member.span.start,
            sections: vec![Section { line: 0, fields: origin::fields(&member.name) }],
            member,
            input,
            included: false,
            wanted: None,
            profile: None,
            ready_to: None,
            stopped: false,
            lines: 0,
            records: 0,
            blocks: Vec::new(),
            checksum: 0,
            calendar,
            warnings: Vec::new(),
            kinds: RoaringBitmap::new(),
            layouts: Layouts::new(),
        }
    }

    /// The same file, to be read again from its start.
    pub fn afresh(&self) -> Self {
        let wishes = self.calendar.wishes();
        Self { included: self.included, wanted: self.wanted, ..Self::new(self.member.clone(), self.input, wishes) }
    }

    /// A value that all its records have.
    pub fn field(&self, name: &Name) -> Option<&str> {
        let [only] = &self.sections[..] else { return None };
        only.fields.iter().find(|field| !name.own && field.0 == name.key).map(|field| field.1.as_str())
    }

    pub fn readable_end(&self) -> u64 {
        self.ready_to.unwrap_or(self.member.span.end)
    }

    pub fn is_pending(&self) -> bool {
        !self.stopped && self.indexed_to < self.readable_end()
    }

    pub fn warn(&mut self, kind: WarningKind, message: String) {
        let warning = Warning { file: self.member.name.clone(), kind, message };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The sections of a block's records, with lines counted from the block's start.
    pub fn sections_of(&self, block: &Block) -> Vec<Section> {
        let (start, end) = (block.first_line - 1, block.first_line + block.line_of(block.kinds.count().max(1) - 1));
        let sections = Section::from_line(&self.sections, start).iter().take_while(|section| section.line < end);
        sections
            .map(|section| Section { line: section.line.saturating_sub(start), fields: section.fields.clone() })
            .collect()
    }

    pub fn content(&self) -> Content {
        let plain = self.layouts.get(&(0, 0, false)).copied().unwrap_or_default();
        let is_mostly_plain = (i64::from(self.records) - plain) * 10 < i64::from(self.records);
        match &self.profile {
            _ if self.member.span.len() == 0 => Content::Empty,
            Some(profile) if profile.binary => Content::Binary,
            _ if is_mostly_plain && !origin::is_named_like_log(&self.member.name) => Content::Text,
            _ => Content::Log,
        }
    }

    pub fn is_extract(&self) -> bool {
        self.profile.as_ref().is_some_and(|profile| profile.is_extract)
    }

    pub fn describe_clock(&self) -> String {
        let guesses = self.calendar.describe();
        let is_carried = self.is_extract() && !guesses.is_empty() && self.calendar.wishes().shift == 0;
        if is_carried { "year and zone as they were read or guessed from the original".to_owned() } else { guesses }
    }

    /// Such as `klog inside CRI, wraps at 167 columns joined`.
    pub fn describe_reading(&self, custom_formats: &[CustomFormat]) -> String {
        let weight = |(layout, count): &(&Layout, &i64)| if layout.0 == 0 { **count } else { **count * 20 };
        let Some((&(format, envelopes, quoted), _)) = self.layouts.iter().max_by_key(weight) else {
            return String::new();
        };
        let envelopes = crate::parse::envelope::EnvelopeSet(envelopes).names();
        let name = match Format::name_among(format, custom_formats) {
            "general" => "free-form log lines",
            "text" => "plain text",
            name => name,
        };
        let layer =
            |layer: &str| format!(" {} {layer}", if layer.starts_with("timestamps") { "after" } else { "inside" });
        let layers: String = envelopes.chain(quoted.then_some("“>” quoting")).map(layer).collect();
        let wrap = self.profile.as_ref().and_then(|profile| profile.wrap.as_ref());
        format!("{name}{layers}")
            + &wrap.map_or(String::new(), |wrap| format!(", lines wrapped at {} columns rejoined", wrap.width))
    }
}
