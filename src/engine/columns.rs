//! Gathers the values of fields, from the index or by reading.

use std::mem::DropGuard;

use super::indexing::changed;
use super::{Activity, Engine, Host, State};
use crate::api::{Failure, Progress};
use crate::index::{RecordId, Records};
use crate::scan::{Column, Output, Picks, Task, Wanted};

impl<H: Host> Engine<H> {
    /// Hands `take` some of `records` at a time, in no fixed order, with a column for each of `wanted`.
    pub(super) async fn gather(
        &self,
        records: &Records,
        wanted: &[Wanted],
        doing: &str,
        mut take: impl FnMut(&[RecordId], Vec<Column>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let unindexed: Vec<Wanted> = wanted.iter().filter(|wanted| wanted.name.indexed().is_none()).cloned().collect();
        let mut complete = |state: &State, blocks: &[usize], read: Vec<Column>| {
            let these: Vec<RecordId> =
                blocks.iter().flat_map(|&block| records.range(state.index.blocks[block].records())).collect();
            let mut read = read.into_iter();
            let columns: Vec<Column> =
                wanted.iter().filter_map(|wanted| state.column(&these, wanted).or_else(|| read.next())).collect();
            let is_whole = columns.iter().all(|column| column.codes.len() + column.quantities.len() == these.len());
            if is_whole { take(&these, columns) } else { Err(changed()) }
        };
        if unindexed.is_empty() {
            let state = self.state();
            return state
                .index
                .blocks_holding(records)
                .chunks(256)
                .try_for_each(|blocks| complete(&state, blocks, Vec::new()));
        }
        let task = |picks| Task::Columns { picks, wanted: unindexed.clone() };
        self.analyse(records, doing, task, |state, blocks, output| match output {
            Output::Columns(read) => complete(state, blocks, read),
            _ => Err(changed()),
        })
        .await
    }

    /// Runs a task on `records`, with progress. The task hears which records of each block to look at.
    pub(super) async fn analyse(
        &self,
        records: &Records,
        doing: &str,
        task: impl Fn(Picks) -> Task,
        take: impl FnMut(&State, &[usize], Output) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let task = |state: &State, blocks: &[usize]| task(state.picks(records, blocks));
        let report = |done| self.announce_analysis(Some(Progress { doing: doing.to_owned(), done }));
        // Also when this future is dropped half-way.
        let _tidy = DropGuard::new(self, |engine| engine.announce_analysis(None));
        let blocks = self.state().index.blocks_holding(records);
        self.cancellable(Activity::Analysing, self.visit_blocks(&blocks, task, report, take)).await
    }
}

impl State {
    pub(super) fn picks(&self, records: &Records, blocks: &[usize]) -> Picks {
        let picks = blocks.iter().map(|&block| self.index.blocks[block].records()).map(|all| {
            let mut picked = records.range(all.clone());
            std::iter::from_fn(|| picked.next_range())
                .map(|run| (run.start() - all.start, run.end() + 1 - all.start))
                .collect()
        });
        picks.collect()
    }

    /// `None` for a field that takes reading.
    fn column(&self, records: &[RecordId], wanted: &Wanted) -> Option<Column> {
        let (field, mut entries, mut column) = (wanted.name.indexed()?, self.index.cursor(), Column::default());
        let value = |entry| self.indexed_value(entry, field);
        // A value that all records of a kind share is looked up once.
        let mut code_of_kind = vec![None; if field.is_of_kind() { self.index.kinds.counts().len() } else { 0 }];
        for entry in records.iter().map(|&record| entries(record)) {
            if wanted.as_quantity {
                match self.indexed_quantity(entry, field) {
                    Some(quantity) => column.quantities.push(quantity),
                    None => column.push(value(entry).as_ref().map(String::as_bytes), true),
                }
            } else if let Some(&Some(code)) = code_of_kind.get(entry.kind() as usize) {
                column.codes.push(code);
            } else {
                column.push(value(entry).as_ref().map(String::as_bytes), false);
                if let Some(code) = code_of_kind.get_mut(entry.kind() as usize) {
                    *code = column.codes.last().copied();
                }
            }
        }
        Some(column)
    }

    /// Times count in seconds since the epoch.
    fn indexed_quantity(&self, entry: crate::index::Entry, field: crate::query::names::Indexed) -> Option<f64> {
        use crate::query::names::Indexed::{Level, Line, Time};
        match field {
            Time => self.index.time(entry).map(|time| time as f64 / 1e6),
            Line => Some(entry.place().line.into()),
            Level => Some((self.index.kinds.facts(entry.kind()).level as u8).into()),
            _ => None,
        }
    }
}
