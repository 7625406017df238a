//! The core of logpane. It knows no browser, does no I/O and reads no clock: a [`engine::Host`] does those for it.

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
mod user_regex;
