//! PEM private keys: on one line with escaped breaks, on several lines behind any prefix, or a record a line.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{Kind, Secret, line_end, pattern};

/// A key that is never ended is given up after this many lines without key material.
const PATIENCE: u8 = 8;

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern("-(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-+"));
static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[A-Za-z0-9+/=]|\\/){24,}"));
/// The last line of a key is short, and so is the checksum of a PGP key.
static SHORT_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:^|[\s>"])(=?(?:[A-Za-z0-9+/=]{2})+)(?:\s*-*$|\\+[nr])"#));
/// A key on one line, whose breaks became escapes or spaces.
static INLINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:\s|\\+[nrt]|#012)*((?:[A-Za-z0-9+/=:,]|\\+[nrt/]|\\+u00..|#012|[ \t]|-\w)*[A-Za-z0-9+/=])")
});

#[derive(Default)]
pub struct PrivateKeys {
    /// Above 0 inside a key.
    patience: u8,
    counted: bool,
    /// What was counted of the key is in text that is left out.
    owes_count: bool,
}

impl PrivateKeys {
    pub fn find(&mut self, text: &[u8]) -> Vec<Secret> {
        let mut secrets = Vec::new();
        let (mut from, mut after_begin) = (0, false);
        for marker in MARKER.find_iter(text) {
            self.read(text, from..marker.start(), after_begin, &mut secrets);
            (from, after_begin) = (marker.end(), marker.as_bytes().starts_with(b"-BEGIN"));
            *self = Self { patience: if after_begin { PATIENCE } else { 0 }, ..Self::default() };
        }
        self.read(text, from..text.len(), after_begin, &mut secrets);
        secrets
    }

    pub fn pass_over(&mut self, text: &[u8]) {
        self.find(text);
        self.owes_count = true;
    }

    fn read(&mut self, text: &[u8], range: Range<usize>, mut after_begin: bool, secrets: &mut Vec<Secret>) {
        let mut start = range.start;
        while self.patience > 0 && start < range.end {
            let line = &text[start..line_end(&text[..range.end], start)];
            let material = self.material(line, std::mem::take(&mut after_begin));
            self.patience = if material.is_empty() { self.patience - u8::from(!line.is_empty()) } else { PATIENCE };
            for run in material {
                let is_new = !std::mem::replace(&mut self.counted, true) | std::mem::take(&mut self.owes_count);
                let preview = is_new.then(|| "PEM block".into());
                secrets.push(Secret { range: start + run.start..start + run.end, kind: Kind::PrivateKey, preview });
            }
            start += line.len() + 1;
        }
    }

    fn material(&self, line: &[u8], after_begin: bool) -> Vec<Range<usize>> {
        let first_group = |regex: &Regex| Some(regex.captures(line)?.get(1)?.range());
        if after_begin {
            let body = first_group(&INLINE).filter(|body| LONG_RUN.is_match(&line[body.clone()]));
            // The `n` of a closing `\n` is not the key's.
            return body
                .map(|body| body.start..body.start + without_closing_escapes(&line[body]))
                .into_iter()
                .collect();
        }
        let long = LONG_RUN.find_iter(line).filter(|run| run.as_bytes().iter().any(u8::is_ascii_uppercase));
        let long: Vec<_> = long.map(|run| run.range()).collect();
        let follows_material = self.counted && self.patience == PATIENCE;
        if long.is_empty() && follows_material { first_group(&SHORT_LINE).into_iter().collect() } else { long }
    }
}

fn without_closing_escapes(mut body: &[u8]) -> usize {
    while let [rest @ .., b'\\', b'n' | b'r'] | [rest @ .., b'\\'] = body {
        body = rest;
    }
    body.len()
}
