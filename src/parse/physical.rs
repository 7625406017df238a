//! How a record lies in its file, for those who write it out again.

use std::ops::Range;

use bumpalo::Bump;

use super::context::offset_in;
use super::json::Members;
use super::layers::Layers;
use super::{Context, Grammar, Parsed, Record, extract, find};

#[derive(Clone, Copy)]
pub struct Physical<'a> {
    /// Counted from 0 in the text that was read.
    pub number: u32,
    /// With the line end.
    pub bytes: &'a [u8],
    /// A terminal cut it off the line before.
    pub is_wrap: bool,
    /// Its content goes on with that of the record's line before: a container runtime cut it off, or it is indented JSON.
    pub is_rest: bool,
}

impl<'a> Parsed<'a> {
    pub fn grammar(&self) -> &'a Grammar {
        self.context.grammar
    }

    pub fn physical(&self, record: &Record) -> impl Iterator<Item = Physical<'a>> {
        let later = self.pieces(record).map(|piece| (piece.extent, piece.line.is_none()));
        let is_extract = self.grammar().profile.is_extract;
        std::iter::once((record.extent, false)).chain(later).flat_map(move |(extent, is_rest)| {
            let mut rest = &self.bytes[extent.start as usize..extent.end as usize];
            (extent.first_line..=extent.last_line).map(move |number| {
                let line_end = (number < extent.last_line).then(|| memchr::memchr(b'\n', rest)).flatten();
                let line;
                (line, rest) = rest.split_at(line_end.map_or(rest.len(), |at| at + 1));
                let bytes = if is_extract { extract::split(line).1 } else { line };
                Physical { number, bytes, is_wrap: number > extent.first_line, is_rest }
            })
        })
    }
}

/// Where the content stands in a partial line, and in each of the lines that complete it.
pub fn partial_contents(lines: &[&[u8]], grammar: &Grammar) -> Vec<Range<usize>> {
    let arena = Bump::new();
    let mut context = Context::new(grammar, &arena);
    let first = Layers::of(lines.first().copied().unwrap_or_default(), &mut context);
    let mut contents = Vec::new();
    for line in lines {
        let layers = first.peel_alike(line, &mut context);
        let plain = offset_in(line, layers.content).map(|at| at..at + layers.content.len());
        contents.push(plain.or_else(|| escaped_content(line)).unwrap_or(0..line.len()));
    }
    contents
}

/// Where a line has what its program wrote: after the envelopes, and after a header that stands before all else.
pub fn own_text(line: &[u8], grammar: &Grammar) -> Range<usize> {
    let arena = Bump::new();
    let mut context = Context::new(grammar, &arena);
    let layers = Layers::of(line, &mut context);
    let message = layers.header(&mut context).map(|(_, header)| header.message);
    let as_end = |part: &[u8]| offset_in(line, part).filter(|at| at + part.len() == line.len());
    let start = message.and_then(as_end).or_else(|| as_end(layers.content));
    start.map(|start| start..line.len()).or_else(|| escaped_content(line)).unwrap_or(0..line.len())
}

/// Where an envelope in JSON has its content, inside the quotes or brackets.
fn escaped_content(line: &[u8]) -> Option<Range<usize>> {
    let (_, value) =
        Members::of(&line[memchr::memchr(b'{', line)?..]).find(|(key, _)| matches!(*key, b"log" | b"MESSAGE"))?;
    let start = offset_in(line, value).filter(|_| value.len() >= 2)?;
    Some(start + 1..start + value.len() - 1)
}

/// Where the numbers stand, in a line of the journal's JSON whose message is an array of bytes.
pub fn spelled_bytes(line: &[u8]) -> Option<Range<usize>> {
    find(line, b"\"MESSAGE\"")?;
    let is_numbers = |content: &[u8]| content.iter().all(|byte| matches!(byte, b'0'..=b'9' | b',' | b' '));
    escaped_content(line).filter(|content| line[content.start - 1] == b'[' && is_numbers(&line[content.clone()]))
}
