//! Masks a record's physical lines by what they say once wraps, partial lines and colour codes are undone.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;

use super::mask::{Kind, MASK, Masked, Masker, Tally, apply, decoded};
use crate::parse::{Grammar, Physical, ansi, find, partial_contents, spelled_bytes};
use crate::sorting::Arrange;

/// A shorter secret is not looked for in other texts, and nor is a shorter piece of one.
const SHORTEST_QUOTE: usize = 4;
const SHORTEST_PIECE: usize = 8;
/// How the escape character is written inside JSON, Go and syslog text.
const SPELLED_ESCAPES: [&[u8]; 5] = [b"\\u001b[", b"\\u001B[", b"\\x1b[", b"\\033[", b"#033["];

pub struct Redactor {
    masker: Masker,
    /// The texts that go with the records, in lower case. A secret can stand bare in a query or a note.
    remarks: Vec<u8>,
    quoted: BTreeSet<Vec<u8>>,
}

/// Text, with the place in the physical lines of each byte.
#[derive(Default)]
struct Traced {
    text: Vec<u8>,
    places: Vec<u32>,
}

impl Redactor {
    pub fn new<'a>(masker: Masker, remarks: impl Iterator<Item = &'a str>) -> Self {
        let remarks = remarks.flat_map(|text| text.bytes().chain(*b"\n")).map(|byte| byte.to_ascii_lowercase());
        Self { masker, remarks: remarks.collect(), quoted: BTreeSet::new() }
    }

    /// Hears of text that is left out.
    pub fn pass_over(&mut self, text: &[u8], grammar: &Grammar) {
        self.masker.pass_over(text, grammar);
    }

    /// The masked lines, one after the other. Each keeps its line end.
    pub fn record(&mut self, lines: &[Physical], grammar: &Grammar) -> Vec<u8> {
        let mut unspelled: Vec<_> = lines.iter().map(|line| self.mask_spelled_bytes(line, grammar)).collect();
        self.mask_spelled_lines(lines, grammar, &mut unspelled);
        let lines = lines
            .iter()
            .zip(&unspelled)
            .map(|(line, bytes)| Physical { bytes: bytes.as_deref().unwrap_or(line.bytes), ..*line });
        self.mask_lines(&lines.collect::<Vec<_>>(), grammar)
    }

    /// The journal's JSON writes a message with colours as numbers, in which no secret shows.
    fn mask_spelled_bytes(&mut self, line: &Physical, grammar: &Grammar) -> Option<Vec<u8>> {
        let range = spelled_bytes(line.bytes)?;
        let numbers = str::from_utf8(&line.bytes[range.clone()]).ok()?.split(',');
        let message: Vec<u8> = numbers.filter_map(|number| number.trim().parse().ok()).collect();
        Some(respelled(line.bytes, range, &self.mask_message(&message, grammar)?))
    }

    /// The same in indented JSON, which has a line for each number.
    fn mask_spelled_lines(
        &mut self,
        lines: &[Physical],
        grammar: &Grammar,
        changed: &mut [Option<Vec<u8>>],
    ) -> Option<()> {
        let opens = |line: &Physical| {
            line.is_rest && line.bytes.trim_ascii_end().ends_with(b"[") && find(line.bytes, b"\"MESSAGE\"").is_some()
        };
        let first = lines.iter().position(opens)? + 1;
        let (ranges, message): (Vec<_>, Vec<u8>) =
            lines[first..].iter().map_while(|line| last_number(line.bytes)).unzip();
        let mut masked = self.mask_message(&message, grammar)?;
        masked.resize(masked.len().max(message.len()), b' ');
        // The lines stay as many, so the last takes any bytes that were added.
        for (at, range) in ranges.into_iter().enumerate().rev() {
            changed[first + at] = Some(respelled(lines[first + at].bytes, range, &masked.split_off(at)));
        }
        Some(())
    }

    /// `None` where it holds no secret.
    fn mask_message(&mut self, bytes: &[u8], grammar: &Grammar) -> Option<Vec<u8>> {
        let line = Physical { number: 0, bytes, is_wrap: false, is_rest: false };
        Some(self.mask_lines(&[line], grammar)).filter(|masked| masked != bytes)
    }

    fn mask_lines(&mut self, lines: &[Physical], grammar: &Grammar) -> Vec<u8> {
        let mut raw = Vec::new();
        lines.iter().for_each(|line| raw.extend_from_slice(line.bytes));
        let has_codes = memchr::memchr_iter(b'[', &raw).any(|at| ends_with_spelled_escape(&raw[..=at]))
            || raw.contains(&ansi::ESCAPE);
        let replacements = if has_codes || lines.iter().any(|line| line.is_wrap || line.is_rest) {
            let whole = as_written(&raw, lines, grammar);
            let mut scattered: Vec<_> =
                self.find(&whole.text, grammar).into_iter().flat_map(|found| whole.scatter(found)).collect();
            scattered.arrange_by_key(|masked| masked.range.start);
            scattered
        } else {
            self.find(&raw, grammar)
        };
        if replacements.is_empty() { raw } else { apply(&raw, &replacements) }
    }

    /// One of the texts that go with the records, once those are done.
    pub fn remark(&mut self, text: &str) -> String {
        let mut text = self.masker.mask(text).into_bytes();
        let mut quoted: Vec<_> = self.quoted.iter().collect();
        quoted.arrange_by_key(|secret| usize::MAX - secret.len());
        for secret in quoted {
            let lower = text.to_ascii_lowercase();
            let at = |start| Masked {
                range: start..start + secret.len(),
                kind: Kind::NamedSecret,
                replacement: MASK.into(),
            };
            text = apply(&text, &memmem::find_iter(&lower, secret).map(at).collect::<Vec<_>>());
        }
        String::from_utf8_lossy_owned(text)
    }

    pub fn report(&self) -> Vec<Tally> {
        self.masker.report()
    }

    fn find(&mut self, text: &[u8], grammar: &Grammar) -> Vec<Masked> {
        let found = self.masker.find(text, grammar);
        for secret in found.iter().filter(|masked| masked.kind < Kind::Address && masked.range.len() >= SHORTEST_QUOTE)
        {
            let written = &text[secret.range.clone()];
            self.note_quotes(written.to_ascii_lowercase());
            self.note_quotes(decoded(written).to_ascii_lowercase());
        }
        found
    }

    /// A query can hold a secret with backslashes in it, or only a piece.
    fn note_quotes(&mut self, secret: Vec<u8>) {
        let words = self.remarks.split(|byte| !byte.is_ascii_alphanumeric());
        let terms = self.remarks.split(|byte| byte.is_ascii_whitespace() || b"\"'/(),".contains(byte));
        let is_piece = |piece: &&[u8]| {
            let plain: Vec<u8> = piece.iter().copied().filter(|&byte| byte != b'\\').collect();
            plain == secret || plain.len() >= SHORTEST_PIECE && memmem::find(&secret, &plain).is_some()
        };
        self.quoted.extend(
            words.chain(terms).filter(|piece| piece.len() >= SHORTEST_QUOTE).filter(is_piece).map(<[u8]>::to_vec),
        );
        if secret.len() >= SHORTEST_QUOTE && memmem::find(&self.remarks, &secret).is_some() {
            self.quoted.insert(secret);
        }
    }
}

