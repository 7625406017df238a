//! Which of the records that are left out before a shared one can hold the start of a secret that goes on in it.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::meant::may_go_on;
use crate::parse::Grammar;

/// How far back the start of a secret is looked for.
pub const LEAD_IN_RECORDS: usize = 120;
/// No secret but a private key runs over so many lines that each start something new: a name, `value:` and the value.
const FRESH_STARTS: usize = 3;

static KEY_MARKER: LazyLock<Finder> = LazyLock::new(|| Finder::new("PRIVATE KEY"));

/// Takes the records' texts with the nearest first, and gives the few that matter in the order of writing.
pub fn lead_in<'a>(earlier: impl Iterator<Item = &'a [u8]>, grammar: &Grammar) -> Vec<&'a [u8]> {
    let mut texts: Vec<_> = earlier.take(LEAD_IN_RECORDS).collect();
    let mut fresh = (1..).zip(&texts).filter(|(_, text)| !may_go_on(text, grammar));
    let near = fresh.nth(FRESH_STARTS - 1).map_or(texts.len(), |(count, _)| count);
    let key = texts.iter().position(|text| KEY_MARKER.find(text).is_some());
    texts.truncate(near.max(key.map_or(0, |at| at + 1)));
    texts.reverse();
    texts
}
