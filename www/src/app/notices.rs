//! What went wrong, each with a way on.

use logpane::api::{FailureKind, WarningKind};
use yew::prelude::*;

use super::format;
use super::hooks::{use_app, use_watch};
use super::opening::Opening;
use super::remote::WaysOut;
use super::widgets::{button, sets, tool};

#[component]
pub fn Notices() -> Html {
    let app = use_app();
    let (failure, is_open) = use_watch(|state| (state.failure.clone(), state.is_open()));
    let is_download = use_watch(|state| state.failed_download().is_some());
    let warnings = use_watch(|state| (state.status.opening, state.status.warnings.clone()));
    let dismissed = use_state(|| None);
    let dismiss_warnings = sets(&dismissed, Some(warnings.clone()));
    let warnings = if dismissed.as_ref() == Some(&warnings) { Vec::new() } else { warnings.1 };
    let reopen = |changed: bool| button("Reopen", app.on(move |app, _| app.reopen(changed)));
    html! {
        <div class="notices" role="alert">
            if let Some(failure) = failure {
                <div class="notice failure">
                    <p><strong>{headline(failure.kind)}</strong>{" "}{failure.message}</p>
                    if is_download { <WaysOut /> } else if is_open { {reopen(failure.kind != FailureKind::Crash)} }
                    {button("Open another file", app.on(|app, _| app.pick_files(Opening::Replace)))}
                    {tool("×", "Dismiss", app.setter(|state| state.failure = None))}
                </div>
            }
            if !warnings.is_empty() {
                <div class="notice warning">
                    <ul tabindex="0" aria-label={format::counted(warnings.len() as u64, "warning")}>
                        for warning in &warnings { <li><strong>{&warning.file}</strong>{" "}{&warning.message}</li> }
                    </ul>
                    if warnings.iter().any(|warning| warning.kind == WarningKind::Changed) { {reopen(true)} }
                    {tool("×", "Dismiss", dismiss_warnings)}
                </div>
            }
        </div>
    }
}

fn headline(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::Changed => "The file has changed.",
        FailureKind::Crash => "The reader stopped.",
        _ => "The log could not be read.",
    }
}
