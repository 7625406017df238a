//! The workers. The page starts one for the engine, which starts a pool of scan workers and talks to them directly.

mod engine;
mod extraction;
mod host;
mod intake;
mod live;
pub(crate) mod peer;
mod pool;
mod reading;
mod rehearsal;
mod scan;
mod serve;
mod store;
mod unpacking;
pub(crate) mod wire;

use self::peer::Role;

/// The `main` of every worker.
pub fn start() {
    serve::report_panics();
    if serve::scope().name() == Role::Engine.name() {
        engine::start();
    } else {
        scan::start();
    }
}
