//! Field names, and which of them mean the same everywhere.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::hash::{HashedMap, hash_bytes};
use crate::parse::Field;
use crate::sorting::Arrange;

/// Fields that the index holds for every record, so they need no reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Indexed {
    Level,
    Time,
    File,
    Line,
    Format,
    Caller,
    Pattern,
    Finding,
    StackId,
}

impl Indexed {
    /// Whether all records of one kind have the same value.
    pub fn is_of_kind(self) -> bool {
        !matches!(self, Self::Time | Self::File | Self::Line)
    }
}

pub const INDEXED: [(&str, Indexed); 9] = [
    ("level", Indexed::Level),
    ("time", Indexed::Time),
    ("file", Indexed::File),
    ("line", Indexed::Line),
    ("format", Indexed::Format),
    ("caller", Indexed::Caller),
    ("pattern", Indexed::Pattern),
    ("finding", Indexed::Finding),
    ("stack_id", Indexed::StackId),
];

/// Set by any format that has them, the most telling first. A record that has none falls back to its own key.
pub const COMMON: [&str; 13] = [
    "method",
    "path",
    "status",
    "latency",
    "client",
    "agent",
    "namespace",
    "pod",
    "container",
    "host",
    "unit",
    "pid",
    "stream",
];
/// Their values are worked out, and need not stand in the text.
const COMPUTED: [&str; 3] = ["latency", "duration", "watch"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name {
    pub key: String,
    /// Written with a leading dot: only the record's own key counts.
    pub own: bool,
}

impl Name {
    pub fn parse(written: &str) -> Self {
        super::syntax::Parser::new(written).name().unwrap_or_else(|| Self { key: written.to_owned(), own: false })
    }

    pub fn indexed(&self) -> Option<Indexed> {
        INDEXED.iter().find(|(name, _)| !self.own && *name == self.key).map(|(_, field)| *field)
    }

    /// Whether `name=value` is always about the field, and never a pasted piece of text.
    pub fn is_exact(&self) -> bool {
        self.own || self.indexed().is_some() || COMMON.contains(&self.key.as_str())
    }

    /// Without quotes, and with a dot only where the key has another meaning without it.
    pub fn spelled_plainly(&self) -> String {
        if self.own && is_bare_name(&self.key) { format!(".{}", self.key) } else { self.key.clone() }
    }

    pub fn is_computed(&self) -> bool {
        !self.own && COMPUTED.contains(&self.key.as_str())
    }

    pub fn find_in<'a>(&self, fields: &[Field<'a>]) -> Option<&'a [u8]> {
        let mut named = fields.iter().rev().filter(|field| field.name == self.key.as_bytes());
        let common = named.clone().find(|field| !field.own && !self.own);
        common.or_else(|| named.find(|field| field.own)).map(|field| field.value)
    }

    /// The shortest name that gives `field` among a record's `fields`.
    pub fn of(field: &Field, fields: &[Field]) -> Self {
        let plain = Self { key: String::from_utf8_lossy(field.name).into_owned(), own: false };
        let is_shadowed =
            plain.indexed().is_some() || fields.iter().any(|other| !other.own && other.name == field.name);
        Self { own: field.own && (is_shadowed || !is_bare_name(&plain.key)), ..plain }
    }
}

/// The shared names first, then the record's own keys as written, then where it comes from. Own keys past the `most`
/// are only counted.
pub fn named_fields(fields: &[Field], most: usize) -> (Vec<(Name, String)>, u32) {
    let common: Vec<_> = fields.iter().filter(|field| !field.own).copied().collect();
    let (mut kept, mut places, mut more) = (Vec::<&Field>::new(), HashedMap::<u32>::default(), 0);
    // An own key can merely repeat the shared field of its name.
    let repeats = |field: &Field| common.iter().any(|other| (other.name, other.value) == (field.name, field.value));
    for field in fields.iter().filter(|field| !field.own || !repeats(field)) {
        let place = *places.entry(hash_bytes(u64::from(field.own) << 32, field.name)).or_insert_with(|| {
            if field.own && kept.len() >= most {
                more += 1;
                return u32::MAX;
            }
            kept.push(field);
            kept.len() as u32 - 1
        });
        kept.get_mut(place as usize).into_iter().for_each(|earlier| *earlier = field);
    }
    let spelled = |field: &Field| (Name::of(field, &common), String::from_utf8_lossy(field.value).into_owned());
    let mut named: Vec<_> = kept.into_iter().map(spelled).collect();
    const ABOUT_THE_WRITER: usize = 6;
    named.arrange_by_key(|(name, _)| match COMMON.iter().position(|common| !name.own && *common == name.key) {
        Some(rank) if rank >= ABOUT_THE_WRITER => rank + 1,
        rank => rank.unwrap_or(ABOUT_THE_WRITER),
    });
    (named, more)
}

/// Other names are written in quotes after a dot.
pub fn is_bare_name(key: &str) -> bool {
    key.starts_with(|first: char| first.is_alphabetic() || "_@".contains(first)) && key.chars().all(is_name_character)
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_.-@".contains(character)
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.own, is_bare_name(&self.key)) {
            (false, _) => f.write_str(&self.key),
            (true, true) => write!(f, ".{}", self.key),
            (true, false) => write!(f, ".{}", super::quoted(&self.key)),
        }
    }
}
