use yew::prelude::*;

use super::Opening;
use crate::app::App;
use crate::app::widgets::{button, control};

/// The page before a log is open.
pub fn welcome(app: &App) -> Html {
    html! {
        <main class="welcome">
            <div class="welcome-card">
                <h2>{"Drop a log here, or paste one"}</h2>
                <p>{"See what went wrong, then filter down to the evidence. \
                     The log is read on this computer and never uploaded."}</p>
                <div class="welcome-actions">
                    {control("button primary", "Choose files", "", app.on(|app, _| app.pick_files(Opening::Replace)))}
                    {button("Choose a folder", app.on(|app, _| app.pick_folder()))}
                    {button("Try the demo log", app.on(|app, _| app.open_demo()))}
                </div>
                <p class="muted">{"Kubernetes and OpenShift logs, journals, JSON lines, access logs and plain text. \
                     Gigabyte files, must-gather archives and damaged pastes are fine."}</p>
            </div>
        </main>
    }
}
