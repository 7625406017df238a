//! Reads records again from their files, since the index holds no text.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bumpalo::Bump;

use super::indexing::changed;
use super::{Engine, Host, State};
use crate::api::{Failure, FailureKind, FieldValue, Place, Row};
use crate::index::{Entry, RecordId};
use crate::parse::format::Section;
use crate::parse::{self, Grammar, Parsed, Record};
use crate::query::Candidate;

const CACHED_BYTES: usize = 8 << 20;
const BLOCKS_AT_ONCE: usize = 32;
/// A larger block holds a huge record. It is read by itself, and kept as parsed.
const LARGE_BLOCK_BYTES: u64 = 2 << 20;
const CACHED_LARGE_BYTES: usize = 128 << 20;

/// By block, the most recently used last.
#[derive(Default)]
pub struct TextCache {
    small: Vec<(usize, Rc<Vec<u8>>)>,
    large: Vec<(usize, Rc<ParsedBlock>)>,
    grammar: Option<Grammar>,
}

struct Source {
    bytes: Rc<Vec<u8>>,
    grammar: Grammar,
    sections: Vec<Section>,
    arena: Bump,
    memos: Memos,
}

self_cell::self_cell!(
    struct ParsedBlock {
        owner: Source,
        #[not_covariant]
        dependent: Parsed,
    }
);

/// What was worked out from a block's records, and lasts as long as the block is kept.
#[derive(Default)]
pub struct Memos {
    /// With the revision that they are of.
    pub rows: RefCell<(u32, Vec<Row>)>,
    pub fields: RefCell<Vec<(RecordId, Vec<FieldValue>, u32)>>,
}

/// One record with all that is known of it.
pub struct Reading<'r, 'a> {
    pub state: &'r State,
    pub entry: Entry<'r>,
    pub parsed: &'r Parsed<'a>,
    pub record: &'r Record<'a>,
    pub candidate: Candidate<'r, 'a>,
    pub memos: &'r Memos,
}

impl Reading<'_, '_> {
    /// Whether it is worth a memo.
    pub fn is_in_large_block(&self) -> bool {
        self.entry.block.span.len() > LARGE_BLOCK_BYTES
    }

    /// Physical lines, inclusive.
    pub fn lines(&self) -> Vec<(u32, u32)> {
        let first = self.entry.block.first_line;
        self.parsed.line_ranges(self.record).into_iter().map(|(from, to)| (first + from, first + to)).collect()
    }

    pub fn file(&self) -> &crate::index::File {
        &self.state.index.files[self.entry.block.file as usize]
    }
}

impl<H: Host> Engine<H> {
    /// What `describe` says of each record, in their order. It also hears the record's place in `records`.
    pub(super) async fn read_records<T>(
        &self,
        records: &[RecordId],
        mut describe: impl FnMut(usize, Reading) -> T,
    ) -> Result<Vec<T>, Failure> {
        let epoch = self.state().epoch;
        let mut by_block = BTreeMap::<usize, Vec<usize>>::new();
        records
            .iter()
            .enumerate()
            .for_each(|(at, &record)| by_block.entry(self.state().index.block_of(record)).or_default().push(at));
        let by_block: Vec<_> = by_block.into_iter().collect();
        let mut results: Vec<Option<T>> = records.iter().map(|_| None).collect();
        let is_small = |block: usize| self.state().index.blocks[block].span.len() <= LARGE_BLOCK_BYTES;
        let runs: Vec<_> = by_block.chunk_by(|one, next| is_small(one.0) && is_small(next.0)).collect();
        for batch in runs.into_iter().flat_map(|run| run.chunks(BLOCKS_AT_ONCE)) {
            let texts = self.block_texts(&Vec::from_iter(batch.iter().map(|(block, _)| *block)), epoch).await?;
            for ((block, wanted), bytes) in batch.iter().zip(texts) {
                let parsed = self.state_at(epoch)?.parsed(*block, bytes)?;
                let state = &*self.state();
                parsed.with_dependent(|Source { sections, memos, .. }, parsed| {
                    for &at in wanted {
                        let entry = state.index.entry(records[at]);
                        let record = &parsed.records[entry.at];
                        let mut candidate = Candidate::new(parsed, sections);
                        candidate.at(record);
                        results[at] = Some(describe(at, Reading { state, entry, parsed, record, candidate, memos }));
                    }
                });
            }
        }
        Ok(results.into_iter().flatten().collect())
    }

    pub(super) async fn read_record<T>(
        &self,
        place: Place,
        mut describe: impl FnMut(Reading) -> T,
    ) -> Result<T, Failure> {
        self.until_current(async || {
            let missing = || Failure::invalid(format!("There is no line {}.", place.line));
            let record = self.state().index.record_at(place).ok_or_else(missing)?;
            self.read_records(&[record], |_, reading| describe(reading)).await?.pop().ok_or_else(missing)
        })
        .await
    }

