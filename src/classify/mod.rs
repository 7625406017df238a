//! What a record is about: its shape, the rule that knows it, and the pattern that it shares with others.

mod built_in;
pub mod patterns;
mod phrase_finder;
mod rule_book;
pub mod shape;
mod subject;

pub use built_in::built_in_rules;
pub use rule_book::{RuleBook, active_rules};
