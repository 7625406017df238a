//! Decides which record a line with no header of its own belongs to.

use super::{Ending, JOIN_DISTANCE, Open, Peeled, Reader};
use crate::api::Level;
use crate::parse::continuation::{Look, invites_more, is_exception, look_of, speaks_of_failure};
use crate::parse::format::{Claim, Format};
use crate::parse::layers::{Layers, margin_of};
use crate::parse::lines::NeedsMore;
use crate::parse::stamp::Stamp;
use crate::time::SECOND;

/// A longer record goes on as a new one.
pub const MAX_RECORD_LINES: u32 = 2_000_000;

impl<'a> Reader<'a> {
    /// The record that the line belongs to, and what the line adds to its message.
    pub(super) fn record_continued_by(
        &mut self,
        peeled: &Peeled<'a>,
    ) -> Result<Option<(Open<'a>, &'a [u8])>, NeedsMore> {
        let (layers, number) = (&peeled.layers, peeled.line.extent.first_line);
        let Some(current) = self.current else { return Ok(None) };
        let has_room = |open: &Open| number - self.records[open.record as usize].first_line() < MAX_RECORD_LINES;
        if let Some(body) =
            current.hanging_line(layers).filter(|_| current.last_line + 1 == number && has_room(&current))
        {
            return Ok(Some((current, body)));
        }
        if let Some(found) = self.record_with_header_of(peeled).filter(|(open, _)| has_room(open)) {
            return Ok(Some(found));
        }
        if layers.margin == 0 && peeled.header().is_some_and(|(_, header)| header.claim != Claim::Weak) {
            return Ok(None);
        }
        let open = if current.lane == layers.lane { Some(&current) } else { self.other_lanes.get(&layers.lane) };
        let Some(mut open) = open.copied().filter(|open| open.is_near(number) && has_room(open)) else {
            return Ok(None);
        };
        let Some(body) = open.without_margin(layers.content) else { return Ok(None) };
        let format = self.records[open.record as usize].format;
        let is_indented = matches!(body.first(), Some(b' ' | b'\t'));
        let is_crash = |format: u8| Format::of(format).name == "crash";
        if let Some((own_format, header)) = peeled.header().filter(|(_, header)| header.claim != Claim::Weak) {
            let is_nested = open.in_block || (own_format == format && is_crash(format));
            if is_nested || !is_indented || header.claim == Claim::Sure || own_format == format {
                return Ok((is_indented && is_nested).then_some((open, body)));
            }
        }
        let look = look_of(body.trim_ascii_start());
        let takes_text = open.in_block || Format::of(format).free_lines;
        let is_close = open.is_same_write(layers.stamp) && layers.content.starts_with(open.margin);
        let joins = match look {
            _ if open.last_piece.is_none() && format == 0 && open.tail.len() == margin_of(open.tail) => false,
            Look::Trace if peeled.header().is_some_and(|(own_format, _)| is_crash(own_format)) => {
                is_close && self.logs_exception(&open)
            }
            Look::Trace => true,
            Look::Blank => open.in_block || self.goes_on_after_blank(&open)?,
            _ if is_indented => (takes_text || open.has_trace) && is_close,
            // What follows a Python stack names the exception.
            Look::Other if !takes_text => open.has_trace && open.tail.starts_with(b"  ") && is_close,
            _ if !(takes_text && is_close) || look == Look::Foreign => false,
            Look::Sentence if !open.vouched && !invites_more(open.tail) => {
                open.vouched = self.header_follows(&open)?;
                open.vouched
            }
            _ => true,
        };
        open.has_trace |= look == Look::Trace;
        Ok(joins.then_some((open, body)))
    }

    /// Whether a Python traceback after this record was logged with it, as against ending the program.
    fn logs_exception(&self, open: &Open<'a>) -> bool {
        let record = &self.records[open.record as usize];
        let format = Format::of(record.format);
        if open.has_trace {
            // The sentences that chain exceptions.
            return invites_more(open.tail);
        }
        let is_logger = record.format != 0 && (format.free_lines || !format.keyed);
        is_logger
            && (record.header.level >= Level::Error
                || invites_more(open.tail)
                || speaks_of_failure(record.header.message))
    }

