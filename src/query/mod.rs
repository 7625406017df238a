//! The query language: its syntax, the meaning of each term, and how to write exact queries.

mod folded;
mod matcher;
pub mod names;
mod row_order;
mod stats_syntax;
mod syntax;
mod term;
mod text;
mod tree;
mod write;

pub(crate) use folded::fold_case;
pub use matcher::{Candidate, Matcher, ValueTest, parse_time};
pub use row_order::row_order;
pub use syntax::{Role, has_stats, parse, roles};
pub use text::TextFinder;
pub use tree::*;
pub use write::*;
