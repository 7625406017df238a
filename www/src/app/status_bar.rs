//! The line at the bottom: counts, how the log was read, and work under way.

use logpane::api::{Progress, Request, Status};
use yew::prelude::*;

use super::format::{self, Clock};
use super::hooks::{use_app, use_watch};
use super::prefs::TimeMode;
use super::widgets::{control, link, span};

#[component]
pub fn StatusBar() -> Html {
    let app = use_app();
    let (status, is_open, busy) = use_watch(|state| (state.status.clone(), state.is_open(), state.is_busy()));
    let (clock, selected, is_live) = use_watch(|state| (state.clock(), state.selected_rows, state.is_live()));
    let work = status.loading.as_ref().or(status.view.searching.as_ref()).or(status.analysing.as_ref());
    let written = use_watch(|state| state.written_offsets.iter().copied().map(format::zone_name).collect::<Vec<_>>());
    let dates = dates(&status, clock, &written.join(", "));
    html! {
        <footer class="status-bar">
            if is_open {
                <span class="record-count" role="status" aria-busy={busy.to_string()}>{records(&status)}</span>
                if is_live {
                    {control("link live", "Following", "New records arrive as they are written. Go to the newest (G)",
                        app.on(|app, _| app.go_to_end()))}
                }
                if selected > 1 {
                    {link(&format!("Copy {} selected", format::count(selected)), app.on(|app, _| app.copy_selection()))}
                }
                if !status.reading.is_empty() {
                    <span class="reading" title={status.reading.clone()}>{"Format: "}{&status.reading}</span>
                }
                if !dates.is_empty() {
                    {control("dates", &dates, &format!("{dates}. Click to correct the clock."), app.on(|app, _| app.show_clock()))}
                }
            }
            if let Some(Progress { doing, done }) = work {
                <span class="work">
                    {format!("{doing} {}%", (done * 100.0) as u32)}
                    <progress aria-label={doing.clone()} value={done.to_string()} />
                    {link("Cancel", app.on(|app, _| app.send(Request::Cancel)))}
                </span>
            }
            {span("promise", "Nothing leaves this browser")}
        </footer>
    }
}

fn records(status: &Status) -> String {
    let all = format::counted(status.records, "record");
    let matched = format::count(status.view.matched);
    if status.view.partial {
        format!("At least {matched} of {all}: the search was stopped")
    } else if status.view.matched == status.records {
        all
    } else {
        format!("{matched} of {all}")
    }
}

fn dates(status: &Status, clock: Clock, written_zones: &str) -> String {
    let (Some(first), Some(last)) = (status.first, status.last) else { return String::new() };
    let (from, to) = (clock.date(first), clock.date(last));
    let days = if from == to { from } else { format!("{from} to {to}") };
    let mode = match clock.mode {
        TimeMode::Utc => "",
        TimeMode::Local => "local time",
        TimeMode::Written => &format!("times as written, here {written_zones}"),
        TimeMode::Relative => "times relative to the selected record",
    };
    let parts = [&format!("{days} {}", clock.zone(first)), mode, &status.clock];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}
