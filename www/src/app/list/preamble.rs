//! Text that was pasted along with a log, such as the page around it.

use logpane::api::Rows;

use super::List;

/// Fewer rows than this leave the screen to the log anyway.
const LEAST_ROWS: usize = 12;

impl List {
    /// Where a new list starts, if it begins with a long run of rows without a time, after which all have one.
    pub(super) fn row_after_preamble(&self, Rows { start, rows, .. }: &Rows) -> Option<u32> {
        let state = self.app.state();
        let is_new = self.window.layout.total == 0 && *start == 0 && self.window.reading().is_none();
        if !is_new || state.selection.is_some() || state.is_filtered() {
            return None;
        }
        let first = rows.iter().position(|row| row.time.is_some() || row.flag.is_some())?;
        (first >= LEAST_ROWS && rows[first..].iter().all(|row| row.time.is_some())).then_some(first as u32)
    }
}
