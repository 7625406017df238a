//! The bar at the top, and its menus.

use yew::prelude::*;

use super::App;
use super::frame::{FullSize, is_embedded};
use super::help::help_dialog;
use super::hooks::{use_app, use_watch};
use super::opening::Opening;
use super::prefs::{Theme, TimeMode};
use super::query::QueryBox;
use super::share::ShareMenu;
use super::state::State;
use super::widgets::{Menu, menu_item, named};

#[component]
pub fn Header() -> Html {
    let app = use_app();
    let (is_open, title, sidebar) =
        use_watch(|state| (state.is_open(), state.status.title.clone(), state.shows_sidebar()));
    let width = use_watch(|state| state.prefs.sidebar_width);
    html! {
        <header class="header">
            <div class="brand" style={format!("--sidebar-width: {width}px")}>
                <h1 class={classes!((is_open && is_embedded()).then_some("visually-hidden"))}>{"logpane"}</h1>
                if is_open {
                    <span class="log-title" title={title.clone()}>{title}</span>
                    <button class="icon" aria-label="Sidebar" title="Show or hide the sidebar (s)"
                        aria-pressed={sidebar.to_string()} onclick={app.setter(|state| state.toggle_sidebar())}>
                        <span class="sidebar-glyph" />
                    </button>
                }
            </div>
            if is_open { <QueryBox /> }
            <nav class="actions" aria-label="Actions">
                if is_embedded() { <FullSize /> } else { {open_menu(&app, is_open)} }
                if is_open { <ShareMenu /> }
                <ViewMenu />
                {named("button", "?", "Help", app.on(|app, _| app.show_dialog(help_dialog())))}
            </nav>
        </header>
    }
}

fn open_menu(app: &App, is_open: bool) -> Html {
    html! {
        <Menu label="Open">
            {menu_item("Open files…", "", Some(app.on(|app, _| app.pick_files(Opening::Replace))))}
            {menu_item("Open a folder…", "", Some(app.on(|app, _| app.pick_folder())))}
            if is_open {
                {menu_item("Add files…", "or Shift+drop", Some(app.on(|app, _| app.pick_files(Opening::Add))))}
            }
            <hr />
            {menu_item("Open the demo log", "", Some(app.on(|app, _| app.open_demo())))}
            if is_open {
                {menu_item("Close the log", "", Some(app.on(|app, _| app.spawn(async |app| app.close().await))))}
            }
        </Menu>
    }
}

#[component]
fn ViewMenu() -> Html {
    let app = use_app();
    let (prefs, theme) = use_watch(|state| (state.prefs.clone(), state.theme()));
    let switch = |label: &'static str, hint: &'static str, checked: bool, onchange: Callback<Event>| {
        html! {
            <label class="menu-choice">
                <input type="checkbox" {checked} {onchange} />{label}<span class="hint" aria-hidden="true">{hint}</span>
            </label>
        }
    };
    let times = [
        ("UTC", TimeMode::Utc),
        ("Local time", TimeMode::Local),
        ("As written", TimeMode::Written),
        ("Relative to the selected record", TimeMode::Relative),
    ];
    let themes = [("System", Theme::System), ("Light", Theme::Light), ("Dark", Theme::Dark)];
    html! {
        <Menu label="View">
            {switch("Wrap long lines", "Alt+Z", prefs.wrap, app.setter(|state| state.prefs.wrap ^= true))}
            {switch("Collapse repeats", "", prefs.collapse_repeats,
                app.on(|app, _| app.set_view(|view| view.collapse_repeats ^= true)))}
            {switch("Caller column", "", prefs.show_caller, app.setter(|state| state.prefs.show_caller ^= true))}
            {switch("Histogram", "", prefs.show_histogram, app.setter(|state| state.prefs.show_histogram ^= true))}
            {choices(&app, "Time", &times, prefs.time, |state, time| state.prefs.time = time)}
            {choices(&app, "Theme", &themes, theme, |state, theme| (state.prefs.theme, state.imposed_theme) = (theme, None))}
        </Menu>
    }
}

fn choices<T: Copy + PartialEq + 'static>(
    app: &App,
    name: &'static str,
    options: &[(&'static str, T)],
    current: T,
    choose: fn(&mut State, T),
) -> Html {
    html! {
        <fieldset>
            <legend>{name}</legend>
            for &(label, value) in options {
                <label class="menu-choice">
                    <input type="radio" {name} checked={value == current}
                        onchange={app.setter(move |state| choose(state, value))} />
                    {label}
                </label>
            }
        </fieldset>
    }
}
