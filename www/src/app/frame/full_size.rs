//! Takes the view from an embedded viewer to a tab of its own.

use futures::StreamExt;
use futures::channel::mpsc;
use js_sys::Array;
use logpane::api::Failure;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MessageEvent, Window};
use yew::prelude::*;

use super::messages::{is_opaque, object, post, property};
use crate::app::App;
use crate::app::address::Address;
use crate::app::hooks::{listen, use_app};
use crate::link::Source;

#[component]
pub fn FullSize() -> Html {
    let onclick = use_app().on(|app, _| app.spawn(open));
    html! { <button class="button" title="Open this view in a new tab" {onclick}>{"Open full size"}</button> }
}

async fn open(app: &App) -> Result<(), Failure> {
    let sources = app.state().sources.clone();
    let address = Address { theme: app.state().imposed_theme, ..Address::of(&app.state()) };
    let Ok(Some(tab)) = gloo::utils::window().open_with_url(&address.link()) else {
        let refused = || Failure::invalid("The page around this viewer allows neither a new tab nor full screen.");
        let entering = crate::app::opening::invoke(&gloo::utils::document_element(), "requestFullscreen", &object(&[]));
        return JsFuture::from(entering.map_err(|_| refused())?).await.map(drop).map_err(|_| refused());
    };
    if !address.logs.files.is_empty() {
        hand_over(&tab, &sources).await;
    }
    Ok(())
}

/// A link cannot carry bytes, so they follow once the viewer in `tab` is ready.
async fn hand_over(tab: &Window, sources: &[Source]) {
    let (ready, mut heard) = mpsc::unbounded();
    let (window, awaited) = (gloo::utils::window(), tab.clone());
    let _listener = listen(&window, "message", move |event: &MessageEvent| {
        if event.source().is_some_and(|source| source == **awaited) && property(event, "event") == "ready" {
            _ = ready.unbounded_send(());
        }
    });
    heard.next().await;
    let data = |source: &Source| object(&[("name", (&source.name).into()), ("data", (&source.blob).into())]);
    let origin = window.origin();
    let call = [("method", "open".into()), ("params", Array::from_iter(sources.iter().map(data)).into())];
    post(tab, if is_opaque(&origin) { "*" } else { &origin }, &call);
}
