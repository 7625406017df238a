use logpane::api::{Place, Request, TextForm, TextPage};
use yew::prelude::*;

use super::REFUSED;
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::widgets::{link, use_paging};

const PREVIEW_CHARACTERS: usize = 200;

#[component]
pub fn NotesTab() -> Html {
    let (notes, refused) = use_watch(|state| (state.notes.by_place.clone(), state.notes.refused));
    let paging = use_paging(50);
    html! {
        <div class="panel">
            if refused { <p class="panel-note form-error">{REFUSED}{" A snapshot keeps them."}</p> }
            if notes.is_empty() {
                <p class="panel-note">
                    {"Select a record, then press "}<kbd>{"m"}</kbd>{" to mark it or "}<kbd>{"a"}</kbd>
                    {" to add a note. They stay in this browser, and come back when you open the same file."}
                </p>
            }
            <ul>
                for (&place, text) in notes.iter().take(paging.shown) {
                    <Entry key={format!("{place:?}")} {place} text={text.clone()} />
                }
            </ul>
            {paging.more(notes.len())}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    place: Place,
    text: AttrValue,
}

#[component]
fn Entry(&EntryProps { place, ref text }: &EntryProps) -> Html {
    let app = use_app();
    let (is_current, file) = use_watch(move |state| {
        let file = state.files.get(place.file as usize).filter(|_| state.files.len() > 1);
        (state.cursor() == Some(place), file.map(|file| format!(" of {}", file.short_name)))
    });
    let page =
        use_answer::<TextPage>(Some(Request::Text { place, form: TextForm::Message, from: 0 }), Refresh::Settled);
    let first_line = page.value.as_ref().and_then(|page| page.lines.first());
    let preview: String = first_line.into_iter().flat_map(|line| line.text.chars()).take(PREVIEW_CHARACTERS).collect();
    let show = app.on(move |app, _| {
        app.update(|state| state.drawer_open = false);
        app.show_record(place);
    });
    html! {
        <li class={classes!("note", is_current.then_some("chosen"))}>
            <button class="note-record" onclick={show}>
                <span class="note-place">{"Line "}{place.line}{file}</span>
                <span class="template">{preview}</span>
            </button>
            if !text.is_empty() { <p class="note-text">{text}</p> }
            <div class="note-actions">
                {link(if text.is_empty() { "Add a note" } else { "Edit" }, app.on(move |app, _| app.edit_note(place)))}
                if text.is_empty() {
                    {link("Unmark", app.on(move |app, _| app.set_note(place, None)))}
                }
            </div>
        </li>
    }
}
