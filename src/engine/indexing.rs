//! Deals the unread parts of files out to the scan workers, and adds their results to the index in order.

use std::collections::VecDeque;
use std::pin::pin;

use futures::future::maybe_done;
use futures::{StreamExt, stream};

use super::{Engine, Host, apart};
use crate::api::{Failure, FailureKind, FileId, Span, WarningKind};
use crate::index::{File, JobKinds, MAX_RECORDS};
use crate::parse::{Ending, MAX_RECORD_LINES};
use crate::scan::{Indexed, Job, KnownKinds, MAX_RECORD_BYTES, Output, Stretch, Work};

/// Sizes in bytes. They change the speed, and never the result.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// What is read again to show one record.
    pub block: usize,
    /// A file up to this size is one stretch; of a larger one, a quarter of it comes first, for the first screen.
    pub small_job: u64,
    /// Starting a stream is costly, so jobs are long.
    pub large_job: u64,
    /// How far before its part a job starts reading, to fall into step with the records.
    pub run_up: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { block: 128 << 10, small_job: 4 << 20, large_job: 96 << 20, run_up: 64 << 10 }
    }
}

pub(super) type Batch = Vec<(FileId, Stretch)>;

impl<H: Host> Engine<H> {
    /// Enough to keep every worker busy, though results are taken in order.
    pub(super) fn most_jobs(&self) -> usize {
        self.host.workers() * 3 / 2
    }

    /// Runs `at_once` jobs at a time. The starts of files come first, since the reading of the rest depends on them.
    pub(super) async fn index_unread(&self, at_once: usize) -> Result<(), Failure> {
        loop {
            let batches = {
                let files = &self.state().index.files;
                Some(self.plan_starts(files))
                    .filter(|starts| !starts.is_empty())
                    .unwrap_or_else(|| self.plan_rests(files, at_once))
            };
            if batches.is_empty() {
                return Ok(());
            }
            self.index_batches(batches, at_once).await?;
        }
    }

    /// Ends with the first job that ends early, since those after it no longer fit.
    async fn index_batches(&self, batches: Vec<Batch>, at_once: usize) -> Result<(), Failure> {
        let mut results = stream::iter(batches).map(|batch| self.run_batch(batch)).buffered(at_once).fuse();
        let mut early = VecDeque::new();
        while let Some(result) = stream::iter(early.pop_front()).chain(&mut results).next().await {
            let (batch, indexed) = result?;
            let last = batch.last().map(|(id, stretch)| (*id as usize, stretch.stop));
            if let Some(again) = self.commit(batch, indexed) {
                // Later jobs keep their workers until they are polled, and this one waits for a worker.
                let mut again = pin!(maybe_done(self.run_batch(again)));
                early.extend(results.by_ref().take_until(&mut again).collect::<Vec<_>>().await);
                again.as_mut().await;
                let (batch, indexed) = again.take_output().ok_or_else(Failure::superseded)??;
                self.commit(batch, indexed);
            }
            self.report_indexing();
            let files = &self.state().index.files;
            if last.is_some_and(|(id, stop)| !files[id].stopped && files[id].indexed_to < stop) {
                break;
            }
        }
        Ok(())
    }

    fn report_indexing(&self) {
        let (done, total) = self.state().index.files.iter().fold((0, 1), |(done, total), file| {
            (done + file.indexed_to - file.member.span.start, total + file.member.span.len())
        });
        if self.state().index.files.last().is_some_and(|file| file.ready_to.is_some()) {
            self.announce_if_due();
        } else if self.state().index.files.iter().any(File::is_pending) {
            self.report_loading("Indexing", done as f32 / total as f32);
        }
    }

    /// Small files share a job, and later jobs are longer. A stretch that stops before its file's end must be the last
    /// of its job.
    fn plan_starts(&self, files: &[File]) -> Vec<Batch> {
        let (mut batches, mut room) = (Vec::<Batch>::new(), 0);
        for (id, file) in (0..).zip(files).filter(|(_, file)| file.is_pending() && file.profile.is_none()) {
            let span = file.member.span;
            let stop =
                if span.len() <= self.tuning.small_job { span.end } else { span.start + self.tuning.small_job / 4 };
            if room == 0 {
                room = self.tuning.small_job * (1 + batches.len() as u64 / 8).min(4);
                batches.push(Vec::new());
            }
            let stretch = Stretch { span, from: span.start, stop, profile: None, skip_if_binary: files.len() > 1 };
            batches.last_mut().into_iter().for_each(|batch| batch.push((id, stretch.clone())));
            room = if stop < span.end { 0 } else { room.saturating_sub(span.len()) };
        }
        batches
    }

