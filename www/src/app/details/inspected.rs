//! Hands a record's whole message to the inspectors.

use std::rc::Rc;

use logpane::api::{Detail, Request};
use yew::prelude::*;

use crate::app::hooks::{use_app, use_task};
use crate::app::inspectors::Inspectors;
use crate::app::widgets::{link, sets};

/// The inspectors run on the page's thread, where more would hold up the keys.
const INSPECTED_AT_ONCE: u32 = 2 << 20;

#[derive(PartialEq, Properties)]
pub struct InspectedProps {
    pub detail: Rc<Detail>,
}

#[component]
pub fn Inspected(InspectedProps { detail }: &InspectedProps) -> Html {
    let app = use_app();
    let message = use_state_eq(AttrValue::default);
    let wanted = use_state(|| None);
    let waits = detail.bytes > INSPECTED_AT_ONCE && *wanted != Some(detail.place);
    use_task((detail.place, detail.lines.clone(), waits), {
        let (app, place, message) = (app.clone(), detail.place, message.setter());
        // The text beside the inspectors reports a failure.
        async move {
            let text = if waits { None } else { app.link.call::<String>(Request::Message(place)).await.ok() };
            message.set(text.unwrap_or_default().into());
        }
    });
    if waits {
        let (place, size) = (detail.place, crate::app::format::bytes(detail.bytes.into()));
        return html! {
            <section class="inspector">
                <header>{link(&format!("Look for stacks and values in these {size}"), sets(&wanted, Some(place)))}</header>
            </section>
        };
    }
    html! {
        <Inspectors message={(*message).clone()} same_stack={detail.same_stack.clone()}
            on_filter={app.on(|app, query: String| app.add_filter(query))} />
    }
}
