//! The list of rules, the user's own first.

use logpane::api::{Request, Rule, Settings};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::file;
use super::rule_editor::{RuleEditor, blank_rule};
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::sidebar::severity_name;
use crate::app::view::toggle;
use crate::app::widgets::{Dialog, button, control, form_error, named, note, search_field, tick, use_windowed};
use crate::app::{App, format};

const ROW_HEIGHT: usize = 44;

#[component]
pub fn RulesDialog() -> Html {
    let app = use_app();
    let settings = use_watch(|state| state.settings.clone());
    let built_in = use_answer::<Vec<Rule>>(Some(Request::Rules), Refresh::Paced).value.unwrap_or_default();
    let (wanted, error, picker) = (use_state(String::new), use_state(|| None), use_node_ref());

    let has = |rules: &[Rule], rule: &Rule| rules.iter().any(|other| other.id == rule.id);
    let needle = wanted.trim().to_lowercase();
    let all = settings.rules.iter().chain(built_in.iter().filter(|rule| !has(&settings.rules, rule)));
    let is_wanted = |rule: &&Rule| {
        [&rule.title, &rule.reason].into_iter().chain(&rule.phrases).any(|text| text.to_lowercase().contains(&needle))
    };
    let listed: Vec<_> = all.filter(is_wanted).collect();
    let window = use_windowed(listed.len(), ROW_HEIGHT);

    let change = |change: fn(&mut Settings, String), rule: &Rule| {
        let (id, error) = (rule.id.clone(), error.setter());
        app.on(move |app, _: MouseEvent| {
            let id = id.clone();
            app.attempt(async move |app| app.change_settings(|settings| change(settings, id)).await, &error);
        })
    };
    let row = |rule: &Rule| {
        let (is_own, severity) = (has(&settings.rules, rule), severity_name(rule.severity));
        let is_on = if settings.disabled_rules.contains(&rule.id) { "false" } else { "true" };
        let removal = if has(&built_in, rule) { "Reset" } else { "Delete" };
        html! {
            <li key={rule.id.clone()}>
                {tick(rule.title.clone(), is_on, false, change(|settings, id| toggle(&mut settings.disabled_rules, id), rule))}
                <div title={rule.reason.clone()}>
                    <strong>{&rule.title}</strong>
                    <span class="muted">{is_own.then_some("Yours. ")}{&rule.reason}</span>
                </div>
                if is_own { {named("link", removal, &format!("{removal} {}", rule.title), change(remove, rule))} }
                {named("link", "Edit", &format!("Edit {}", rule.title), open_editor(&app, rule.clone()))}
                <span class={classes!("badge", severity)}>{severity}</span>
            </li>
        }
    };
    let set_error = error.setter();
    let import = app.on(move |app, event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let Some(picked) = input.files().and_then(|files| files.get(0)) else { return };
        input.set_value("");
        let task = async move |app: &App| {
            let imported = file::read(&picked).await?;
            let counts = [(imported.rules.len(), "rule"), (imported.formats.len(), "format")];
            let counts = counts.map(|(count, noun)| format::counted(count as u64, noun));
            app.change_settings(|settings| file::merge(settings, imported)).await?;
            app.toast(format!("Imported {}", counts.join(" and ")));
            Ok(())
        };
        app.attempt(task, &set_error);
    });
    let export = app.on(|app, _| crate::app::download::save_text(file::FILE_NAME, &file::write(&app.state().settings)));
    html! {
        <Dialog title="Rules" class="rules">
            <p class="muted">
                {"Rules turn records into findings. A record counts under the first rule that matches, most severe first."}
            </p>
            {search_field("Find a rule", &wanted)}
            <div class="rule-rows" onscroll={window.onscroll}>
                <ul style={window.style}>{for listed[window.rows].iter().map(|rule| row(rule))}</ul>
                if listed.is_empty() && !needle.is_empty() { {note("No rule has these words.")} }
            </div>
            {form_error(error.as_ref())}
            <div class="dialog-actions">
                <input ref={&picker} type="file" accept=".json" hidden=true onchange={import} />
                {button("Import…", (move |_| _ = picker.cast::<HtmlInputElement>().map(|input| input.click())).into())}
                <button class="button" disabled={*settings == Settings::default()} onclick={export}
                    title="Your rules and formats, and which rules are switched off">{"Export"}</button>
                {control("button primary", "New rule", "", open_editor(&app, blank_rule()))}
            </div>
        </Dialog>
    }
}

fn remove(settings: &mut Settings, id: String) {
    settings.rules.retain(|rule| rule.id != id);
    settings.disabled_rules.retain(|other| *other != id);
}

fn open_editor(app: &App, rule: Rule) -> Callback<MouseEvent> {
    app.on(move |app, _| app.show_dialog(html! { <RuleEditor rule={rule.clone()} from_list=true /> }))
}
