//! The layout, and the keys that belong to no one pane.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::App;
use super::address::AddressKeeper;
use super::details::DetailsPane;
use super::frame::{is_embedded, may_focus};
use super::header::Header;
use super::histogram::Histogram;
use super::hooks::{listen, use_app, use_watch};
use super::keys::{Command, HelpDialog, use_keys};
use super::list::List;
use super::notes::use_notes;
use super::notices::{Notices, Toast};
use super::opening::{Intake, Opening, Welcome};
use super::query::{Chips, GoToDialog};
use super::remote::DownloadBar;
use super::sidebar::Sidebar;
use super::stats::Stats;
use super::status_bar::StatusBar;
use super::widgets::{Edge, Splitter};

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
    let is_downloading = use_watch(|state| state.remote.is_downloading());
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
    use_keys(move |command| serve(&app, command));
    use_notes();
    html! {
        <div class={classes!("page", is_embedded().then_some("embedded"))}>
            <Header />
            <Notices />
            <AddressKeeper />
            <DownloadBar />
            if is_open { <Workspace /> } else if is_downloading { <main class="welcome" /> } else { <Welcome /> }
            <StatusBar />
            <Intake />
            <Toast />
            // Always one child: Yew pairs children from the end, so one more would start all the others anew.
            {dialog.unwrap_or_default()}
        </div>
    }
}

#[component]
fn Workspace() -> Html {
    // Another log starts with a new list.
    let opening = use_watch(|state| state.status.opening);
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
            <main class="main" key={opening}>
                <Chips />
                <Histogram />
                <Stats />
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
    html! {
        <aside class="sidebar" aria-label="Overviews" hidden={!open} style={format!("width: {width}px")}>
            if open { <Sidebar /> }
            <Splitter label="Sidebar width" edge={Edge::Right} size={width} min=220 max=900
                on_resize={app.on(|app, width| app.update(|state| state.prefs.sidebar_width = width))}
                on_collapse={app.setter(|state| state.toggle_sidebar())} />
        </aside>
    }
}

fn serve(app: &App, command: Command) -> bool {
    match command {
        Command::Help => app.show_dialog(html! { <HelpDialog /> }),
        Command::Open => app.pick_files(Opening::Replace),
        _ if !app.state().is_open() => return false,
        Command::Step(stop, direction) => app.step(stop, direction),
        Command::GoTo => app.show_dialog(html! { <GoToDialog /> }),
        Command::FullLog => app.toggle_full_log(),
        Command::Second => app.show_second(),
        Command::Wrap => app.update(|state| state.prefs.wrap ^= true),
        Command::Sidebar => app.update(|state| state.toggle_sidebar()),
        Command::Tab(index) => app.go_to_tab(index),
        Command::Back => back_out(app),
        _ => return false,
    }
    true
}

/// Undoes one layer, the innermost first.
fn back_out(app: &App) {
    if app.state().drawer_open {
        app.update(|state| state.drawer_open = false);
    } else if app.state().details_open && app.state().selection.is_some() {
        app.update(|state| state.details_open = false);
    } else if app.state().suspended_view.is_some() {
        app.toggle_full_log();
    } else if !app.state().view.query.is_empty() {
        app.set_view(|view| view.query.clear());
    } else if app.state().is_filtered() {
        app.set_view(|view| {
            if view.filters.pop().is_none() {
                view.levels.clear();
                view.problems_only = false;
            }
        });
    } else {
        app.update(|state| state.selection = None);
    }
    focus_list();
}

pub fn is_narrow() -> bool {
    is_embedded() || gloo::utils::window().match_media(NARROW).ok().flatten().is_some_and(|query| query.matches())
}

pub fn focus_list() {
    focus("#records");
}

/// In a frame, the focus stays with the host's page until the user moves it.
pub fn focus(selector: &str) {
    if may_focus()
        && let Ok(Some(element)) = gloo::utils::document().query_selector(selector)
    {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}
