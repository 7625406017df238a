//! Hands a record's whole message to the inspectors.

use std::rc::Rc;

use logpane::api::{Detail, Failure, Place, Request, TextForm, TextPage};
use logpane::inspect::MAX_BYTES;
use yew::prelude::*;

use crate::app::App;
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
        async move { message.set(whole_message(&app, place).await.unwrap_or_default().into()) }
    });
    html! {
        <Inspectors message={(*message).clone()} same_stack={detail.same_stack.clone()}
            on_filter={app.on(|app, query: String| app.add_filter(query))} />
    }
}

async fn whole_message(app: &App, place: Place) -> Result<String, Failure> {
    let (mut message, mut next) = (String::new(), Some(0));
    // A little more than the inspectors take, so that they are the ones to name their limit.
    while let Some(from) = next.filter(|_| message.len() <= MAX_BYTES) {
        let page: TextPage = app.link.call(Request::Text { place, form: TextForm::Message, from }).await?;
        for line in page.lines {
            message.push_str(&line.text);
            message.extend((!line.clipped_end).then_some('\n'));
        }
        next = page.next;
    }
    message.truncate(message.trim_end_matches('\n').len());
    Ok(message)
}
