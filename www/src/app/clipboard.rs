//! Copying, also where the frame has no clipboard.

use logpane::api::{ExportForm, ExportPage, Failure, Part, Request};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::state::Selection;
use super::widgets::Dialog;
use super::{App, format};

const MOST_BYTES: usize = 128 << 20;

impl App {
    /// Puts `text` on the clipboard and says "Copied `what`", or else shows it for the user to copy.
    pub fn copy(&self, text: String, what: &str) {
        let (app, done) = (self.clone(), format!("Copied {what}"));
        spawn_local(async move {
            let clipboard = gloo::utils::window().navigator().clipboard();
            if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(&text)).await.is_ok() {
                app.toast(done);
            } else {
                app.show_dialog(html! { <CopyDialog {text} /> });
            }
        });
    }

    /// Copies the original lines of the selected records.
    pub fn copy_selection(&self) {
        let Some(Selection { anchor, cursor }) = self.state().selection else { return };
        self.spawn(async move |app| {
            let (mut bytes, mut next, mut total) = (Vec::new(), Some(0), 0);
            while let Some(skip) = next {
                let page: ExportPage = app
                    .link
                    .call(Request::Export { part: Part::Between(anchor, cursor), form: ExportForm::Original, skip })
                    .await?;
                bytes.extend(page.bytes);
                (next, total) = (page.next, page.total);
                if bytes.len() > MOST_BYTES {
                    let limit = format::bytes(MOST_BYTES as u64);
                    return Err(Failure::invalid(format!("Over {limit} is too much to copy. Export it instead.")));
                }
            }
            app.copy(String::from_utf8_lossy_owned(bytes), &format::counted(total, "record"));
            Ok(())
        });
    }
}

#[derive(PartialEq, Properties)]
pub struct CopyDialogProps {
    pub text: AttrValue,
}

#[component]
pub fn CopyDialog(props: &CopyDialogProps) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! {
        <Dialog title="Copy this text">
            <p>{"The browser does not let this page write to the clipboard. The text is selected for you to copy."}</p>
            <textarea class="field" rows="14" readonly=true autofocus=true aria-label="Text to copy"
                value={&props.text} {onfocus} />
        </Dialog>
    }
}
