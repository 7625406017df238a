//! The ways in which records leave the viewer: links, copies, exports and snapshots.

mod bundle;
mod controls;
mod dialog;
mod export;
mod parts;
mod prepare;

use logpane::export::markup::Markup;
use yew::prelude::*;

pub use bundle::{Carried, Carrier, open};

use super::address::Address;
use super::hooks::{use_app, use_watch};
use super::widgets::{Menu, menu_item};
use dialog::ShareDialog;
use export::ExportDialog;
use prepare::{Product, iframe};

/// The notices that go wherever the viewer's code goes.
pub fn licences() -> Html {
    html! { <details class="licences"><summary>{"Licences"}</summary><pre>{crate::viewer_html::licences()}</pre></details> }
}

#[component]
pub fn ShareMenu() -> Html {
    let app = use_app();
    let has_selection = use_watch(|state| state.selection.is_some());
    let make = |product| app.on(move |app, _| app.show_dialog(html! { <ShareDialog {product} /> }));
    let copy_link = app.on(|app, _| {
        let address = Address::of(&app.state());
        let what =
            if address.logs.files.is_empty() { "the link" } else { "the link. Its reader needs the log as well." };
        app.copy(address.link(), what);
    });
    // A frame can fetch a hosted log for itself. Any other must travel in its link.
    let embed = app.on(|app, _| {
        let address = Address { embed: true, ..Address::of(&app.state()) };
        if address.logs.urls.is_empty() || !address.logs.files.is_empty() {
            return app.show_dialog(html! { <ShareDialog product={Product::Frame} /> });
        }
        app.copy(iframe(&address.link()), "an iframe that shows this view");
    });
    html! {
        <Menu label="Share">
            {menu_item("Copy link to this view", "", Some(copy_link))}
            {menu_item("Excerpt link…", "holds the records", Some(make(Product::Excerpt)))}
            {menu_item("Embed in a wiki", "an iframe", Some(embed))}
            <hr />
            {menu_item("Copy selection as text", "", has_selection.then(|| app.on(|app, _| app.copy_selection())))}
            {menu_item("Copy as Markdown…", "", Some(make(Product::Markup(Markup::Markdown))))}
            {menu_item("Copy as Jira markup…", "", Some(make(Product::Markup(Markup::Jira))))}
            <hr />
            {menu_item("Snapshot…", "one HTML file", Some(make(Product::Snapshot)))}
            {menu_item("Export…", "text, JSON, CSV", Some(app.on(|app, _| app.show_dialog(html! { <ExportDialog /> }))))}
        </Menu>
    }
}
