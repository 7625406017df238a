use std::cell::Cell;

use logpane::api::FailureKind;
use yew::prelude::*;

use super::follow::{LinkNotice, follow};
use super::history::record;
use crate::app::hooks::{listen, use_app, use_task, use_watch};
use crate::app::opening::Opening;

/// Follows the address whenever the user changes it, writes it the rest of the time, and shows what a link needs.
#[component]
pub fn AddressKeeper() -> Html {
    let app = use_app();
    let (changes, redraw) = (use_memo((), |()| Cell::new(0)), use_force_update());
    use_memo((), |()| {
        let changes = changes.clone();
        listen(&gloo::utils::window(), "hashchange", move |_: &Event| {
            changes.update(|count| count + 1);
            redraw.force_update();
        })
    });
    let picked = use_memo(changes.get(), |_| Cell::new(false));
    use_task(changes.get(), {
        let (app, picked, is_first) = (app.clone(), picked.clone(), changes.get() == 0);
        async move {
            let followed = super::current_fragment();
            if let Err(failure) = follow(&app, is_first, &picked).await
                && failure.kind != FailureKind::Superseded
            {
                app.update(|state| state.link_notice = Some(LinkNotice::Failed(failure)));
            }
            record(&app, followed).await;
        }
    });

    let pick = app.on(move |app, folder: bool| {
        picked.set(true);
        if folder { app.pick_folder() } else { app.pick_files(Opening::Replace) }
    });
    let dismiss = html! {
        <button class="icon" aria-label="Dismiss" onclick={app.setter(|state| state.link_notice = None)}>{"×"}</button>
    };
    let notice = use_watch(|state| state.link_notice.clone()).map(|notice| match notice {
        LinkNotice::Failed(failure) => html! { <div class="notice failure"><p>{failure.message}</p>{dismiss}</div> },
        LinkNotice::AsksFor(names) => {
            let is_folder = names.iter().any(|name| name.ends_with('/'));
            let it = if names.len() > 1 { "them" } else { "it" };
            html! {
                <div class="notice asking">
                    <p>
                        {"This link is a view of "}<strong>{names.join(", ")}</strong>
                        {format!(". A link holds no local files: open {it}, and the view comes back.")}
                    </p>
                    <button class="button primary" onclick={pick.reform(move |_| is_folder)}>{format!("Choose {it}…")}</button>
                    {dismiss}
                </div>
            }
        }
    });
    html! { <div class="notices" aria-live="polite">{notice}</div> }
}
