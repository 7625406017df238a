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
use super::widgets::{Menu, MenuItem};
use dialog::ShareDialog;
use export::ExportDialog;
use prepare::{Product, iframe};

/// The notices that go wherever the viewer's code goes.
#[component]
pub fn Licences() -> Html {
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
            <MenuItem label="Copy link to this view" onclick={copy_link} />
            <MenuItem label="Excerpt link…" hint="holds the records" onclick={make(Product::Excerpt)} />
            <MenuItem label="Embed in a wiki" hint="an iframe" onclick={embed} />
            <hr />
            <MenuItem label="Copy selection as text" disabled={!has_selection} onclick={app.on(|app, _| app.copy_selection())} />
            <MenuItem label="Copy as Markdown…" onclick={make(Product::Markup(Markup::Markdown))} />
            <MenuItem label="Copy as Jira markup…" onclick={make(Product::Markup(Markup::Jira))} />
            <hr />
            <MenuItem label="Snapshot…" hint="one HTML file" onclick={make(Product::Snapshot)} />
            <MenuItem label="Export…" hint="text, JSON, CSV" onclick={app.on(|app, _| app.show_dialog(html! { <ExportDialog /> }))} />
        </Menu>
    }
}
