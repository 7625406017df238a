//! Finds a timestamp and a level near the start of a line, in either order, in a layout that nobody declared.

mod columns;
mod levels;

pub use columns::{Column, column, skip_separator};
use columns::{LONGEST_COLUMN, skip_gap};
use levels::{Emphasis, level_after_facility, level_letter, level_suffix, level_word, reads_as_level};

use super::cursor::Cursor;
use super::stamp::Stamp;
use super::{Context, pairs, spelling};
use crate::api::Level;

const MOST_COLUMNS: usize = 7;

#[derive(Clone, Copy, Default)]
pub struct Prelude<'a> {
    pub stamp: Option<Stamp>,
    pub level: Level,
    /// The other columns before the last of those two: in brackets, a number, and a word.
    pub thread: &'a [u8],
    pub pid: &'a [u8],
    pub name: &'a [u8],
    /// The columns that are `key=value`.
    pub pairs: &'a [u8],
    /// What follows the header.
    pub rest: &'a [u8],
}

impl<'a> Prelude<'a> {
    pub fn of(line: &'a [u8], is_stamped: bool) -> Option<Self> {
        let (mut cursor, mut read, mut found) = (Cursor(line), Self::default(), None);
        let (mut words, mut plain_words, mut others, mut is_open) = (0, 0, 0, false);
        for _ in 0..MOST_COLUMNS {
            let has_time = is_stamped || read.stamp.is_some();
            let is_sure = if let Some(stamp) = read.stamp.is_none().then(|| stamp(&mut cursor, &mut is_open)).flatten()
            {
                read.stamp = Some(stamp);
                let is_sure = words == 0 || read.level != Level::None;
                others = 0;
                is_sure
            } else if let Some((level, emphasis, after)) = (read.level == Level::None)
                .then(|| {
                    let letter = || level_letter(cursor).filter(|_| words == 0);
                    level_word(cursor)
                        .or_else(|| has_time.then(|| letter().or_else(|| level_after_facility(cursor)))?)
                })
                .flatten()
            {
                let is_sure = match emphasis {
                    Emphasis::Strong => has_time || words == 0,
                    Emphasis::Set => has_time && plain_words == 0,
                    Emphasis::Bare => has_time && words == 0 && reads_as_level(level, after),
                };
                // A weak word counts after all if a stamp comes next.
                if !is_sure && (has_time || others > 0) {
                    break;
                }
                (read.level, cursor) = (level, after);
                is_sure
            } else if let Some(pairs) = (has_time && read.level == Level::None).then(|| tags(&mut cursor)).flatten() {
                // As after prose, only a level in capitals or brackets counts.
                (read.pairs, words, plain_words) = (pairs, words + 1, 1);
                false
            } else {
                let Some(column) = column(&mut cursor) else { break };
                others += 1;
                match column {
                    Column::Bracketed(text) | Column::Word(text) if text.iter().all(u8::is_ascii_digit) => {
                        read.pid = text
                    }
                    Column::Bracketed(text) => read.thread = text,
                    Column::Word(text) => {
                        // The rest of a stamp's brackets, such as the name of a zone.
                        if is_open && text.ends_with(b"]") {
                            (is_open, found) = (false, found.map(|found| Self { rest: cursor.0, ..found }));
                            skip_gap(&mut cursor);
                            continue;
                        }
                        words += 1;
                        plain_words += likeness_to_prose(text, cursor);
                        read.name = text;
                    }
                }
                let is_after_level = read.level != Level::None && (plain_words > 0 || words > 1 || found.is_none());
                if plain_words > 1 || words > 3 || is_after_level {
                    break;
                }
                let (Column::Bracketed(text) | Column::Word(text)) = column;
                let suffix = level_suffix(text)
                    .filter(|_| read.stamp.is_some() && (cursor.peek() == Some(b':') || read.thread == text));
                suffix.inspect(|level| read.level = *level).is_some()
            };
            if is_sure {
                found = Some(Self { rest: cursor.0, ..read });
                if read.stamp.is_some() && read.level != Level::None {
                    break;
                }
            }
            skip_gap(&mut cursor);
        }
        let mut found = found?;
        let mut cursor = Cursor(found.rest);
        if is_open {
            // `[2024-03-09 14:05:07,123: INFO/MainProcess] text`
            cursor.until(b']').filter(|inside| inside.len() < LONGEST_COLUMN)?;
        }
        skip_separator(&mut cursor);
        found.rest = cursor.0;
        Some(found)
    }

    pub fn add_fields(&self, context: &mut Context<'a>) {
        context.common("thread", self.thread);
        context.common("pid", self.pid);
        if context.wants_fields() {
            pairs::read_structured(self.pairs, context);
        }
    }
}

/// 2 for a word that can start a sentence, 1 for one that can go on with it, and 0 for a name.
fn likeness_to_prose(word: &[u8], after: Cursor) -> usize {
    match word[0] {
        _ if !word[1..].iter().all(u8::is_ascii_lowercase) => 0,
        ..b'a' => 2,
        _ => usize::from(after.peek() != Some(b':')),
    }
}

/// `job=7 queue=low`, up to a column that is no such pair.
fn tags<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let (start, mut ahead) = (cursor.0, Cursor(&cursor.0[..cursor.0.len().min(2 * LONGEST_COLUMN)]));
    let (near, mut length) = (ahead.0.len(), 0);
    while ahead.peek().is_some_and(|first| first.is_ascii_lowercase())
        && !ahead.0.starts_with(b"level=")
        && pairs::pair(&mut ahead).is_some()
        && ahead.spaces().is_some()
    {
        length = near - ahead.0.len();
    }
    cursor.0 = &start[length..];
    (length > 0).then(|| &start[..length])
}

fn stamp(cursor: &mut Cursor, is_open: &mut bool) -> Option<Stamp> {
    let mut ahead = *cursor;
    let opener = ahead.peek().filter(|first| b"[(\"".contains(first));
    ahead.take(opener.iter().len());
    let stamp = spelling::any_stamp(&mut ahead).or_else(|| {
        // A bare number is a time only with a fraction, set apart, or before a level.
        let start = ahead.0;
        let stamp = spelling::epoch(&mut ahead)?;
        let mut next = ahead;
        next.skip(b"]");
        skip_gap(&mut next);
        let is_set_apart = start[0] == b'1' && matches!(ahead.0, [b']' | b':', b' ', ..]);
        (start.get(10) == Some(&b'.') || is_set_apart || level_word(next).is_some()).then_some(stamp)
    })?;
    match opener {
        Some(b'(') => ahead.expect(b")")?,
        Some(b'[') => *is_open = !ahead.skip(b"]"),
        // A cell of CSV, and no key of JSON or YAML.
        Some(_) => ahead.expect(b"\"").filter(|()| matches!(ahead.0, [b',' | b';', _, ..]))?,
        None => {}
    }
    // Ruby: `[2024-03-09T14:05:07.123456 #77]`.
    if *is_open && ahead.skip(b" #") {
        ahead.number();
        *is_open = !ahead.skip(b"]");
    }
    ahead.peek().is_none_or(|next| b" \t:|,[-;".contains(&next)).then(|| *cursor = ahead)?;
    Some(stamp)
}
