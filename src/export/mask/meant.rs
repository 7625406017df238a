//! Finds the secrets that show only in what a program meant to say: without each line's headers, with escapes
//! decoded, and after the line that names them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Secret, line_end, pairs, pattern, shapes};
use crate::parse::{Grammar, own_text};

const LONGEST_LEAD: usize = 16 << 10;
/// No terminal or mail program wraps a shorter line.
const SHORTEST_WRAPPED: usize = 60;

/// Text without one of these is not worth a second reading.
static CUE: LazyLock<Regex> =
    LazyLock::new(|| pattern("(?i)pass|pwd|secret|token|key|credential|auth|cookie|signature|bearer|(?-i:eyJ)"));
/// From a cue on: the value, or more of it, is still to come.
static OPEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\w*\W*|eyJ[\w.-]*\n)$"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?:\\+(?:u00|x)[0-7]|%(?:25)?[2-7])[[:xdigit:]]|&(?:quot|#34);|#01[12]|\\+[nt/"]|""?"#)
});
/// The rest of a token, where a wrap was too rare to be recognised.
static REST: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[> ]*([\w+/.-]{6,}=*)(?:$|[\s"',;&\\])"#));

#[derive(Default)]
pub struct Meant {
    /// The last lines, where a secret can follow from them.
    lead: Vec<u8>,
}

#[derive(Default)]
struct Reading {
    text: Vec<u8>,
    /// Where each piece stands in `text`, and in what was read.
    pieces: Vec<(Range<usize>, Range<usize>)>,
}

impl Meant {
    pub fn find(&mut self, text: &[u8], grammar: &Grammar) -> Vec<Secret> {
        if self.lead.is_empty() && !CUE.is_match(text) {
            return Vec::new();
        }
        let mut reading = Reading { text: std::mem::take(&mut self.lead), pieces: Vec::new() };
        let (known, mut start, mut may_go_on) = (reading.text.len(), 0, !reading.text.is_empty());
        for whole in text.split_inclusive(|&byte| byte == b'\n') {
            let line = whole.trim_ascii_end();
            let mut own = own_text(line, grammar);
            if let Some(rest) = rest_of_token(line).filter(|rest| may_go_on && own.start <= *rest) {
                reading.text.pop();
                own.start = rest;
            }
            reading.decode(&line[own.clone()], start + own.start);
            reading.text.pop_if(|last| *last == b'\n');
            reading.text.push(b'\n');
            (start, may_go_on) = (start + whole.len(), line.len() >= SHORTEST_WRAPPED);
        }

        let found: Vec<_> = shapes::find(&reading.text).chain(pairs::find(&reading.text)).collect();
        self.lead = lead(&reading.text, &found).unwrap_or_default().to_vec();
        let mut secrets = Vec::new();
        for Secret { range, kind, preview } in found {
            let mut preview = preview.filter(|_| range.start >= known);
            secrets.extend(reading.sources(range).into_iter().map(|range| Secret {
                range,
                kind,
                preview: preview.take(),
            }));
        }
        secrets
    }
}

/// The lines from the last name on, if what it names is still to come, or may go on.
fn lead<'a>(text: &'a [u8], found: &[Secret]) -> Option<&'a [u8]> {
    let (from, end) = (text.len().saturating_sub(LONGEST_LEAD), text.trim_ascii_end().len());
    let secrets: Vec<_> = found.iter().map(|secret| &secret.range).filter(|range| range.end > from).collect();
    let cues = CUE.find_iter(&text[from..]).map(|cue| from + cue.start());
    let cue = cues.max_by_key(|cue| !secrets.iter().any(|range| range.contains(cue)))?;
    let is_open = OPEN.is_match(&text[cue..]) || secrets.iter().any(|range| range.end == end);
    is_open.then(|| &text[memchr::memrchr(b'\n', &text[..cue]).map_or(0, |at| at + 1).max(from)..])
}

/// Whether a record can be one more line of a value, however many came before: indented, blank or part of a token.
pub fn may_go_on(text: &[u8], grammar: &Grammar) -> bool {
    let line = text[..line_end(text, 0)].trim_ascii_end();
    let own = &line[own_text(line, grammar)];
    let is_flush = own.first().is_some_and(|first| first.is_ascii_alphanumeric() || b"\"{[".contains(first));
    !is_flush || !own.iter().any(u8::is_ascii_alphanumeric) || rest_of_token(line).is_some()
}

/// As a person would quote it.
pub fn decoded(text: &[u8]) -> Vec<u8> {
    let mut reading = Reading::default();
    reading.decode(text, 0);
    reading.text.retain(|&byte| byte != b'\\');
    reading.text
}

fn rest_of_token(line: &[u8]) -> Option<usize> {
    let rest = REST.captures(line)?.get(1)?;
    (pairs::is_random(rest.as_bytes()) && rest.as_bytes().iter().any(u8::is_ascii_lowercase)).then_some(rest.start())
}

impl Reading {
    /// Quotes stay escaped, since that tells them from those of the string around them.
    fn decode(&mut self, line: &[u8], start: usize) {
        let doubles_quotes = memchr::memmem::find(line, br#""":"#).is_some();
        // How many backslashes a line break takes in the string that is open.
        let (mut copied, mut depth) = (0, 0);
        for escape in ESCAPE.find_iter(line) {
            let written = escape.as_bytes();
            let backslashes = written.iter().take_while(|&&byte| byte == b'\\').count();
            let byte = match written[backslashes..] {
                [b'"', b'"'] if doubles_quotes => b'"',
                [b'"', ..] => {
                    // The string's last line ends with it.
                    if backslashes < depth {
                        self.add(&line[copied..escape.start()], start + copied..start + escape.start());
                        self.text.push(b'\n');
                        (copied, depth) = (escape.start(), 0);
                    }
                    continue;
                }
                [b'n'] | [b'#', .., b'2'] => b'\n',
                [b't'] | [b'#', ..] => b'\t',
                [b'&', ..] => b'"',
                [.., high, low] => [high, low]
                    .iter()
                    .fold(0, |sum, &digit| sum * 16 + char::from(digit).to_digit(16).unwrap_or(0) as u8),
                _ => b'/',
            };
            depth = if byte == b'\n' { backslashes } else { depth };
            self.add(&line[copied..escape.start()], start + copied..start + escape.start());
            self.add(
                &[b'\\', byte][usize::from(!b"\"\\".contains(&byte))..],
                start + escape.start()..start + escape.end(),
            );
            copied = escape.end();
        }
        self.add(&line[copied..], start + copied..start + line.len());
    }

    fn add(&mut self, bytes: &[u8], source: Range<usize>) {
        if !bytes.is_empty() {
            self.pieces.push((self.text.len()..self.text.len() + bytes.len(), source));
            self.text.extend(bytes);
        }
    }

    fn sources(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let pieces = &self.pieces[self.pieces.partition_point(|(piece, _)| piece.end <= range.start)..];
        let mut sources: Vec<Range<usize>> = Vec::new();
        for (piece, source) in pieces.iter().take_while(|(piece, _)| piece.start < range.end) {
            let end = source.end - piece.end.saturating_sub(range.end);
            match sources.last_mut() {
                Some(last) if last.end == source.start => last.end = end,
                _ => sources.push(source.start + range.start.saturating_sub(piece.start)..end),
            }
        }
        sources
    }
}
