//! A download under way, and the ways out of one that failed.

use yew::prelude::*;

use super::Progress;
use crate::app::format;
use crate::app::hooks::{use_app, use_watch};
use crate::app::opening::Opening;

#[component]
pub fn DownloadBar() -> Html {
    let app = use_app();
    let Some(Progress { name, bytes, total }) = use_watch(|state| state.remote.progress.clone()) else {
        return Html::default();
    };
    let of_total = total.map(|total| format!(" of {}", format::bytes(total))).unwrap_or_default();
    let cancel = app.setter(|state| _ = state.remote.stop.take().map(|stop| stop.send(())));
    html! {
        <section class="download" aria-label="Download">
            <span class="name">{format!("Downloading {name}")}</span>
            <span>{format!("{}{of_total}", format::bytes(bytes))}</span>
            if let Some(total) = total {
                <progress aria-label="Downloaded" max={total.to_string()} value={bytes.to_string()} />
            }
            <button class="button" title="Stop, and show what has arrived" onclick={cancel}>{"Cancel"}</button>
        </section>
    }
}

#[component]
pub fn WaysOut() -> Html {
    let app = use_app();
    let failed = use_watch(|state| state.failed_download().map(|failed| (failed.url.clone(), failed.retry.is_some())));
    let (url, can_retry) = failed.unwrap_or_default();
    let retry = app.on(|app, _| {
        let wanted = app.state().failed_download().and_then(|failed| failed.retry.clone()).unwrap_or_default();
        app.spawn(async |app| super::open(app, wanted, Opening::Add).await);
    });
    html! {
        <>
            // Any other scheme could run a script.
            if url.starts_with("http://") || url.starts_with("https://") {
                <a class="button" href={url} target="_blank" rel="noreferrer">{"Visit the address"}</a>
            }
            if can_retry { <button class="button" onclick={retry}>{"Try again"}</button> }
        </>
    }
}
