//! What the dialogs for sharing and for exporting both draw.

use logpane::api::Part;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlTextAreaElement};
use yew::prelude::*;

use crate::app::format;
use crate::app::frame::parent;
use crate::app::hooks::use_task;
use crate::app::state::State;

/// A text field gets slow above this.
const MOST_SHOWN_BYTES: f64 = (8 << 20) as f64;
const SHOWN_AT_ONCE_BYTES: f64 = (256 << 10) as f64;

pub fn radios<T: Copy + PartialEq + 'static>(
    name: &'static str,
    options: Vec<(T, String, String)>,
    chosen: T,
    choose: Callback<T>,
) -> Html {
    html! {
        <fieldset class="choices">
            <legend>{name}</legend>
            for (value, label, hint) in options {
                <label>
                    <input type="radio" {name} checked={value == chosen} onchange={choose.reform(move |_| value)} />
                    {label}<span class="muted">{hint}</span>
                </label>
            }
        </fieldset>
    }
}

/// The parts of the log that differ from each other, the smallest first.
pub fn part_options(state: &State) -> Vec<(Part, String, String)> {
    let option = |part, label: &str, count: u32| (part, label.to_owned(), format::counted(count, "record"));
    let (status, is_filtered) = (&state.status, state.is_filtered());
    let selection =
        state.selection.map(|ends| option(Part::Between(ends.anchor, ends.cursor), "Selection", state.selected_rows));
    let shown = status.view.matched.max(status.view.rows);
    let view = (is_filtered || state.view.sort.is_some())
        .then(|| option(Part::View, if is_filtered { "Filtered view" } else { "Sorted view" }, shown));
    selection.into_iter().chain(view).chain([option(Part::Log, "Whole log", status.records)]).collect()
}

/// The view, or else the whole log.
pub fn shown_part(state: &State) -> Part {
    if part_options(state).iter().any(|option| option.0 == Part::View) { Part::View } else { Part::Log }
}

pub fn working(done: f32) -> Html {
    html! { <progress class="sharing-progress" aria-label="Progress" value={done.to_string()} /> }
}

/// Selects itself when it gets the focus.
pub fn text_field(label: &'static str, text: String, rows: &'static str) -> Html {
    let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! { <textarea class="field" {rows} readonly=true aria-label={label} value={text} {onfocus} /> }
}

#[derive(PartialEq, Properties)]
pub struct AsTextProps {
    pub blob: Blob,
}

/// For after a download. A frame cannot tell whether its downloads are blocked, so it offers the text too.
#[component]
pub fn AsText(AsTextProps { blob }: &AsTextProps) -> Html {
    let (wanted, text) = (use_state(|| blob.size() <= SHOWN_AT_ONCE_BYTES), use_state(|| None));
    let is_framed = parent().is_some();
    use_task((blob.clone(), *wanted), {
        let (blob, text) = ((*wanted && is_framed).then(|| blob.clone()), text.setter());
        async move {
            let Some(blob) = blob else { return };
            text.set(JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string()));
        }
    });
    if !is_framed {
        return html! {};
    }
    html! {
        <>
            <p>
                {"No download? The page around this viewer can forbid them. "}
                if blob.size() > MOST_SHOWN_BYTES {
                    {"This is too large to show as text: narrow the view, or open the viewer in a tab of its own."}
                } else if *wanted {
                    {"Copy the text instead."}
                } else {
                    <button class="link" onclick={move |_| wanted.set(true)}>{"Show as text"}</button>
                }
            </p>
            {(*text).clone().map(|text| text_field("Text to copy", text, "8"))}
        </>
    }
}
