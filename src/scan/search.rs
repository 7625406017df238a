//! Finds the records of a block that match each term.
//!
//! Where the file's bytes are the text, the whole block is searched at once, and only the records around a hit are
//! looked at. A plain phrase needs no parsing at all.

use std::ops::Range;

use wide::i8x16;

use super::Hits;
use super::visitor::BlockText;
use crate::parse::{self, Fidelity, Parsed, is_given_name};
use crate::query::{Candidate, Matcher, Term, Test, TextFinder};
use crate::vectors::splat;

/// What stands before a parameter's name.
const URL_MARKS: [char; 2] = ['?', '&'];

pub struct Search {
    terms: Vec<Plan>,
    buffer: Vec<u8>,
    pub hits: Vec<Vec<Hits>>,
}

struct Plan {
    matcher: Matcher,
    sieve: Option<Sieve>,
}

/// Finds the lines that can belong to a matching record.
struct Sieve {
    finder: TextFinder,
    /// It works on blocks up to this far from their bytes.
    tolerates: Fidelity,
    /// Every line that it finds does belong to one.
    is_exact: bool,
    /// Its length, where what it finds counts only as the whole value of a field.
    whole_value: Option<usize>,
}

/// A line that a sieve found.
struct Suspect {
    line: u32,
    /// An offset in it.
    inside: usize,
}

impl Search {
    pub fn new(terms: &[Term]) -> Result<Self, String> {
        let plan = |term| Matcher::new(term).map(|matcher| Plan { sieve: Sieve::of(term, &matcher), matcher });
        Ok(Self { terms: terms.iter().map(plan).collect::<Result<_, _>>()?, buffer: Vec::new(), hits: Vec::new() })
    }

    #[inline(never)]
    pub fn visit(&mut self, text: &BlockText) {
        let mut parsed = None;
        let layout = text.block.layout;
        let given = || text.block.sections.iter().flat_map(|section| &section.fields);
        let hits = self.terms.iter().map(|Plan { matcher, sieve }| {
            let is_of_file = matches!(matcher, Matcher::Field { name, .. } if given().any(|field| field.0 == name.key));
            let sieve = sieve.as_ref().filter(|sieve| !is_of_file && sieve.works_on(text));
            let suspects = sieve.map(|sieve| sieve.lines(text, &mut self.buffer));
            let suspects = suspects.filter(|suspects| suspects.is_empty() || !layout.interleaved);
            let lines = match &suspects {
                Some(suspects) if sieve.is_some_and(|sieve| sieve.is_exact) => Some(numbers(suspects)),
                Some(suspects) if parsed.is_none() => test_alone(text, matcher, suspects),
                _ => None,
            };
            match lines {
                Some(lines) => Hits::Lines(lines),
                None => {
                    let parsed = parsed.get_or_insert_with(|| text.parse());
                    Hits::Records(test_records(parsed, text, matcher, suspects.as_deref().map(numbers)))
                }
            }
        });
        let hits = hits.collect();
        self.hits.push(hits);
    }
}

fn numbers(suspects: &[Suspect]) -> Vec<u32> {
    suspects.iter().map(|suspect| suspect.line).collect()
}

/// Parses only the records that start at `suspects`. `None` if one of them may start none, or if they are so many that
/// parsing the whole block is quicker.
#[inline(never)]
fn test_alone(text: &BlockText, matcher: &Matcher, suspects: &[Suspect]) -> Option<Vec<u32>> {
    const BYTES_OF_EQUAL_COST: usize = 800;
    (suspects.len() <= text.bytes.len() / BYTES_OF_EQUAL_COST + 1).then_some(())?;
    let (mut hits, mut passed) = (Vec::new(), 0);
    for &Suspect { line, inside } in suspects {
        if line < passed {
            continue;
        }
        let start = memchr::memrchr(b'\n', &text.bytes[..inside]).map_or(0, |end| end + 1);
        let parsed = parse::read_first(&text.bytes[start..], text.block.layout.ending, text.grammar, text.arena)?;
        passed = parsed.records.get(1).map_or(u32::MAX, |next| line + next.first_line());
        if matcher.matches(Candidate::new(&parsed, &[]).at(&parsed.records[0])) {
            hits.push(line);
        }
    }
    Some(hits)
}

/// Tests the records that hold one of `lines`, or all.
fn test_records<'a>(parsed: &Parsed<'a>, text: &BlockText<'a>, matcher: &Matcher, lines: Option<Vec<u32>>) -> Vec<u32> {
    let records = &parsed.records;
    let mut suspects: Vec<u32> = match lines {
        Some(lines) => records_of_lines(&lines, records.len(), |at| records[at].first_line()).collect(),
        None => (0..records.len() as u32).collect(),
    };
    let mut candidate = Candidate::new(parsed, &text.block.sections);
    suspects.retain(|&at| matcher.matches(candidate.at(&records[at as usize])));
    suspects
}

/// The records that hold the sorted `lines`, among `count` records that do not interleave.
pub fn records_of_lines(lines: &[u32], count: usize, first_line: impl Fn(usize) -> u32) -> impl Iterator<Item = u32> {
    let mut started = 0;
    lines.iter().filter_map(move |&line| {
        let before = started;
        while started < count && first_line(started) <= line {
            started += 1;
        }
        (started > before).then(|| started as u32 - 1)
    })
}

impl Sieve {
    fn new(finder: TextFinder, tolerates: Fidelity) -> Self {
        Self { finder, tolerates, is_exact: false, whole_value: None }
    }

