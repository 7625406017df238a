//! Physical lines to the lines that were written: without line ends, byte order marks, colour codes and wraps.

use super::cursor::{Cursor, find, position};
use super::{Context, Ending, ansi, extract, wrap};

/// Where some physical lines lie in the text being read. Lines count from 0, and `end` is after the line end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
    pub first_line: u32,
    pub last_line: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    pub text: &'a [u8],
    pub extent: Extent,
}

/// The answer depends on bytes that have not been read yet.
pub struct NeedsMore;

/// Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lines<'a> {
    bytes: &'a [u8],
    pub position: usize,
    pub count: u32,
    pub ending: Ending,
    /// Whether any line so far had an escape code.
    has_escapes: bool,
    is_extract: bool,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: &'a [u8], ending: Ending, is_extract: bool) -> Self {
        Self { bytes, position: 0, count: 0, ending, has_escapes: false, is_extract }
    }

    /// In an extract, the line with its tag, and all that follows.
    #[inline(always)]
    pub fn tagged(&self, line: &Line) -> Option<&'a [u8]> {
        self.is_extract.then(|| &self.bytes[line.extent.start as usize..])
    }

    /// Whether an extract's tag says that the line starts a record.
    pub fn starts_record(&self, line: &Line) -> bool {
        self.tagged(line).is_some_and(|tagged| tagged[0] == extract::START)
    }

    #[inline(never)]
    pub fn next(&mut self, context: &mut Context<'a>) -> Result<Option<Line<'a>>, NeedsMore> {
        let mut line = Line::default();
        Ok(self.next_into(&mut line, context)?.then_some(line))
    }

    /// Of all the lines that are left.
    #[inline(never)]
    pub fn texts(mut self, context: &mut Context<'a>) -> Vec<&'a [u8]> {
        let (mut texts, mut line) = (Vec::new(), Line::default());
        while let Ok(true) = self.next_into(&mut line, context) {
            texts.push(line.text);
        }
        texts
    }

    /// As `next`, in place: a copy of a line that was just written stalls the processor.
    #[inline(always)]
    pub fn next_into(&mut self, line: &mut Line<'a>, context: &mut Context<'a>) -> Result<bool, NeedsMore> {
        let Some(physical) = self.next_physical()? else { return Ok(false) };
        *line = physical;
        if context.grammar.profile.wrap.is_some() {
            self.unwrap(line, context)?;
        }
        if self.has_escapes {
            line.text = context.without_colour(line.text);
        }
        Ok(true)
    }

    #[inline(always)]
    fn next_physical(&mut self) -> Result<Option<Line<'a>>, NeedsMore> {
        if self.is_extract {
            self.pass_gaps()?;
        }
        let (start, rest) = (self.position, &self.bytes[self.position..]);
        let mut end = position(rest, b'\n', if self.has_escapes { b'\n' } else { ansi::ESCAPE });
        if end.is_some_and(|at| rest[at] == ansi::ESCAPE) {
            (self.has_escapes, end) = (true, memchr::memchr(b'\n', rest));
        }
        let (mut text, length) = match end {
            Some(at) => (&rest[..at], at + 1),
            None if self.ending == Ending::More => return Err(NeedsMore),
            None if rest.is_empty() => return Ok(None),
            None => (rest, rest.len()),
        };
        if self.is_extract {
            text = extract::split(text).1;
        }
        // A terminal session saved on Windows has two.
        while let [before @ .., b'\r'] = text {
            text = before;
        }
        // Truncating a file under its writer leaves a run of NUL before the next line.
        while let [0xef, 0xbb, 0xbf, after @ ..] | [0, after @ ..] = text {
            text = after;
        }
        self.position += length;
        self.count += 1;
        let line = self.count - 1;
        let extent = Extent { start: start as u32, end: self.position as u32, first_line: line, last_line: line };
        Ok(Some(Line { text, extent }))
    }

    #[cold]
    fn pass_gaps(&mut self) -> Result<(), NeedsMore> {
        let lines = self.bytes[self.position..].split_inclusive(|&byte| byte == b'\n');
        for gap in lines.take_while(|line| line[0] == extract::GAP) {
            // A file ends with a record, so in a damaged one this is read as text.
            match self.ending {
                Ending::More if self.position + gap.len() == self.bytes.len() => return Err(NeedsMore),
                Ending::File if self.position + gap.len() == self.bytes.len() => break,
                _ => {}
            }
            self.position += gap.len();
            self.count = self.count.saturating_add(extract::gap_length(gap)).min(u32::MAX / 2);
        }
        Ok(())
    }

    #[inline(never)]
    fn unwrap(&mut self, line: &mut Line<'a>, context: &mut Context<'a>) -> Result<(), NeedsMore> {
        let Some(wrap) = &context.grammar.profile.wrap else { return Ok(()) };
        let (mut pieces, mut last) = (vec![line.text], line.text);
        while self.is_extract || wrap.fills(last) {
            let mut ahead = *self;
            let follows = |next: &Line<'a>| match self.tagged(next) {
                Some(tagged) => tagged[0] == extract::WRAP,
                None => wrap::can_follow(next.text, wrap.width, context),
            };
            let Some(next) = ahead.next_physical()?.filter(follows) else { break };
            *self = ahead;
            last = next.text;
            pieces.push(last.strip_prefix(wrap.margin.as_slice()).unwrap_or(last));
            line.extent = Extent { start: line.extent.start, first_line: line.extent.first_line, ..next.extent };
        }
        if pieces.len() > 1 {
            line.text = context.join(&pieces);
        }
        Ok(())
    }
}

/// Web pages and mail keep padding as no-break spaces, which hide a header. Returns whether it replaced any.
#[inline(never)]
pub fn soften_spaces<'a>(text: &mut &'a [u8], context: &mut Context<'a>) -> bool {
    const NO_BREAK: &[u8] = "\u{a0}".as_bytes();
    const HEADER_BYTES: usize = 160;
    if find(&text[..text.len().min(HEADER_BYTES)], NO_BREAK).is_none() {
        return false;
    }
    let (mut cursor, mut parts) = (Cursor(text), Vec::new());
    while let Some(part) = cursor.until_text(NO_BREAK) {
        parts.extend([part, b" "]);
    }
    parts.push(cursor.0);
    *text = context.join(&parts);
    true
}
