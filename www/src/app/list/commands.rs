//! What keys, gestures and the buttons in rows do to the list.

use logpane::api::Direction::{self, Backward, Forward};
use logpane::api::{Place, Request};

use super::List;
use super::geometry::{LINE, Position};
use super::gestures::{Gesture, has_selected_text, unselect_text};
use super::row::RowAction;
use crate::app::focus::{focus, focus_list};
use crate::app::keys::Command;
use crate::app::state::Selection;

/// Hidden records that one click brings in, on each side.
const CONTEXT: u32 = 10;
const SIDEWAYS_STEP: f64 = 120.0;

/// The end of a move by the user, which needs the true heights of its rows.
#[derive(Clone, Copy)]
pub enum Intent {
    Stay,
    Reveal(u32),
    /// Selects the row that comes to be at `y`.
    Select {
        y: f64,
        extend: bool,
    },
}

pub fn serves(command: Command) -> bool {
    use Command::*;
    match command {
        Copy => !has_selected_text(),
        other => matches!(other, Move(_) | Page(_) | End(_) | Sideways(_) | Details | Fold | Context | SelectAll),
    }
}

impl List {
    pub(super) fn obey(&mut self, command: Command, extend: bool) {
        let (layout, position) = (&self.window.layout, self.window.position);
        let cursor = self.inputs.cursor().and_then(|place| self.window.find_visible(place));
        let current = cursor.unwrap_or(layout.settled(position, None).row);
        let sign = |direction| if direction == Forward { 1.0 } else { -1.0 };
        match command {
            Command::Move(direction) => {
                let row = cursor.map_or(current, |row| row.saturating_add_signed(sign(direction) as i32));
                self.select_and_reveal(row, extend);
            }
            Command::Page(Forward) if layout.is_at_end(position) => self.obey(Command::End(Forward), extend),
            Command::Page(Backward) if layout.is_at_start(position) => self.obey(Command::End(Backward), extend),
            Command::Page(direction) => {
                let y = layout.held_by(position, current).y.max(0.0) + 1.0;
                self.window.scroll_by(sign(direction) * (layout.viewport - LINE).max(LINE));
                self.intent = Some(Intent::Select { y, extend });
            }
            Command::End(Forward) => self.go(layout.end(), Intent::Select { y: f64::INFINITY, extend }),
            Command::End(Backward) => self.go(Position::default(), Intent::Select { y: 0.0, extend }),
            Command::Sideways(direction) => self.sideways.scroll_by(sign(direction) * SIDEWAYS_STEP),
            Command::Details if cursor.is_some() && self.app.state().details_open => {
                return [".details-fields", ".inspector :is(input, button, [tabindex])"].into_iter().for_each(focus);
            }
            Command::Details => {
                if self.inputs.selection.is_none() {
                    self.select_and_reveal(current, false);
                }
                self.app.update(|state| state.details_open = true);
            }
            Command::Fold | Command::Context => {
                let Some(place) = self.window.get(current).map(|row| row.place) else { return };
                if command == Command::Fold {
                    self.act(RowAction::Fold(place));
                } else {
                    self.hold(place);
                    [Backward, Forward].into_iter().for_each(|direction| self.reveal(place, direction));
                }
            }
            Command::SelectAll => self.select_all(),
            Command::Copy => self.app.copy_selection(),
            _ => {}
        }
        focus_list();
    }

    pub(super) fn follow_gesture(&mut self, gesture: Gesture) {
        match gesture {
            Gesture::Scroll { right, down: 0.0 } => self.sideways.scroll_by(right),
            Gesture::Scroll { down, .. } => {
                // Selected text would be cut short as its rows leave the page; the selected records are not.
                if self.span.len() > 1 {
                    unselect_text();
                }
                self.window.scroll_by(down);
                self.follow = false;
                self.intent.get_or_insert(Intent::Stay);
            }
            Gesture::Select { y, extend } => {
                self.select(self.window.layout.row_at(self.window.position, y), extend);
                self.intent.get_or_insert(Intent::Stay);
            }
            Gesture::Click if self.span.len() == 1 => self.app.update(|state| state.details_open = true),
            Gesture::Click => {}
        }
    }

    pub(super) fn act(&mut self, action: RowAction) {
        match action {
            RowAction::Fold(place) => {
                self.hold(place);
                if !self.unfolded.remove(&place) {
                    self.unfolded.insert(place);
                }
            }
            RowAction::RevealBefore(place) => {
                let above = self.window.find(place).and_then(|row| self.window.get(row.checked_sub(1)?));
                let above = above.map(|row| row.place);
                self.hold(above.unwrap_or(place));
                self.reveal(place, Backward);
                above.into_iter().for_each(|above| self.reveal(above, Forward));
            }
            RowAction::RevealAfter(place) => {
                self.hold(place);
                self.reveal(place, Forward);
            }
        }
        focus_list();
    }

    pub(super) fn go(&mut self, position: Position, intent: Intent) {
        self.window.go(position);
        (self.intent, self.follow) = (Some(intent), false);
    }

    pub(super) fn select(&mut self, row: u32, extend: bool) {
        let Some(cursor) = self.window.get(row).map(|row| row.place) else { return };
        let anchor = self.inputs.selection.filter(|_| extend).map_or(cursor, |selection| selection.anchor);
        self.inputs.selection = Some(Selection { anchor, cursor });
        self.app.update(|state| state.selection = self.inputs.selection);
    }

    fn select_and_reveal(&mut self, row: u32, extend: bool) {
        if self.window.get(row).is_some() {
            unselect_text();
            self.select(row, extend);
            self.go(self.window.position, Intent::Reveal(row));
        }
    }

    /// Keeps a record still while the rows around it change.
    fn hold(&mut self, place: Place) {
        if let Some(row) = self.window.find(place) {
            self.select(row, false);
            let held = self.window.layout.held_by(self.window.position, row);
            self.go(Position { y: held.y.max(0.0), ..held }, Intent::Stay);
        }
    }

    fn reveal(&self, from: Place, direction: Direction) {
        self.app.send(Request::Reveal { from, direction, count: CONTEXT });
    }

    fn select_all(&self) {
        unselect_text();
        self.app.spawn(async |app| {
            let ends = app.place_of_row(0).await?.zip(app.place_of_row(u32::MAX).await?);
            app.update(|state| state.selection = ends.map(|(anchor, cursor)| Selection { anchor, cursor }));
            Ok(())
        });
    }
}
