//! The heavy reading, in jobs that any worker can run.

mod census;
mod columns;
mod fetch;
mod indexer;
mod job;
mod kind;
mod kinds;
mod packed;
mod quantities;
mod search;
mod visitor;

use std::rc::Rc;

use bumpalo::Bump;

pub(crate) use census::{BIN_EDGES, Census, MAX_FIELDS, MAX_VALUE_BYTES, MAX_VALUES, Numbers};
pub(crate) use columns::{Column, Labels, Wanted};
pub(crate) use fetch::{Fetch, Fetched};
pub(crate) use indexer::MAX_RECORD_BYTES;
pub(crate) use job::*;
pub use job::{Job, Output};
pub(crate) use kind::{Clock, Dating, Kind, Traits};
pub(crate) use packed::{FirstLines, Packed};
pub(crate) use quantities::Quantities;
pub(crate) use search::records_of_lines;

use crate::api::Settings;
use crate::classify::{RuleBook, active_rules};
use crate::parse::{Grammar, Profile};
use indexer::Indexer;
use visitor::{BlockText, Visitor};

/// Runs one job at a time, and keeps its buffers and caches for the next.
#[derive(Default)]
pub struct Scanner {
    /// `buffer[start..end]` has been fed and not yet used.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    arena: Bump,
    tools: Option<Tools>,
    running: Option<Running>,
}

/// What the settings compile to.
struct Tools {
    settings: Rc<Settings>,
    grammar: Grammar,
    rules: RuleBook,
}

enum Running {
    Index(Box<Indexer>),
    Visit { blocks: std::vec::IntoIter<BlockRef>, profiles: Vec<Profile>, visitor: Visitor },
}

const LEAST_FEED_BYTES: usize = 16 << 10;
const CHECKED: &str = "the engine checks settings and terms before it sends them";

impl Scanner {
    /// Abandons any unfinished job.
    #[inline(never)]
    pub fn start(&mut self, job: Job) {
        (self.start, self.end) = (0, 0);
        let Job { settings, work } = job;
        self.tools.take_if(|tools| tools.settings != settings);
        let tools = self.tools.get_or_insert_with(|| Tools {
            grammar: Grammar::new(&settings.formats).expect(CHECKED),
            rules: RuleBook::new(&active_rules(&settings)).expect(CHECKED),
            settings,
        });
        tools.rules.forget_gates_if_many();
        self.running = Some(match work {
            Work::Index { stretches, block_bytes, known } => {
                Running::Index(Box::new(Indexer::new(stretches, block_bytes, known)))
            }
            Work::Visit { blocks, profiles, task } => {
                let visitor = Visitor::new(task).expect(CHECKED);
                Running::Visit { blocks: blocks.into_iter(), profiles, visitor }
            }
        });
    }

    /// Takes the next `length` bytes. `fill` writes those from an offset on into the slice. Returns whether it wants more.
    pub fn feed(&mut self, length: usize, mut fill: impl FnMut(usize, &mut [u8])) -> bool {
        let mut fed = 0;
        while fed < length {
            let room = self.room(length - fed);
            fill(fed, room);
            fed += room.len();
            if !self.advance() {
                return false;
            }
        }
        true
    }

    /// Only what the next block lacks, at the buffer's start, so that it is parsed from the processor's cache.
    fn room(&mut self, most: usize) -> &mut [u8] {
        let waiting = self.end - self.start;
        let wanted = match &self.running {
            Some(Running::Index(indexer)) => indexer.window(),
            Some(Running::Visit { blocks, .. }) => blocks.as_slice().first().map_or(0, |next| next.span.len() as usize),
            None => 0,
        };
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
        }
        (self.start, self.end) = (0, waiting + wanted.saturating_sub(waiting).max(LEAST_FEED_BYTES).min(most));
        if self.buffer.len() < self.end {
            self.buffer.resize(self.end, 0);
        }
        &mut self.buffer[waiting..self.end]
    }

    pub fn finish(&mut self) -> Output {
        if self.advance() {
            return Output::Short;
        }
        match self.running.take() {
            Some(Running::Index(indexer)) => Output::Indexed(indexer.finish()),
            Some(Running::Visit { visitor, .. }) => visitor.finish(),
            None => Output::Short,
        }
    }

    fn advance(&mut self) -> bool {
        let (Some(running), Some(tools)) = (&mut self.running, &mut self.tools) else { return false };
        match running {
            Running::Index(indexer) => {
                while let Some(used) = indexer.step(&self.buffer[self.start..self.end], tools, &self.arena) {
                    self.start += used;
                    self.arena.reset();
                }
                !indexer.is_done()
            }
            Running::Visit { blocks, profiles, visitor } => {
                while let Some(block) =
                    blocks.as_slice().first().filter(|b| b.span.len() as usize <= self.end - self.start)
                {
                    let bytes = &self.buffer[self.start..][..block.span.len() as usize];
                    let profile = profiles[block.profile as usize].clone();
                    let text = BlockText { bytes, block, grammar: &tools.grammar.with(profile), arena: &self.arena };
                    visitor.visit(&text);
                    self.start += bytes.len();
                    self.arena.reset();
                    blocks.next();
                }
                blocks.len() > 0
            }
        }
    }
}
