//! Small pieces that many panes draw. They are functions, since each component and each element adds to the download.

use yew::prelude::*;

const KEPT_TAIL: usize = 9;

/// Names of pods differ at the start or at the end, so it is the middle that gives way. The parent is a flex box.
pub fn cut_in_the_middle(name: &str) -> Html {
    let (head, tail) = name.split_at(name.char_indices().rev().nth(KEPT_TAIL - 1).map_or(0, |(at, _)| at));
    html! { <><span class="head">{head}</span><span>{tail}</span></> }
}
