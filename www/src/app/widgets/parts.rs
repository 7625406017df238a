//! Small pieces that many panes draw. They are functions, since each component and each element adds to the download.

use yew::prelude::*;

const KEPT_TAIL: usize = 9;

/// Any button whose name is its text. An empty `title` is left out.
pub fn control(class: &'static str, text: &str, title: &str, onclick: Callback<MouseEvent>) -> Html {
    draw_button(class, text, title, None, onclick)
}

pub fn button(text: &str, onclick: Callback<MouseEvent>) -> Html {
    control("button", text, "", onclick)
}

/// A button that looks like a link.
pub fn link(text: &str, onclick: Callback<MouseEvent>) -> Html {
    control("link", text, "", onclick)
}

/// A button whose text says too little, so that `name` says in full what it does.
pub fn named(class: &'static str, text: &str, name: &str, onclick: Callback<MouseEvent>) -> Html {
    draw_button(class, text, name, Some(name), onclick)
}

/// A small button that shows a glyph.
pub fn tool(glyph: &str, name: &str, onclick: Callback<MouseEvent>) -> Html {
    named("icon", glyph, name, onclick)
}

#[inline(never)]
fn draw_button(
    class: &'static str,
    text: &str,
    title: &str,
    name: Option<&str>,
    onclick: Callback<MouseEvent>,
) -> Html {
    let title = (!title.is_empty()).then(|| title.to_owned());
    html! { <button {class} type="button" {title} aria-label={name.map(str::to_owned)} {onclick}>{text}</button> }
}

/// A button that stays pressed.
pub fn latch(class: &'static str, content: Html, title: &str, pressed: bool, onclick: Callback<MouseEvent>) -> Html {
    let title = (!title.is_empty()).then(|| title.to_owned());
    html! { <button {class} type="button" {title} aria-pressed={pressed.to_string()} {onclick}>{content}</button> }
}

/// A tick box that can also be `mixed`.
pub fn tick(name: String, checked: &'static str, disabled: bool, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="tick" role="checkbox" aria-checked={checked} aria-label={name} {disabled} {onclick} /> }
}

pub fn span(class: &'static str, text: &str) -> Html {
    html! { <span {class}>{text}</span> }
}

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{text}</p> }
}

/// What a panel says in place of its rows.
pub fn note(text: &str) -> Html {
    paragraph("panel-note", text)
}

/// Names of pods differ at the start or at the end, so it is the middle that gives way. The parent is a flex box.
pub fn cut_in_the_middle(name: &str) -> Html {
    let (head, tail) = name.split_at(name.char_indices().rev().nth(KEPT_TAIL - 1).map_or(0, |(at, _)| at));
    html! { <>{span("head", head)}{span("", tail)}</> }
}
