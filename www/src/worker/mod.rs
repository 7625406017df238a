//! The workers. The page starts one for the engine, which starts a pool of scan workers and talks to them directly.

mod engine;
mod reading;
mod scan;

use crate::wire::peer::Role;
use crate::wire::serve;

/// The `main` of every worker.
pub fn start() {
    serve::report_panics();
    if serve::scope().name() == Role::Engine.name() {
        engine::start();
    } else {
        scan::start();
    }
}
