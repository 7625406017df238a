//! Small pieces that many panes draw. They are functions, since each component and each element adds to the download.

use yew::prelude::*;

const KEPT_TAIL: usize = 9;

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="button" type="button" {onclick}>{label}</button> }
}

/// A button that looks like a link.
pub fn link(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="link" {onclick}>{label}</button> }
}

/// A small button that shows a glyph, and says in words what it does.
pub fn tool(glyph: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! { <button class="icon" aria-label={&label} title={label} {onclick}>{glyph}</button> }
}

/// What a panel says in place of its rows.
pub fn note(text: &str) -> Html {
    html! { <p class="panel-note">{text}</p> }
}

/// Names of pods differ at the start or at the end, so it is the middle that gives way. The parent is a flex box.
pub fn cut_in_the_middle(name: &str) -> Html {
    let (head, tail) = name.split_at(name.char_indices().rev().nth(KEPT_TAIL - 1).map_or(0, |(at, _)| at));
    html! { <><span class="head">{head}</span><span>{tail}</span></> }
}
