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
pub use parts::{severity_name, use_paging};

use super::App;
use super::hooks::{use_app, use_watch};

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
        // A sidebar that was shut is drawn by then, since Yew queued that first.
        spawn_local(async move { super::page::focus(&format!("#tab-{index}")) });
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
            _ => return,
        };
        event.prevent_default();
        app.go_to_tab(next);
    });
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
                aria-labelledby={format!("tab-{current}")}>
                {TABS[current].1()}
            </div>
        </>
    }
}
