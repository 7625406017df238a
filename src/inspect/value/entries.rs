//! Splits the content of one pair of brackets, or declines where it cannot tell how.

use std::collections::HashSet;
use std::ops::Range;

use super::MAX_NODES;
use super::brackets::Brackets;
use super::scalar::is_literal;

pub struct Entry {
    /// None in a list.
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
}

/// The entries of the value whose type starts at `start` and whose bracket opens at `open`.
/// Gives at most one more than [`MAX_NODES`].
pub fn split(brackets: &Brackets, start: usize, open: usize) -> Option<Vec<Entry>> {
    let content = Content { brackets, range: open + 1..brackets.close(open)? };
    let type_name = &brackets.text[start..open];
    let is_typed = !matches!(type_name, "" | "&");
    if brackets.trim(content.range.clone()).is_empty() {
        return Some(Vec::new());
    }
    match (brackets.text.as_bytes()[open], type_name.trim_start_matches('&')) {
        (b'[', "map") => content.printed_map(),
        (b'[', "") => content.list(b',', true).or_else(|| content.list(b' ', false)),
        (b'{', _) => content
            .strict_object(is_typed)
            .or_else(|| content.kubernetes_object(type_name.starts_with("map[")))
            .or_else(|| content.printed_struct())
            .or_else(|| if is_typed { content.list(b',', true) } else { content.list(b' ', false) }),
        _ => None,
    }
}

struct Content<'a> {
    brackets: &'a Brackets<'a>,
    range: Range<usize>,
}

impl Content<'_> {
    fn text(&self, range: &Range<usize>) -> &str {
        &self.brackets.text[range.clone()]
    }

    fn pieces(&self, separator: u8) -> impl Iterator<Item = Range<usize>> {
        self.brackets.split(self.range.clone(), separator)
    }

    /// The pieces, trimmed, without the empty one that a trailing comma leaves.
    fn items(&self, separator: u8) -> impl Iterator<Item = Range<usize>> {
        let items = self.pieces(separator).map(|piece| self.brackets.trim(piece));
        items.filter(|item| !item.is_empty()).take(MAX_NODES + 1)
    }

    fn key_and_value(&self, piece: Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
        let colon = self.brackets.separators(piece.clone(), b':').next()?;
        Some((piece.start..colon, colon + 1..piece.end))
    }

    fn is_string(&self, range: &Range<usize>) -> bool {
        self.text(range).starts_with('"') && self.brackets.last_open(range) == Some(range.start)
    }

    /// Whether the extent of a value is certain without looking at its neighbours.
    fn is_delimited(&self, value: &Range<usize>) -> bool {
        let is_bracketed = |open| self.brackets.type_start(open) == value.start || self.text(value).starts_with('(');
        self.brackets.last_open(value).is_some_and(is_bracketed) || is_literal(self.text(value))
    }

    /// JSON and `%#v`. `%v` lists are split only when they hold nothing but brackets: `[a b]` may be one string.
    fn list(&self, separator: u8, allow_scalars: bool) -> Option<Vec<Entry>> {
        let is_item = |item: &Range<usize>| {
            self.is_delimited(item) && (allow_scalars || self.text(item).ends_with(['}', ']', '"']))
        };
        self.items(separator).map(|value| is_item(&value).then_some(Entry { key: None, value })).collect()
    }

    /// JSON and `%#v`: every string is quoted, so each comma separates.
    fn strict_object(&self, is_typed: bool) -> Option<Vec<Entry>> {
        let entry = |item| {
            let (key, value) = self.key_and_value(item)?;
            let (key, value) = (self.brackets.trim(key), self.brackets.trim(value));
            let is_go_key = is_typed && (is_identifier(self.text(&key)) || is_literal(self.text(&key)));
            ((self.is_string(&key) || is_go_key) && self.is_delimited(&value))
                .then_some(Entry { key: Some(key), value })
        };
        self.items(b',').map(entry).collect()
    }

    /// `Name:a,Lid:nil,` and `app: a,tier: b,`: strings are bare, and a comma ends every entry.
    fn kubernetes_object(&self, is_map: bool) -> Option<Vec<Entry>> {
        let range = self.range.start..self.range.start + self.text(&self.range).strip_suffix(',')?.len();
        let entries = Content { range, ..*self }.bare_entries(b',', |key, value, _| match is_map {
            true => !key.contains(' ') && value.starts_with(' '),
            false => is_identifier(key) && is_exported(key),
        })?;
        Some(entries.into_iter().map(|entry| Entry { value: self.brackets.trim(entry.value), ..entry }).collect())
    }

    /// `%+v`: `Name:a b N:3`.
    fn printed_struct(&self) -> Option<Vec<Entry>> {
        self.bare_entries(b' ', |key, value, previous| {
            // After words, a change of case is more likely prose, as in `Err:dial host:80`, than a private field.
            let fits = previous.is_none_or(|previous| {
                let is_complete = previous.value.is_empty() || self.is_delimited(&previous.value);
                is_complete
                    || previous.key.as_ref().is_some_and(|last| is_exported(self.text(last)) == is_exported(key))
            });
            is_identifier(key) && !value.starts_with("//") && fits
        })
    }

    /// `%v` and `%+v`: `map[k:1 l:2]`.
    fn printed_map(&self) -> Option<Vec<Entry>> {
        let is_numeric = |key: &str| key.starts_with(|c: char| c.is_ascii_digit());
        self.bare_entries(b' ', |key, value, previous| {
            // A clock is no key, and keys are printed in order.
            let fits = previous.and_then(|previous| Some((self.text(previous.key.as_ref()?), previous))).is_none_or(
                |(last, previous)| {
                    let is_one_word = self.brackets.separators(previous.value.clone(), b' ').next().is_none();
                    (!is_numeric(key) || is_numeric(last)) && (key > last || is_one_word)
                },
            );
            !key.is_empty() && !value.starts_with("//") && fits
        })
    }

    /// Entries whose values are unquoted: a piece that `is_key` declines belongs to the value before it.
    fn bare_entries(&self, separator: u8, is_key: impl Fn(&str, &str, Option<&Entry>) -> bool) -> Option<Vec<Entry>> {
        let mut entries: Vec<Entry> = Vec::new();
        for piece in self.pieces(separator) {
            let keyed = self.key_and_value(piece.clone());
            match keyed.filter(|(key, value)| is_key(self.text(key), self.text(value), entries.last())) {
                Some(_) if entries.len() > MAX_NODES => break,
                Some((key, value)) => entries.push(Entry { key: Some(key), value }),
                None => {
                    // In `Err:cannot pull: timeout`, the word before ": " was prose as well.
                    if separator == b' ' && entries.len() > 1 {
                        entries.pop_if(|last| last.value.is_empty());
                    }
                    entries.last_mut()?.value.end = piece.end;
                }
            }
        }
        // No value has the same key twice, so one of the two came out of a string.
        let mut keys = HashSet::new();
        let is_sound = entries.iter().flat_map(|entry| &entry.key).all(|key| keys.insert(self.text(key)));
        // Go puts no space after the colon; `{a: 1, b: 2}` is another language.
        let is_go = separator != b' ' || !self.text(&entries.first()?.value).starts_with(' ');
        (is_sound && is_go).then_some(entries)
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
