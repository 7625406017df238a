//! What the readers of a line share: room for derived text, and the fields when someone wants them.

use bumpalo::Bump;

use super::{Grammar, ansi, value};
use crate::api::Mark;

/// The names that formats give to columns, besides the shared names of queries. They count as a record's own keys,
/// but do not stand in its text.
#[rustfmt::skip]
#[inline]
pub fn is_given_name(name: &str) -> bool {
    matches!(
        name,
        "authority" | "backend" | "bytes" | "connection" | "flags" | "frontend" | "logger" | "msgid" | "origin" | "qname"
            | "qtype" | "rcode" | "referrer" | "request_id" | "serial" | "span" | "thread" | "upstream" | "uptime" | "user"
    )
}

const USUAL_FIELDS: usize = 24;
/// A record's later keys are no fields. Each costs many times its bytes in memory.
pub const MAX_RECORD_FIELDS: usize = 250_000;

pub struct Context<'a> {
    pub grammar: &'a Grammar,
    pub fidelity: Fidelity,
    pub(super) around: Surroundings,
    arena: &'a Bump,
    fields: Option<Vec<Field<'a>>>,
    /// The fields are for a row of the list, which shows the header already.
    pub(super) is_for_row: bool,
    /// Text whose colour codes were removed, with the text as it was.
    pub(super) coloured: Vec<(&'a [u8], &'a [u8])>,
}

/// What stands before the text that a format reads.
#[derive(Clone, Copy, Default)]
pub(super) struct Surroundings {
    pub is_stamped: bool,
    pub is_indented: bool,
}

/// How far the text that is searched differs from the bytes of the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Fidelity {
    #[default]
    Verbatim,
    /// Escapes were decoded, so runs of plain characters are still as in the file.
    Unescaped,
    /// Pieces were joined, removed or composed.
    Rewritten,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Field<'a> {
    pub name: &'a [u8],
    pub value: &'a [u8],
    /// A key that the record spells out, as against a name that means the same in every format.
    pub own: bool,
}

impl<'a> Context<'a> {
    pub fn new(grammar: &'a Grammar, arena: &'a Bump) -> Self {
        Self {
            grammar,
            arena,
            fidelity: Fidelity::Verbatim,
            around: Surroundings::default(),
            fields: None,
            is_for_row: false,
            coloured: Vec::new(),
        }
    }

    /// Collects fields into `buffer` while `read` runs.
    pub(super) fn collect(&self, buffer: &mut Vec<Field<'a>>, read: impl FnOnce(&mut Self)) {
        buffer.clear();
        buffer.reserve(USUAL_FIELDS);
        let mut context = Self { fields: Some(std::mem::take(buffer)), ..Self::new(self.grammar, self.arena) };
        read(&mut context);
        *buffer = context.fields.unwrap_or_default();
    }

    /// False while indexing, when readers should skip all work that only yields fields.
    #[inline]
    pub fn wants_fields(&self) -> bool {
        self.fields.is_some()
    }

    pub fn fields(&self) -> &[Field<'a>] {
        self.fields.as_deref().unwrap_or_default()
    }

    pub(super) fn is_past_limit_on_fields(&self) -> bool {
        self.fields().len() > MAX_RECORD_FIELDS
    }

    /// Sets a field with a shared meaning; an inner layer's value replaces an outer one's. Except for durations, the
    /// value must stand in the record's text, since searches skip the records that lack it.
    #[inline]
    pub fn common(&mut self, name: &'static str, value: &'a [u8]) {
        if let Some(fields) = &mut self.fields
            && !value.is_empty()
        {
            fields.push(Field { name: name.as_bytes(), value, own: is_given_name(name) });
        }
    }

    /// As `common`, for a column where `-` means that there is no value.
    #[inline]
    pub fn present(&mut self, name: &'static str, value: &'a [u8]) {
        if value != b"-" {
            self.common(name, value);
        }
    }

    /// As `own`, for a key that gave the header its time, level, caller or message.
    pub fn own_in_header(&mut self, name: &'a [u8], value: &'a [u8]) {
        if !self.is_for_row {
            self.own(name, value);
        }
    }

    /// Adds a key that stands in the record's text.
    #[inline]
    pub fn own(&mut self, name: &'a [u8], value: &'a [u8]) {
        if let Some(fields) = self.fields.as_mut().filter(|fields| fields.len() <= MAX_RECORD_FIELDS) {
            fields.push(Field { name, value, own: true });
        }
    }

    /// Runs a reader, and forgets its fields if it gives up.
    #[inline(always)]
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = self.checkpoint();
        let result = read(self);
        if result.is_none() {
            self.roll_back(before);
        }
        result
    }

    #[inline(always)]
    pub(super) fn checkpoint(&self) -> (usize, Fidelity) {
        (self.fields().len(), self.fidelity)
    }

    #[inline(always)]
    pub(super) fn roll_back(&mut self, (count, fidelity): (usize, Fidelity)) {
        self.fidelity = fidelity;
        if let Some(fields) = &mut self.fields {
            fields.truncate(count);
        }
    }

    /// Decodes what stood between quotes.
    #[inline]
    pub fn unescape(&mut self, escaped: &'a [u8]) -> &'a [u8] {
        if memchr::memchr(b'\\', escaped).is_none() { escaped } else { self.decode_escapes(escaped) }
    }

    fn decode_escapes(&mut self, escaped: &[u8]) -> &'a [u8] {
        self.fidelity = self.fidelity.max(Fidelity::Unescaped);
        let mut text = bumpalo::collections::Vec::with_capacity_in(escaped.len(), self.arena);
        value::unquote_pieces(escaped, |piece| text.extend_from_slice_copy(piece));
        self.without_colour(text.into_bump_slice())
    }

    /// Text that does not stand in the file in one piece.
    pub fn join(&mut self, parts: &[&[u8]]) -> &'a [u8] {
        self.fidelity = Fidelity::Rewritten;
        self.derive(parts)
    }

    /// As `join`, for text that searches do not look in, such as a field's name or a duration.
    pub fn derive(&self, parts: &[&[u8]]) -> &'a [u8] {
        let mut joined = bumpalo::collections::Vec::with_capacity_in(parts.iter().map(|p| p.len()).sum(), self.arena);
        joined.extend_from_slices_copy(parts);
        joined.into_bump_slice()
    }

    pub fn without_colour(&mut self, text: &'a [u8]) -> &'a [u8] {
        if memchr::memchr(ansi::ESCAPE, text).is_none() {
            return text;
        }
        let visible = self.join(&[&ansi::visible(text)]);
        self.coloured.push((visible, text));
        visible
    }

    /// The colours of `part`, which is a slice of some text that this context produced.
    pub fn colours(&self, part: &[u8]) -> Vec<Mark> {
        let found = self.coloured.iter().find_map(|(visible, raw)| Some((offset_in(visible, part)?, raw)));
        let Some((start, raw)) = found else { return Vec::new() };
        let place = |at: u32| (at as usize).saturating_sub(start).min(part.len()) as u32;
        let marks = ansi::render_start(raw, start + part.len()).1.into_iter().map(|m| Mark {
            from: place(m.from),
            to: place(m.to),
            ..m
        });
        marks.filter(|mark| mark.from < mark.to).collect()
    }

    pub(super) fn arena(&self) -> &'a Bump {
        self.arena
    }
}

/// Where `part` starts, if it is a slice of `whole`.
pub fn offset_in(whole: &[u8], part: &[u8]) -> Option<usize> {
    whole.subslice_range(part).map(|range| range.start)
}
