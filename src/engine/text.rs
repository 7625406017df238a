//! Reads records again from their files, since the index holds no text.

use std::collections::BTreeMap;
use std::rc::Rc;

use bumpalo::Bump;
use futures::future::try_join_all;

use super::indexing::changed;
use super::{Engine, Host, State};
use crate::api::{Failure, FailureKind, Place};
use crate::index::{Entry, RecordId};
use crate::parse::{self, Grammar, Parsed, Record};
use crate::query::Candidate;

const CACHED_BYTES: usize = 8 << 20;
const BLOCKS_AT_ONCE: usize = 32;
/// A larger block is read by itself.
const LARGE_BLOCK_BYTES: u64 = 2 << 20;

#[derive(Default)]
pub struct TextCache {
    /// By block, the most recently used last.
    blocks: Vec<(usize, Rc<Vec<u8>>)>,
    grammar: Option<Grammar>,
}

/// One record with all that is known of it.
pub struct Reading<'r, 'a> {
    pub state: &'r State,
    pub entry: Entry<'r>,
    pub parsed: &'r Parsed<'a>,
    pub record: &'r Record<'a>,
    pub candidate: Candidate<'r, 'a>,
}

impl Reading<'_, '_> {
    /// Physical lines, inclusive.
    pub fn lines(&self) -> Vec<(u32, u32)> {
        let first = self.entry.block.first_line;
        self.parsed.line_ranges(self.record).into_iter().map(|(from, to)| (first + from, first + to)).collect()
    }

    pub fn file(&self) -> &crate::index::File {
        &self.state.index.files[self.entry.block.file as usize]
    }

    pub fn written_offset(&self) -> i32 {
        self.file().calendar.offset(self.state.index.kinds.facts(self.entry.kind()).clock)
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
        let mut arena = Bump::new();
        let is_small = |block: usize| self.state().index.blocks[block].span.len() <= LARGE_BLOCK_BYTES;
        let runs: Vec<_> = by_block.chunk_by(|one, next| is_small(one.0) && is_small(next.0)).collect();
        for batch in runs.into_iter().flat_map(|run| run.chunks(BLOCKS_AT_ONCE)) {
            let texts = try_join_all(batch.iter().map(|(block, _)| self.block_text(*block, epoch))).await?;
            let grammar = self.state_at(epoch)?.grammar()?;
            let state = &*self.state();
            for ((block, wanted), bytes) in batch.iter().zip(texts) {
                let block = &state.index.blocks[*block];
                let file = &state.index.files[block.file as usize];
                let grammar = grammar.with(file.profile.clone().unwrap_or_default());
                let sections = file.sections_of(block);
                arena.reset();
                let parsed = &parse::read(&bytes, block.layout.ending, &grammar, &arena);
                if parsed.records.len() != block.kinds.count() {
                    return Err(changed());
                }
                for &at in wanted {
                    let entry = state.index.entry(records[at]);
                    let record = &parsed.records[entry.at];
                    let mut candidate = Candidate::new(parsed, &sections);
                    candidate.at(record);
                    results[at] = Some(describe(at, Reading { state, entry, parsed, record, candidate }));
                }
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

    async fn block_text(&self, block: usize, epoch: u32) -> Result<Rc<Vec<u8>>, Failure> {
        let (cached, span) = {
            let mut state = self.state_at(epoch)?;
            let cached = state.texts.blocks.iter().find(|cached| cached.0 == block).map(|cached| cached.1.clone());
            state.texts.blocks.retain(|cached| cached.0 != block);
            (cached, state.index.span_of(&state.index.blocks[block]))
        };
        let bytes = match cached {
            Some(bytes) => bytes,
            None => Rc::new(self.host.read(span).await?),
        };
        let blocks = &mut self.state_at(epoch)?.texts.blocks;
        blocks.push((block, bytes.clone()));
        // One huge record does not count, or it would push out its neighbours on the screen and they it.
        let sizes = |blocks: &[(usize, Rc<Vec<u8>>)]| blocks.iter().map(|cached| cached.1.len()).collect::<Vec<_>>();
        while sizes(blocks).iter().sum::<usize>() - sizes(blocks).into_iter().max().unwrap_or(0) > CACHED_BYTES {
            blocks.remove(0);
        }
        Ok(bytes)
    }
}

impl State {
    pub(super) fn grammar(&mut self) -> Result<Grammar, Failure> {
        let grammar = self.texts.grammar.take().map_or_else(|| Grammar::new(&self.settings.formats), Ok)?;
        Ok(self.texts.grammar.insert(grammar).clone())
    }
}
