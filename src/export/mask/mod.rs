//! Masks secrets in text that is about to be shared, and can replace addresses and names with stand-ins.

mod lead_in;
mod meant;
mod pairs;
mod private_keys;
mod shapes;
mod stand_ins;
mod values;

use std::collections::BTreeMap;
use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder};

pub use crate::api::{MaskedKind as Kind, Tally};
use crate::parse::Grammar;
use crate::sorting::Arrange;
pub use lead_in::{LEAD_IN_RECORDS, lead_in};
use meant::Meant;
pub(super) use meant::decoded;
use private_keys::PrivateKeys;
use stand_ins::StandIns;

/// What takes a secret's place. It tells neither the secret's length nor whether two are equal.
pub const MASK: &str = "[masked]";
/// The report lists this many previews of a kind.
const MAX_PREVIEWS: usize = 8;

/// No secret starts further back in text that is left out.
const PASSED_BYTES: usize = 64 << 10;

/// Bytes to replace. The range is not empty, holds no line break and cuts no UTF-8 character.
#[derive(Clone, Debug, PartialEq)]
pub struct Masked {
    pub range: Range<usize>,
    pub kind: Kind,
    pub replacement: String,
}

struct Secret {
    range: Range<usize>,
    kind: Kind,
    /// None where it continues a secret that is already counted.
    preview: Option<String>,
}

/// Use one for all the texts of an export, in order: stand-ins stay consistent, and a secret is followed from one
/// record into the next.
#[derive(Default)]
pub struct Masker {
    private_keys: PrivateKeys,
    meant: Meant,
    stand_ins: Option<StandIns>,
    tallies: BTreeMap<Kind, Tally>,
}

impl Masker {
    /// Masks secrets only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also replaces IP addresses, host names and e-mail. A name without a domain looks like any word, so pass the
    /// ones that are known, such as the values of the `host` field.
    pub fn with_stand_ins(known_hosts: &[&str]) -> Self {
        Self { stand_ins: Some(StandIns::new(known_hosts)), ..Self::default() }
    }

    /// What to replace in `text`, in order and without overlaps. Adds it to the report.
    pub fn find(&mut self, text: &[u8], grammar: &Grammar) -> Vec<Masked> {
        let mut secrets = self.private_keys.find(text);
        secrets.extend(shapes::find(text));
        secrets.extend(pairs::find(text));
        secrets.extend(self.meant.find(text, grammar));
        secrets.arrange_by_key(|secret| (secret.range.start, secret.kind));

        let mut found: Vec<Masked> = Vec::new();
        for Secret { range, kind, preview } in secrets {
            match found.last_mut() {
                Some(last) if range.start < last.range.end => last.range.end = last.range.end.max(range.end),
                _ => {
                    self.count(kind, preview);
                    // In place of a JSON number, the mask would spoil the record.
                    let is_json_number = text[..range.start].trim_ascii_end().ends_with(b"\":")
                        && text[range.clone()].iter().all(u8::is_ascii_digit);
                    found.push(Masked { range, kind, replacement: if is_json_number { "null" } else { MASK }.into() });
                }
            }
        }
        let stand_ins = self.stand_ins.as_mut().map(|stand_ins| stand_ins.find(text, &found));
        for stand_in in stand_ins.into_iter().flatten() {
            self.count(stand_in.kind, Some(stand_in.replacement.clone()));
            found.push(stand_in);
        }
        found.arrange_by_key(|masked| masked.range.start);
        found
    }

    /// Takes note of text that is left out, since a secret can begin there and go on in what follows.
    pub fn pass_over(&mut self, text: &[u8], grammar: &Grammar) {
        let text = &text[text.len().saturating_sub(PASSED_BYTES)..];
        self.private_keys.pass_over(text);
        self.meant.find(text, grammar);
    }

    /// `text` with all that [`Self::find`] finds replaced.
    pub fn mask(&mut self, text: &str) -> String {
        self.meant = Meant::default();
        let masked = apply(text.as_bytes(), &self.find(text.as_bytes(), &Grammar::default()));
        String::from_utf8_lossy_owned(masked)
    }

    /// Everything found so far, the gravest kind first.
    pub fn report(&self) -> Vec<Tally> {
        self.tallies.values().cloned().collect()
    }

    fn count(&mut self, kind: Kind, preview: Option<String>) {
        let Some(preview) = preview else { return };
        let tally = self.tallies.entry(kind).or_insert(Tally { kind, count: 0, previews: Vec::new() });
        tally.count += 1;
        if tally.previews.len() < MAX_PREVIEWS && !tally.previews.contains(&preview) {
            tally.previews.push(preview);
        }
    }
}

/// Makes the replacements, which are in order and do not overlap.
pub fn apply(text: &[u8], replacements: &[Masked]) -> Vec<u8> {
    let mut output = Vec::with_capacity(text.len());
    let mut copied = 0;
    for Masked { range, replacement, .. } in replacements {
        output.extend_from_slice(&text[copied..range.start]);
        output.extend_from_slice(replacement.as_bytes());
        copied = range.end;
    }
    output.extend_from_slice(&text[copied..]);
    output
}

/// Compiles a pattern over bytes, since a log need not be UTF-8.
fn pattern(source: &str) -> Regex {
    RegexBuilder::new(source).unicode(false).build().expect("a built-in pattern is valid")
}

/// Whether `word` is one of the space-separated `words`.
fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn line_end(text: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |length| from + length)
}
