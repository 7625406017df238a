//! Finds words, phrases and regexes in text.

use std::ops::Range;

use memchr::memmem::Finder;
use regex::bytes::Regex;
use wide::i8x16;

use super::RegexSource;
use crate::user_regex::compile_regex;

#[derive(Clone)]
pub enum TextFinder {
    /// Lower-case text. Folding the haystack and using `memmem` is many times faster in wasm than a regex.
    Folded(Box<Finder<'static>>),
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
            return Ok(Self::Folded(Box::new(Finder::new(&phrase.to_ascii_lowercase()).into_owned())));
        }
        compile_regex(&regex::escape(phrase), true).map(Self::Letters)
    }

    pub fn regex(source: &RegexSource) -> Result<Self, String> {
        compile_regex(&source.pattern, source.ignore_case).map(Self::Regex)
    }

    /// Prepares `text` for many searches, each giving where the earliest hit from an offset on ends. `buffer` is only
    /// room to work in.
    pub fn ends<'a>(&'a self, text: &'a [u8], buffer: &'a mut Vec<u8>) -> impl Fn(usize) -> Option<usize> {
        if let Self::Folded(_) = self {
            fold_case(text, buffer);
        }
        move |from| match self {
            Self::Folded(finder) => finder.find(&buffer[from..text.len()]).map(|at| from + at + finder.needle().len()),
            Self::Letters(regex) | Self::Regex(regex) => regex.shortest_match_at(text, from),
        }
    }

    pub fn is_in(&self, text: &[u8], buffer: &mut Vec<u8>) -> bool {
        self.ends(text, buffer)(0).is_some()
    }

    /// The first `most` hits that are not empty.
    pub fn hits(&self, text: &[u8], most: usize) -> Vec<Range<usize>> {
        match self {
            Self::Folded(finder) if finder.needle().is_empty() => Vec::new(),
            Self::Folded(finder) => finder
                .find_iter(&text.to_ascii_lowercase())
                .map(|at| at..at + finder.needle().len())
                .take(most)
                .collect(),
            Self::Letters(regex) | Self::Regex(regex) => {
                regex.find_iter(text).map(|hit| hit.range()).filter(|hit| !hit.is_empty()).take(most).collect()
            }
        }
    }
}

/// Puts `text` in lower case at the start of `buffer`. A build for size does not vectorise a plain loop.
#[inline(never)]
fn fold_case(text: &[u8], buffer: &mut Vec<u8>) {
    if buffer.len() < text.len() {
        buffer.resize(text.len(), 0);
    }
    let ((from, rest), (to, room)) = (text.as_chunks::<16>(), buffer[..text.len()].as_chunks_mut::<16>());
    let (shift, limit, bit) = (i8x16::splat(0x7f - 0x40), i8x16::splat(i8::MIN + 26), i8x16::splat(0x20));
    for (from, to) in from.iter().zip(to) {
        let bytes: i8x16 = bytemuck::cast(*from);
        // `A` to `Z` move to the bottom of the signed bytes.
        *to = bytemuck::cast(bytes | ((bytes + shift).simd_lt(limit) & bit));
    }
    rest.iter().zip(room).for_each(|(from, to)| *to = from.to_ascii_lowercase());
}
