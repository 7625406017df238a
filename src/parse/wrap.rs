//! Terminal hard wraps, which cut lines at one column and leave no marker.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::continuation::{Look, look_of};
use super::layers::{margin_of, starts_afresh};
use super::{Context, ansi};

const WIDTHS: std::ops::RangeInclusive<usize> = 60..=1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wrap {
    /// In characters, with the margin.
    pub width: usize,
    /// Quoting or indentation that was put before every piece afterwards.
    pub margin: Vec<u8>,
}

impl Wrap {
    pub fn fills(&self, line: &[u8]) -> bool {
        line.len() >= self.width && columns(line) == self.width
    }
}

/// Whether `line` can be the next piece of a line that was cut at `width`.
pub fn can_follow<'a>(line: &'a [u8], width: usize, context: &mut Context<'a>) -> bool {
    let line = context.without_colour(line);
    let body = &line[margin_of(line)..];
    !body.is_empty() && columns(line) <= width && !starts_afresh(line, context) && look_of(body) != Look::Trace
}

/// The width at which `lines` were wrapped. Equal lengths alone prove nothing, since messages repeat: lines of several
/// different wordings must be cut there, and outnumber the lines among them that a wrap would have cut but did not.
pub fn detect<'a>(lines: &[&'a [u8]], context: &mut Context<'a>) -> Option<Wrap> {
    let fresh: Vec<bool> = lines.iter().map(|line| starts_afresh(line, context)).collect();
    let mut evidence = BTreeMap::<usize, Evidence>::new();
    for first in (0..lines.len().saturating_sub(1)).filter(|&at| fresh[at] && !fresh[at + 1]) {
        let width = columns(lines[first]);
        let mut at = first;
        while WIDTHS.contains(&width)
            && columns(lines[at]) == width
            && lines.get(at + 1).is_some_and(|next| can_follow(next, width, context))
        {
            let found = evidence.entry(width).or_default();
            found.cut_lines.push(at);
            found.wordings.insert(wording(lines[at]));
            at += 1;
        }
    }
    evidence.retain(|&width, found| {
        let (first, last) = (found.cut_lines[0], found.cut_lines[found.cut_lines.len() - 1]);
        let longer =
            |range: std::ops::Range<usize>| range.filter(|&at| fresh[at] && columns(lines[at]) > width).count();
        match found.wordings.len() {
            0 | 1 => false,
            2 => longer(0..lines.len()) == 0 && found.cuts_a_word(lines),
            _ => longer(first..last) < found.cut_lines.len(),
        }
    });
    let (width, found) = evidence.into_iter().max_by_key(|(_, found)| found.cut_lines.len())?;
    let first = lines[found.cut_lines[0]];
    let margin = &first[..margin_of(first)];
    let on_every_piece = found.cut_lines.iter().all(|&at| lines[at + 1].starts_with(margin));
    Some(Wrap { width, margin: if on_every_piece { margin.to_vec() } else { Vec::new() } })
}

#[derive(Default)]
struct Evidence {
    cut_lines: Vec<usize>,
    wordings: BTreeSet<Vec<u8>>,
}

impl Evidence {
    fn cuts_a_word(&self, lines: &[&[u8]]) -> bool {
        let is_letter = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        self.cut_lines.iter().any(|&at| is_letter(lines[at].last()) && is_letter(lines[at + 1].first()))
    }
}

/// The line's words without its ids and numbers.
fn wording(line: &[u8]) -> Vec<u8> {
    line.split(|&byte| byte == b' ').filter(|word| !word.iter().any(u8::is_ascii_digit)).flatten().copied().collect()
}

fn columns(line: &[u8]) -> usize {
    let characters = |text: &[u8]| text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    if line.contains(&ansi::ESCAPE) { characters(&ansi::visible(line)) } else { characters(line) }
}
