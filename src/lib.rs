//! The core of logpane. It knows no browser, does no I/O and reads no clock: a [`engine::Host`] does those for it.
//!
//! A program needs only [`engine`] and [`api`]. [`query`], [`inspect`] and [`time`] help to show their answers. The
//! modules that are hidden here are public for the viewer's workers and the tests, and can change in any release.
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
pub mod engine;
pub mod inspect;
pub mod query;
pub mod time;

#[doc(hidden)]
pub mod classify;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod parse;
#[doc(hidden)]
pub mod scan;
#[doc(hidden)]
pub mod sorting;
#[doc(hidden)]
pub mod source;

mod byte_set;
mod hash;
mod index;
mod user_regex;
mod vectors;
