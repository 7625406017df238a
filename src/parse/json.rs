//! Steps through JSON without building it. A value is the text it was written as, a string with its quotes.

use super::cursor::Cursor;
use super::{Context, MAX_RECORD_FIELDS};

/// Objects nested deeper than this, or under a longer dotted name, are one field that holds their JSON.
const MAX_NESTING: usize = 16;
const MAX_NAME_BYTES: usize = 256;

/// The keys of an object, still escaped, with their values.
pub struct Members<'a> {
    cursor: Cursor<'a>,
    is_closed: bool,
}

impl<'a> Members<'a> {
    /// There are none unless `text` starts with an object.
    #[inline(always)]
    pub fn of(text: &'a [u8]) -> Self {
        Self { cursor: Cursor(text.strip_prefix(b"{").unwrap_or_default()), is_closed: false }
    }

    /// Whether the members that were read make up all of the text, which may be one line of an array.
    pub fn was_whole(&self) -> bool {
        self.is_closed && matches!(self.cursor.0.trim_ascii(), b"" | b"," | b"]")
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = (&'a [u8], &'a [u8]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let cursor = &mut self.cursor;
        cursor.skip(b",");
        skip_spaces(cursor);
        let Some(key) = cursor.quoted() else {
            self.is_closed = cursor.skip(b"}");
            return None;
        };
        skip_spaces(cursor);
        cursor.expect(b":")?;
        Some((key, value(cursor)?))
    }
}

#[inline(always)]
fn skip_spaces(cursor: &mut Cursor) {
    while let [b' ', rest @ ..] = cursor.0 {
        cursor.0 = rest;
    }
}

#[inline(always)]
fn value<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    skip_spaces(cursor);
    let start = cursor.0;
    match cursor.peek()? {
        b'"' => cursor.quoted().map(drop)?,
        b'{' | b'[' => skip_nested(cursor)?,
        _ => cursor.some(|byte| !matches!(byte, b',' | b'}' | b']' | b' ')).map(drop)?,
    }
    let value = &start[..start.len() - cursor.0.len()];
    skip_spaces(cursor);
    Some(value)
}

fn skip_nested(cursor: &mut Cursor) -> Option<()> {
    let mut depth = 0u32;
    loop {
        match cursor.peek()? {
            b'"' => {
                cursor.quoted()?;
                continue;
            }
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        cursor.take(1);
        if depth == 0 {
            return Some(());
        }
    }
}

/// The items of the array that `text` starts with.
pub fn items(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut cursor = Cursor(text.strip_prefix(b"[").unwrap_or_default());
    std::iter::from_fn(move || {
        cursor.skip(b",");
        value(&mut cursor)
    })
}

pub fn member<'a>(object: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
    Members::of(object).find(|(key, _)| *key == wanted).map(|(_, value)| value)
}

/// Without quotes, but still escaped.
#[inline(always)]
pub fn bare(value: &[u8]) -> &[u8] {
    if let [b'"', inside @ .., b'"'] = value { inside } else { value }
}

/// A string's text, or any other value as written.
#[inline]
pub fn decode<'a>(value: &'a [u8], context: &mut Context<'a>) -> &'a [u8] {
    if let [b'"', inside @ .., b'"'] = value { context.unescape(inside) } else { value }
}

/// Gives each value of an object its dotted name.
pub fn flatten<'a>(object: &'a [u8], context: &mut Context<'a>, mut visit: impl Visit<'a>) {
    flatten_under(b"", object, 1, context, &mut visit);
}

pub trait Visit<'a>: FnMut(&'a [u8], &'a [u8], &mut Context<'a>) {}
impl<'a, F: FnMut(&'a [u8], &'a [u8], &mut Context<'a>)> Visit<'a> for F {}

fn flatten_under<'a>(
    parent: &'a [u8],
    object: &'a [u8],
    depth: usize,
    context: &mut Context<'a>,
    visit: &mut impl Visit<'a>,
) {
    for (key, value) in Members::of(object) {
        if context.is_past_limit_on_fields() {
            return;
        }
        let key = context.unescape(key);
        let name = if parent.is_empty() { key } else { context.derive(&[parent, b".", key]) };
        let can_nest = depth < MAX_NESTING && name.len() <= MAX_NAME_BYTES;
        if can_nest && Members::of(value).next().is_some() {
            flatten_under(name, value, depth + 1, context, visit);
        } else if can_nest && key == b"attributes" && items(value).next().and_then(attribute).is_some() {
            for (key, value) in items(value).filter_map(attribute).take(MAX_RECORD_FIELDS + 1) {
                visit(context.derive(&[name, b".", key]), value, context);
            }
        } else {
            visit(name, value, context);
        }
    }
}

/// OpenTelemetry's `{"key":"bin","value":{"intValue":"7"}}`.
fn attribute(item: &[u8]) -> Option<(&[u8], &[u8])> {
    Some((bare(member(item, b"key")?), Members::of(member(item, b"value")?).next()?.1))
}
