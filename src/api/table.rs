//! The answer to `| stats`.

use serde::{Deserialize, Serialize};

use super::Unit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The fields after `by`.
    pub keys: Vec<String>,
    /// The aggregates as written, such as `p99(latency)`.
    pub measures: Vec<(String, Unit)>,
    /// By the first measure, largest first.
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    /// Empty where the records lack the field.
    pub keys: Vec<String>,
    /// `None` where no record has a value to aggregate.
    pub measures: Vec<Option<f64>>,
    /// Selects this group among the table's records.
    pub query: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TablePage {
    pub table: Table,
    /// Rows before the limit.
    pub total: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableOrder {
    /// The keys, then the measures, from 0.
    pub column: usize,
    pub descending: bool,
}
