//! What a term means for one record.

use super::names::{Indexed, Name};
use super::{Comparison, Term, Test, TextFinder};
use crate::api::{Level, Micros};
use crate::parse::format::{Format, Section};
use crate::parse::stamp;
use crate::parse::value::parse_quantity;
use crate::parse::{Field, Parsed, Record, level};
use crate::time::{DAY, MINUTE, SECOND};

/// A compiled term.
#[derive(Clone)]
pub enum Matcher {
    Text(TextFinder),
    Problem,
    Field { name: Name, test: ValueTest, or_text: Option<TextFinder> },
}

#[derive(Clone)]
pub enum ValueTest {
    Exists,
    Equals(Vec<u8>),
    Holds(TextFinder),
    Quantity(Comparison, f64),
    Level(Comparison, Level),
    /// For `time` and `line`: from the first up to, and without, the second.
    Between(i64, i64),
}

impl Matcher {
    /// The error is a message for the user.
    pub fn new(term: &Term) -> Result<Self, String> {
        Ok(match term {
            Term::Text(phrase) => Self::Text(TextFinder::phrase(phrase)?),
            Term::Regex(source) => Self::Text(TextFinder::regex(source)?),
            Term::Problem => Self::Problem,
            Term::Field { name, test, or_text } => Self::Field {
                name: name.clone(),
                test: ValueTest::new(name, test)?,
                or_text: or_text.as_deref().map(TextFinder::phrase).transpose()?,
            },
        })
    }

    /// What to mark in the text of the records that it selects.
    pub fn finder(&self) -> Option<&TextFinder> {
        match self {
            Self::Text(finder) => Some(finder),
            Self::Field { or_text, .. } => or_text.as_ref(),
            Self::Problem => None,
        }
    }

    /// Whether the index answers it for every record.
    pub fn is_indexed(&self) -> bool {
        matches!(self, Self::Problem) || matches!(self, Self::Field { name, .. } if name.indexed().is_some())
    }

    /// Whether a record alone can tell, without the index of the whole log.
    pub fn is_about_record(&self) -> bool {
        match self {
            Self::Field { name, .. } => {
                matches!(name.indexed(), None | Some(Indexed::Level | Indexed::Format | Indexed::Caller))
            }
            _ => matches!(self, Self::Text(_)),
        }
    }

    pub fn matches(&self, candidate: &mut Candidate) -> bool {
        match self {
            Self::Text(finder) => candidate.holds(finder),
            Self::Problem => false,
            Self::Field { name, test, or_text } => match candidate.value(name) {
                Some(value) => {
                    let row =
                        candidate.record.filter(|_| name.indexed() == Some(Indexed::Format)).map(Record::format_name);
                    std::iter::once(value)
                        .chain(row.map(str::as_bytes))
                        .any(|value| test.passes(value, &mut candidate.buffer))
                }
                None => or_text.as_ref().is_some_and(|finder| candidate.holds(finder)),
            },
        }
    }
}

impl ValueTest {
    fn new(name: &Name, test: &Test) -> Result<Self, String> {
        let level = |word: &str| {
            let level = level::from_word(word.as_bytes()).or((word == "none").then_some(Level::None));
            level.ok_or_else(|| format!("“{word}” is no level. Use trace, debug, info, warn, error, fatal or none."))
        };
        let indexed = name.indexed();
        if let (Some(field @ (Indexed::Time | Indexed::Line)), Test::Equals(value) | Test::Compare(_, value)) =
            (indexed, test)
        {
            let (start, length) = match field {
                Indexed::Time => parse_time(value).ok_or("Write a time such as 2024-03-09T14:05:07Z.")?,
                _ => (value.parse::<u32>().map_err(|_| "A line is a whole number.")?.into(), 1),
            };
            return Ok(match test {
                Test::Compare(Comparison::Below, _) => Self::Between(i64::MIN, start),
                Test::Compare(Comparison::AtMost, _) => Self::Between(i64::MIN, start + 1),
                Test::Compare(Comparison::AtLeast, _) => Self::Between(start, i64::MAX),
                Test::Compare(Comparison::Above, _) => Self::Between(start + 1, i64::MAX),
                _ => Self::Between(start, start + length),
            });
        }
        Ok(match (indexed, test) {
            (Some(Indexed::Level), Test::Equals(word)) => Self::Equals(level(word)?.name().into()),
            (Some(Indexed::Level), Test::Compare(comparison, word)) => Self::Level(*comparison, level(word)?),
            (Some(Indexed::Level), Test::Exists) => Self::Level(Comparison::Above, Level::None),
            (Some(Indexed::Time | Indexed::Line), Test::Exists) => Self::Between(i64::MIN, i64::MAX),
            (_, Test::Exists) => Self::Exists,
            (_, Test::Equals(value)) => Self::Equals(value.as_bytes().to_vec()),
            (_, Test::Contains(part)) => Self::Holds(TextFinder::phrase(part)?),
            (_, Test::Matches(source)) => Self::Holds(TextFinder::regex(source)?),
            (_, Test::Compare(comparison, bound)) => {
                let quantity = parse_quantity(bound.as_bytes());
                Self::Quantity(
                    *comparison,
                    quantity.ok_or_else(|| format!("“{bound}” is no number, nor a duration such as 1.5s."))?,
                )
            }
        })
    }

