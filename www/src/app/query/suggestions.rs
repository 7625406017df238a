//! What the query box offers: completions while typing, and else saved and earlier queries.

use logpane::api::{Request, Suggestion};
use yew::prelude::*;

use super::completion::stub_at;
use crate::app::hooks::{Refresh, use_answer, use_watch};

const MOST_OFFERS: usize = 10;

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub label: String,
    pub note: String,
    /// The whole query once it is taken, and the caret's byte offset in it.
    pub query: String,
    pub caret: usize,
}

/// Nothing while `caret` is `None`.
#[hook]
pub fn use_offers(query: &str, caret: Option<usize>) -> Vec<Offer> {
    let (saved, history) = use_watch(|state| (state.prefs.saved_queries.clone(), state.prefs.history.clone()));
    let stub = caret.and_then(|caret| stub_at(query, caret));
    let request = stub.clone().map(|stub| Request::Suggest { field: stub.field, prefix: stub.prefix });
    let answer = use_answer::<Vec<Suggestion>>(request, Refresh::Live);
    if let Some(stub) = stub {
        let prefix = stub.prefix.to_lowercase();
        // An answer to the previous keystroke stays up where it still fits, so that the list does not flicker.
        let fits = |text: &str| !answer.stale || (!prefix.is_empty() && text.to_lowercase().contains(&prefix));
        let found = answer.value.iter().flat_map(|found| found.iter());
        let found = found.filter(|found| fits(&found.text) && found.text != stub.prefix).take(MOST_OFFERS);
        let offer = |found: &Suggestion| {
            let (query, caret) = stub.complete(query, &found.text);
            Offer { label: found.text.clone(), note: found.note.clone(), query, caret }
        };
        found.map(offer).collect()
    } else if caret.is_some() && query.is_empty() {
        let recent = history.iter().filter(|query| !saved.contains(query)).take(MOST_OFFERS);
        let all = saved.iter().map(|query| (query, "saved")).chain(recent.map(|query| (query, "recent")));
        all.map(|(query, note)| Offer {
            label: query.clone(),
            note: note.into(),
            query: query.clone(),
            caret: query.len(),
        })
        .collect()
    } else {
        Vec::new()
    }
}

pub fn offer_list(offers: &[Offer], chosen: Option<usize>, on_take: &Callback<Offer>) -> Html {
    let option = |(index, offer): (usize, &Offer)| {
        let taken = offer.clone();
        // On the press, so that the box keeps the focus.
        let onmousedown = on_take.reform(move |event: MouseEvent| {
            event.prevent_default();
            taken.clone()
        });
        html! {
            <li id={format!("offer-{index}")} role="option" aria-selected={(chosen == Some(index)).to_string()} {onmousedown}>
                <code>{&offer.label}</code><span>{&offer.note}</span>
            </li>
        }
    };
    html! {
        <ul id="offers" class="offers" role="listbox" aria-label="Suggestions" hidden={offers.is_empty()}>
            {for offers.iter().enumerate().map(option)}
        </ul>
    }
}
