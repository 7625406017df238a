//! The answer to `| stats`, and the orders of its rows.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::Unit;
use crate::parse::value::parse_quantity;
use crate::sorting::Arrange;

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

impl Table {
    /// The places of the rows in that order. Keys that are numbers or durations sort as such, and rows without a
    /// value come last.
    pub fn ordered(&self, TableOrder { column, descending }: TableOrder) -> Vec<usize> {
        let value = |row: &TableRow| match row.keys.get(column) {
            Some(key) => parse_quantity(key.as_bytes()),
            None => *row.measures.get(column - row.keys.len())?,
        };
        let values: Vec<_> = self.rows.iter().map(value).collect();
        let text = |index: usize| self.rows[index].keys.get(column).filter(|key| !key.is_empty());
        let rank = |index: usize| (values[index].is_none(), text(index).is_none());
        let mut order: Vec<_> = (0..self.rows.len()).collect();
        order.arrange_by(|&a, &b| {
            let by_number = values[a].zip(values[b]).map_or(Ordering::Equal, |(a, b)| a.total_cmp(&b));
            let rising = by_number.then_with(|| text(a).cmp(&text(b)));
            rank(a).cmp(&rank(b)).then(if descending { rising.reverse() } else { rising })
        });
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_sort_as_numbers_and_missing_values_come_last() {
        let row = |(key, measure): (&str, _)| TableRow {
            keys: vec![key.into()],
            measures: vec![measure],
            query: String::new(),
        };
        let rows = [("", Some(3.0)), ("10", None), ("b", Some(1.0)), ("9", Some(2.0)), ("a", Some(5.0))];
        let table = Table { rows: rows.map(row).into(), ..Table::default() };
        assert_eq!(table.ordered(TableOrder { column: 0, descending: false }), [3, 1, 4, 2, 0]);
        assert_eq!(table.ordered(TableOrder { column: 1, descending: false }), [2, 3, 0, 4, 1]);
        assert_eq!(table.ordered(TableOrder { column: 1, descending: true }), [4, 0, 3, 2, 1]);
    }
}
