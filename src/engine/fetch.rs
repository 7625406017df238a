//! Has the scan workers read many records, which can lie all over the log.

use super::indexing::changed;
use super::{Engine, Host, State};
use crate::api::Failure;
use crate::index::{Block, Entry, RecordId, bitmap_of};
use crate::scan::{Fetch, Fetched, Output, Task};
use crate::sorting::Arrange;

/// Roughly how much text a page of an answer holds, and how much of the log is read for it at most.
pub const FETCHED_BYTES: u64 = 12 << 20;
const VISITED_BYTES: u64 = 384 << 20;

impl<H: Host> Engine<H> {
    /// Hands `take` each of `records` in the order of their numbers, with its place in `records`.
    pub(super) async fn fetch(
        &self,
        records: &[RecordId],
        what: Fetch,
        take: &mut dyn FnMut(&State, usize, Entry, Fetched),
    ) -> Result<(), Failure> {
        let (Some(first), Some(last)) = (records.iter().min(), records.iter().max()) else { return Ok(()) };
        let wanted = bitmap_of(*first..last + 1, records.iter().map(|&record| (record, true)));
        let blocks = self.state().index.blocks_holding(&wanted);
        let task = |state: &State, blocks: &[usize]| Task::Fetch(state.picks(&wanted, blocks), what.clone());
        let mut jobs = Vec::new();
        let keep = |_: &State, blocks: &[usize], output| {
            let Output::Fetched(fetched) = output else { return Err(changed()) };
            jobs.push((blocks[0], fetched));
            Ok(())
        };
        self.visit_blocks(&blocks, task, |_| (), keep).await?;
        if jobs.iter().map(|job| job.1.len()).sum::<usize>() != records.len() {
            return Err(changed());
        }
        jobs.arrange_by_key(|job| job.0);
        let mut places: Vec<usize> = (0..records.len()).collect();
        places.arrange_by_key(|&at| records[at]);
        let state = &*self.state();
        let mut entry_of = state.index.cursor();
        for (at, fetched) in places.into_iter().zip(jobs.into_iter().flat_map(|job| job.1)) {
            take(state, at, entry_of(records[at]), fetched);
        }
        Ok(())
    }
}

/// What `count` of a block's records take up, on average.
pub fn share_of(block: &Block, count: u64) -> u64 {
    (block.span.len() * count).div_ceil(block.records().len() as u64)
}

/// What fetching them counts towards a page's [`FETCHED_BYTES`].
pub fn cost_of(block: &Block, count: u64) -> u64 {
    share_of(block, count) + block.span.len() / (VISITED_BYTES / FETCHED_BYTES)
}