    /// Blank lines separate goroutines, chained exceptions and the parts of an indented listing, but
    /// end any other message.
    fn goes_on_after_blank(&mut self, open: &Open<'a>) -> Result<bool, NeedsMore> {
        const MOST_BLANK_LINES: usize = 3;
        let (mut ahead, mut blank_lines) = (self.lines, 1);
        while let Some(line) = ahead.next(&mut self.context)?.filter(|line| open.is_near(line.extent.first_line)) {
            let layers = Layers::of(line.text, &mut self.context);
            if layers.lane != open.lane {
                continue;
            }
            let Some(body) = open.without_margin(layers.content) else { break };
            match look_of(body.trim_ascii_start()) {
                Look::Blank if blank_lines < MOST_BLANK_LINES => blank_lines += 1,
                look => {
                    // Spring and Node put a blank line before the exception.
                    let format = Format::of(self.records[open.record as usize].format);
                    let is_thrown = matches!(format.name, "java" | "crash") && is_exception(body);
                    let is_indented = |line: &[u8]| matches!(line.first(), Some(b' ' | b'\t'));
                    let is_in_listing = format.free_lines
                        && look != Look::Blank
                        && open.last_piece.is_some()
                        && (is_indented(open.tail) && is_indented(body))
                        && open.is_same_write(layers.stamp);
                    let goes_on = (look == Look::Trace || is_thrown || is_in_listing)
                        && !layers.has_firm_header(&mut self.context);
                    // That line may yet start a record, and a block that ended before it would be read differently.
                    let record = &mut self.records[open.record as usize];
                    record.reach = record.reach.max(if goes_on { line.extent.end } else { 0 });
                    return Ok(goes_on);
                }
            }
        }
        Ok(false)
    }

    /// Prose is part of a message when the log goes on after it, and is the page around a paste when it does not.
    fn header_follows(&mut self, open: &Open<'a>) -> Result<bool, NeedsMore> {
        let (mut ahead, mut after_blank) = (self.lines, false);
        loop {
            let Some(line) = ahead.next(&mut self.context)? else {
                if ahead.ending == Ending::Cut {
                    return Ok(true);
                }
                // Past every cut, so that the file's last block holds all of this.
                ahead.position += 1;
                break;
            };
            let layers = Layers::of(line.text, &mut self.context);
            let look = look_of(layers.body());
            if look == Look::Trace || layers.has_firm_header(&mut self.context) {
                return Ok(true);
            }
            if look == Look::Foreign || (after_blank && look != Look::Blank) || !open.is_near(line.extent.first_line) {
                break;
            }
            after_blank |= look == Look::Blank;
        }
        let record = &mut self.records[open.record as usize];
        record.reach = record.reach.max(ahead.position as u32);
        Ok(false)
    }
}

impl<'a> Open<'a> {
    pub(super) fn is_near(&self, line: u32) -> bool {
        line <= self.last_line + JOIN_DISTANCE
    }

    /// The lines of one write get their stamps at almost the same moment.
    fn is_same_write(&self, stamp: Option<Stamp>) -> bool {
        self.stamp.zip(stamp).is_none_or(|(before, now)| (now.wall() - before.wall()).abs() <= SECOND)
    }

    /// `None` for a line outside the record's quoting.
    fn without_margin(&self, content: &'a [u8]) -> Option<&'a [u8]> {
        let shared = content.iter().zip(self.margin).take_while(|(a, b)| a == b).count();
        (shared >= self.margin.trim_ascii_end().len()).then(|| &content[shared..])
    }

    /// A later line of a journal entry: no envelope, and spaces in its place.
    fn hanging_line(&self, layers: &Layers<'a>) -> Option<&'a [u8]> {
        let indent = usize::from(self.hanging_indent);
        let margin = &layers.content[..layers.margin];
        let quoting = margin.iter().rposition(|&byte| byte == b'>').filter(|&at| at < indent);
        let start = quoting.map_or(0, |at| at + 1);
        let spaces = margin.get(start..start + indent).filter(|_| indent > 0 && layers.lane != self.lane)?;
        spaces.iter().all(|&byte| byte == b' ').then(|| &layers.content[start + indent..])
    }
}
