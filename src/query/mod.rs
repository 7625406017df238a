//! The query language.

mod syntax;
mod write;

pub use syntax::*;
pub use write::*;
