//! The tabs beside the list.

use yew::prelude::*;

/// Each tab's name, and what draws its panel.
type Tab = (&'static str, fn() -> Html);
const TABS: &[Tab] = &[];

#[component]
pub fn Sidebar() -> Html {
    let current = use_state(|| 0);
    let onkeydown = {
        let current = current.clone();
        move |event: KeyboardEvent| {
            let step = match event.key().as_str() {
                "ArrowRight" => 1,
                "ArrowLeft" => TABS.len() - 1,
                _ => return,
            };
            event.prevent_default();
            let next = (*current + step) % TABS.len();
            current.set(next);
            super::page::focus(&format!("#tab-{next}"));
        }
    };
    html! {
        <>
            <div class="tabs" role="tablist" aria-label="Overviews" {onkeydown}>
                for (index, (name, _)) in TABS.iter().enumerate() {
                    <button id={format!("tab-{index}")} role="tab" aria-selected={(index == *current).to_string()}
                        tabindex={if index == *current { "0" } else { "-1" }}
                        onclick={let current = current.clone(); move |_| current.set(index)}>{*name}</button>
                }
            </div>
            <div class="tab-panel" role="tabpanel" aria-labelledby={format!("tab-{}", *current)}>
                {TABS.get(*current).map(|(_, draw)| draw())}
            </div>
        </>
    }
}
