//! Owns the index and answers requests.

mod host;

pub use host::{Host, Member, Unpacked};

use crate::api::{Failure, Reply, Request};

pub struct Engine<H> {
    _host: H,
}

impl<H: Host> Engine<H> {
    pub fn new(host: H) -> Self {
        Self { _host: host }
    }

    /// Many calls can be under way at once.
    pub async fn handle(&self, _request: Request) -> Result<Reply, Failure> {
        todo!()
    }
}
