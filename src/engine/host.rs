//! What the engine needs from the world around it.

use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::api::{BlobId, Failure, Input, Member, Span, Status, Warning};
use crate::scan::{Job, Output};

/// Reads bytes, runs jobs and tells the time. Dropping one of its futures cancels that work.
#[expect(async_fn_in_trait, reason = "the engine runs on one thread")]
pub trait Host {
    /// How many jobs run at once; further ones queue in order of arrival.
    fn workers(&self) -> usize;

    /// Milliseconds on any steady clock.
    fn now(&self) -> f64;

    async fn read(&self, span: Span) -> Result<Vec<u8>, Failure>;

    /// For a host that reads many spans more cheaply together.
    async fn read_all(&self, spans: &[Span]) -> Result<Vec<Vec<u8>>, Failure> {
        try_join_all(spans.iter().map(|&span| self.read(span))).await
    }

    /// Feeds the bytes of [`Job::spans`] to a [`crate::scan::Scanner`] on a scan worker.
    async fn run(&self, job: Job) -> Result<Output, Failure>;

    /// Turns inputs into files of UTF-8 text, in order: decompresses, opens archives and transcodes. A plain input
    /// comes back as it is. `report` hears how far it has got.
    async fn unpack(&self, inputs: Vec<Input>, report: &dyn Fn(Unpacking)) -> Result<Unpacked, Failure>;

    /// The engine will not read any other blob of earlier inputs again.
    fn keep_only(&self, blobs: &[BlobId]);

    fn announce(&self, status: Status);
}

/// How far [`Host::unpack`] has got.
pub enum Unpacking {
    /// The share that is done.
    Done(f32),
    /// The start of the result, which can be read already. The last of these may grow.
    Members(Vec<Member>),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unpacked {
    pub members: Vec<Member>,
    pub warnings: Vec<Warning>,
}
