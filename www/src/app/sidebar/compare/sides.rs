//! Choosing what is compared.

use logpane::api::FileInfo;
use logpane::query::negated;
use yew::prelude::*;

use crate::app::hooks::{use_app, use_watch};
use crate::app::query::place_name;
use crate::app::scope::{is_file, is_finding, is_pattern, is_time_range};
use crate::app::state::State;
use crate::app::widgets::{control, set_value, value_of};
use crate::app::{App, format};

/// With more files than this, a side is picked in the Files tab.
const MOST_OPTIONS: usize = 300;

/// The query for each side. An empty one stands for all that is not on the other side.
#[derive(Clone, Default, PartialEq)]
pub struct Sides {
    pub baseline: String,
    pub current: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Baseline,
    Now,
}

impl Sides {
    pub fn set(&mut self, side: Side, query: String) {
        *(if side == Side::Baseline { &mut self.baseline } else { &mut self.current }) = query;
    }

    /// Of two files, the one with fewer problems starts out as the baseline.
    pub(super) fn of(state: &State) -> Self {
        let mut included = state.files.iter().filter(|file| file.included);
        match (state.compared.clone(), [(); 3].map(|()| included.next())) {
            (Some(sides), _) => sides,
            (None, [Some(first), Some(second), None]) => {
                let [calm, other] = if second.problems < first.problems { [second, first] } else { [first, second] };
                Self { baseline: calm.query.clone(), current: other.query.clone() }
            }
            _ => Self::default(),
        }
    }

    pub(super) fn queries(&self) -> Option<[String; 2]> {
        let side = |own: &String, other| if own.is_empty() { negated(other) } else { own.clone() };
        (*self != Self::default()).then(|| [side(&self.baseline, &self.current), side(&self.current, &self.baseline)])
    }

    /// Whether a chip is one that a click in this tab writes, or would leave one side empty.
    pub(super) fn owns(&self, filter: &str) -> bool {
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
        if sides.baseline == sides.current && !sides.baseline.is_empty() {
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

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub side: Side,
    pub records: Option<u32>,
}

#[component]
pub fn Picker(&PickerProps { side, records }: &PickerProps) -> Html {
    let app = use_app();
    let (sides, choices, select) = (use_watch(Sides::of), use_watch(choices), use_node_ref());
    let (label, picked) = match side {
        Side::Baseline => ("Baseline", sides.baseline.clone()),
        Side::Now => ("Now", sides.current.clone()),
    };
    let node = select.clone();
    use_effect(move || set_value(&node, &picked));
    let rest = if side == Side::Baseline && sides.queries().is_none() { "Choose…" } else { "Everything else" };
    let onchange = app.on(move |app, event: Event| app.compare(|sides| sides.set(side, value_of(&event))));
    let chip = [sides.queries().unwrap_or_default()[side as usize].clone()];
    let onclick = app.on(move |app, _| app.choose(&chip, |filter| sides.owns(filter)));
    let id = AttrValue::from(format!("side-{label}"));
    html! {
        <>
            <label for={&id}>{label}</label>
            <select ref={select} {id} class="field" {onchange}>
                <option value="">{rest}</option>
                for (name, query) in choices { <option value={query}>{name}</option> }
            </select>
            if let Some(records) = records {
                {control("link count", &format::count(records), "Show these records", onclick)}
            } else { <span /> }
        </>
    }
}

/// The name and query of each time range and file on offer.
fn choices(state: &State) -> Vec<(String, String)> {
    let Sides { baseline, current } = Sides::of(state);
    let files = state.files.iter().filter(|file| file.included).take(MOST_OPTIONS + 1);
    // The box cuts off the end, which is where the names of a pair tend to differ.
    let name = |file: &FileInfo| if state.files.len() == 2 { file.label.clone() } else { file.short_name.clone() };
    let mut choices: Vec<_> = files.map(|file| (name(file), file.query.clone())).collect();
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
