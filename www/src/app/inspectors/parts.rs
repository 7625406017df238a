//! What the inspectors share: the frame of a section, and lists that draw only what is asked for.

use std::ops::Range;

use yew::prelude::*;

use crate::app::details::SHORT_LOG;
use crate::app::hooks::{use_app, use_watch};
use crate::app::prefs::Prefs;
use crate::app::widgets::{link, sets, use_paging};

const PAGE: usize = 100;
/// No piece of log text is drawn longer. The record's own text has all of it.
const MAX_TEXT_BYTES: usize = 1500;

pub fn section(class: &'static str, title: &'static str, beside_title: Html, body: Html) -> Html {
    html! {
        <section class={classes!("inspector", format!("inspect-{class}"))} aria-label={title}>
            <header><h3>{title}</h3>{beside_title}</header>
            <div class="inspector-body" tabindex="0" role="group" aria-label={title}>{body}</div>
        </section>
    }
}

pub fn clip(text: &str) -> String {
    clip_to(text, MAX_TEXT_BYTES)
}

pub fn clip_to(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.into() }
}

/// Gives the details pane most of the window, or its usual height again.
#[component]
pub fn Enlarge() -> Html {
    let (app, height) = (use_app(), use_watch(|state| state.prefs.details_height));
    let (usual, tall) = (Prefs::default().details_height, gloo::utils::body().client_height() * 2 / 3);
    let (label, height) = if height < tall { ("Enlarge", tall) } else { ("Shrink", usual) };
    let onclick = app.on(move |app, _| app.update(|state| state.prefs.details_height = height));
    // A short log's pane is tall already.
    let is_short = use_watch(|state| state.status.records <= SHORT_LOG);
    html! { if usual < tall && !is_short { {link(label, onclick)} } }
}

#[derive(PartialEq, Properties)]
pub struct FoldProps {
    pub label: Html,
    #[prop_or_default]
    pub open: bool,
    #[prop_or_default]
    pub class: Classes,
    /// Called only while it is open.
    pub content: Callback<(), Html>,
}

#[component]
pub fn Fold(props: &FoldProps) -> Html {
    let open = use_state(|| props.open);
    let onclick = sets(&open, !*open);
    html! {
        <div class={classes!("inspector-fold", props.class.clone())}>
            <button aria-expanded={open.to_string()} {onclick}>{props.label.clone()}</button>
            if *open { <div>{props.content.emit(())}</div> }
        </div>
    }
}

/// The rows of `range`, a page more at each click.
pub fn paged(range: Range<usize>, row: impl Fn(usize) -> Html + 'static) -> Html {
    html! { <Paged {range} {row} /> }
}

#[derive(PartialEq, Properties)]
struct PagedProps {
    range: Range<usize>,
    row: Callback<usize, Html>,
}

#[component]
fn Paged(PagedProps { range, row }: &PagedProps) -> Html {
    let paging = use_paging(PAGE);
    html! { <>{for range.clone().take(paging.shown).map(|index| row.emit(index))}{paging.more(range.len())}</> }
}
