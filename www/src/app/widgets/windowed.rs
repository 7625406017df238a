use std::ops::Range;

use web_sys::Element;
use yew::prelude::*;

/// Rows drawn beyond each edge, so that Tab and quick scrolling always find one.
const SPARE_ROWS: usize = 6;

/// Scrolls through any number of rows of one height, of which only those near the screen are drawn.
pub struct Windowed {
    /// For the scrolling element.
    pub onscroll: Callback<Event>,
    /// For the element around the rows.
    pub style: String,
    pub rows: Range<usize>,
}

#[hook]
pub fn use_windowed(count: usize, row_height: usize) -> Windowed {
    let top = use_state_eq(|| 0);
    let fitting = gloo::utils::body().client_height() as usize / row_height;
    let end = count.min(*top + fitting + SPARE_ROWS);
    let start = end.saturating_sub(fitting + 2 * SPARE_ROWS);
    let onscroll = move |event: Event| {
        top.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / row_height);
    };
    let (height, skipped) = (count * row_height, start * row_height);
    let style = format!("--row-height: {row_height}px; height: {height}px; padding-top: {skipped}px");
    Windowed { onscroll: onscroll.into(), style, rows: start..end }
}
