//! The sections of the details pane that show a record's stacks, trace, health checks and values.

mod health;
mod outline;
mod parts;
mod stacks;
mod trace;
mod values;

use std::rc::Rc;

use logpane::api::{Counted, Request};
use logpane::inspect::stack::Stacks;
use logpane::inspect::{Inspection, inspect};
use yew::prelude::*;

use crate::app::format;
use crate::app::hooks::use_app;
use crate::app::widgets::control;

#[derive(PartialEq, Properties)]
pub struct InspectorsProps {
    /// The record's text without its headers.
    pub message: AttrValue,
    #[prop_or_default]
    pub same_stack: Option<Counted>,
    /// Gets the query for the records with the same stack.
    pub on_filter: Callback<String>,
}

/// Draws zero or more `<section>`s.
#[component]
pub fn Inspectors(props: &InspectorsProps) -> Html {
    let (app, messages) = (use_app(), use_mut_ref(|| 0u32));
    let inspected = use_memo(props.message.clone(), |message| {
        *messages.borrow_mut() += 1;
        let found = inspect(message);
        for limit in found.iter().filter_map(Inspection::limit) {
            app.send(Request::WarnOfLimit(limit.clone()));
        }
        found.into_iter().map(Section::from).collect::<Vec<_>>()
    });
    let mut same_stack = props.same_stack.clone().map(|counted| same_stack(counted, props.on_filter.clone()));
    let sections = inspected.iter().map(|section| match section {
        Section::Drawn(html) => html.clone(),
        Section::Stacks(stacks) => stacks::section(stacks, same_stack.take().unwrap_or_default()),
    });
    // The key gives each message fresh folds and an empty search.
    html! { <><key={*messages.borrow()}>{for sections}</></> }
}

/// Only stacks depend on more than the message.
enum Section {
    Drawn(Html),
    Stacks(Rc<Stacks>),
}

impl From<Inspection> for Section {
    fn from(inspection: Inspection) -> Self {
        Self::Drawn(match inspection {
            Inspection::Stacks(stacks) => return Self::Stacks(Rc::new(stacks)),
            Inspection::Health(checks) => health::section(checks),
            Inspection::Trace(trace) => trace::section(trace),
            Inspection::Values(tree) => html! { <values::Values tree={Rc::new(tree)} /> },
            Inspection::Limit(message) => {
                parts::section("limit", "Limit reached", Html::default(), html! { <p>{message}</p> })
            }
        })
    }
}

fn same_stack(Counted { count, query, .. }: Counted, on_filter: Callback<String>) -> Html {
    if count < 2 {
        return Html::default();
    }
    let label = format!("same stack in {}", format::counted(count, "record"));
    control("link", &label, "Show only these records", on_filter.reform(move |_| query.clone()))
}
