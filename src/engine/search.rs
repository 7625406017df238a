//! Reads the blocks that a query leaves in doubt.

use std::rc::Rc;

use futures::{StreamExt, stream};

use super::indexing::changed;
use super::select::{Leaf, Plan};
use super::{Activity, Engine, Host, State};
use crate::api::{Failure, Scope};
use crate::index::{RecordId, Records, bitmap_of, records_of};
use crate::scan::{BlockRef, Hits, Output, Task, Work, records_of_lines};

impl<H: Host> Engine<H> {
    /// The records of the timeline that match `query`.
    pub(super) async fn select(&self, query: &str) -> Result<Rc<Records>, Failure> {
        self.until_current(async || {
            let plan = self.state_mut().plan(query)?;
            self.select_planned(&plan).await
        })
        .await
    }

    pub(super) async fn select_planned(&self, plan: &Plan) -> Result<Rc<Records>, Failure> {
        loop {
            let among = Rc::new(self.state().index.included());
            self.cancellable(Activity::Analysing, self.settle(plan, &among, 0, |_| ())).await?;
            // An append gives the file's last records new numbers. Another round reads only those.
            if among.is_subset(&self.state().index.included()) {
                return Ok(self.state().bounds(plan, &among).sure);
            }
        }
    }

    pub(super) async fn in_scope(&self, scope: &Scope) -> Result<Rc<Records>, Failure> {
        match scope {
            Scope::View => Ok(self.state().view.matched.clone()),
            Scope::Query(query) => self.select(query).await,
        }
    }

    /// Reads until `plan` is sure of all of `among`, starting at the record `near`. `progress` hears the share done.
    pub(super) async fn settle(
        &self,
        plan: &Plan,
        among: &Rc<Records>,
        near: RecordId,
        progress: impl Fn(f32),
    ) -> Result<(), Failure> {
        let (leaves, blocks) = {
            let state = self.state();
            let doubtful = state.doubtful(plan, among);
            let mut leaves: Vec<Rc<Leaf>> = Vec::new();
            for (leaf, _) in plan.terms() {
                let is_indexed = leaf.matcher.is_indexed();
                if !is_indexed
                    && !doubtful.is_subset(&leaf.known.borrow())
                    && !leaves.iter().any(|other| Rc::ptr_eq(other, leaf))
                {
                    leaves.push(leaf.clone());
                }
            }
            let mut blocks = state.index.blocks_holding(&doubtful);
            let before = blocks.partition_point(|&block| state.index.blocks[block].records().end <= near);
            blocks.rotate_left(before);
            (leaves, blocks)
        };
        let task = |_: &State, _: &[usize]| Task::Search(leaves.iter().map(|leaf| leaf.term.clone()).collect());
        self.visit_blocks(&blocks, task, progress, |state, blocks, output| {
            let Output::Hits(hits) = output else { return Err(changed()) };
            leaves
                .iter()
                .enumerate()
                .for_each(|(term, leaf)| state.learn(leaf, blocks, hits.iter().map(|of_block| &of_block[term])));
            Ok(())
        })
        .await
    }

    /// Runs a task on `blocks`, in jobs that start small so that the first results come soon.
    pub(super) async fn visit_blocks(
        &self,
        blocks: &[usize],
        task: impl Fn(&State, &[usize]) -> Task,
        progress: impl Fn(f32),
        mut take: impl FnMut(&State, &[usize], Output) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (epoch, workers) = (self.state().epoch, self.host.workers());
        let [least, most] =
            [self.tuning.small_job / 2, self.tuning.large_job].map(|bytes| (bytes as usize / self.tuning.block).max(1));
        let (mut rest, mut jobs) = (blocks, Vec::new());
        while !rest.is_empty() {
            let share = (rest.len() / (workers + 1)).max(4 * least);
            let size = (2 * (blocks.len() - rest.len())).min(share).clamp(least, most);
            jobs.extend(rest.split_off(..size.min(rest.len())));
        }
        let run = async |blocks| {
            let work = {
                let state = self.state_at(epoch)?;
                state.visit_work(blocks, task(&state, blocks))
            };
            Ok((blocks, self.run(work).await?))
        };
        let (mut results, mut done) = (stream::iter(jobs).map(&run).buffer_unordered(workers + 1), 0);
        while let Some(result) = results.next().await {
            let (finished, output): (&[usize], Output) = result?;
            take(&*self.state_at(epoch)?, finished, output)?;
            done += finished.len();
            if done < blocks.len() {
                progress(done as f32 / blocks.len() as f32);
            }
        }
        Ok(())
    }
}

impl State {
    #[inline(never)]
    fn visit_work(&self, blocks: &[usize], task: Task) -> Work {
        let (mut profiles, mut last_file) = (Vec::new(), None);
        let blocks = blocks.iter().map(|&block| &self.index.blocks[block]).map(|block| {
            let file = &self.index.files[block.file as usize];
            if last_file.replace(block.file) != Some(block.file) {
                profiles.push(file.profile.clone().unwrap_or_default());
            }
            BlockRef {
                span: self.index.span_of(block),
                profile: profiles.len() as u32 - 1,
                sections: file.sections_of(block),
                layout: block.layout,
            }
        });
        Work::Visit { blocks: blocks.collect(), profiles, task }
    }

    #[inline(never)]
    fn learn<'a>(&self, leaf: &Leaf, blocks: &[usize], hits: impl Iterator<Item = &'a Hits>) {
        let mut found = Vec::new();
        for (block, hits) in blocks.iter().map(|&block| &self.index.blocks[block]).zip(hits) {
            let (records, count) = (block.records(), block.kinds.count());
            match hits {
                Hits::Records(hits) => {
                    found.extend(hits.iter().map(|at| records.start + at).filter(|hit| records.contains(hit)))
                }
                Hits::Lines(lines) => {
                    found.extend(records_of_lines(lines, count, |at| block.line_of(at)).map(|at| records.start + at))
                }
            }
        }
        *leaf.known.borrow_mut() |= records_of(blocks.iter().map(|&block| &self.index.blocks[block]));
        if let Some((first, last)) = found.iter().min().zip(found.iter().max()) {
            *Rc::make_mut(&mut leaf.hits.borrow_mut()) |=
                bitmap_of(*first..last + 1, found.iter().map(|&hit| (hit, true)));
        }
    }
}
