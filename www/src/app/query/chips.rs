//! The row of chips: levels, problems, and whatever else shapes the view.

use logpane::api::Level;
use yew::prelude::*;

use super::label::FilterLabel;
use crate::app::format;
use crate::app::hooks::{use_app, use_watch};
use crate::app::scope::is_time_range;
use crate::app::sidebar::{FirstFinding, Sides};
use crate::app::view::toggle;
use crate::app::widgets::{control, link, named, span};

#[component]
pub fn Chips() -> Html {
    let app = use_app();
    let (view, suspended) = use_watch(|state| (state.view.clone(), state.suspended_view.is_some()));
    let (levels, problems) = use_watch(|state| (state.status.view.levels, state.status.view.problems));
    // A level keeps its chip when a filter empties it, so that the chips do not move under the pointer.
    let seen = use_mut_ref(|| [false; 7]);
    seen.borrow_mut().iter_mut().zip(levels).for_each(|(seen, count)| *seen |= count > 0);
    let has_levels = seen.borrow()[1..].contains(&true);

    let level_chip = |level: Level| {
        let (count, on) = (levels[level as usize], view.levels.contains(&level));
        let name = ["No level", "Trace", "Debug", "Info", "Warn", "Error", "Fatal"][level as usize];
        (on || (has_levels && seen.borrow()[level as usize])).then(|| {
            html! {
                <button key={name} class={format!("chip level-{}", level.name())} aria-pressed={on.to_string()}
                    onclick={app.on(move |app, _| app.set_view(|view| toggle(&mut view.levels, level)))}>
                    <span class="dot" />{format!("{name} {}", format::count(count))}
                </button>
            }
        })
    };
    let filter_chip = |filter: &String| {
        let label = html! { <FilterLabel filter={filter.clone()} /> };
        let query = filter.clone();
        let chip = removable(classes!("on"), label, filter, app.on(move |app, _| app.remove_filter(&query)));
        html! { <key={filter.clone()}>{chip}</> }
    };
    let pinned_chip = |(index, term): (usize, &String)| {
        let remove = app.on(move |app, _| app.set_view(|view| drop(view.pinned.remove(index))));
        removable(classes!("pinned", format!("hue-{}", index % 8)), html! { <code>{term}</code> }, term, remove)
    };
    let sort_chip = view.sort.as_ref().map(|sort| {
        let label = format!("Sorted by {} {}", sort.field, if sort.descending { "↓" } else { "↑" });
        removable(
            classes!("on"),
            html! { <span>{&label}</span> },
            &label,
            app.on(|app, _| app.set_view(|view| view.sort = None)),
        )
    });
    let use_as_baseline = view.filters.iter().find(|filter| is_time_range(filter) && !suspended).map(|range| {
        let against_rest = Sides { baseline: range.clone(), current: String::new() };
        app.on(move |app, _| app.compare(|sides| sides.clone_from(&against_rest)))
    });
    let in_force = view.filters.len() + view.levels.len() + usize::from(view.problems_only);
    html! {
        <div class="chips" role="group" aria-label="Filters">
            <FirstFinding />
            <>{for Level::ALL.into_iter().rev().filter_map(level_chip)}</>
            <button class="chip problems-only" aria-pressed={view.problems_only.to_string()}
                title="Errors that are not known to be harmless, and failures logged at any level"
                onclick={app.on(|app, _| app.set_view(|view| view.problems_only ^= true))}>
                {"Problems only "}{span("muted", &format::count(problems))}
            </button>
            <>{for view.filters.iter().map(filter_chip)}</>
            if let Some(onclick) = use_as_baseline {
                {control("link", "Use as the baseline", "See what is different outside this time", onclick)}
            }
            {sort_chip.unwrap_or_default()}
            <>{for view.pinned.iter().enumerate().map(pinned_chip)}</>
            if suspended {
                {control("chip on", "← Back to the earlier view", "Key: Esc or c", app.on(|app, _| app.toggle_full_log()))}
            } else if in_force > 1 {
                {link("Clear all", app.on(|app, _| app.clear_filters()))}
            }
        </div>
    }
}

fn removable(class: Classes, label: Html, name: &str, remove: Callback<MouseEvent>) -> Html {
    html! {
        <span class={classes!("chip", "removable", class)} title={name.to_owned()}>
            {label}
            {named("", "×", &format!("Remove {name}"), remove)}
        </span>
    }
}
