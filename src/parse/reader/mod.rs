//! Groups lines into records.

mod belonging;
mod java_util;
mod partial;
mod pretty;
mod repeated;
mod spread;

use bumpalo::Bump;

pub use belonging::MAX_RECORD_LINES;
use partial::Ahead;
use spread::Spread;

use super::continuation::{Look, look_of};
use super::format::{Claim, Header};
use super::layers::Layers;
use super::lines::{self, Extent, Line, Lines, NeedsMore};
use super::record::Piece;
use super::stamp::Stamp;
use super::{Context, Cut, Grammar, Parsed, Record, extract};
use crate::hash::HashedMap;

/// A record's next line joins it across at most this many lines of other writers.
const JOIN_DISTANCE: u32 = 200;
/// Reading with [`Ending::More`] stops after this many records, which bounds memory however short the lines are.
pub const MAX_OPEN_RECORDS: usize = 60_000;

/// What comes after the text being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Ending {
    /// Any text: the last line and the last records may go on.
    More,
    /// A [`Cut`].
    Cut,
    File,
}

/// `bytes` starts at the start of a file or at a [`Cut`].
pub fn read<'a>(bytes: &'a [u8], ending: Ending, grammar: &'a Grammar, arena: &'a Bump) -> Parsed<'a> {
    read_up_to(if ending == Ending::More { MAX_OPEN_RECORDS } else { usize::MAX }, bytes, ending, grammar, arena)
}

/// The record at the start of `bytes`, as the first of the result, if its header shows that nothing before matters.
/// `bytes` is the rest of a block with no wraps, partial lines or interleaved records, from any of its lines on.
pub fn read_first<'a>(bytes: &'a [u8], ending: Ending, grammar: &'a Grammar, arena: &'a Bump) -> Option<Parsed<'a>> {
    Some(read_up_to(2, bytes, ending, grammar, arena))
        .filter(|parsed| parsed.records.first().is_some_and(|record| record.is_plainly_new))
}

#[inline(never)]
fn read_up_to<'a>(most: usize, bytes: &'a [u8], ending: Ending, grammar: &'a Grammar, arena: &'a Bump) -> Parsed<'a> {
    let mut reader = Reader {
        lines: Lines::new(bytes, ending, grammar.profile.is_extract),
        context: Context::new(grammar, arena),
        records: Vec::with_capacity((bytes.len() / 96).min(4096).min(most)),
        pieces: Vec::new(),
        current: None,
        other_lanes: HashedMap::default(),
        joined_ahead: Vec::new(),
    };
    let (mut end, mut peeled) = (Cut::default(), Peeled::default());
    while reader.records.len() < most {
        let Ok(true) = reader.read_line(&mut peeled) else { break };
        end = Cut { offset: reader.lines.position, records: reader.records.len(), lines: reader.lines.count };
    }
    let open = reader.other_lanes.values().chain(&reader.current).filter(|open| open.is_near(end.lines));
    let first_open = match ending {
        Ending::More => open.map(|open| open.record as usize).min().unwrap_or(0),
        _ => end.records + 1,
    };
    Parsed { records: reader.records, pieces: reader.pieces, context: reader.context, bytes, end, first_open }
}

struct Reader<'a> {
    lines: Lines<'a>,
    context: Context<'a>,
    records: Vec<Record<'a>>,
    pieces: Vec<Piece<'a>>,
    /// The record of the line before.
    current: Option<Open<'a>>,
    other_lanes: HashedMap<Open<'a>>,
    /// Starts of the lines ahead that were already joined to a partial line, last first.
    joined_ahead: Vec<u32>,
}

/// The latest record of a lane.
#[derive(Clone, Copy)]
struct Open<'a> {
    record: u32,
    lane: u64,
    /// Where it is kept while other processes of its lane write; else 0.
    process: u64,
    margin: &'a [u8],
    /// Its latest line: the text (of the latest that has any), number and envelope's stamp.
    tail: &'a [u8],
    last_line: u32,
    stamp: Option<Stamp>,
    last_piece: Option<u32>,
    hanging_indent: u16,
    /// Inside klog's `key=<` … ` >`, where even a line with a header is only text.
    in_block: bool,
    has_trace: bool,
    /// The lines up to the next header were found to belong to it.
    vouched: bool,
}

/// A written line with its partial lines joined, and its layers peeled.
#[derive(Default)]
struct Peeled<'a> {
    line: Line<'a>,
    layers: Layers<'a>,
    format: u8,
    header: Option<Header<'a>>,
    joined: Option<&'a [u8]>,
    later_extents: Vec<Extent>,
}

impl<'a> Peeled<'a> {
    fn header(&self) -> Option<(u8, Header<'a>)> {
        Some((self.format, self.header?))
    }
}

impl<'a> Reader<'a> {
    /// `peeled` is only room to work in.
    #[inline(always)]
    fn read_line(&mut self, peeled: &mut Peeled<'a>) -> Result<bool, NeedsMore> {
        if !self.lines.next_into(&mut peeled.line, &mut self.context)? {
            return Ok(false);
        }
        if self.joined_ahead.pop_if(|start| *start == peeled.line.extent.start).is_some() {
            return Ok(true);
        }
        loop {
            peeled.layers = Layers::default();
            peeled.joined = None;
            peeled.later_extents.clear();
            peeled.layers.peel(peeled.line.text, &mut self.context, |_| false);
            if peeled.layers.partial {
                self.join_partial(peeled)?;
            }
            peeled.format = peeled.layers.read_header(&mut self.context, &mut peeled.header);
            let is_read = peeled.format != 0 || peeled.joined.is_some();
            if is_read || !lines::soften_spaces(&mut peeled.line.text, &mut self.context) {
                break;
            }
        }
        let is_plainly_new = peeled.layers.margin == 0
            && matches!(peeled.header, Some(Header { claim: Claim::Sure | Claim::Likely, .. }));
        if is_plainly_new || self.proves_new(peeled)? {
            self.start_record(peeled, is_plainly_new);
        }
        Ok(true)
    }

