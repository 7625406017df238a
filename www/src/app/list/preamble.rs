//! Text that was pasted along with a log, such as the page around it.

use logpane::api::{Anchor, Failure, Request, Row, Rows};

use super::List;
use crate::app::App;

/// Fewer rows than this leave the screen to the log anyway.
const LEAST_ROWS: usize = 12;
/// More than this is the output of some program, and part of the log.
const MOST_ROWS: u32 = 300;
/// So many rows with a time must follow.
const PROOF_ROWS: usize = 24;

fn is_logged(row: &Row) -> bool {
    row.time.is_some() || row.flag.is_some()
}

/// Asks for rows. The first ones of a list that [`List::may_skip_preamble`] reach past any preamble.
pub async fn rows(app: &App, request: Request, may_skip: bool) -> Result<Rows, Failure> {
    let found: Rows = app.link.call(request).await?;
    let is_cut_short = found.start == 0 && found.rows.len() < found.total as usize;
    if may_skip && is_cut_short && app.state().status.first.is_some() && !found.rows.iter().any(is_logged) {
        return app.link.call(Request::Rows { at: Anchor::Row(0), before: 0, after: MOST_ROWS }).await;
    }
    Ok(found)
}

impl List {
    pub(super) fn may_skip_preamble(&self) -> bool {
        let state = self.app.state();
        let is_new = self.window.layout.total == 0 && self.window.reading().is_none();
        is_new && state.selection.is_none() && !state.is_filtered()
    }

    /// Where a new list starts, if it begins with a long run of rows without a time, after which all have one.
    pub(super) fn row_after_preamble(&self, Rows { start, rows, .. }: &Rows) -> Option<u32> {
        let first = rows.iter().position(is_logged).filter(|_| *start == 0 && self.may_skip_preamble())?;
        let is_log = rows[first..].iter().take(PROOF_ROWS).all(|row| row.time.is_some());
        (first >= LEAST_ROWS && is_log).then_some(first as u32)
    }
}
