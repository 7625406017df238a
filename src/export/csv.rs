//! Rows of RFC 4180 text that is safe to open in a spreadsheet.

/// A cell that a spreadsheet would run as a formula gets a `'` before it.
pub fn write_row<'a>(cells: impl IntoIterator<Item = &'a str>, output: &mut Vec<u8>) {
    for (column, cell) in cells.into_iter().enumerate() {
        output.extend((column > 0).then_some(b','));
        // Some locales split at semicolons or tabs.
        let quote = cell.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t')).then_some(b'"');
        output.extend(quote);
        output.extend(is_formula(cell).then_some(b'\''));
        for piece in cell.split_inclusive('"') {
            output.extend_from_slice(piece.as_bytes());
            output.extend(piece.ends_with('"').then_some(b'"'));
        }
        output.extend(quote);
    }
    output.extend(b"\r\n");
}

fn is_formula(cell: &str) -> bool {
    let is_number = || cell.ends_with(|last: char| last.is_ascii_digit()) && cell.parse::<f64>().is_ok();
    let start = cell.trim_start_matches(|first: char| first.is_whitespace() || first.is_control());
    cell.starts_with(['\t', '\r']) || (start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number())
}
