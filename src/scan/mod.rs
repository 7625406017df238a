//! The heavy reading, in jobs that any worker can run.

use serde::{Deserialize, Serialize};

use crate::api::BlobId;

/// The bytes `start..end` of a blob.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub blob: BlobId,
    pub start: u64,
    pub end: u64,
}

/// Jobs and outputs cross between workers as postcard bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {}

impl Job {
    /// The bytes to feed, one span after another. The scanner can stop well before the end of the last.
    pub fn spans(&self) -> Vec<Span> {
        todo!()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Output {}

/// Runs one job at a time, and keeps its buffers and caches for the next.
#[derive(Default)]
pub struct Scanner {}

impl Scanner {
    /// Abandons any unfinished job.
    pub fn start(&mut self, _job: Job) {
        todo!()
    }

    /// Takes the next `length` bytes, which `fill` writes into the slice. Returns whether it wants more.
    pub fn feed(&mut self, _length: usize, _fill: impl FnOnce(&mut [u8])) -> bool {
        todo!()
    }

    pub fn finish(&mut self) -> Output {
        todo!()
    }
}
