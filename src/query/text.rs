//! Finds words, phrases and regexes in text.

use std::ops::Range;

use regex::bytes::Regex;

use super::RegexSource;
use super::folded::Folded;
use crate::user_regex::compile_regex;

#[derive(Clone)]
pub enum TextFinder {
    Folded(Box<Folded>),
    /// A phrase with letters beyond ASCII, whose other case has other bytes.
    Letters(Regex),
    Regex(Regex),
}

impl TextFinder {
    pub fn phrase(phrase: &str) -> Result<Self, String> {
        if phrase
            .chars()
            .all(|character| character.is_ascii() || !(character.is_lowercase() || character.is_uppercase()))
        {
            return Ok(Self::Folded(Box::new(Folded::new(phrase))));
        }
        compile_regex(&regex::escape(phrase), true).map(Self::Letters)
    }

    pub fn regex(source: &RegexSource) -> Result<Self, String> {
        compile_regex(&source.pattern, source.ignore_case).map(Self::Regex)
    }

    /// Where the earliest hit from `from` on ends. `buffer` is only room to work in.
    pub fn end_of_next(&self, text: &[u8], from: usize, buffer: &mut Vec<u8>) -> Option<usize> {
        match self {
            Self::Folded(phrase) => phrase.end_of_next(text, from, buffer),
            Self::Letters(regex) | Self::Regex(regex) => regex.shortest_match_at(text, from),
        }
    }

    pub fn is_in(&self, text: &[u8], buffer: &mut Vec<u8>) -> bool {
        self.end_of_next(text, 0, buffer).is_some()
            || self.trips_over(text) && self.end_of_next(String::from_utf8_lossy(text).as_bytes(), 0, buffer).is_some()
    }

    /// No `.` or class of a regex matches an invalid byte, though it does the `�` that is shown for it.
    pub fn trips_over(&self, text: &[u8]) -> bool {
        matches!(self, Self::Regex(_)) && str::from_utf8(text).is_err()
    }

    /// The first `most` hits that are not empty.
    pub fn hits(&self, text: &[u8], most: usize) -> Vec<Range<usize>> {
        match self {
            Self::Folded(phrase) if phrase.length() == 0 => Vec::new(),
            Self::Folded(phrase) => {
                let (mut end, mut buffer) = (0, Vec::new());
                let next = || {
                    end = phrase.end_of_next(text, end, &mut buffer)?;
                    Some(end - phrase.length()..end)
                };
                std::iter::from_fn(next).take(most).collect()
            }
            Self::Letters(regex) | Self::Regex(regex) => {
                regex.find_iter(text).map(|hit| hit.range()).filter(|hit| !hit.is_empty()).take(most).collect()
            }
        }
    }
}
