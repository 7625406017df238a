//! The rows that a selection covers. It names its ends by record, and they can be far outside the slice.

use logpane::api::{Anchor, Request, Rows};
use yew::html::Scope;

use super::window::Window;
use super::{List, Message};
use crate::app::App;
use crate::app::state::Selection;

#[derive(Default)]
pub struct Span {
    selection: Option<Selection>,
    /// The version of the view that the rows are numbered in.
    version: Option<(u32, u32)>,
    /// Of the anchor and the cursor.
    rows: [Option<u32>; 2],
}

impl Span {
    pub fn contains(&self, row: u32) -> bool {
        matches!(self.rows, [Some(a), Some(b)] if (a.min(b)..=a.max(b)).contains(&row))
    }

    pub fn len(&self) -> u32 {
        match self.rows {
            [Some(a), Some(b)] => a.abs_diff(b) + 1,
            _ => self.selection.is_some().into(),
        }
    }

    pub fn learn(&mut self, selection: Selection, rows: [u32; 2]) {
        if self.selection == Some(selection) {
            self.rows = rows.map(Some);
        }
    }

    /// Finds the ends in the slice, or else asks the engine.
    pub fn refresh(&mut self, app: &App, selection: Option<Selection>, window: &Window, list: &Scope<List>) {
        let old = std::mem::replace(self, Self { selection, version: window.version, rows: [None; 2] });
        let Some(selection) = selection else { return };
        let ends = [selection.anchor, selection.cursor];
        if selection.anchor == selection.cursor {
            self.rows = ends.map(|end| window.find(end));
            return;
        }
        let old_ends = old.selection.map(|old| [old.anchor, old.cursor]).into_iter().flatten().zip(old.rows);
        let remembered = |end| old_ends.clone().find(|(place, _)| *place == end)?.1;
        self.rows = ends.map(|end| window.find(end).or_else(|| remembered(end)));

        let in_doubt = old.version != self.version || (old.selection != self.selection && self.rows.contains(&None));
        if in_doubt {
            let list = list.clone();
            app.spawn(async move |app| {
                let mut rows = [0; 2];
                for (row, end) in rows.iter_mut().zip(ends) {
                    let request = Request::Rows { at: Anchor::Place(end), before: 0, after: 0 };
                    *row = app.link.call::<Rows>(request).await?.anchor;
                }
                list.send_message(Message::Ends(selection, rows));
                Ok(())
            });
        }
    }
}
