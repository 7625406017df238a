use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{latch, span};

/// The value of the input, text area or select that an event came from.
pub fn value_of(event: &impl TargetCast) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// Yew sets no value on a select.
pub fn set_value(control: &NodeRef, value: &str) {
    control.cast::<HtmlInputElement>().into_iter().for_each(|control| control.set_value(value));
}

/// Writes what is typed into one part of a draft.
pub fn edit<T: Clone + 'static>(draft: &UseStateHandle<T>, write: fn(&mut T, String)) -> Callback<InputEvent> {
    let draft = draft.clone();
    Callback::from(move |event| {
        let mut next = (*draft).clone();
        write(&mut next, value_of(&event));
        draft.set(next);
    })
}

/// The handler of a button that sets a state.
pub fn sets<T: Clone + 'static>(state: &UseStateHandle<T>, value: T) -> Callback<MouseEvent> {
    let setter = state.setter();
    Callback::from(move |_| setter.set(value.clone()))
}

pub fn labelled(label: &'static str, hint: &'static str, control: Html) -> Html {
    html! { <label class="labelled"><span>{label}{" "}{span("muted", hint)}</span>{control}</label> }
}

pub fn text_input(value: &str, placeholder: &'static str, oninput: Callback<InputEvent>) -> Html {
    html! { <input class="field" value={value.to_owned()} {placeholder} {oninput} /> }
}

/// Stays in the page when empty, so that a screen reader announces the message.
pub fn form_error(message: Option<&String>) -> Html {
    html! { <p class="form-error" role="alert">{message}</p> }
}

/// Narrows the list under it.
pub fn search_field(label: &'static str, wanted: &UseStateHandle<String>) -> Html {
    html! {
        <input class="field" type="search" placeholder={label} aria-label={label} value={(**wanted).clone()}
            oninput={edit(wanted, |wanted, text| *wanted = text)} />
    }
}

/// Buttons of which one is pressed.
pub fn segments<T: Copy + PartialEq + 'static>(
    label: &'static str,
    options: &[(&'static str, T)],
    current: &UseStateHandle<T>,
) -> Html {
    html! {
        <div class="segments" role="group" aria-label={label}>
            for &(name, value) in options {
                {latch("", name.into(), "", **current == value, sets(current, value))}
            }
        </div>
    }
}
