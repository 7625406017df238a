//! Hands a record's whole message to the inspectors.

use std::rc::Rc;

use logpane::api::{Detail, Request};
use yew::prelude::*;

use crate::app::hooks::{use_app, use_task};
use crate::inspectors::Inspectors;

#[derive(PartialEq, Properties)]
pub struct InspectedProps {
    pub detail: Rc<Detail>,
}

#[component]
pub fn Inspected(InspectedProps { detail }: &InspectedProps) -> Html {
    let app = use_app();
    let message = use_state_eq(AttrValue::default);
    use_task((detail.place, detail.lines.clone()), {
        let (app, place, message) = (app.clone(), detail.place, message.setter());
        // The text beside the inspectors reports a failure.
        async move { message.set(app.link.call::<String>(Request::Message(place)).await.unwrap_or_default().into()) }
    });
    html! {
        <Inspectors message={(*message).clone()} same_stack={detail.same_stack.clone()}
            on_filter={app.on(|app, query: String| app.add_filter(query))} />
    }
}
