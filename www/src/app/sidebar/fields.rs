//! The fields of the view, with their top values or their distribution.

use logpane::api::{Counted, Distribution, Facet, Request, Sort, Unit};
use logpane::query::names::Name;
use logpane::query::negated;
use yew::prelude::*;

use super::parts::pending;
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::list::column_tool;
use crate::app::scope::split_stats;
use crate::app::widgets::{link, note, paragraph, search_field, sets, span, tool, use_paging};
use crate::app::{App, format};

const PAGE: usize = 30;
const OPEN_AT_FIRST: usize = 8;
const FIRST_VALUES: usize = 5;

#[component]
pub fn FieldsTab() -> Html {
    let indexed = use_answer::<Vec<Facet>>(Some(Request::Facets { indexed_only: true }), Refresh::Paced);
    let read = use_answer::<Vec<Facet>>(Some(Request::Facets { indexed_only: false }), Refresh::Settled);
    let (wanted, paging) = (use_state(String::new), use_paging(PAGE));

    let quick = indexed.value.as_deref().map_or(&[][..], Vec::as_slice);
    let slow = read.value.iter().flat_map(|all| all.iter());
    let slow = slow.filter(|facet| Name::parse(&facet.name).indexed().is_none());
    let needle = wanted.trim().to_lowercase();
    let facets = slow.map(|facet| (facet, read.stale)).chain(quick.iter().map(|facet| (facet, indexed.stale)));
    let facets: Vec<_> = facets.filter(|(facet, _)| facet.name.to_lowercase().contains(&needle)).collect();
    html! {
        <div class="panel" aria-busy={read.stale.to_string()}>
            <div class="panel-bar">
                {search_field("Find a field", &wanted)}
            </div>
            {pending(&read)}
            if facets.is_empty() && !read.stale { {note("No such fields in this view.")} }
            <div>
                for (index, &(facet, stale)) in facets.iter().take(paging.shown).enumerate() {
                    <Field key={facet.name.clone()} facet={facet.clone()} open={index < OPEN_AT_FIRST} {stale} />
                }
            </div>
            {paging.more(facets.len())}
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct FieldProps {
    facet: Facet,
    /// Until the user folds or unfolds it.
    open: bool,
    stale: bool,
}

#[component]
fn Field(FieldProps { facet, open, stale }: &FieldProps) -> Html {
    let app = use_app();
    let name = facet.name.clone();
    let (filters, is_column) =
        use_watch(move |state| (state.view.filters.clone(), state.prefs.columns.contains(&name)));
    let only = facet.top.first().filter(|_| facet.distinct == Some(1));
    let (unfolded, all_values) = (use_state(|| None), use_state(|| false));
    // A field of one value stays folded until it has more, and choosing a value does not fold it under the pointer.
    let has_varied = use_mut_ref(|| false);
    *has_varied.borrow_mut() |= *open && only.is_none();
    let is_open = unfolded.unwrap_or(*has_varied.borrow());

    // Codes such as `status` are numbers too, but it is their values that tell.
    let is_few = facet.distinct.is_some_and(|distinct| distinct as usize <= 2 * facet.top.len());
    let distribution = facet.distribution.as_ref().filter(|spread| spread.unit == Unit::Seconds || !is_few);
    let values = distribution.map_or(&facet.top, |distribution| &distribution.bins);
    let is_whole = *all_values || distribution.is_some() || values.len() <= FIRST_VALUES + 1;
    let most = values.iter().map(|value| value.count).max().unwrap_or(1);

    let gist = match (only, facet.distinct) {
        (Some(only), _) if !is_open => only.label.clone(),
        (_, Some(distinct)) => format::counted(distinct, "value"),
        (_, None) => "many values".into(),
    };
    let Facet { name, .. } = facet;
    let stats = match distribution {
        Some(_) => format!("count({name}), p50({name}), p99({name}), max({name})"),
        None => format!("count by {name}"),
    };
    let tabulate = app.on(move |app, _| {
        let filter = split_stats(&app.state().applied_query).0.trim().to_owned();
        app.set_view(|view| view.query = format!("{filter} | stats {stats}").trim_start().to_owned());
    });
    html! {
        <section class={classes!("facet", stale.then_some("stale"))}>
            <header>
                <button class="fold" aria-expanded={is_open.to_string()} title={format::counted(facet.count, "record")}
                    onclick={sets(&unfolded, Some(!is_open))}>
                    <strong>{name}</strong>
                    {span("muted", &gist)}
                </button>
                {column_tool(&app, name, is_column)}
                {tool("Σ", &format!("Show a table of {name}"), tabulate)}
            </header>
            if is_open {
                {distribution.map(|distribution| summary(&app, name, distribution))}
                <ul>
                    for value in values.iter().take(if is_whole { usize::MAX } else { FIRST_VALUES }) {
                        {value_row(&app, value, most, filters.contains(&value.query))}
                    }
                </ul>
                if !is_whole {
                    {link(&format!("{} more", values.len() - FIRST_VALUES), sets(&all_values, true))}
                } else if values.is_empty() {
                    {paragraph("muted", "Too many different values to count.")}
                }
            }
        </section>
    }
}

fn summary(app: &App, name: &str, distribution: &Distribution) -> Html {
    let Distribution { unit, p50, p99, max, .. } = *distribution;
    let sort = Sort { field: name.into(), descending: true };
    let sort = app.on(move |app, _| {
        app.update(|state| state.drawer_open = false);
        app.set_view(|view| view.sort = Some(sort.clone()));
        app.open_first();
    });
    html! {
        <p class="figures">
            for (label, value) in [("p50", p50), ("p99", p99), ("max", max)] {
                <span>{label}{" "}<b>{format::measure(value, unit)}</b></span>
            }
            {link(if unit == Unit::Seconds { "Slowest first" } else { "Largest first" }, sort)}
        </p>
    }
}

fn value_row(app: &App, value: &Counted, most: u32, chosen: bool) -> Html {
    let (chip, opposite) = ([value.query.clone()], negated(&value.query));
    // Paths and user agents differ at their end.
    let is_path = value.label.split(' ').next().is_some_and(|word| word.contains('/'));
    let share = f64::from(value.count) / f64::from(most.max(1));
    html! {
        <li>
            <button class="bar" style={format!("--share: {share:.3}")} aria-pressed={chosen.to_string()}
                title={value.label.clone()} onclick={app.on(move |app, _| app.choose(&chip, |_| false))}>
                <span class={classes!(is_path.then_some("path"))}>
                    <bdi>{if value.label.is_empty() { "\"\"" } else { &value.label }}</bdi>
                </span>
                {span("count", &format::count(value.count))}
            </button>
            {tool("≠", &format!("Exclude {}", value.label), app.on(move |app, _| app.add_filter(&opposite)))}
        </li>
    }
}
