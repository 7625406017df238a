//! Sorts the answer to `| stats` by one of its columns.

use std::cmp::Ordering;

use crate::api::{Table, TableOrder, TableRow};
use crate::parse::value::parse_quantity;
use crate::sorting::Arrange;

/// The places of the rows in that order. Keys that are numbers or durations sort as such, and rows without a
/// value come last.
pub fn row_order(table: &Table, TableOrder { column, descending }: TableOrder) -> Vec<usize> {
    let value = |row: &TableRow| match row.keys.get(column) {
        Some(key) => parse_quantity(key.as_bytes()),
        None => *row.measures.get(column - row.keys.len())?,
    };
    let values: Vec<_> = table.rows.iter().map(value).collect();
    let text = |index: usize| table.rows[index].keys.get(column).filter(|key| !key.is_empty());
    let rank = |index: usize| (values[index].is_none(), text(index).is_none());
    let mut order: Vec<_> = (0..table.rows.len()).collect();
    order.arrange_by(|&a, &b| {
        let by_number = values[a].zip(values[b]).map_or(Ordering::Equal, |(a, b)| a.total_cmp(&b));
        let rising = by_number.then_with(|| text(a).cmp(&text(b)));
        rank(a).cmp(&rank(b)).then(if descending { rising.reverse() } else { rising })
    });
    order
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
        assert_eq!(row_order(&table, TableOrder { column: 0, descending: false }), [3, 1, 4, 2, 0]);
        assert_eq!(row_order(&table, TableOrder { column: 1, descending: false }), [2, 3, 0, 4, 1]);
        assert_eq!(row_order(&table, TableOrder { column: 1, descending: true }), [4, 0, 3, 2, 1]);
    }
}
