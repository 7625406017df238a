//! What is new, gone or much more frequent, against a baseline.

use logpane::api::{Change, Comparison, Difference, Request};
use logpane::query::{both, negated};
use yew::prelude::*;

use super::parts::{pending, severity_name, template, use_paging};
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::query::place_name;
use crate::app::scope::{is_choice, is_file, is_finding, is_pattern, is_time_range};
use crate::app::state::State;
use crate::app::widgets::{tool, value_of};
use crate::app::{App, format};

/// With more files than this, a side is picked in the Files tab.
const MOST_OPTIONS: usize = 300;
const PAGE: usize = 15;

/// The query for each side. An empty one stands for all that is not on the other side.
#[derive(Clone, Default, PartialEq)]
pub struct Sides {
    pub baseline: String,
    pub current: String,
}

impl Sides {
    fn of(state: &State) -> Self {
        let mut included = state.files.iter().filter(|file| file.included).map(|file| file.query.clone());
        match (state.compared.clone(), [(); 3].map(|()| included.next())) {
            (Some(sides), _) => sides,
            (None, [Some(baseline), Some(current), None]) => Self { baseline, current },
            _ => Self::default(),
        }
    }

    fn queries(&self) -> Option<[String; 2]> {
        let side = |own: &String, other| if own.is_empty() { negated(other) } else { own.clone() };
        (*self != Self::default()).then(|| [side(&self.baseline, &self.current), side(&self.current, &self.baseline)])
    }

    /// Whether a chip is one that a click in this tab writes, or would leave one side empty.
    fn owns(&self, filter: &str) -> bool {
        let is_by_file = is_file(&self.baseline) || is_file(&self.current);
        let is_side = self.queries().iter().flatten().any(|side| side == filter);
        is_side || is_finding(filter) || is_pattern(filter) || (is_by_file && is_file(filter))
    }
}

impl App {
    /// Changes what is compared, and shows the result.
    pub fn compare(&self, change: impl FnOnce(&mut Sides)) {
        let before = Sides::of(&self.state());
        let mut sides = before.clone();
        change(&mut sides);
        if sides.baseline == sides.current {
            sides = Sides { baseline: before.current.clone(), current: before.baseline.clone() };
        }
        let old = before.queries().unwrap_or_default();
        self.set_view(|view| view.filters.retain(|filter| !old.contains(filter) && !sides.owns(filter)));
        self.update(|state| {
            state.compared = Some(sides);
            state.show_tab("Compare");
        });
    }
}

#[component]
pub fn CompareTab() -> Html {
    let app = use_app();
    let (sides, others) = use_watch(|state| {
        let sides = Sides::of(state);
        let others = state.view_query(|filter| sides.owns(filter));
        (sides, others)
    });
    let choices = use_watch(choices);
    let request = sides.queries().map(|[baseline, current]| Request::Compare {
        baseline: both(&others, &baseline),
        current: both(&others, &current),
    });
    let is_asked = request.is_some();
    let answer = use_answer::<Comparison>(request, Refresh::Settled);
    let records = answer.value.as_ref().map(|found| [found.baseline_records, found.current_records]);

    let picker = |label: &'static str, index: usize, side: fn(&mut Sides) -> &mut String| {
        let picked = side(&mut sides.clone()).clone();
        let onchange = app.on(move |app, event: Event| app.compare(|sides| *side(sides) = value_of(&event)));
        let (all, chip) = (sides.clone(), [sides.queries().unwrap_or_default()[index].clone()]);
        html! {
            <>
                <label for={format!("side-{index}")}>{label}</label>
                <select key={picked.clone()} id={format!("side-{index}")} class="field" {onchange}>
                    <option value="" selected={picked.is_empty()}>
                        {if is_asked || index == 1 { "Everything else" } else { "Choose…" }}
                    </option>
                    for (name, query) in &choices {
                        <option value={query.clone()} selected={*query == picked}>{name}</option>
                    }
                </select>
                if let Some(records) = records {
                    <button class="link count" title="Show these records"
                        onclick={app.on(move |app, _| app.choose(&chip, |filter| all.owns(filter)))}>
                        {format::count(records[index])}
                    </button>
                } else { <span /> }
            </>
        }
    };
    let swap = app.on(|app, _| app.compare(|sides| std::mem::swap(&mut sides.baseline, &mut sides.current)));
    html! {
        <div class="panel" aria-busy={answer.stale.to_string()}>
            <div class="sides">
                {picker("Baseline", 0, |sides| &mut sides.baseline)}
                {picker("Now", 1, |sides| &mut sides.current)}
                {tool("⇅", "Swap the sides".into(), swap)}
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
                    <p class="panel-note">{"One side has no records within the filters."}</p>
                } else if found.findings.is_empty() && found.patterns.is_empty() {
                    <p class="panel-note">{"Nothing is new, gone or much more frequent."}</p>
                } else {
                    for change in [Change::New, Change::MoreFrequent, Change::Gone] {
                        <Changes {change} found={found.clone()} sides={sides.clone()} />
                    }
                }
            }
        </div>
    }
}

/// The name and query of each time range and file on offer.
fn choices(state: &State) -> Vec<(String, String)> {
    let Sides { baseline, current } = Sides::of(state);
    let files = state.files.iter().filter(|file| file.included).take(MOST_OPTIONS + 1);
    let mut choices: Vec<_> = files.map(|file| (file.short_name.clone(), file.query.clone())).collect();
    if !(2..=MOST_OPTIONS).contains(&choices.len()) {
        choices.clear();
    }
    for query in state.view.filters.iter().filter(|filter| is_time_range(filter)).chain([&baseline, &current]) {
        if choices.iter().all(|(_, listed)| listed != query) {
            choices.splice(..0, place_name(state, query).map(|name| (name, query.clone())));
        }
    }
    choices
}

#[derive(PartialEq, Properties)]
struct ChangesProps {
    change: Change,
    found: std::rc::Rc<Comparison>,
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
            html! { <button {class} {title} aria-pressed={chosen.to_string()} {onclick}>{content}</button> }
        };
        let count = |side, title, count: u32| match count {
            0 => html! { <span class="count">{"0"}</span> },
            _ => pick(side, "count link", title, format::count(count).into()),
        };
        let label = match difference.severity {
            Some(_) => html! { <span class="finding-title">{&difference.label}</span> },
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
                <span class="muted">{format::count(total)}</span>
            </h2>
            <ul>{for all.iter().take(paging.shown).map(|difference| row(difference))}</ul>
            {paging.more(all.len())}
            if paging.shown >= all.len() && total as usize > all.len() {
                <p class="panel-note">{"These are the largest. Filter the log to see the others."}</p>
            }
        </section>
    }
}
