//! The records of a stretch of text.

use std::borrow::Cow;

use super::context::offset_in;
use super::envelope::EnvelopeSet;
use super::format::{Format, Header};
use super::layers::Layers;
use super::lines::Extent;
use super::{Context, Fidelity, Field, MAX_RECORD_FIELDS, pairs, payload};
use crate::api::Mark;

pub struct Parsed<'a> {
    /// In the order of their first lines.
    pub records: Vec<Record<'a>>,
    pub(super) pieces: Vec<Piece<'a>>,
    pub(super) context: Context<'a>,
    pub bytes: &'a [u8],
    /// Where reading stopped.
    pub(super) end: Cut,
    /// Text that follows can change only the records from this one on.
    pub(super) first_open: usize,
}

pub struct Record<'a> {
    pub header: Header<'a>,
    /// Its row in the table of formats, or past those rows one of the user's.
    pub format: u8,
    pub envelopes: EnvelopeSet,
    /// Whether it stands behind `>`.
    pub quoted: bool,
    /// Its first line starts a record whatever comes before.
    pub(super) is_plainly_new: bool,
    /// Its first line with the headers, joined and without colour codes.
    pub(super) text: &'a [u8],
    /// That line inside the envelopes, where it had to be joined from several.
    pub(super) joined: Option<&'a [u8]>,
    pub(super) extent: Extent,
    /// No block may end before this offset: the record, or the text that its reading depends on, runs to here.
    pub(super) reach: u32,
    pub(super) next_piece: Option<u32>,
}

/// Physical lines of a record after its first.
pub(super) struct Piece<'a> {
    pub extent: Extent,
    /// The line with and without its envelopes; `None` where it was joined to the line before.
    pub line: Option<(&'a [u8], &'a [u8])>,
    pub next: Option<u32>,
}

/// A place between records that no record spans. Reading from there gives what reading through would.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cut {
    pub offset: usize,
    pub records: usize,
    pub lines: u32,
}

impl<'a> Record<'a> {
    fn layers(&self, context: &mut Context<'a>) -> Layers<'a> {
        let mut layers = Layers::of(self.text, context);
        if let Some(joined) = self.joined {
            layers.peel_joined(joined, context);
        }
        layers
    }

    /// Counted from 0 in the text that was read.
    pub fn first_line(&self) -> u32 {
        self.extent.first_line
    }

    /// Its first line with the headers, joined and without colour codes.
    pub fn written_line(&self) -> &'a [u8] {
        self.text
    }

    pub fn format_name(&self) -> &'static str {
        Format::of(self.format).name
    }

    pub fn is_one_piece(&self) -> bool {
        self.next_piece.is_none() && self.header.more.is_empty()
    }
}

impl<'a> Parsed<'a> {
    pub fn end(&self) -> Cut {
        self.end
    }

    /// The cuts that hold whatever text follows, in order, from the start itself.
    pub fn cuts(&self) -> impl Iterator<Item = Cut> {
        let mut reach = 0;
        let between = self.records.iter().enumerate().take(self.first_open + 1).filter_map(move |(at, record)| {
            let is_cut = reach <= record.extent.start;
            reach = reach.max(record.reach);
            is_cut.then_some(Cut { offset: record.extent.start as usize, records: at, lines: record.first_line() })
        });
        between.chain((self.first_open > self.records.len()).then_some(self.end))
    }

    pub fn fidelity(&self) -> Fidelity {
        self.context.fidelity
    }

    /// Whether any record's lines lie among another's.
    pub fn is_interleaved(&self) -> bool {
        !self.pieces.is_empty() && self.records.windows(2).any(|pair| pair[0].reach > pair[1].extent.start)
    }

