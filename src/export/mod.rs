//! Turns records into something to share.

pub mod mask;
