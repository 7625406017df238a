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
pub(crate) use matcher::{Candidate, ValueTest};
pub use matcher::{Matcher, parse_time};
pub use row_order::row_order;
pub use syntax::{Role, has_stats, parse, roles};
pub(crate) use text::TextFinder;
pub(crate) use tree::{Aggregate, Measure, Query, RegexSource, Stats, fault};
pub use tree::{Comparison, Expr, Located, Term, Test};
pub(crate) use write::as_value;
pub use write::{both, equals, escaped_for_regex, exact_name, negated, of_levels, quoted, short_time, time_range};
