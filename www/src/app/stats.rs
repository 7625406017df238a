//! The table for a query that ends in `| stats`.

use std::rc::Rc;

use logpane::api::{Request, Table, TableOrder, TablePage, TableRow};
use logpane::query::{both, row_order};
use yew::prelude::*;

use super::format;
use super::hooks::{Refresh, use_answer, use_app, use_watch};
use super::scope::split_stats;
use super::widgets::{control, note, paragraph, tool, use_windowed};

const ROW_HEIGHT: usize = 24;
/// Of a longer table the engine sorts the rows, and sends only the first.
const MOST_ROWS: u32 = 2000;

#[derive(PartialEq, Properties)]
pub struct StatsProps {
    /// The query from its `|` on.
    pub stats: String,
}

#[component]
pub fn Stats(StatsProps { stats }: &StatsProps) -> Html {
    let app = use_app();
    // The chip that a click on a row wrote, which the table itself is not filtered by.
    let clicked = use_state(String::new);
    let own = (*clicked).clone();
    let (filter, chosen) = use_watch(move |state| {
        let filter = both(split_stats(&state.applied_query).0, &state.chips_query(|filter| filter == own));
        (filter, state.view.filters.contains(&own).then(|| own.clone()))
    });
    let (order, engine_order) = (use_state(|| None), use_state(|| None));
    let request = Request::TablePage { query: format!("{filter} {stats}"), order: *engine_order, limit: MOST_ROWS };
    let answer = use_answer::<TablePage>(Some(request), Refresh::Settled);
    let is_cut = answer.value.as_ref().is_some_and(|page| page.total > MOST_ROWS);
    if is_cut && *engine_order != *order {
        engine_order.set(*order);
    }
    let set_order = order.setter();
    let on_order = move |order| set_order.set(Some(order));
    let on_choose = app.on(move |app, query: String| {
        app.choose(std::slice::from_ref(&query), |filter| filter == *clicked);
        clicked.set(query);
    });
    let close = app.on(|app, _| {
        let filter = split_stats(&app.state().applied_query).0.trim().to_owned();
        app.set_view(|view| view.query = filter);
    });
    html! {
        <section class={classes!("stats", answer.stale.then_some("stale"))} aria-label="Statistics"
            aria-busy={answer.stale.to_string()}>
            if let Some(failure) = answer.failure {
                <p class="panel-note form-error" role="alert">{failure.message}</p>
            } else if let Some(page) = answer.value {
                <Grid {page} order={*order} {chosen} {on_choose} {on_order} />
            } else {
                {note("Counting…")}
            }
            {tool("×", "Close the table", close)}
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct GridProps {
    page: Rc<TablePage>,
    order: Option<TableOrder>,
    on_order: Callback<TableOrder>,
    chosen: Option<String>,
    on_choose: Callback<String>,
}

#[component]
fn Grid(GridProps { page, order, on_order, chosen, on_choose }: &GridProps) -> Html {
    let TablePage { table, total } = &**page;
    let keys = table.keys.len();
    let sort = order.unwrap_or(TableOrder { column: keys, descending: true });
    let order = use_memo((page.clone(), sort), |_| row_order(table, sort));
    let largest = use_memo(page.clone(), |_| {
        let column = |index: usize| table.rows.iter().filter_map(|row| row.measures[index]).fold(0.0, f64::max);
        (0..table.measures.len()).map(column).collect::<Vec<_>>()
    });
    let window = use_windowed(table.rows.len(), ROW_HEIGHT);

    let head = |(column, name): (usize, &String)| {
        let descending = (sort.column == column).then_some(sort.descending);
        let next = TableOrder { column, descending: descending.map_or(column >= keys, |descending| !descending) };
        html! {
            <span role="columnheader" class={classes!((column >= keys).then_some("measure"))}
                aria-sort={descending.map(|descending| if descending { "descending" } else { "ascending" })}>
                {control("", name, &format!("Sort by {name}"), on_order.reform(move |_| next))}
            </span>
        }
    };
    let row = |at: usize| {
        let TableRow { keys, measures, query } = &table.rows[order[at]];
        let (is_chosen, query) = (chosen.as_ref() == Some(query), query.clone());
        let onclick = (!keys.is_empty()).then(|| on_choose.reform(move |_| query.clone()));
        let key = |(index, value): (usize, &String)| {
            let text = if value.is_empty() {
                html! { <i class="muted">{"none"}</i> }
            } else {
                value.into()
            };
            html! {
                <span role="cell" title={value.clone()}>
                    if index == 0 { <button aria-pressed={is_chosen.to_string()}>{text}</button> } else { {text} }
                </span>
            }
        };
        let measure = |(index, value): (usize, &Option<f64>)| {
            let share = value.filter(|_| table.rows.len() > 1).map_or(0.0, |value| (value / largest[index]).max(0.0));
            html! {
                <span role="cell" class="measure bar" style={format!("--share: {share:.3}")}
                    title={value.map(|value| value.to_string())}>
                    {value.map_or("–".into(), |value| format::measure(value, table.measures[index].1))}
                </span>
            }
        };
        html! {
            <div key={order[at]} role="row" class={classes!(is_chosen.then_some("chosen"))}
                aria-rowindex={(at + 2).to_string()} {onclick}>
                {for keys.iter().enumerate().map(key)}
                {for measures.iter().enumerate().map(measure)}
            </div>
        }
    };
    let names = table.keys.iter().chain(table.measures.iter().map(|(name, _)| name));
    html! {
        <>
            <div class="stats-table" role="table" tabindex="0" aria-label="Statistics" style={columns(table)}
                aria-rowcount={(table.rows.len() + 1).to_string()} onscroll={window.onscroll}>
                <div role="row" aria-rowindex="1">{for names.enumerate().map(head)}</div>
                <div role="rowgroup" style={window.style}>{for window.rows.map(row)}</div>
            </div>
            if table.rows.is_empty() {
                {note("No records to count.")}
            } else if *total > MOST_ROWS {
                <p class="row-count">
                    {format!("The first {} of {} in this order", format::count(MOST_ROWS), format::counted(*total, "row"))}
                </p>
            } else if *total > 8 {
                {paragraph("row-count", &format::counted(*total, "row"))}
            }
        </>
    }
}

/// Keys are as wide as the first rows need.
fn columns(table: &Table) -> String {
    let key = |(index, name): (usize, &String)| {
        let widest = table.rows.iter().take(200).map(|row| row.keys[index].len()).max().unwrap_or(0);
        let width = widest.max(name.len() + 2).min(90) + 2;
        format!("minmax({}ch, {width}ch) ", width.min(16))
    };
    let measure = |(name, _): &(String, _)| format!("minmax({}ch, 26ch) ", (name.len() + 4).max(12));
    let tracks: String = table.keys.iter().enumerate().map(key).chain(table.measures.iter().map(measure)).collect();
    format!("--columns: {tracks}")
}
