use std::ops::Range;

/// How a stretch of the query was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Word,
    Phrase,
    Regex,
    Field,
    Operator,
    Value,
    Keyword,
    Bracket,
}

/// The roles of a query's parts, in order, as far as it can be read. Compiles no regex.
pub fn roles(_query: &str) -> Vec<(Range<usize>, Role)> {
    todo!()
}

/// Whether the query ends in `| stats …`.
pub fn has_stats(_query: &str) -> bool {
    todo!()
}
