//! What the list says when it has no rows.

use logpane::api::ViewSpec;
use yew::prelude::*;

use crate::app::format;
use crate::app::hooks::{use_app, use_watch};
use crate::app::widgets::{button, paragraph};

#[component]
pub fn Empty() -> Html {
    let app = use_app();
    let (status, view, filtered) = use_watch(|state| (state.status.clone(), state.view.clone(), state.is_filtered()));
    let failed = use_watch(|state| state.failure.is_some());
    let work = status.view.searching.as_ref().or(status.loading.as_ref());
    let has_query = !view.search_only && !view.query.trim().is_empty();
    let has_chips = view.problems_only || !view.filters.is_empty() || !view.levels.is_empty();
    let only_query = app.on(|app, _| {
        app.set_view(|view| {
            *view = ViewSpec { filters: Vec::new(), levels: Vec::new(), problems_only: false, ..view.clone() }
        });
    });
    let body = match work {
        _ if failed || status.view.rows > 0 => html! {},
        Some(work) => html! { <p class="waiting">{&work.doing}{"…"}</p> },
        None if status.title.is_empty() => paragraph("waiting", "Opening…"),
        None if status.records == 0 || !filtered => html! {
            <>
                <h2>{"No records"}</h2>
                <p>{if status.bytes == 0 { "There is no text in what was opened." } else { "The Files tab lists what was opened, and can switch files on." }}</p>
            </>
        },
        None => html! {
            <>
                <h2>{"No records match"}</h2>
                <p>
                    {format!("The filters hide all {}.", format::counted(status.records, "record"))}
                    if has_query && view.query.trim().contains(' ') { {" A record must match every term; put OR between terms to accept either."} }
                </p>
                <div>
                    if has_query && has_chips { {button("Keep only the query", only_query)} }
                    {button("Clear the filters", app.on(|app, _| app.clear_filters()))}
                </div>
            </>
        },
    };
    html! { <div class="empty">{body}</div> }
}
