//! Words for the filters that clicks write.

use logpane::api::{Finding, Patterns, Request, Scope};
use logpane::query::negated;
use yew::prelude::*;

use crate::app::format::wording;
use crate::app::hooks::{Refresh, use_answer, use_watch};
use crate::app::scope::{is_file, is_finding, is_pattern, time_range_of};
use crate::app::sidebar::folder_of;
use crate::app::state::State;

#[derive(PartialEq, Properties)]
pub struct FilterLabelProps {
    pub filter: String,
}

#[component]
pub fn FilterLabel(FilterLabelProps { filter }: &FilterLabelProps) -> Html {
    let is_negative = filter.starts_with('-');
    let positive = if is_negative { negated(filter) } else { filter.clone() };
    let scope = || Scope::Query(positive.clone());
    let request = is_pattern(&positive).then(|| Request::Patterns { scope: scope(), rarest_first: false, limit: 1 });
    let patterns = use_answer::<Patterns>(request, Refresh::Paced);
    let findings =
        use_answer::<Vec<Finding>>(is_finding(&positive).then(|| Request::Findings(scope())), Refresh::Paced);
    let place = use_watch(move |state| place_name(state, &positive));
    let pattern = patterns.value.as_ref().filter(|found| found.total == 1).and_then(|found| found.patterns.first());
    let finding = findings.value.as_ref().filter(|found| found.len() == 1).map(|found| wording(&found[0].title));
    match (place.or(finding), pattern) {
        (Some(name), _) => html! { <span>{is_negative.then_some("Not: ")}{name}</span> },
        (_, Some(pattern)) => {
            html! { <span class="brief">{if is_negative { "Muted: " } else { "Like: " }}{wording(&pattern.template)}</span> }
        }
        _ => html! { <code>{filter}</code> },
    }
}

/// The name of the file, folder or time range that a filter selects.
pub fn place_name(state: &State, filter: &str) -> Option<String> {
    if is_file(filter) {
        let file = || state.files.iter().find(|file| file.query == filter).map(|file| file.short_name.clone());
        return folder_of(filter).or_else(file);
    }
    let (start, end) = time_range_of(filter)?;
    Some(format!("{} {}", state.clock().range(start, end), state.clock().zone(start)))
}
