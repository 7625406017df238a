//! Cuts stretches of files into blocks of whole records, and each block into columns.

use bumpalo::Bump;

use super::kinds::KindTable;
use super::{FirstLines, Indexed, IndexedStretch, KnownKinds, Layout, RawBlock, Stretch, Tools};
use crate::hash::hash_bytes;
use crate::parse::format::Section;
use crate::parse::{self, Cut, Ending, Grammar, MAX_OPEN_RECORDS, MAX_RECORD_FIELDS, PROFILE_BYTES, Parsed};

/// A longer record is cut in two at a line end, and a longer line ends the reading of its file.
pub const MAX_RECORD_BYTES: usize = 256 << 20;

pub struct Indexer {
    waiting: std::vec::IntoIter<Stretch>,
    block_bytes: usize,
    current: Option<Progress>,
    kinds: KindTable,
    done: Vec<IndexedStretch>,
}

struct Progress {
    stretch: Stretch,
    grammar: Option<Grammar>,
    /// The blob offset of the next unused byte: always a cut.
    position: u64,
    /// How much to read in search of the next cut. It doubles while none is found.
    window: usize,
    lines: u32,
    /// Only the bytes up to the next stretch are left, and they are of no use.
    is_over: bool,
    result: IndexedStretch,
}

impl Indexer {
    pub fn new(stretches: Vec<Stretch>, block_bytes: usize, known: KnownKinds) -> Self {
        Self {
            waiting: stretches.into_iter(),
            block_bytes,
            current: None,
            kinds: KindTable::new(known),
            done: Vec::new(),
        }
    }

    pub fn is_done(&self) -> bool {
        self.current.is_none() && self.waiting.len() == 0
    }

    /// About how many bytes its next step needs.
    pub fn window(&self) -> usize {
        self.current.as_ref().map_or(self.block_bytes, |progress| progress.window)
    }

    pub fn finish(self) -> Indexed {
        Indexed { kinds: self.kinds.into_kinds(), stretches: self.done }
    }

    /// Returns how many of the bytes it is done with, or `None` when it needs more or has finished.
    #[inline(never)]
    pub fn step(&mut self, available: &[u8], tools: &mut Tools, arena: &Bump) -> Option<usize> {
        let Some(progress) = &mut self.current else {
            let stretch = self.waiting.next()?;
            let grammar = stretch.profile.clone().map(|profile| tools.grammar.with(profile));
            let (position, window) = (stretch.span.start, self.block_bytes);
            let result = IndexedStretch { start: position, ..IndexedStretch::default() };
            self.current = Some(Progress { stretch, grammar, position, window, lines: 0, is_over: false, result });
            return Some(0);
        };
        let left = progress.stretch.span.end - progress.position;
        let available = &available[..left.min(available.len() as u64) as usize];
        let is_all = available.len() as u64 == left;
        if left == 0 || (progress.is_over && self.waiting.len() == 0) {
            let Progress { result, grammar, .. } = self.current.take()?;
            let (profile, kinds) = (grammar.unwrap_or_default().profile, self.kinds.end_stretch());
            self.done.push(IndexedStretch { profile, kinds, ..result });
            return Some(0);
        }
        if progress.is_over {
            progress.position += available.len() as u64;
            return Some(available.len()).filter(|used| *used > 0);
        }
        let Some(grammar) = progress.grammar.clone() else {
            (is_all || available.len() >= PROFILE_BYTES).then_some(())?;
            let grammar = tools.grammar.fitted_to(available);
            progress.is_over = grammar.profile.binary && progress.stretch.skip_if_binary;
            progress.grammar = Some(grammar);
            return Some(0);
        };
        (is_all || available.len() >= progress.window).then_some(())?;
        let window = &available[..available.len().min(progress.window)];
        let Some((parsed, cut, ending)) = progress.next_block(window, window.len() as u64 == left, &grammar, arena)
        else {
            return Some(0);
        };
        if progress.position < progress.stretch.from {
            progress.result.start += cut.offset as u64;
        } else {
            let layout = Layout { ending, fidelity: parsed.fidelity(), interleaved: parsed.is_interleaved() };
            let records = &parsed.records[..cut.records];
            let (kinds, walls) =
                self.kinds.columns(&parsed, records, &mut tools.rules, progress.lines, &mut progress.result.sightings);
            let sections = records.iter().filter_map(|record| Section::opened_by(record, &parsed));
            progress
                .result
                .sections
                .extend(sections.map(|section| Section { line: progress.lines + section.line, ..section }));
            // A field takes three bytes at least, so this is only for a block with a huge record.
            progress.result.lost_fields |= cut.offset > 3 * MAX_RECORD_FIELDS && parsed.has_too_many_fields(records);
            progress.lines += cut.lines;
            progress.result.blocks.push(RawBlock {
                length: cut.offset as u32,
                lines: cut.lines,
                layout,
                checksum: if ending == Ending::File { hash_bytes(0, window) } else { 0 },
                kinds,
                walls,
                first_lines: FirstLines::new(records.iter().map(|record| record.first_line())),
            });
        }
        progress.position += cut.offset as u64;
        progress.window = self.block_bytes;
        progress.is_over = progress.position >= progress.stretch.stop || self.kinds.is_crowded();
        Some(cut.offset)
    }
}

impl Progress {
    /// The records at the window's start and the cut after them, unless it takes a larger window to find one.
    fn next_block<'a>(
        &mut self,
        window: &'a [u8],
        ends_file: bool,
        grammar: &'a Grammar,
        arena: &'a Bump,
    ) -> Option<(Parsed<'a>, Cut, Ending)> {
        let goal = if self.position < self.stretch.from { self.stretch.from } else { self.stretch.stop };
        let best_cut = |parsed: &Parsed| {
            let mut best = None;
            for cut in parsed.cuts().filter(|cut| cut.records > 0) {
                best = Some(cut);
                if self.position + cut.offset as u64 >= goal {
                    break;
                }
            }
            best
        };
        // Even at the file's end, so that its last block holds only what an append can change.
        let parsed = parse::read(window, Ending::More, grammar, arena);
        if let Some(cut) = best_cut(&parsed) {
            return Some((parsed, cut, Ending::Cut));
        }
        let (read, is_crowded) = (parsed.end(), parsed.records.len() >= MAX_OPEN_RECORDS);
        drop(parsed);
        let (length, ending) = if ends_file && !is_crowded {
            (window.len(), Ending::File)
        } else if window.len() < MAX_RECORD_BYTES && !is_crowded {
            self.window = (2 * self.window).min(MAX_RECORD_BYTES);
            return None;
        } else if read.offset > 0 {
            self.result.split_record = true;
            (read.offset, Ending::Cut)
        } else {
            (self.result.gave_up, self.is_over) = (true, true);
            return None;
        };
        let parsed = parse::read(&window[..length], ending, grammar, arena);
        let cut = parsed.end();
        Some((parsed, cut, ending))
    }
}
