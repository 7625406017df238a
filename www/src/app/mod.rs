//! The page. One [`App`] holds the [`state::State`]; components watch parts of it and ask the engine for the rest.

pub mod address;
pub mod clipboard;
pub mod commands;
pub mod details;
pub mod download;
pub mod focus;
pub mod format;
pub mod frame;
pub mod header;
pub mod help;
pub mod histogram;
pub mod hooks;
pub mod inspectors;
pub mod keys;
pub mod list;
pub mod navigate;
pub mod notes;
pub mod notices;
pub mod opening;
pub mod page;
pub mod prefs;
pub mod query;
pub mod remote;
pub mod scope;
pub mod script;
pub mod settings;
pub mod share;
pub mod sidebar;
pub mod state;
pub mod stats;
pub mod status_bar;
pub mod storage;
pub mod store;
pub mod text;
pub mod view;
pub mod widgets;

use gloo::events::EventListener;

pub use store::App;

use crate::wire::PageWork;

/// Starts the engine, draws the page into the document's body, and installs `window.logpane`.
pub fn start() {
    let app = App::start();
    script::install(&app);
    frame::install(&app);
    give_way_to_input(&app);
    yew::Renderer::<page::Root>::with_props(page::RootProps { app }).render();
}

fn give_way_to_input(app: &App) {
    for name in ["wheel", "keydown", "pointerdown"] {
        let app = app.clone();
        let on_input = move |_: &web_sys::Event| {
            if app.state().is_busy() {
                app.link.give_way(PageWork::Input);
            }
        };
        EventListener::new(&gloo::utils::document(), name, on_input).forget();
    }
}
