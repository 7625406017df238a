//! The core of logpane. It knows no browser, does no I/O and reads no clock: a [`engine::Host`] does those for it.
//!
//! A program needs only [`engine`] and [`api`]. The other public modules are for the workers, the page and the tests.
//!
//! ```
//! use futures::executor::block_on;
//! use logpane::api::{Reply, Request};
//! use logpane::engine::{Engine, MemoryHost};
//!
//! let log = b"I0309 14:05:07.000000 1 shelf.go:88] ready\nE0309 14:05:08.000000 1 sync.go:41] no such bin\n";
//! let engine = Engine::new(MemoryHost::default());
//! let inputs = vec![engine.host().input("shelf.log", log, 1_710_000_000_000_000)];
//! block_on(engine.handle(Request::Open { inputs, replace: true }))?;
//!
//! let request = Request::Records { query: "is:problem".into(), offset: 0, limit: 10 };
//! let Reply::Records(found) = block_on(engine.handle(request))? else { unreachable!() };
//! assert_eq!(found.records[0].message, "no such bin");
//! assert_eq!(found.records[0].time.as_deref(), Some("2024-03-09T14:05:08.000000Z"));
//! # Ok::<(), logpane::api::Failure>(())
//! ```

pub mod api;
pub mod classify;
pub mod engine;
pub mod export;
pub mod hash;
mod index;
pub mod inspect;
pub mod parse;
pub mod query;
pub mod scan;
pub mod sorting;
pub mod source;
pub mod time;
mod user_regex;
