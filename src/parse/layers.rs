//! Peels the envelopes off a line, in any order and number.

use super::context::Surroundings;
use super::envelope::{self, EnvelopeSet, Opened};
use super::format::{self, Claim, Header};
use super::stamp::Stamp;
use super::{Context, Fidelity};
use crate::api::Level;
use crate::byte_set::ByteSet;
use crate::hash::mix;

/// A line, peeled down to what the application wrote.
#[derive(Clone, Copy, Default)]
pub struct Layers<'a> {
    /// Inside the last envelope, with any quoting and indentation that follow it.
    pub content: &'a [u8],
    /// How much of `content` is `>`, spaces and tabs. Whether that is damage or text depends on the lines around.
    pub margin: usize,
    pub stamp: Option<Stamp>,
    pub level: Level,
    /// Lines join only within one lane. It is 0 outside any envelope that names a writer.
    pub lane: u64,
    pub envelopes: EnvelopeSet,
    /// Peeling stopped at a partial line, whose rest must be joined first.
    pub partial: bool,
    /// The indentation of later lines of this entry, where its envelope marks them so.
    pub hanging_indent: u16,
}

impl<'a> Layers<'a> {
    #[inline(never)]
    pub fn of(line: &'a [u8], context: &mut Context<'a>) -> Self {
        let mut layers = Self::default();
        layers.peel_joined(line, context);
        layers
    }

    /// Peels `line` until it proves to be of the same writer as this one.
    #[inline(never)]
    pub fn peel_alike(&self, line: &'a [u8], context: &mut Context<'a>) -> Self {
        let mut layers = Self::default();
        layers.peel(line, context, |layers| layers.is_of_writer(self));
        layers
    }

    /// Goes on with `content`, which was joined from several lines inside these layers.
    #[inline(never)]
    pub fn peel_joined(&mut self, content: &'a [u8], context: &mut Context<'a>) {
        self.peel(content, context, |_| false);
    }

    pub fn is_of_writer(&self, other: &Self) -> bool {
        self.lane == other.lane && self.envelopes == other.envelopes
    }

    /// Peels `content`, which stood inside these layers, until `enough` says so or there are no more.
    #[inline(always)]
    pub fn peel(&mut self, content: &'a [u8], context: &mut Context<'a>, enough: impl Fn(&Self) -> bool) {
        const DEEPEST: usize = 16;
        (self.content, self.partial) = (content, false);
        for _ in 0..DEEPEST {
            self.margin = margin_of(self.content);
            if self.partial || enough(self) {
                return;
            }
            if !envelope::open(
                self.body(),
                self.envelopes,
                context,
                #[inline(always)]
                |row, opened| self.enter(row, opened),
            ) {
                return;
            }
        }
    }

    #[inline(always)]
    fn enter(&mut self, row: usize, opened: &Opened<'a>) {
        if opened.indents_later_lines {
            self.hanging_indent = self.body().len().saturating_sub(opened.content.len()) as u16;
        }
        if let Some(stamp) = opened.stamp {
            self.stamp = Some(self.complete(stamp));
        }
        if opened.level != Level::None {
            self.level = opened.level;
        }
        if opened.writer != 0 {
            self.lane = mix(self.lane, opened.writer);
        }
        self.envelopes.0 |= 1 << row;
        (self.content, self.margin, self.partial) = (opened.content, 0, opened.partial);
    }

    #[inline]
    pub fn body(&self) -> &'a [u8] {
        &self.content[self.margin..]
    }

    /// Further than the space after a quoting `>`.
    pub fn is_indented(&self) -> bool {
        !matches!(&self.content[..self.margin], [] | [.., b'>'] | [.., b'>', b' '])
    }

    pub fn is_enveloped(&self) -> bool {
        self.envelopes != EnvelopeSet::default()
    }

    /// The application's header with its format's row, completed by what the envelopes say.
    #[inline(never)]
    pub fn header(&self, context: &mut Context<'a>) -> Option<(u8, Header<'a>)> {
        let mut header = None;
        Some((self.read_header(context, &mut header), header?))
    }

    /// As `header`, in place: each copy of a header that was just written stalls the processor.
    #[inline(always)]
    pub fn read_header(&self, context: &mut Context<'a>, slot: &mut Option<Header<'a>>) -> u8 {
        context.around = Surroundings { is_stamped: self.stamp.is_some(), is_indented: self.is_indented() };
        let format = format::read(self.body(), context, slot);
        let Some(header) = slot.as_mut().filter(|header| header.claim != Claim::Weak || !context.around.is_indented)
        else {
            *slot = None;
            return 0;
        };
        if context.fidelity != Fidelity::Verbatim {
            header.split_lines(context);
        }
        header.stamp = match header.stamp {
            Some(inner) => Some(self.complete(inner)),
            None => self.stamp,
        };
        if header.level == Level::None {
            header.level = self.level;
        }
        format
    }

    /// Whether the line has a header that counts even under another record.
    pub fn has_firm_header(&self, context: &mut Context<'a>) -> bool {
        self.header(context).is_some_and(|(_, header)| header.claim != Claim::Weak)
    }

    /// For a line that no format reads.
    pub fn plain_header(&self, context: &Context<'a>) -> Header<'a> {
        let mut header = Header { stamp: self.stamp, level: self.level, message: self.content, ..Header::default() };
        if context.fidelity != Fidelity::Verbatim {
            header.split_lines(context);
        }
        header
    }

    #[inline(always)]
    fn complete(&self, inner: Stamp) -> Stamp {
        let Some(outer) = self.stamp else { return inner };
        inner.within(outer)
    }
}

#[inline]
pub fn margin_of(text: &[u8]) -> usize {
    static MARGIN: ByteSet = ByteSet::of(b"> \t");
    text.iter().take_while(|&&byte| MARGIN.has(byte)).count()
}

/// Whether a producer or a collector began a line here, as against a terminal's wrap.
pub fn starts_afresh<'a>(line: &'a [u8], context: &mut Context<'a>) -> bool {
    let layers = Layers::of(line, context);
    layers.is_enveloped() || layers.body().starts_with(b"{\"") || layers.has_firm_header(context)
}
