//! Takes drops and pastes anywhere on the page.

use wasm_bindgen::JsValue;
use web_sys::{ClipboardEvent, DataTransfer};
use yew::prelude::*;

use super::picker::file_inputs;
use super::{Opening, dropped, from_data, unreadable};
use crate::app::App;
use crate::app::hooks::{use_app, use_document_event, use_watch};
use crate::app::keys::{is_typing, is_within};

const LONGEST_QUERY: usize = 200;

#[component]
pub fn Intake() -> Html {
    let app = use_app();
    let is_open = use_watch(|state| state.is_open());
    let hovering = use_state_eq(|| false);
    let set_hovering = hovering.setter();
    use_document_event("dragover", {
        let set_hovering = set_hovering.clone();
        move |event: &DragEvent| {
            if event.data_transfer().is_some_and(|transfer| has_files(&transfer)) {
                event.prevent_default();
                set_hovering.set(true);
            }
        }
    });
    use_document_event("dragleave", {
        let set_hovering = set_hovering.clone();
        move |event: &DragEvent| {
            if event.related_target().is_none() {
                set_hovering.set(false);
            }
        }
    });
    use_document_event("drop", {
        let app = app.clone();
        move |event: &DragEvent| {
            set_hovering.set(false);
            if let Some(transfer) = event.data_transfer().filter(has_files) {
                event.prevent_default();
                open_files(&app, &transfer, if event.shift_key() { Opening::Add } else { Opening::Replace });
            }
        }
    });
    let inputs = file_inputs(&app);
    use_document_event("paste", move |event| paste(&app, event));
    html! {
        <>
            {inputs}
            if *hovering {
                <div class="drop-veil">
                    <strong>{"Drop to open"}</strong>
                    if is_open { <span>{"Hold Shift to add to what is open"}</span> }
                </div>
            }
        </>
    }
}

fn has_files(transfer: &DataTransfer) -> bool {
    transfer.types().includes(&"Files".into(), 0)
}

fn open_files(app: &App, transfer: &DataTransfer, how: Opening) {
    let dropped = dropped::take(transfer);
    app.spawn(async move |app| app.open(dropped::sources(dropped).await.map_err(unreadable)?, how).await);
}

fn paste(app: &App, event: &ClipboardEvent) {
    let Some(transfer) = event.clipboard_data() else { return };
    if is_typing(event) || is_within(event, "dialog") {
        return;
    }
    event.prevent_default();
    let text = transfer.get_data("text/plain").unwrap_or_default();
    let line = text.trim();
    if has_files(&transfer) {
        open_files(app, &transfer, Opening::Replace);
    } else if app.state().is_open() && !line.is_empty() && !line.contains('\n') && line.len() < LONGEST_QUERY {
        // With a log open, a few words are something to look for, and must not replace it.
        app.set_view(|view| view.query = line.into());
    } else if !line.is_empty() {
        let text = JsValue::from(text);
        app.spawn(async move |app| app.open(vec![from_data("Pasted text", &text)?], Opening::Replace).await);
    }
}
