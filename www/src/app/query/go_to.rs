use logpane::api::Target;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::hooks::use_app;
use crate::app::state::State;
use crate::app::widgets::{Dialog, control};

#[component]
pub fn GoToDialog() -> Html {
    let app = use_app();
    let input = use_node_ref();
    let problem = use_state(String::new);
    let go = {
        let (input, problem) = (input.clone(), problem.setter());
        app.on(move |app, ()| {
            let Some(text) = input.cast::<HtmlInputElement>().map(|input| input.value()) else { return };
            let file = app.state().cursor().map(|place| place.file);
            let target = match text.trim().replace(',', "").parse::<u64>() {
                Ok(line) => Target::Line { file, line: line.clamp(1, u32::MAX.into()) as u32 },
                Err(_) => Target::Time(with_zone(text.trim(), &shown_zone(&app.state()))),
            };
            let (app, problem) = (app.clone(), problem.clone());
            spawn_local(async move {
                match app.go_to(target).await {
                    Ok(()) => app.close_dialog(),
                    Err(failure) => problem.set(failure.message),
                }
            });
        })
    };
    let zone = shown_zone(&app.state());
    let on_enter = go.filter_reform(|event: KeyboardEvent| (event.key() == "Enter").then(|| event.prevent_default()));
    html! {
        <Dialog title="Go to a line or time" class="go-to">
            <div>
                <input ref={input} class="field mono" autofocus=true aria-label="Line or time" aria-describedby="go-to-hint"
                    placeholder="1204, or 10:02:15" onkeydown={move |event| _ = on_enter.emit(event)} />
                {control("button primary", "Go", "", go.reform(drop))}
            </div>
            <p id="go-to-hint" class="muted">{format!("A time is in {zone} unless it names a zone, as in ")}<code>{"2024-03-14T10:02:15+01:00"}</code></p>
            if !problem.is_empty() { <p class="query-error" role="alert">{&*problem}</p> }
        </Dialog>
    }
}

fn shown_zone(state: &State) -> String {
    state.clock().zone(state.cursor_time.or(state.status.first).unwrap_or_default())
}

fn with_zone(time: &str, zone: &str) -> String {
    let offset = zone.trim_start_matches("UTC");
    match time.split_once(':') {
        None => format!("{time}T00:00{offset}"),
        Some((_, rest)) if rest.contains(['Z', '+', '-']) => time.into(),
        Some(_) => format!("{time}{offset}"),
    }
}