/// The place and the value of the number that ends `line`, before any comma.
fn last_number(line: &[u8]) -> Option<(Range<usize>, u8)> {
    let line = line.trim_ascii_end();
    let line = line.trim_suffix(b",");
    let start = line.iter().rposition(|byte| !byte.is_ascii_digit())? + 1;
    Some((start..line.len(), str::from_utf8(&line[start..]).ok()?.parse().ok()?))
}

/// `line` with `bytes` as numbers in place of `range`.
fn respelled(line: &[u8], range: Range<usize>, bytes: &[u8]) -> Vec<u8> {
    let numbers = bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
    [&line[..range.start], numbers.as_bytes(), &line[range.end..]].concat()
}

/// The lines as their producer wrote them. What that leaves out follows, since it can hold secrets and names too.
fn as_written(raw: &[u8], lines: &[Physical], grammar: &Grammar) -> Traced {
    let margin = grammar.profile.wrap.as_ref().map_or(&[][..], |wrap| &wrap.margin);
    let (mut unwrapped, mut start) = (Vec::<(Traced, bool)>::new(), 0);
    for line in lines {
        let skipped = if line.is_wrap && line.bytes.starts_with(margin) { margin.len() } else { 0 };
        let length = line.bytes.iter().rposition(|byte| !matches!(byte, b'\r' | b'\n')).map_or(0, |last| last + 1);
        if !line.is_wrap {
            unwrapped.push((Traced::default(), line.is_rest));
        }
        if let Some((joined, _)) = unwrapped.last_mut() {
            joined.text.extend(&raw[start + skipped..start + length]);
            joined.places.extend((start + skipped) as u32..(start + length) as u32);
        }
        start += line.bytes.len();
    }

    let (mut whole, mut aside) = (Traced::default(), Traced::default());
    for parts in unwrapped.chunk_by(|_, (_, is_rest)| *is_rest) {
        let parts: Vec<_> = parts.iter().map(|(part, _)| part.without_codes(&mut aside)).collect();
        if let [line] = &parts[..] {
            whole.add_line(line, 0..line.text.len());
            continue;
        }
        let contents = partial_contents(&parts.iter().map(|part| &part.text[..]).collect::<Vec<_>>(), grammar);
        let (mut joined, last) = (Traced::default(), parts.len() - 1);
        for (at, (part, content)) in parts.iter().zip(contents).enumerate() {
            let kept = if at == 0 { 0 } else { content.start }..if at == last { part.text.len() } else { content.end };
            aside.add_line(part, 0..kept.start);
            aside.add_line(part, kept.end..part.text.len());
            joined.add(part, kept);
        }
        // The cut can fall inside a code.
        let joined = joined.without_codes(&mut aside);
        whole.add_line(&joined, 0..joined.text.len());
    }
    whole.add(&aside, 0..aside.text.len());
    whole
}

