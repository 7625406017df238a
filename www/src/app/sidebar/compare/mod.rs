//! What is new, gone or much more frequent, against a baseline.

mod sides;

use std::rc::Rc;

use logpane::api::{Change, Comparison, Difference, Request};
use logpane::query::both;
use yew::prelude::*;

pub use sides::{Side, Sides};

use super::parts::{pending, severity_name, template};
use crate::app::format;
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::scope::is_choice;
use crate::app::widgets::{latch, note, span, tool, use_paging};
use sides::Picker;

const PAGE: usize = 15;

#[component]
pub fn CompareTab() -> Html {
    let app = use_app();
    let (sides, others) = use_watch(|state| {
        let sides = Sides::of(state);
        let others = state.view_query(|filter| sides.owns(filter));
        (sides, others)
    });
    let request = sides.queries().map(|[baseline, current]| Request::Compare {
        baseline: both(&others, &baseline),
        current: both(&others, &current),
    });
    let is_asked = request.is_some();
    let answer = use_answer::<Comparison>(request, Refresh::Settled);
    let records = answer.value.as_ref().map(|found| [found.baseline_records, found.current_records]);

    let swap = app.on(|app, _| app.compare(|sides| std::mem::swap(&mut sides.baseline, &mut sides.current)));
    html! {
        <div class="panel" aria-busy={answer.stale.to_string()}>
            <div class="sides">
                <Picker side={Side::Baseline} records={records.map(|records| records[0])} />
                <Picker side={Side::Now} records={records.map(|records| records[1])} />
                {tool("⇅", "Swap the sides", swap)}
            </div>
            if !is_asked {
                <p class="panel-note">
                    {"See what is new, gone or much more frequent than in a baseline. Drag over a calm stretch of \
                      the histogram, or add a second file, and choose it here. Any file in the Files tab can be one."}
                </p>
            } else {
                {pending(&answer)}
            }
            if let Some(found) = &answer.value {
                if found.baseline_records == 0 || found.current_records == 0 {
                    {note("One side has no records within the filters.")}
                } else if found.findings.is_empty() && found.patterns.is_empty() {
                    {note("Nothing is new, gone or much more frequent.")}
                } else {
                    for change in [Change::New, Change::MoreFrequent, Change::Gone] {
                        <Changes {change} found={found.clone()} sides={sides.clone()} />
                    }
                }
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ChangesProps {
    change: Change,
    found: Rc<Comparison>,
    sides: Sides,
}

#[component]
fn Changes(ChangesProps { change, found, sides }: &ChangesProps) -> Html {
    let app = use_app();
    let (filters, paging) = (use_watch(|state| state.view.filters.clone()), use_paging(PAGE));
    let all: Vec<_> = found.findings.iter().chain(&found.patterns).filter(|entry| entry.change == *change).collect();
    let (Some([baseline, current]), false) = (sides.queries(), all.is_empty()) else { return html! {} };
    let total = found.totals[*change as usize];
    let row = |difference: &Difference| {
        let pick = |side: &String, class: &'static str, title: &'static str, content: Html| {
            let (chips, sides) = ([side.clone(), difference.query.clone()], sides.clone());
            let chosen = is_choice(&filters, &chips, |filter| sides.owns(filter));
            let onclick = app.on(move |app, _| app.choose(&chips, |filter| sides.owns(filter)));
            latch(class, content, title, chosen, onclick)
        };
        let count = |side, title, count: u32| match count {
            0 => span("count", "0"),
            _ => pick(side, "count link", title, format::count(count).into()),
        };
        let label = match difference.severity {
            Some(_) => span("finding-title", &format::wording(&difference.label)),
            None => template(&difference.label),
        };
        html! {
            <li class={classes!("difference", difference.severity.map(severity_name))}>
                {pick(if *change == Change::Gone { &baseline } else { &current }, "what", "", label)}
                {count(&baseline, "In the baseline", difference.baseline)}
                <span class="muted" aria-hidden="true">{"→"}</span>
                {count(&current, "Now", difference.current)}
            </li>
        }
    };
    html! {
        <section>
            <h2 class="panel-heading">
                {["New", "Much more frequent", "Gone"][*change as usize]}{" "}
                {span("muted", &format::count(total))}
                if *change == Change::MoreFrequent { <small>{"for the time that each side spans"}</small> }
            </h2>
            <ul>{for all.iter().take(paging.shown).map(|difference| row(difference))}</ul>
            {paging.more(all.len())}
            if paging.shown >= all.len() && total as usize > all.len() {
                {note("These are the largest. Filter the log to see the others.")}
            }
        </section>
    }
}
