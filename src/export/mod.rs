//! Turns records into something to share.

pub mod csv;
pub mod markup;
pub mod mask;
pub(crate) mod redact;