    /// Jobs shrink towards the end, so that the workers finish together.
    fn plan_rests(&self, files: &[File], at_once: usize) -> Vec<Batch> {
        let pending = || (0..).zip(files).filter(|(_, file)| file.is_pending());
        let mut left: u64 = pending().map(|(_, file)| file.readable_end() - file.indexed_to).sum();
        let mut batches = Vec::new();
        for (id, file) in pending() {
            let (span, mut from) = (file.member.span, file.indexed_to);
            while from < file.readable_end() {
                let length = (left / at_once as u64).min(self.tuning.large_job).max(2 * self.tuning.small_job);
                let stop = file.readable_end().min(from + length);
                let start = from.saturating_sub(self.tuning.run_up).max(file.indexed_to);
                let profile = file.profile.clone();
                batches.push(vec![(
                    id,
                    Stretch { span: Span { start, ..span }, from, stop, profile, skip_if_binary: false },
                )]);
                left -= stop - from;
                from = stop;
            }
        }
        batches
    }

    pub(super) async fn run_batch(&self, batch: Batch) -> Result<(Batch, Indexed), Failure> {
        if batch.iter().all(|(id, _)| self.state().index.files[*id as usize].stopped) {
            return Ok((batch, Indexed::default()));
        }
        let stretches = batch.iter().map(|(_, stretch)| stretch.clone()).collect();
        let known = {
            let index = &self.state().index;
            match &batch[..] {
                [(id, only)] => index.kinds.known(only.from <= index.files[*id as usize].indexed_to),
                _ => KnownKinds { room: None, ..index.kinds.known(true) },
            }
        };
        match self.run(Work::Index { stretches, block_bytes: self.tuning.block, known }).await? {
            Output::Indexed(indexed) => Ok((batch, indexed)),
            _ => Err(changed()),
        }
    }

    pub(super) async fn run(&self, work: Work) -> Result<Output, Failure> {
        let settings = self.state().settings.clone();
        apart(self.host.run(Job { settings, work })).await
    }

    /// Returns what must be read again because its run-up ended inside a long record.
    #[inline(never)]
    pub(super) fn commit(&self, batch: Batch, indexed: Indexed) -> Option<Batch> {
        let index = &mut self.state_mut().index;
        let mut kinds = JobKinds::new(indexed.kinds);
        for ((id, asked), stretch) in batch.into_iter().zip(indexed.stretches) {
            let is_full = index.is_full();
            let file = &mut index.files[id as usize];
            if is_full {
                file.warn(
                    WarningKind::Limit,
                    format!("Reading stopped at the limit of {} million records.", MAX_RECORDS / 1_000_000),
                );
                file.stopped = true;
            }
            if file.stopped || file.indexed_to >= asked.stop {
                continue;
            }
            if stretch.start != file.indexed_to {
                let from = file.indexed_to;
                return Some(vec![(id, Stretch { span: Span { start: from, ..asked.span }, from, ..asked })]);
            }
            // Text that is yet to come can lengthen the last record, and other files decide whether a binary is read.
            let is_at_end = stretch.blocks.last().is_some_and(|last| last.layout.ending == Ending::File);
            if file.ready_to.is_some() && (is_at_end || stretch.profile.binary) {
                file.ready_to = Some(file.indexed_to);
                continue;
            }
            let (split_record, lost_fields, gave_up) = (stretch.split_record, stretch.lost_fields, stretch.gave_up);
            let is_too_tall = stretch.blocks.iter().any(|block| block.has_record_of(MAX_RECORD_LINES));
            file.stopped = gave_up || (asked.skip_if_binary && stretch.profile.binary);
            index.commit(id, stretch, &mut kinds);
            let (file, limit) = (&mut index.files[id as usize], MAX_RECORD_BYTES >> 20);
            if split_record {
                file.warn(
                    WarningKind::Limit,
                    format!("A record is shown in parts: the limit is {limit} MiB, with the lines among its own."),
                );
            }
            if lost_fields {
                let limit = crate::parse::MAX_RECORD_FIELDS / 1000;
                let message = format!(
                    "A record has more fields than the limit of {limit},000. Its later keys are found only as text."
                );
                file.warn(WarningKind::Limit, message);
            }
            if is_too_tall {
                let limit = MAX_RECORD_LINES / 1_000_000;
                file.warn(
                    WarningKind::Limit,
                    format!("A record is shown in parts: the limit is {limit} million lines."),
                );
            }
            if gave_up {
                file.warn(
                    WarningKind::Limit,
                    format!("Reading stopped at line {}, which is over the limit of {limit} MiB.", file.lines + 1),
                );
            }
        }
        None
    }
}

pub(super) fn changed() -> Failure {
    Failure::new(FailureKind::Changed, "The file has changed since it was opened.")
}