    fn of(term: &Term, matcher: &Matcher) -> Option<Self> {
        let tolerance =
            |text: &str| if text.chars().all(is_never_escaped) { Fidelity::Unescaped } else { Fidelity::Verbatim };
        match term {
            Term::Text(phrase) if !phrase.is_empty() && !phrase.contains(char::is_control) => {
                Some(Self { is_exact: true, ..Self::new(matcher.finder()?.clone(), tolerance(phrase)) })
            }
            // These tell a record's ends from other line ends, which the block's bytes do not.
            Term::Regex(source) if !["\\A", "\\z", "(?-", "-m"].iter().any(|edge| source.pattern.contains(edge)) => {
                Some(Self::new(matcher.finder()?.clone(), Fidelity::Verbatim))
            }
            Term::Field { name, test, or_text } if !name.is_computed() => {
                let value = if let Test::Equals(value) | Test::Contains(value) = test { value.as_str() } else { "" };
                // Nested keys are written apart, and the shared names not at all.
                let is_written = (name.own || !name.is_exact()) && !is_given_name(&name.key);
                let key = if is_written { name.key.as_str() } else { "" };
                let runs = key
                    .split(|c| c == '.' || !is_never_escaped(c))
                    .chain(value.split(|c| c == ' ' || !is_never_escaped(c)));
                let longest = runs.max_by_key(|run| run.len()).filter(|run| !run.is_empty())?;
                let is_whole = matches!(test, Test::Equals(_))
                    && or_text.is_none()
                    && longest == value
                    && !key.contains(URL_MARKS);
                let whole_value = is_whole.then_some(value.len());
                Some(Self { whole_value, ..Self::new(TextFinder::phrase(longest).ok()?, Fidelity::Unescaped) })
            }
            _ => None,
        }
    }

    fn works_on(&self, text: &BlockText) -> bool {
        // The reader drops these around a line, where `^` and `$` would trip over them.
        let has_padding = || memchr::memchr3(b'\r', 0, 0xef, text.bytes).is_some();
        let misleads_regex = || !is_plain(text.bytes) && (has_padding() || self.finder.trips_over(text.bytes));
        text.block.layout.fidelity <= self.tolerates
            && !text.grammar.profile.is_extract
            && !(matches!(self.finder, TextFinder::Regex(_)) && misleads_regex())
    }

    #[inline(never)]
    fn lines(&self, text: &BlockText, buffer: &mut Vec<u8>) -> Vec<Suspect> {
        // The user's own formats can cut a value out anywhere.
        let whole_value = self.whole_value.filter(|_| text.grammar.custom_formats.is_empty());
        let (bytes, mut lines, mut line, mut from) = (text.bytes, Vec::new(), 0, 0);
        let mut next_hit = |mut from| loop {
            let end = self.finder.end_of_next(bytes, from, buffer)?;
            match whole_value.map(|length| end - length) {
                Some(start) if is_part_of_other_value(bytes, start..end) => from = start + 1,
                _ => return Some(end),
            }
        };
        while let Some(end) = next_hit(from) {
            line += bytecount::count(&bytes[from..end], b'\n') as u32;
            // A match that ends with a line end may lie in the record before.
            if end > from && bytes[end - 1] == b'\n' {
                lines.push(Suspect { line: line - 1, inside: end - 1 });
            }
            lines.push(Suspect { line, inside: end });
            let Some(rest_of_line) = memchr::memchr(b'\n', &bytes[end..]) else { break };
            (line, from) = (line + 1, end + rest_of_line + 1);
        }
        lines
    }
}

/// Whether `hit` is a piece of a longer number, or follows the name of a URL's parameter as in `?limit=500`.
fn is_part_of_other_value(bytes: &[u8], hit: Range<usize>) -> bool {
    const LONGEST_NAME: usize = 32;
    const LONGEST_ESCAPE: usize = 10;
    let last = |count: usize| &bytes[hit.start.saturating_sub(count)..hit.start];
    let splits_number =
        |at: usize| bytes.get(at.wrapping_sub(1)..=at).is_some_and(|two| two.iter().all(u8::is_ascii_digit));
    let before_name = || last(LONGEST_NAME).strip_suffix(b"=")?.iter().rfind(|byte| !byte.is_ascii_alphabetic());
    splits_number(hit.end)
        || before_name().is_some_and(|&mark| URL_MARKS.contains(&mark.into()))
        || (splits_number(hit.start) && !last(LONGEST_ESCAPE).contains(&b'\\'))
}

/// ASCII with no NUL and no CR, as nearly every block is. In wasm, `is_ascii` takes only four bytes at a time.
#[inline(never)]
fn is_plain(bytes: &[u8]) -> bool {
    let (chunks, rest) = bytes.as_chunks::<16>();
    let (lowest, carriage_return) = (splat(1), splat(b'\r'));
    let is_odd = |bytes: i8x16| bytes.simd_lt(lowest) | bytes.simd_eq(carriage_return);
    let odd = chunks.iter().fold(i8x16::splat(0), |odd, &chunk| odd | is_odd(bytemuck::cast(chunk)));
    odd.to_bitmask() == 0 && rest.iter().all(|&byte| byte.cast_signed() > 0 && byte != b'\r')
}

/// No encoder of JSON or Go strings writes these as escapes.
fn is_never_escaped(character: char) -> bool {
    character.is_ascii_alphanumeric() || " -_.,:;!?#$%*@~|()[]{}".contains(character)
}
