use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::app::focus::{focus, step_focus};
use crate::app::keys::is_within;

const ITEMS: &str = ":popover-open :is(.menu-item:enabled, [type=checkbox])";

/// As a click on its button would, and moves the focus into it.
pub fn open_menu(label: &str) {
    if let Ok(Some(button)) = gloo::utils::document().query_selector(&format!("[popovertarget={}]", menu_id(label))) {
        button.unchecked_into::<HtmlElement>().click();
        focus(ITEMS);
    }
}

fn menu_id(label: &str) -> String {
    format!("menu-{}", label.to_lowercase())
}

#[derive(PartialEq, Properties)]
pub struct MenuProps {
    pub label: AttrValue,
    pub children: Html,
}

/// A button with a panel under it, for [`menu_item`]s or any other controls.
#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let id = AttrValue::from(menu_id(&props.label));
    let onkeydown = Callback::from(|event| step_focus(&event, ITEMS, true));
    let panel = use_node_ref();
    let place = {
        let panel = panel.clone();
        move |event: MouseEvent| {
            let button = event.target_unchecked_into::<Element>().get_bounding_client_rect();
            let style = format!("--below: {}px; --right: {}px", button.bottom(), button.right());
            _ = panel.cast::<Element>().map(|panel| panel.set_attribute("style", &style));
        }
    };
    let close_after_item = {
        let panel = panel.clone();
        move |event: MouseEvent| {
            if is_within(&event, ".menu-item") {
                _ = panel.cast::<HtmlElement>().map(|panel| panel.hide_popover());
            }
        }
    };
    html! {
        <>
            <button class="button" popovertarget={&id} onclick={place} onkeydown={&onkeydown}>{&props.label}</button>
            <div ref={panel} id={&id} class="menu" popover="auto" role="group" aria-label={&props.label}
                onclick={close_after_item} {onkeydown}>
                {props.children.clone()}
            </div>
        </>
    }
}

/// An action, which closes its menu. `hint` shows dimly at the right. With no handler it is disabled.
pub fn menu_item(label: &'static str, hint: &'static str, onclick: Option<Callback<MouseEvent>>) -> Html {
    html! {
        <button class="menu-item" disabled={onclick.is_none()} {onclick}>
            {label}<span class="hint" aria-hidden="true">{hint}</span>
        </button>
    }
}