    #[inline(never)]
    fn join_partial(&mut self, peeled: &mut Peeled<'a>) -> Result<(), NeedsMore> {
        partial::join(peeled, Ahead { lines: self.lines, taken: &self.joined_ahead }, &mut self.context)?;
        self.note_joined(peeled);
        Ok(())
    }

    fn note_joined(&mut self, peeled: &Peeled<'a>) {
        self.joined_ahead.extend(peeled.later_extents.iter().map(|extent| extent.start));
        self.joined_ahead.sort_by(|a, b| b.cmp(a));
    }

    /// Adds the line to the record that it goes on with, or else returns true.
    #[inline(never)]
    fn proves_new(&mut self, peeled: &mut Peeled<'a>) -> Result<bool, NeedsMore> {
        let spread = match peeled.joined {
            None => {
                Spread::at(&peeled.layers, Ahead { lines: self.lines, taken: &self.joined_ahead }, &mut self.context)?
            }
            Some(_) => None,
        };
        let is_new = self.lines.starts_record(&peeled.line)
            || spread.as_ref().is_some_and(|spread| spread.has_time && !peeled.layers.is_indented())
            || !self.try_to_continue(peeled)?;
        if let Some(spread) = spread.filter(|_| is_new) {
            spread.replace(peeled, &mut self.context);
            self.note_joined(peeled);
        }
        Ok(is_new)
    }

    #[inline(always)]
    fn start_record(&mut self, peeled: &mut Peeled<'a>, is_plainly_new: bool) {
        let (line, layers, format) = (&peeled.line, &peeled.layers, peeled.format);
        let header = peeled.header.get_or_insert_with(|| layers.plain_header(&self.context));
        let tagged = self.lines.tagged(line);
        if let Some(tagged) = tagged {
            header.stamp = header.stamp.map(|stamp| extract::completed(stamp, tagged).unwrap_or(stamp));
        }
        let process = repeated::process_key(layers.lane, header);
        self.switch_to(layers.lane, process);
        let margin = &layers.content[..layers.margin];
        let is_quoted = |text: &[u8]| text.trim_ascii_start().starts_with(b">");
        self.current = Some(Open {
            record: self.records.len() as u32,
            lane: layers.lane,
            process,
            margin: if format == 0 && !is_quoted(margin) { b"" } else { margin },
            tail: layers.content,
            last_line: line.extent.last_line,
            stamp: layers.stamp,
            last_piece: None,
            hanging_indent: layers.hanging_indent,
            in_block: layers.content.ends_with(b"=<"),
            has_trace: (format == 0 || !matches!(header.claim, Claim::Sure | Claim::Likely))
                && look_of(if format == 0 { layers.body() } else { header.message }) == Look::Trace,
            vouched: tagged.is_some(),
        });
        self.records.push(Record {
            header: *header,
            format,
            envelopes: layers.envelopes,
            quoted: (format != 0 || layers.is_enveloped()) && (is_quoted(line.text) || is_quoted(margin)),
            is_plainly_new,
            text: line.text,
            joined: peeled.joined,
            extent: line.extent,
            reach: line.extent.end,
            next_piece: None,
        });
        peeled.later_extents.iter().for_each(|&extent| self.append(extent, None));
    }

    /// Puts the current record aside if the next is another writer's.
    #[inline(always)]
    fn switch_to(&mut self, lane: u64, process: u64) {
        if self.current.as_ref().is_some_and(|previous| (previous.lane, previous.process) != (lane, process)) {
            self.put_aside(lane, process);
        }
    }

    #[inline(never)]
    fn put_aside(&mut self, lane: u64, process: u64) {
        let Some(previous) = &self.current else { return };
        if previous.process != process {
            if previous.process != 0 {
                self.other_lanes.insert(previous.process, *previous);
            }
            if process != 0 {
                self.other_lanes.remove(&process);
            }
        }
        if previous.lane != lane {
            self.other_lanes.insert(previous.lane, *previous);
            self.other_lanes.remove(&lane);
        }
    }

    /// Adds physical lines to the current record.
    fn append(&mut self, extent: Extent, line: Option<(&'a [u8], &'a [u8])>) {
        let Some(open) = &mut self.current else { return };
        let (record, piece) = (&mut self.records[open.record as usize], Some(self.pieces.len() as u32));
        match std::mem::replace(&mut open.last_piece, piece) {
            Some(last) => self.pieces[last as usize].next = piece,
            None => record.next_piece = piece,
        }
        record.reach = record.reach.max(extent.end);
        open.last_line = extent.last_line;
        self.pieces.push(Piece { extent, line, next: None });
    }

    fn try_to_continue(&mut self, peeled: &Peeled<'a>) -> Result<bool, NeedsMore> {
        let Some((mut open, body)) = self.record_continued_by(peeled)? else { return Ok(false) };
        open.in_block = body.ends_with(b"=<") || (open.in_block && !is_block_end(body));
        open.stamp = peeled.layers.stamp.or(open.stamp);
        if !body.is_empty() {
            open.tail = body;
        }
        self.switch_to(open.lane, open.process);
        self.current = Some(open);
        self.append(peeled.line.extent, Some((peeled.line.text, body)));
        peeled.later_extents.iter().for_each(|&extent| self.append(extent, None));
        Ok(true)
    }
}

fn is_block_end(body: &[u8]) -> bool {
    body.starts_with(b" >") || body.starts_with(b">")
}
