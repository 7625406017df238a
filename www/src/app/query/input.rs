//! The query box. The input's own text is invisible; a copy behind it shows by colour how each term was read.

use logpane::api::{Direction, Failure, FailureKind, Stop};
use logpane::query::{Role, has_stats, roles};
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::completion::byte_offset;
use super::suggestions::{Offer, offer_list, use_offers};
use crate::app::focus::focus_list;
use crate::app::hooks::{use_app, use_watch};
use crate::app::keys::{Command, use_keys};
use crate::app::text::stretches;
use crate::app::view::toggle;
use crate::app::widgets::{control, span, tool};
use crate::app::{App, format};

const EXAMPLES: &str = "words, \"a phrase\", /regex/, status>=500, latency>1s";

#[component]
pub fn QueryBox() -> Html {
    let app = use_app();
    let (query, error, search_only) =
        use_watch(|state| (state.view.query.clone(), state.query_error.clone(), state.view.search_only));
    let (input, echo) = (use_node_ref(), use_node_ref());
    // Where suggestions are wanted, and the one that the arrows are on.
    let caret = use_state_eq(|| None);
    let chosen = use_state_eq(|| None::<usize>);
    let offers = use_offers(&query, *caret);
    let chosen_offer = chosen.and_then(|index| offers.get(index)).cloned();

    let suggest_at = {
        let (caret, chosen) = (caret.setter(), chosen.setter());
        Callback::from(move |at| {
            caret.set(at);
            chosen.set(None);
        })
    };
    let typed = {
        let (app, input, suggest_at) = (app.clone(), input.clone(), suggest_at.clone());
        Callback::from(move |()| {
            let Some(input) = input.cast::<HtmlInputElement>() else { return };
            let text = input.value();
            suggest_at.emit(input.selection_start().ok().flatten().map(|units| byte_offset(&text, units)));
            if text != app.state().view.query {
                app.set_view(|view| view.query = text);
            }
        })
    };
    let take = {
        let input = input.clone();
        typed.reform(move |offer: Offer| {
            let Some(input) = input.cast::<HtmlInputElement>() else { return };
            let units = offer.query[..offer.caret].encode_utf16().count() as u32;
            input.set_value(&offer.query);
            _ = input.set_selection_range(units, units);
        })
    };
    let onkeydown = {
        let (app, chosen, take, typed) = (app.clone(), chosen.clone(), take.clone(), typed.clone());
        let (suggest_at, chosen_offer, count) = (suggest_at.clone(), chosen_offer.clone(), offers.len());
        move |event: KeyboardEvent| {
            match (event.key().as_str(), chosen_offer.clone()) {
                _ if event.is_composing() => return,
                ("ArrowDown", _) if count == 0 => typed.emit(()),
                ("ArrowDown", _) => chosen.set(Some(chosen.map_or(0, |index| (index + 1) % count))),
                ("ArrowUp", _) if count > 0 => chosen.set(Some((chosen.unwrap_or(0) + count - 1) % count)),
                ("Enter" | "Tab", Some(offer)) => take.emit(offer),
                ("Enter", None) => submit(&app, event.shift_key()),
                ("Escape", _) if count > 0 => suggest_at.emit(None),
                ("Escape", _) => focus_list(),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let align = {
        let (input, echo) = (input.clone(), echo.clone());
        move || {
            _ = input
                .cast::<Element>()
                .zip(echo.cast::<Element>())
                .map(|(input, echo)| echo.set_scroll_left(input.scroll_left()))
        }
    };
    use_effect(align.clone());
    use_keys({
        let input = input.clone();
        move |command| {
            let input = input.cast::<HtmlInputElement>().filter(|_| command == Command::Search);
            input.inspect(|input| _ = input.focus()).inspect(HtmlInputElement::select).is_some()
        }
    });
    let onblur = app.on(move |app, _| {
        suggest_at.emit(None);
        if app.state().query_error.is_none() {
            app.update(|state| state.prefs.remember_query(&state.view.query));
        }
    });

    let mode = if search_only { "Search" } else { "Filter" };
    let mode_hint = if search_only {
        "All rows show, with the hits marked. Click to filter."
    } else {
        "Rows that do not match are hidden. Click to only search."
    };
    html! {
        <div class={classes!("query", error.is_some().then_some("invalid"))} role="search">
            {control("query-mode", mode, mode_hint, app.on(|app, _| app.set_view(|view| view.search_only ^= true)))}
            <div class="query-text">
                <div ref={echo} class="query-echo" aria-hidden="true">{echoed(&query, error.as_ref())}</div>
                <input ref={input} id="query" type="text" role="combobox" aria-label="Query" placeholder={EXAMPLES}
                    autocomplete="off" autocapitalize="off" spellcheck="false" aria-autocomplete="list" aria-controls="offers"
                    aria-expanded={(!offers.is_empty()).to_string()} aria-invalid={error.is_some().to_string()}
                    aria-activedescendant={chosen_offer.and(*chosen).map(|index| format!("offer-{index}"))}
                    aria-describedby="query-error" value={query.clone()}
                    oninput={typed.reform(drop)} onclick={typed.reform(drop)} onscroll={move |_| align()} {onkeydown} {onblur} />
            </div>
            if !query.trim().is_empty() { <QueryTools /> }
            <div class="query-below">
                <p id="query-error" class="query-error" role="status">{error.map(|error| error.message)}</p>
                {offer_list(&offers, *chosen, &take)}
            </div>
        </div>
    }
}

/// Enter hands the keys to the list; in a search it steps too.
fn submit(app: &App, backward: bool) {
    if app.state().query_error.is_some() {
        return;
    }
    if app.state().view.search_only && !app.state().view.query.trim().is_empty() {
        app.step(Stop::Hit, if backward { Direction::Backward } else { Direction::Forward });
    }
    focus_list();
}

fn echoed(query: &str, error: Option<&Failure>) -> Html {
    let roles = roles(query);
    // One more character, for a fault at the very end.
    let text = format!("{query} ");
    let fault = match error.map(|error| error.kind) {
        Some(FailureKind::Query { from, to }) => from as usize..to.max(from + 1) as usize,
        _ => 0..0,
    };
    let mut cuts = vec![fault.start, fault.end];
    cuts.extend(roles.iter().flat_map(|(at, _)| [at.start, at.end]));
    let piece = |at: std::ops::Range<usize>| {
        let role = roles.iter().find(|(span, _)| span.contains(&at.start)).map(|(_, role)| match role {
            Role::Word => "q-word",
            Role::Phrase | Role::Value => "q-value",
            Role::Regex => "q-regex",
            Role::Field => "q-field",
            Role::Operator | Role::Bracket => "q-operator",
            Role::Keyword => "q-keyword",
        });
        html! { <span class={classes!(role, fault.contains(&at.start).then_some("q-fault"))}>{&text[at]}</span> }
    };
    stretches(&text, cuts).map(piece).collect()
}

/// The hit count and what can be done with a query.
#[component]
fn QueryTools() -> Html {
    let app = use_app();
    let (hits, nth, searching) =
        use_watch(|state| (state.status.view.hits, state.nth_hit, state.is_busy() || state.status.view.partial));
    let (query, valid) = use_watch(|state| (state.view.query.trim().to_owned(), state.query_error.is_none()));
    let saved = use_watch(|state| state.prefs.saved_queries.iter().any(|saved| saved == state.view.query.trim()));
    let count = match nth {
        Some((nth, of)) => format!("{} of {}", format::count(nth), format::count(of)),
        None if searching => format!("{}+ hits", format::count(hits)),
        None => format::counted(hits, "hit"),
    };
    let step = |direction| app.on(move |app, _| app.step(Stop::Hit, direction));
    let pin = app.on(|app, _| {
        app.set_view(|view| {
            let query = std::mem::take(&mut view.query).trim().to_owned();
            view.pinned.retain(|pinned| *pinned != query);
            view.pinned.push(query);
        });
    });
    let save = app.setter(|state| toggle(&mut state.prefs.saved_queries, state.view.query.trim().into()));
    html! {
        <div class="query-tools">
            if valid && !has_stats(&query) {
                {span("hit-count", &count)}
                {tool("↑", "Previous hit (N)", step(Direction::Backward))}
                {tool("↓", "Next hit (n)", step(Direction::Forward))}
                {control("icon word", "Pin", "Keep these terms highlighted in a colour of their own", pin)}
            }
            if valid {
                <button class="icon" aria-label="Save the query" aria-pressed={saved.to_string()}
                    title="Save the query. Click the empty box to see saved ones." onclick={save}>
                    {if saved { "★" } else { "☆" }}
                </button>
            }
            {tool("×", "Clear the query", app.on(|app, _| app.set_view(|view| view.query.clear())))}
        </div>
    }
}
