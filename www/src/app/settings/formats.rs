//! The form for the user's own line layouts, with a preview of how they read.

use logpane::api::{CustomFormat, Level, PreviewLine, Request};
use yew::prelude::*;

use super::put;
use crate::app::App;
use crate::app::hooks::{Refresh, use_answer, use_app, use_paused, use_watch};
use crate::app::widgets::{Dialog, button, edit, form_error, labelled, latch, span};

const EXAMPLE: &str = r"^(?<time>\S+ \S+) \[(?<level>\w+)\] (?<message>.*)";
/// Matches no line, so that the preview shows the text to write a regex for.
const NOTHING_YET: &str = r"(?<message>[^\s\S])";

#[component]
pub fn FormatsDialog() -> Html {
    let app = use_app();
    let formats = use_watch(|state| state.settings.formats.clone());
    let (draft, sample, error) = (use_state(CustomFormat::default), use_state(String::new), use_state(|| None));
    // The name under which the draft is stored, if it is.
    let stored_as = use_state(|| None::<String>);
    let name = if draft.name.trim().is_empty() { "new".into() } else { draft.name.trim().to_owned() };
    let format = CustomFormat { name, regex: draft.regex.clone() };
    let text = Some((*sample).clone()).filter(|text| !text.trim().is_empty());
    let request = use_paused(
        (!draft.regex.is_empty()).then(|| Request::PreviewFormat { format: format.clone(), text: text.clone() }),
    );
    let preview = use_answer::<Vec<PreviewLine>>(request, Refresh::Paced);
    // A regex that is being typed is often not valid, and the lines are needed most just then.
    let bare = Request::PreviewFormat { format: CustomFormat { name: "new".into(), regex: NOTHING_YET.into() }, text };
    let bare = use_paused(bare);
    let bare = use_answer::<Vec<PreviewLine>>(Some(bare), Refresh::Paced);

    let store = |format: Option<CustomFormat>| {
        let (old, error) = ((*stored_as).clone(), error.setter());
        move |app: &App| {
            let (old, format) = (old.clone(), format.clone());
            let task = async move |app: &App| {
                let name = format.as_ref().map(|format| format.name.clone());
                let stored = app.change_settings(|settings| {
                    settings.formats.retain(|other| Some(&other.name) != old.as_ref() || old == name);
                    format.into_iter().for_each(|format| put(&mut settings.formats, format, |format| &format.name));
                });
                stored.await
            };
            app.submit(task, &error);
        }
    };
    let (save, delete) = (store(Some(format)), store(None));
    let onsubmit = app.on(move |app, event: SubmitEvent| {
        event.prevent_default();
        save(app);
    });
    let chip = |format: Option<&CustomFormat>| {
        let name = format.map(|format| format.name.clone());
        let (label, pressed) = (name.clone().unwrap_or("New format".into()), *stored_as == name);
        let (draft, stored_as, format) = (draft.setter(), stored_as.setter(), format.cloned().unwrap_or_default());
        let onclick = move |_| {
            draft.set(format.clone());
            stored_as.set(name.clone());
        };
        latch("chip", label.into(), "", pressed, onclick.into())
    };
    html! {
        <Dialog title="Custom formats" class="formats">
            <p class="links" hidden={formats.is_empty()}>{for formats.iter().map(Some).chain([None]).map(chip)}</p>
            <form class="form" {onsubmit}>
                {labelled("Name", "", html! {
                    <input class="field" required=true autofocus=true value={draft.name.clone()}
                        oninput={edit(&draft, |format, text| format.name = text)} />
                })}
                {labelled("Regular expression", "with the groups time, level, caller and message. Other named groups become fields", html! {
                    <input class="field mono" required=true spellcheck="false" placeholder={EXAMPLE}
                        value={draft.regex.clone()} oninput={edit(&draft, |format, text| format.regex = text)} />
                })}
                {labelled("Lines to try", "if not the first lines of the view", html! {
                    <textarea class="field" rows="2" spellcheck="false" value={(*sample).clone()}
                        oninput={edit(&sample, |sample, text| *sample = text)} />
                })}
                <div class="preview" role="group" tabindex="0" aria-label="Preview">
                    {form_error(preview.failure.as_ref().map(|failure| &failure.message))}
                    if let Some(lines) = &preview.value {
                        <strong role="status">
                            {format!("{} of {} lines match", lines.iter().filter(|line| line.matched).count(), lines.len())}
                        </strong>
                    }
                    <>{for preview.value.iter().chain(&bare.value).take(1).flat_map(|lines| lines.iter()).map(preview_line)}</>
                </div>
                {form_error(error.as_ref())}
                <div class="dialog-actions">
                    if stored_as.is_some() {
                        {button("Delete", app.on(move |app, _| delete(app)))}
                    }
                    <button class="button primary">{"Save"}</button>
                </div>
            </form>
        </Dialog>
    }
}

fn preview_line(line: &PreviewLine) -> Html {
    if !line.matched {
        return html! { <code class="muted">{span("visually-hidden", "No match: ")}{&line.text}</code> };
    }
    html! {
        <code class="matched" title={line.text.clone()}>
            <span class="muted">{line.time.as_deref().unwrap_or("no time")}</span>
            if line.level != Level::None {
                <span class={format!("level level-{}", line.level.name())}>{line.level.name().to_uppercase()}</span>
            }
            for (name, value) in &line.fields { {span("badge", &format!("{name}={value}"))} }
            <span>{&line.message}</span>
        </code>
    }
}