    pub(super) fn pieces(&self, record: &Record) -> impl Iterator<Item = &Piece<'a>> {
        let piece = |at: Option<u32>| self.pieces.get(at? as usize);
        std::iter::successors(piece(record.next_piece), move |previous| piece(previous.next))
    }

    fn extents(&self, record: &Record) -> impl Iterator<Item = Extent> {
        std::iter::once(record.extent).chain(self.pieces(record).map(|piece| piece.extent))
    }

    /// The physical lines, inclusive and counted from 0.
    pub fn line_ranges(&self, record: &Record) -> Vec<(u32, u32)> {
        let mut extents: Vec<_> = self.extents(record).map(|extent| (extent.first_line, extent.last_line)).collect();
        extents.dedup_by(|next, range| (range.1 + 1 == next.0).then(|| range.1 = next.1).is_some());
        extents
    }

    /// The bytes of each physical line with its line end, and its number from 0.
    pub fn original(&self, record: &Record) -> impl Iterator<Item = (u32, &'a [u8])> {
        self.physical(record).map(|line| (line.number, line.bytes))
    }

    /// The lines after the first, without envelopes.
    pub fn later_lines(&self, record: &Record<'a>) -> impl Iterator<Item = &'a [u8]> {
        let more = Some(record.header.more).filter(|more| !more.is_empty()).into_iter();
        let decoded = more.flat_map(|more| more.split(|&byte| byte == b'\n'));
        let decoded = decoded.map(|line| line.trim_suffix(b"\r"));
        decoded.chain(self.pieces(record).filter_map(|piece| Some(piece.line?.1)))
    }

    /// The lines of the message. Even its first piece can hold several, where it was unescaped.
    pub fn message_lines(&self, record: &Record<'a>) -> impl Iterator<Item = &'a [u8]> {
        let is_decoded = offset_in(record.text, record.header.message).is_none();
        record.header.message.split(move |&byte| is_decoded && byte == b'\n').chain(self.later_lines(record))
    }

    pub fn first_line(&self, record: &Record<'a>) -> &'a [u8] {
        self.message_lines(record).next().unwrap_or_default()
    }

    /// Without headers. Later lines follow a newline.
    pub fn message(&self, record: &Record<'a>) -> &'a [u8] {
        self.join_lines(record.header.message, self.later_lines(record))
    }

    /// What searches look in: all lines with their headers, then whatever had to be decoded to be read.
    pub fn text(&self, record: &Record<'a>) -> &'a [u8] {
        let Header { message, more, detail, .. } = record.header;
        let first = [message, more, detail].map(|part| (record.text, part));
        if record.is_one_piece() && first.iter().all(|(text, part)| part.is_empty() || offset_in(text, part).is_some())
        {
            return record.text;
        }
        let later = || self.pieces(record).filter_map(|piece| piece.line);
        let is_decoded = |&(text, body): &(&[u8], &[u8])| {
            !body.is_empty() && !text.ends_with(body) && offset_in(text, body).is_none()
        };
        let decoded = first.into_iter().chain(later()).filter(is_decoded).map(|(_, body)| body);
        self.join_lines(record.text, later().map(|(text, _)| text).chain(decoded))
    }

    fn join_lines(&self, first: &'a [u8], later: impl Iterator<Item = &'a [u8]>) -> &'a [u8] {
        let mut later = later.peekable();
        if later.peek().is_none() {
            return first;
        }
        let mut joined = bumpalo::collections::Vec::new_in(self.context.arena());
        joined.extend_from_slice_copy(first);
        later.for_each(|line| joined.extend_from_slices_copy(&[b"\n", line]));
        joined.into_bump_slice()
    }

    /// Reads the record again, for its fields. Of two with one name, the later counts.
    pub fn read_fields(&self, record: &Record<'a>, fields: &mut Vec<Field<'a>>) {
        self.context.collect(fields, |context| {
            record.layers(context).header(context);
            let message = self.message(record);
            pairs::read_structured(message, context);
            payload::read(message, context);
        });
    }

    /// Whether any of `records` has more fields than are read.
    #[cold]
    pub fn has_too_many_fields(&self, records: &[Record<'a>]) -> bool {
        let mut fields = Vec::new();
        records.iter().any(|record| {
            self.read_fields(record, &mut fields);
            fields.len() > MAX_RECORD_FIELDS
        })
    }

    /// What a row of the list shows: the message's first line, then the record's other keys as `key=value`, until
    /// there are `enough` bytes.
    pub fn row_text(&self, record: &Record<'a>, enough: usize) -> Cow<'a, [u8]> {
        let mut text = Cow::Borrowed(self.first_line(record));
        let (mut fields, mut of_envelopes) = (Vec::new(), 0);
        if Format::of(record.format).keyed {
            self.context.collect(&mut fields, |context| {
                let layers = record.layers(context);
                (of_envelopes, context.is_for_row) = (context.fields().len(), true);
                if layers.header(context).is_none_or(|(_, header)| header.message == layers.body()) {
                    of_envelopes = context.fields().len();
                }
            });
        }
        let is_shown =
            |value: &[u8]| !value.is_empty() && (value == record.header.caller || offset_in(&text, value).is_some());
        let others: Vec<&Field> = fields[of_envelopes..].iter().filter(|field| !is_shown(field.value)).collect();
        for (at, field) in others.into_iter().enumerate() {
            if text.len() > enough {
                break;
            }
            let gap: &[u8] = if text.is_empty() {
                b""
            } else if at == 0 {
                b"  "
            } else {
                b" "
            };
            text.to_mut().extend(gap);
            pairs::write(field, text.to_mut());
        }
        text
    }

    /// The terminal colours of a message line.
    pub fn colours(&self, line: &[u8]) -> Vec<Mark> {
        self.context.colours(line)
    }
}
