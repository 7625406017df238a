//! Moving the keyboard's focus.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::frame::may_focus;
use super::keys::is_within;

pub fn focus_list() {
    focus("#records");
}

/// In a frame, the focus stays with the host's page until the user moves it.
pub fn focus(selector: &str) {
    if may_focus()
        && let Ok(Some(element)) = gloo::utils::document().query_selector(selector)
    {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Lets ↓ and ↑ go through the elements that `items` selects, past the controls between them.
pub fn step_focus(event: &KeyboardEvent, items: &str, wraps: bool) {
    let step = match event.key().as_str() {
        _ if is_within(event, "select, [type=radio]") => return,
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        _ => return,
    };
    let Ok(stops) = gloo::utils::document().query_selector_all(&format!("{items}, :focus")) else { return };
    let here = (0..stops.length()).find(|&index| stops.get(index).map(Into::into) == event.target());
    let next =
        here.map(|here| here as i32 + step).map(|at| if wraps { at.rem_euclid(stops.length() as i32) } else { at });
    if let Some(next) = next.and_then(|at| stops.get(at.try_into().ok()?)) {
        _ = next.unchecked_into::<HtmlElement>().focus();
    }
    event.prevent_default();
}
