//! The layout.

use gloo::timers::future::TimeoutFuture;
use yew::prelude::*;

use super::App;
use super::address::AddressKeeper;
use super::commands::serve;
use super::details::DetailsPane;
use super::focus::focus_list;
use super::frame::is_embedded;
use super::header::Header;
use super::histogram::Histogram;
use super::hooks::{listen, use_app, use_task, use_watch};
use super::keys::use_keys;
use super::list::List;
use super::notes::use_notes;
use super::notices::Notices;
use super::opening::{Intake, welcome};
use super::query::Chips;
use super::remote::DownloadBar;
use super::scope::split_stats;
use super::sidebar::Sidebar;
use super::stats::Stats;
use super::status_bar::StatusBar;
use super::widgets::{Edge, Splitter, span};

/// Below this width the sidebar lies over the list. The style sheets use the same figure.
const NARROW: &str = "(max-width: 760px)";

#[derive(PartialEq, Properties)]
pub struct RootProps {
    pub app: App,
}

#[component]
pub fn Root(props: &RootProps) -> Html {
    html! { <ContextProvider<App> context={props.app.clone()}><Page /></ContextProvider<App>> }
}

#[component]
fn Page() -> Html {
    let app = use_app();
    let (is_open, dialog) = use_watch(|state| (state.is_open(), state.dialog.clone()));
    let (is_downloading, toast) = use_watch(|state| (state.remote.is_downloading(), state.toast.clone()));
    let (theme, title) = use_watch(|state| (state.theme(), state.status.title.clone()));
    use_effect_with(theme, |theme| _ = gloo::utils::document_element().set_attribute("data-theme", theme.name()));
    use_effect_with(title, |title| {
        gloo::utils::document().set_title(&if title.is_empty() {
            "logpane".into()
        } else {
            format!("{title} – logpane")
        });
    });
    use_memo(app.clone(), |app| {
        let app = app.clone();
        let measure = move |_: &Event| app.update(|state| state.narrow = is_narrow());
        listen(&gloo::utils::window(), "resize", measure)
    });
    use_keys({
        let app = app.clone();
        move |command| serve(&app, command)
    });
    use_notes();
    html! {
        <div class={classes!("page", is_embedded().then_some("embedded"))}>
            <Header />
            <Notices />
            <AddressKeeper />
            <DownloadBar />
            if is_open { <Workspace /> } else if is_downloading { <main class="welcome" /> } else { {welcome(&app)}<Primer /> }
            <StatusBar />
            <Intake />
            <div class="toast" role="status">{toast.map(|message| span("", &message))}</div>
            // Always one child: Yew pairs children from the end, so one more would start all the others anew.
            {dialog.unwrap_or_default()}
        </div>
    }
}

/// Draws an empty workspace for a moment, unseen, so that its code is compiled and its fonts are loaded before a log
/// is opened.
#[component]
fn Primer() -> Html {
    const MILLIS: u32 = 100;
    let is_done = use_state(|| false);
    let finish = is_done.setter();
    use_task((), async move {
        TimeoutFuture::new(MILLIS).await;
        finish.set(true);
    });
    html! {
        if !*is_done {
            <div class="primer" inert=true><Workspace /><p>{"a…"}<b>{"a"}</b>{span("badge", "▸")}</p></div>
        }
    }
}

#[component]
fn Workspace() -> Html {
    let app = use_app();
    // Another log starts with a new list.
    let opening = use_watch(|state| state.status.opening);
    let has_histogram = use_watch(|state| state.prefs.show_histogram && state.status.first.is_some());
    let stats = use_watch(|state| split_stats(&state.applied_query).1.to_owned());
    use_effect_with(opening, |_| {
        // The button that opened the log would keep Space and Enter from the list.
        let document = gloo::utils::document();
        if document.has_focus() == Ok(true) && document.active_element().is_some_and(|at| at.tag_name() == "BUTTON") {
            focus_list();
        }
    });
    html! {
        <div class="workspace">
            <SidePane key="side" />
            <main class="main" key={opening} onpointerdown={app.setter(|state| state.drawer_open = false)}>
                <Chips />
                if has_histogram { <Histogram /> }
                if !stats.is_empty() { <Stats key={stats.clone()} stats={stats.clone()} /> }
                <List />
                <DetailsPane />
            </main>
        </div>
    }
}

#[component]
fn SidePane() -> Html {
    let app = use_app();
    let (open, width) = use_watch(|state| (state.shows_sidebar(), state.prefs.sidebar_width));
    // A drawer shuts at each choice, and must open again as it was left.
    let is_kept = use_watch(|state| state.narrow && !state.tab.is_empty());
    html! {
        <aside class="sidebar" aria-label="Overviews" hidden={!open} style={format!("width: {width}px")}>
            if open || is_kept { <Sidebar /> }
            <Splitter label="Sidebar width" edge={Edge::Right} size={width} min=220 max=900
                on_resize={app.on(|app, width| app.update(|state| state.prefs.sidebar_width = width))}
                on_collapse={app.setter(|state| state.toggle_sidebar())} />
        </aside>
    }
}

pub fn is_narrow() -> bool {
    is_embedded() || gloo::utils::window().match_media(NARROW).ok().flatten().is_some_and(|query| query.matches())
}