    pub fn passes(&self, value: &[u8], buffer: &mut Vec<u8>) -> bool {
        match self {
            Self::Exists => true,
            Self::Equals(wanted) => value == wanted,
            Self::Holds(finder) => finder.is_in(value, buffer),
            Self::Quantity(comparison, bound) => {
                parse_quantity(value).is_some_and(|value| comparison.holds(value, *bound))
            }
            Self::Level(comparison, bound) => {
                level::from_word(value).is_some_and(|level| comparison.holds(level, *bound))
            }
            Self::Between(..) => false,
        }
    }
}

/// A date or a time on a date, UTC unless it names a zone, with the length of its last written unit.
pub fn parse_time(text: &str) -> Option<(Micros, Micros)> {
    let (local, zone) =
        text.split_at(text.get(11..).and_then(|rest| rest.find(['Z', '+', '-'])).map_or(text.len(), |at| at + 11));
    let (filler, length) = match local.len() {
        10 => ("T00:00:00", DAY),
        16 => (":00", MINUTE),
        19 => ("", SECOND),
        written => ("", SECOND / 10_i64.pow(written.checked_sub(20)?.min(6) as u32)),
    };
    let stamp = stamp::whole_date_time(format!("{local}{filler}{zone}").as_bytes())?;
    Some((stamp.wall() - Micros::from(stamp.offset()) * MINUTE, length))
}

/// The records of one block in turn, with their text and fields read only when a term asks.
pub struct Candidate<'p, 'a> {
    parsed: &'p Parsed<'a>,
    record: Option<&'p Record<'a>>,
    /// What the file's path or its section markers say. The first starts at the block's first line.
    sections: &'a [Section],
    text: Option<&'a [u8]>,
    fields: Vec<Field<'a>>,
    has_fields: bool,
    buffer: Vec<u8>,
}

impl<'p, 'a> Candidate<'p, 'a> {
    pub fn new(parsed: &'p Parsed<'a>, sections: &'a [Section]) -> Self {
        Self { parsed, record: None, sections, text: None, fields: Vec::new(), has_fields: false, buffer: Vec::new() }
    }

    pub fn at(&mut self, record: &'p Record<'a>) -> &mut Self {
        (self.record, self.text, self.has_fields) = (Some(record), None, false);
        self
    }

    pub fn holds(&mut self, finder: &TextFinder) -> bool {
        let Some(record) = self.record else { return false };
        finder.is_in(self.text.get_or_insert_with(|| self.parsed.text(record)), &mut self.buffer)
    }

    pub fn fields(&mut self) -> &[Field<'a>] {
        if let Some(record) = self.record.filter(|_| !self.has_fields) {
            self.parsed.read_fields(record, &mut self.fields);
            let of_file = |(name, value): &'a (String, String)| Field {
                name: name.as_bytes(),
                value: value.as_bytes(),
                own: false,
            };
            let section = Section::from_line(self.sections, record.first_line()).first();
            self.fields.extend(section.iter().flat_map(|section| &section.fields).map(of_file));
            self.has_fields = true;
        }
        &self.fields
    }

    pub fn value(&mut self, name: &Name) -> Option<&'a [u8]> {
        let record = self.record?;
        match name.indexed() {
            None => name.find_in(self.fields()),
            Some(Indexed::Level) => Some(record.header.level.name().as_bytes()),
            Some(Indexed::Format) => {
                Some(Format::name_among(record.format, &self.parsed.grammar().custom_sources).as_bytes())
            }
            Some(Indexed::Caller) => Some(record.header.caller).filter(|caller| !caller.is_empty()),
            Some(_) => None,
        }
    }
}
