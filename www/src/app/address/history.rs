//! Keeps the address bar and the browser's history in step with the view.

use std::cell::Cell;
use std::pin::pin;

use futures::future::select;
use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use logpane::api::ViewSpec;
use wasm_bindgen::JsValue;

use super::{Address, current_fragment};
use crate::app::App;
use crate::app::frame::{is_embedded, parent};
use crate::app::hooks::listen;

/// Browsers limit how often the address may change, and a held key moves the selection faster than that.
const SELECTION_PAUSE_MS: u32 = 350;
/// Typing that goes on after a longer pause is a new query.
const TYPING_PAUSE_MS: f64 = 2500.0;

thread_local! {
    /// When the query of the latest history entry was typed, unless it has been entered or left since.
    static TYPED_AT: Cell<Option<f64>> = const { Cell::new(None) };
}

/// Never ends. Another log or other filters make a new entry; a moved selection and further typing do not.
/// `followed` is the fragment that the page shows now.
pub async fn record(app: &App, mut followed: String) {
    let document = gloo::utils::document();
    let _left = listen(&document, "focusout", |_: &web_sys::Event| TYPED_AT.set(None));
    let _entered = listen(&document, "keydown", |event: &web_sys::KeyboardEvent| {
        if event.key() == "Enter" {
            TYPED_AT.set(None);
        }
    });
    TYPED_AT.set(None);
    let (mut written, mut was_open) = (Address::of(&app.state()), app.state().is_open());
    if app.state().link_notice.is_none() {
        write(app, &written, false, &mut followed);
    }
    loop {
        app.until(|state| Address::of(state) != written).await;
        let address = Address::of(&app.state());
        let is_step = |address: &Address, from: &Address| address.logs != from.logs || address.view != from.view;
        let mut is_new_entry = was_open && is_step(&address, &written);
        if is_new_entry {
            let other_filters = ViewSpec { query: written.view.query.clone(), ..address.view.clone() };
            let is_typing = document.active_element().is_some_and(|active| active.id() == "query")
                && (&address.logs, &other_filters) == (&written.logs, &written.view);
            let typed_at = TYPED_AT.replace(is_typing.then(Date::now));
            is_new_entry = !(is_typing && typed_at.is_some_and(|at| Date::now() - at < TYPING_PAUSE_MS));
        }
        write(app, &address, is_new_entry, &mut followed);
        (written, was_open) = (address, app.state().is_open());
        let next_step = app.until(|state| is_step(&Address::of(state), &written));
        select(TimeoutFuture::new(SELECTION_PAUSE_MS), pin!(next_step)).await;
    }
}

/// A frame shares its history with the page around it, so it adds no entries. Where the calls throw, as in a sandbox,
/// "Copy link" still gives the view.
fn write(app: &App, address: &Address, is_new_entry: bool, followed: &mut String) {
    // Back has changed the address, and the page is yet to hear of it.
    if current_fragment() != *followed {
        return;
    }
    let link = Address { theme: app.state().imposed_theme, embed: is_embedded(), ..address.clone() }.link();
    _ = gloo::utils::window().history().and_then(|history| match is_new_entry && parent().is_none() {
        true => history.push_state_with_url(&JsValue::NULL, "", Some(&link)),
        false => history.replace_state_with_url(&JsValue::NULL, "", Some(&link)),
    });
    *followed = current_fragment();
}
