//! Marks and notes in the list and the details pane, and the dialog for writing one.

use logpane::api::Place;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::app::hooks::{use_app, use_watch};
use crate::app::widgets::{Dialog, button, control, span};

const LONGEST_NOTE: &str = "10000";

#[derive(PartialEq, Properties)]
pub struct AtPlace {
    pub place: Place,
}

#[hook]
fn use_note(place: Place) -> Option<String> {
    use_watch(move |state| state.notes.by_place.get(&place).cloned())
}

/// Goes into a row's message cell; the mark stands in the gutter.
#[hook]
pub fn use_row_note(place: Place) -> Html {
    let Some(text) = use_note(place) else { return html! {} };
    html! {
        <>
            <span class="row-mark" role="img" aria-label="Marked" />
            if !text.is_empty() { <div class="row-note" title={text.clone()}>{text}</div> }
        </>
    }
}

#[hook]
pub fn use_mark_buttons(place: Place) -> Html {
    let (app, note) = (use_app(), use_note(place));
    let is_written = note.as_ref().is_some_and(|text| !text.is_empty());
    let (mark, write) = (if note.is_some() { "Unmark" } else { "Mark" }, if is_written { "Edit note" } else { "Note" });
    html! {
        <>
            if !is_written { {control("link", mark, "Key: m", app.on(move |app, _| app.toggle_mark(place)))} }
            {control("link", write, "Key: a", app.on(move |app, _| app.edit_note(place)))}
        </>
    }
}

#[component]
pub fn NoteDialog(&AtPlace { place }: &AtPlace) -> Html {
    let (app, note, field) = (use_app(), use_note(place), use_node_ref());
    let finish = {
        let field = field.clone();
        app.on(move |app, keep: bool| {
            let text = field.cast::<HtmlTextAreaElement>().map(|field| field.value().trim().to_owned());
            app.set_note(place, text.filter(|_| keep));
            app.close_dialog();
        })
    };
    let onkeydown = finish.filter_reform(|event: KeyboardEvent| {
        let saves = event.key() == "Enter" && !event.shift_key() && !event.is_composing();
        saves.then(|| event.prevent_default()).map(|()| true)
    });
    html! {
        <Dialog title={format!("Note on line {}", place.line)} class="note-dialog">
            <textarea ref={field} class="field" rows="4" autofocus=true aria-label="Note" maxlength={LONGEST_NOTE}
                defaultvalue={note.clone()} onkeydown={move |event| _ = onkeydown.emit(event)} />
            <div class="dialog-actions">
                {span("muted", "Enter saves. Shift+Enter starts a line.")}
                if note.is_some() { {button("Remove", finish.reform(|_| false))} }
                {control("button primary", "Save", "", finish.reform(|_| true))}
            </div>
        </Dialog>
    }
}
