//! What many records share.

use serde::{Deserialize, Serialize};

use crate::api::Level;
use crate::parse::envelope::EnvelopeSet;

/// All that the index keeps of a record besides its time and line. Records share a few thousand of these. One of the
/// [`super::KnownKinds`] comes with only its key and `longest`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Kind {
    /// A hash of `traits`, `caller`, `subject` and the whole shape.
    pub key: u64,
    pub traits: Traits,
    pub caller: String,
    /// What the record is about, in the eyes of its rule.
    pub subject: String,
    /// The most seconds among its records, where the rule measures any.
    pub longest: f64,
    /// Of the message's first line, clipped.
    pub shape: String,
    pub example: String,
    /// The error beside the message of the first record, clipped.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Traits {
    pub level: Level,
    pub format: u8,
    pub envelopes: EnvelopeSet,
    pub quoted: bool,
    pub clock: Clock,
    pub rule: Option<u16>,
    /// A hash of its stack frames, or 0.
    pub stack: u64,
}

/// How to read a record's `wall`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clock {
    pub dating: Dating,
    /// As in [`crate::parse::stamp::Stamp`].
    pub offset: i16,
    pub zoned: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Dating {
    #[default]
    NoTime,
    NoDate,
    NoYear,
    Full,
}

impl Traits {
    #[inline(always)]
    pub fn key(&self) -> u64 {
        let Clock { dating, offset, zoned } = self.clock;
        let flags = self.level as u64 | (dating as u64) << 3 | u64::from(zoned) << 5 | u64::from(self.quoted) << 6;
        let packed =
            flags | u64::from(self.format) << 8 | u64::from(offset as u16) << 16 | u64::from(self.envelopes.0) << 32;
        match (self.rule, self.stack) {
            (None, 0) => packed,
            (rule, stack) => crate::hash::mix(crate::hash::mix(packed, stack), rule.map_or(u64::MAX, u64::from)),
        }
    }
}

impl Clock {
    pub fn has_time(self) -> bool {
        self.dating != Dating::NoTime
    }

    /// Whether it takes a guess to tell the instant.
    pub fn is_partial(self) -> bool {
        self.has_time() && !(self.dating == Dating::Full && self.zoned)
    }
}
