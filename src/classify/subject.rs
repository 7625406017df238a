//! Cuts what a record is about out of its text.

use crate::api::Subject;
use crate::parse::find;

const QUOTING: &[u8] = b"\\\"' ";
const WORD_ENDS: &[u8] = b"\\\"' \t\n,;()[]{}";

/// `None` where the line lacks a marker, and for a field.
pub fn in_line<'a>(subject: &Subject, line: &'a [u8]) -> Option<&'a [u8]> {
    let after = |marker: &str| {
        Some(if marker.is_empty() { line } else { &line[find(line, marker.as_bytes())? + marker.len()..] })
    };
    let before = |text: &'a [u8], marker: &str| {
        Some(if marker.is_empty() { text } else { &text[..find(text, marker.as_bytes())?] })
    };
    let ends_word = |byte: &u8| WORD_ENDS.contains(byte);
    match subject {
        Subject::Field(_) => None,
        Subject::Between(start, end) => Some(trim(before(after(start)?, end)?, QUOTING)),
        Subject::After(marker) => trim(after(marker)?, b"\\\"' [").split(ends_word).next().map(without_punctuation),
        Subject::Word(part) => {
            line.split(ends_word).find(|word| find(word, part.as_bytes()).is_some()).map(without_punctuation)
        }
        Subject::Before(marker) => trim(before(line, marker)?, QUOTING).rsplit(ends_word).next(),
    }
}

fn without_punctuation(word: &[u8]) -> &[u8] {
    word.strip_suffix(b":").or(word.strip_suffix(b".")).unwrap_or(word)
}

fn trim<'a>(text: &'a [u8], bytes: &[u8]) -> &'a [u8] {
    let is_trimmed = |byte: &&u8| bytes.contains(byte);
    let text = &text[text.iter().take_while(is_trimmed).count()..];
    &text[..text.len() - text.iter().rev().take_while(is_trimmed).count()]
}
