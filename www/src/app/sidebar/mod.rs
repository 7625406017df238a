//! The tabs beside the list.

mod compare;
mod fields;
mod files;
mod findings;
mod parts;
mod patterns;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub use compare::Sides;
pub use files::folder_of;
pub use findings::FirstFinding;
pub use parts::severity_name;

use super::App;
use super::focus::{focus, focus_list, step_focus};
use super::hooks::{use_app, use_watch};
use super::keys::is_within;

/// What ↓ and ↑ go through: the tab, and the main control of each row under it.
const STOPS: &str = ".sidebar :is([role=tab][aria-selected=true], [type=search], .finding, .pattern-text, .fold, \
                     .bar, .figures button, .name:enabled, .what, .note-record, button.panel-note)";
/// After a click on one of these, the arrows and Space are for the records that it chose.
const CHOICES: &str = ".finding, .pattern-text, .bar, .figures button, .name, .badge, .count, .what, .note-record";

/// Each tab's name, and what draws its panel.
type Tab = (&'static str, fn() -> Html);
const TABS: &[Tab] = &[
    ("Findings", || html! { <findings::FindingsTab /> }),
    ("Patterns", || html! { <patterns::PatternsTab /> }),
    ("Fields", || html! { <fields::FieldsTab /> }),
    ("Files", || html! { <files::FilesTab /> }),
    ("Notes", || html! { <super::notes::NotesTab /> }),
    ("Compare", || html! { <compare::CompareTab /> }),
];

impl App {
    pub fn go_to_tab(&self, index: usize) {
        self.update(|state| state.show_tab(TABS[index].0));
        spawn_local(async move {
            // Yew pauses a slow drawing, so a sidebar that was shut may take some turns to appear.
            let tab = format!(".sidebar:not([hidden]) #tab-{index}");
            for _ in 0..50 {
                if gloo::utils::document().query_selector(&tab).is_ok_and(|tab| tab.is_some()) {
                    return focus(&tab);
                }
                gloo::timers::future::TimeoutFuture::new(0).await;
            }
        });
    }
}

#[component]
pub fn Sidebar() -> Html {
    let app = use_app();
    let current = use_watch(|state| TABS.iter().position(|(name, _)| *name == state.tab).unwrap_or(0));
    let opening = use_watch(|state| state.status.opening);
    let onkeydown = app.on(move |app, event: KeyboardEvent| {
        let next = match event.key().as_str() {
            "ArrowRight" => (current + 1) % TABS.len(),
            "ArrowLeft" => (current + TABS.len() - 1) % TABS.len(),
            "Home" => 0,
            "End" => TABS.len() - 1,
            _ => return step_focus(&event, STOPS, false),
        };
        event.prevent_default();
        app.go_to_tab(next);
    });
    let onclick = |event: MouseEvent| {
        let is_by_pointer = event.detail() > 0;
        if is_by_pointer && is_within(&event, CHOICES) {
            focus_list();
        }
    };
    html! {
        <>
            <div key="tabs" class="tabs" role="tablist" aria-label="Overviews" {onkeydown}>
                for (index, &(name, _)) in TABS.iter().enumerate() {
                    <button id={format!("tab-{index}")} role="tab" aria-selected={(index == current).to_string()}
                        tabindex={if index == current { "0" } else { "-1" }}
                        onclick={app.setter(move |state| state.tab = name)}>{name}</button>
                }
            </div>
            <div key={format!("{opening} {current}")} class="tab-panel" role="tabpanel"
                aria-labelledby={format!("tab-{current}")} {onclick} onkeydown={|event| step_focus(&event, STOPS, false)}>
                {TABS[current].1()}
            </div>
        </>
    }
}
