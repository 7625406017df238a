//! Marks and notes on records.

mod controls;
mod stored;
mod tab;

use std::collections::BTreeMap;
use std::rc::Rc;

use futures::future::try_join_all;
use logpane::api::{Direction, Located, Note, Place, Request, Target};
use yew::prelude::*;

pub use controls::{use_mark_buttons, use_row_note};
pub use tab::NotesTab;

use super::App;
use super::hooks::{use_app, use_task, use_watch};
use super::keys::{Command, use_keys};
use controls::NoteDialog;

#[derive(Default)]
pub struct Notes {
    /// With no text, a note is a mark.
    pub by_place: Rc<BTreeMap<Place, String>>,
    /// Changes that are not in the browser's storage: not yet, or because it refused them.
    unsaved: u32,
    refused: bool,
}

impl Notes {
    pub fn list(&self) -> Vec<Note> {
        self.by_place.iter().map(|(&place, text)| Note { place, text: text.clone() }).collect()
    }
}

impl App {
    /// `None` takes the mark away.
    fn set_note(&self, place: Place, text: Option<String>) {
        self.update(|state| {
            let notes = Rc::make_mut(&mut state.notes.by_place);
            notes.remove(&place);
            notes.extend(text.clone().map(|text| (place, text)));
            state.notes.unsaved += 1;
        });
        let generation = self.state().generation;
        self.spawn(async move |app| {
            let is_saved = stored::save(app, place, text).await.unwrap_or(false);
            let is_same_log = app.state().generation == generation;
            if is_same_log && is_saved {
                app.update(|state| state.notes.unsaved -= 1);
            } else if is_same_log && !app.state().notes.refused {
                app.update(|state| state.notes.refused = true);
                app.toast(REFUSED);
            }
            Ok(())
        });
    }

    /// One key must not throw a written note away, so that is shown instead.
    fn toggle_mark(&self, place: Place) {
        let text = self.state().notes.by_place.get(&place).cloned();
        match text {
            None => self.set_note(place, Some(String::new())),
            Some(text) if text.is_empty() => self.set_note(place, None),
            Some(_) => self.edit_note(place),
        }
    }

    fn edit_note(&self, place: Place) {
        self.show_dialog(html! { <NoteDialog {place} /> });
    }

    fn step_to_mark(&self, direction: Direction) {
        let marks: Vec<Place> = self.state().notes.by_place.keys().copied().collect();
        let from = self.state().cursor();
        self.spawn(async move |app| {
            let locate = async |place: Place| {
                let target = Target::Line { file: Some(place.file), line: place.line };
                let located: Option<Located> = app.link.call(Request::Locate(target)).await?;
                Ok(located.and_then(|located| Some((located.row?, located.place))))
            };
            let mut rows = try_join_all(marks.into_iter().chain(from).map(locate)).await?;
            let from = from.and_then(|_| rows.pop()?);
            let mut rows: Vec<_> = rows.into_iter().flatten().collect();
            rows.sort();
            let next = match direction {
                Direction::Forward => rows.iter().find(|row| Some(**row) > from).or(rows.first()),
                Direction::Backward => rows.iter().rfind(|row| Some(**row) < from).or(rows.last()),
            };
            match next {
                Some((_, place)) => app.jump_to(*place),
                None => app.toast("No marks in this view. Press m to mark a record."),
            }
            Ok(())
        });
    }
}

const REFUSED: &str = "The browser's storage is full or off, so marks and notes last only while this log is open.";

/// Serves the keys, and brings back the notes of each log that is opened.
#[hook]
pub fn use_notes() {
    let app = use_app();
    let loaded = use_watch(|state| (state.generation, state.loads));
    use_task(loaded, {
        let app = app.clone();
        async move {
            app.until(|state| state.loads > 0).await;
            let Ok(stored) = stored::recall(&app).await else { return };
            app.update(|state| {
                let carried = state.carried.iter().flat_map(|carried| &carried.notes);
                let mut notes: BTreeMap<_, _> =
                    carried.map(|note| (note.place, note.text.clone())).chain(stored).collect();
                if state.notes.unsaved > 0 {
                    notes.extend((*state.notes.by_place).clone());
                }
                state.notes.by_place = Rc::new(notes);
            });
        }
    });
    use_keys(move |command| {
        let (is_open, cursor) = (app.state().is_open(), app.state().cursor());
        match (command, cursor) {
            _ if !is_open => return false,
            (Command::Mark, Some(place)) => app.toggle_mark(place),
            (Command::Note, Some(place)) => app.edit_note(place),
            (Command::Mark | Command::Note, None) => app.toast("Select a record first."),
            (Command::StepMark(direction), _) => app.step_to_mark(direction),
            _ => return false,
        }
        true
    });
}
