//! Lines as the page draws them: clipped, decoded, and marked.

use std::ops::Range;

use crate::api::{Mark, MarkKind, Styled};
use crate::query::TextFinder;
use crate::sorting::Arrange;

const MOST_MARKS: usize = 200;
/// Text around a clipped part that is searched with it, so that a hit across the edge is marked.
const HIT_MARGIN: usize = 256;

/// `part` of `line`, with the marks of `finders` and the line's `colours`.
pub fn style(line: &[u8], part: Range<usize>, finders: &[(TextFinder, MarkKind)], colours: Vec<Mark>) -> Styled {
    let part = boundary(line, part.start)..boundary(line, part.end);
    let around = part.start.saturating_sub(HIT_MARGIN)..line.len().min(part.end + HIT_MARGIN);
    let hits = finders.iter().flat_map(|(finder, kind)| {
        let hits = finder.hits(&line[around.clone()], MOST_MARKS).into_iter();
        hits.map(|hit| Mark {
            from: (around.start + hit.start) as u32,
            to: (around.start + hit.end) as u32,
            kind: *kind,
        })
    });
    let text = String::from_utf8_lossy(&line[part.clone()]).into_owned();
    // An invalid byte grows to the three of its replacement.
    let is_valid = text.as_bytes() == &line[part.clone()];
    let place = |at: u32| {
        let before = &line[part.start..(at as usize).clamp(part.start, part.end)];
        text.floor_char_boundary(if is_valid { before.len() } else { String::from_utf8_lossy(before).len() }) as u32
    };
    let marks = colours.into_iter().chain(hits).map(|mark| Mark { from: place(mark.from), to: place(mark.to), ..mark });
    let mut marks: Vec<Mark> = marks.filter(|mark| mark.from < mark.to).collect();
    marks.arrange_by_key(|mark| mark.from);
    Styled { text, clipped_start: part.start > 0, clipped_end: part.end < line.len(), marks }
}

/// The start of the character that holds the byte `at`.
pub fn boundary(text: &[u8], at: usize) -> usize {
    let is_start = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let at = at.min(text.len());
    if at == 0 { 0 } else { (at.saturating_sub(3)..=at).rev().find(is_start).unwrap_or(at) }
}

/// At most about `most` bytes, with an ellipsis where there were more.
pub fn clipped(text: &[u8], most: usize) -> String {
    let end = boundary(text, most);
    String::from_utf8_lossy(&text[..end]).into_owned() + if end < text.len() { "…" } else { "" }
}