    /// Asks again where an append or a new reading took the records away in the middle of an answer.
    pub(super) async fn until_current<T>(
        &self,
        mut answer: impl AsyncFnMut() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let cancels = self.state().cancels;
        loop {
            let revision = self.state().revision;
            let result = answer().await;
            let is_stale = result.as_ref().is_err_and(|failure| failure.kind == FailureKind::Superseded);
            if !is_stale || self.state().cancels != cancels || self.state().revision == revision {
                return result;
            }
        }
    }

    async fn block_texts(&self, blocks: &[usize], epoch: u32) -> Result<Vec<Rc<Vec<u8>>>, Failure> {
        let (cached, spans) = {
            let state = self.state_at(epoch)?;
            let cached: Vec<_> = blocks.iter().map(|&block| state.texts.get(block)).collect();
            let missing = blocks.iter().zip(&cached).filter(|(_, bytes)| bytes.is_none());
            let spans = Vec::from_iter(missing.map(|(&block, _)| state.index.span_of(&state.index.blocks[block])));
            (cached, spans)
        };
        let mut read = self.host.read_all(&spans).await?.into_iter().map(Rc::new);
        let texts: Vec<_> = cached.into_iter().filter_map(|bytes| bytes.or_else(|| read.next())).collect();
        let small = &mut self.state_at(epoch)?.texts.small;
        for (&block, bytes) in blocks.iter().zip(&texts).filter(|(_, bytes)| bytes.len() as u64 <= LARGE_BLOCK_BYTES) {
            take(small, block);
            keep(small, (block, bytes.clone()), |bytes| bytes.len(), CACHED_BYTES);
        }
        Ok(texts)
    }
}

impl TextCache {
    fn get(&self, block: usize) -> Option<Rc<Vec<u8>>> {
        let large = self.large.iter().map(|(block, parsed)| (block, &parsed.borrow_owner().bytes));
        let mut all = self.small.iter().map(|(block, bytes)| (block, bytes)).chain(large);
        all.find(|cached| *cached.0 == block).map(|cached| cached.1.clone())
    }
}

fn take<T>(cache: &mut Vec<(usize, T)>, block: usize) -> Option<T> {
    Some(cache.remove(cache.iter().position(|cached| cached.0 == block)?).1)
}

fn keep<T>(cache: &mut Vec<(usize, T)>, newest: (usize, T), size: fn(&T) -> usize, room: usize) {
    cache.push(newest);
    while cache.len() > 1 && cache.iter().map(|cached| size(&cached.1)).sum::<usize>() > room {
        cache.remove(0);
    }
}

impl State {
    fn parsed(&mut self, at: usize, bytes: Rc<Vec<u8>>) -> Result<Rc<ParsedBlock>, Failure> {
        // Each joining of a record's lines adds to the arena.
        let is_lean = |kept: &Rc<ParsedBlock>| kept.borrow_owner().arena.allocated_bytes() < 8 * bytes.len();
        let parsed = match take(&mut self.texts.large, at).filter(is_lean) {
            Some(kept) => kept,
            None => self.parse(at, bytes)?,
        };
        let size = |parsed: &Rc<ParsedBlock>| parsed.borrow_owner().bytes.len();
        if size(&parsed) as u64 > LARGE_BLOCK_BYTES {
            keep(&mut self.texts.large, (at, parsed.clone()), size, CACHED_LARGE_BYTES);
        }
        Ok(parsed)
    }

    fn parse(&mut self, at: usize, bytes: Rc<Vec<u8>>) -> Result<Rc<ParsedBlock>, Failure> {
        let (grammar, block) = (self.grammar()?, &self.index.blocks[at]);
        let file = &self.index.files[block.file as usize];
        let (grammar, sections) = (grammar.with(file.profile.clone().unwrap_or_default()), file.sections_of(block));
        let source = Source { bytes, grammar, sections, arena: Bump::new(), memos: Memos::default() };
        let parsed = ParsedBlock::new(source, |source| {
            parse::read(&source.bytes, block.layout.ending, &source.grammar, &source.arena)
        });
        let is_same = parsed.with_dependent(|_, parsed| parsed.records.len()) == block.kinds.count();
        is_same.then(|| Rc::new(parsed)).ok_or_else(changed)
    }

    pub(super) fn grammar(&mut self) -> Result<Grammar, Failure> {
        let grammar = self.texts.grammar.take().map_or_else(|| Grammar::new(&self.settings.formats), Ok)?;
        Ok(self.texts.grammar.insert(grammar).clone())
    }
}
