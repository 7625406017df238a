//! The file picker: the one that gives handles where there is one, so that growing files can be followed.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DomException, HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::{Opening, from_file, from_handle, invoke, unreadable};
use crate::app::App;

const FILE_INPUT: &str = "file-input";
const FOLDER_INPUT: &str = "folder-input";

impl App {
    pub fn pick_files(&self, how: Opening) {
        self.spawn(async move |app| {
            match pick_handles().await {
                Ok(handles) => {
                    let mut sources = Vec::new();
                    for handle in handles {
                        sources.push(from_handle(handle).await.map_err(unreadable)?);
                    }
                    app.open(sources, how).await?;
                }
                Err(error) if error.dyn_ref::<DomException>().is_some_and(|error| error.name() == "AbortError") => {}
                Err(_) => app.click_input(FILE_INPUT, how),
            }
            Ok(())
        });
    }

    pub fn pick_folder(&self) {
        self.click_input(FOLDER_INPUT, Opening::Replace);
    }

    fn click_input(&self, id: &str, how: Opening) {
        self.update(|state| state.picking = Some(how));
        if let Some(input) = gloo::utils::document().get_element_by_id(id) {
            input.unchecked_into::<HtmlElement>().click();
        }
    }
}

async fn pick_handles() -> Result<Array, JsValue> {
    let options = Object::new();
    Reflect::set(&options, &"multiple".into(), &true.into())?;
    Ok(JsFuture::from(invoke(&gloo::utils::window(), "showOpenFilePicker", &options)?).await?.unchecked_into())
}

pub fn file_inputs(app: &App) -> Html {
    let onchange = app.on(|app, event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = input.files().map(|files| Array::from(&files)).unwrap_or_default();
        // Otherwise choosing the same file again would be no change.
        input.set_value("");
        let how = app.state().picking.unwrap_or(Opening::Replace);
        app.update(|state| state.picking = None);
        app.start_opening(files.iter().map(|file| from_file(file.unchecked_into())).collect(), how);
    });
    html! {
        <>
            <input id={FILE_INPUT} type="file" multiple=true hidden=true onchange={&onchange} />
            <input id={FOLDER_INPUT} type="file" webkitdirectory=true hidden=true {onchange} />
        </>
    }
}