fn ends_with_spelled_escape(text: &[u8]) -> bool {
    SPELLED_ESCAPES.iter().any(|escape| text.ends_with(escape))
}

/// The length of the escape code at the start of `text`, also of a colour code that is spelled out.
fn code_length(text: &[u8]) -> Option<usize> {
    if text[0] == ansi::ESCAPE {
        return Some(ansi::code_length(text)).filter(|length| *length > 1);
    }
    let rest = SPELLED_ESCAPES.iter().find_map(|escape| text.strip_prefix(*escape))?;
    let numbers = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
    matches!(rest.get(numbers), Some(b'm' | b'K')).then(|| text.len() - rest.len() + numbers + 1)
}

impl Traced {
    fn add(&mut self, other: &Self, range: Range<usize>) {
        self.text.extend(&other.text[range.clone()]);
        self.places.extend(&other.places[range]);
    }

    /// The line end has no place, and nothing that is masked holds one.
    fn add_line(&mut self, other: &Self, range: Range<usize>) {
        self.add(other, range);
        self.text.push(b'\n');
        self.places.push(u32::MAX);
    }

    /// The targets of terminal hyperlinks go to `aside`.
    fn without_codes(&self, aside: &mut Self) -> Self {
        let (mut visible, mut at) = (Self::default(), 0);
        while at < self.text.len() {
            let code = code_length(&self.text[at..]);
            match code {
                Some(length) if self.text[at + 1] == b']' => {
                    aside.add_line(self, at + 2..(at + length - 1).max(at + 2))
                }
                Some(_) => {}
                None => visible.add(self, at..at + 1),
            }
            at += code.unwrap_or(1);
        }
        visible
    }

    /// The same in the physical lines: the first piece takes the replacement, and the others go.
    fn scatter(&self, Masked { range, kind, mut replacement }: Masked) -> impl Iterator<Item = Masked> {
        self.places[range].chunk_by(|one, next| one + 1 == *next).map(move |run| {
            let start = run[0] as usize;
            Masked { range: start..start + run.len(), kind, replacement: std::mem::take(&mut replacement) }
        })
    }
}
