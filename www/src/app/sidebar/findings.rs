//! What went wrong, most important first.

use logpane::api::{Finding, FindingsPage, Request, Scope, Severity, Sort};
use logpane::query::equals;
use yew::prelude::*;

use super::parts::{pending, severity_name, sparkline, when};
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::scope::is_finding;
use crate::app::settings::{FormatsDialog, RulesDialog};
use crate::app::widgets::{link, sets, span, use_paging};
use crate::app::{App, format};

const PAGE: usize = 25;
const HARMLESS_NAMED: usize = 3;

#[component]
pub fn FindingsTab() -> Html {
    let app = use_app();
    let (scope, filters) = use_watch(|state| (state.scope(is_finding), state.view.filters.clone()));
    let (clock, with_dates) = use_watch(|state| (state.clock(), state.spans_days()));
    let (busy, narrowed) =
        use_watch(|state| (state.is_busy() || state.status.title.is_empty(), !state.view_query(is_finding).is_empty()));
    let has_levels = use_watch(|state| state.status.view.levels[1..].iter().any(|count| *count > 0));
    let (paging, unfolded) = (use_paging(PAGE), use_state(|| None));
    let request = Request::FindingsPage { scope, limit: paging.shown as u32 };
    let answer = use_answer::<FindingsPage>(Some(request), Refresh::Paced);

    let FindingsPage { serious, serious_total, harmless, harmless_total } = &*answer.value.clone().unwrap_or_default();
    let card = |finding: &Finding| {
        let chip = [equals("finding", &finding.id)];
        let chosen = filters.contains(&chip[0]);
        let slowest = finding.longest.clone().filter(|_| !chosen && finding.count > 1);
        let onclick = app.on(move |app, _| {
            app.update(|state| state.view.sort = slowest.clone().map(|field| Sort { field, descending: true }));
            app.choose(&chip, is_finding);
            if !chosen {
                app.open_first();
            }
        });
        let (severity, title) = (severity_name(finding.severity), format::wording(&finding.title));
        html! {
            <li key={finding.id.clone()}>
                <button class={classes!("finding", severity)} aria-pressed={chosen.to_string()} {onclick}>
                    <span class="visually-hidden">{severity}{": "}</span>
                    <span class="finding-title" title={title.clone()}>{title}</span>
                    {span("count", &format::count(finding.count))}
                    <span class="reason" title={finding.reason.clone()}>{&finding.reason}</span>
                    <span class="when">{when(&finding.spread, clock, with_dates)}{sparkline(&finding.spread)}</span>
                </button>
            </li>
        }
    };
    // With nothing else to read, the harmless ones are the story.
    let is_unfolded = unfolded.unwrap_or(serious.is_empty() && !busy);
    html! {
        <div class="panel" aria-busy={(busy || answer.stale).to_string()}>
            {pending(&answer)}
            if answer.value.is_some() && serious.is_empty() { {all_clear(&app, busy, narrowed, has_levels, !harmless.is_empty())} }
            <ul>{for serious.iter().map(card)}</ul>
            {paging.more(*serious_total as usize)}
            if !harmless.is_empty() {
                <button class="fold panel-note" aria-expanded={is_unfolded.to_string()}
                    onclick={sets(&unfolded, Some(!is_unfolded))}>
                    {"Usually harmless"}
                    if !is_unfolded { {in_brief(harmless, *harmless_total)} }
                </button>
                if is_unfolded {
                    <ul>{for harmless.iter().map(card)}</ul>
                    {paging.more(*harmless_total as usize)}
                }
            }
            <p class="panel-foot">
                {link("Rules…", app.opens(html! { <RulesDialog /> }))}
                if narrowed { <span>{"Counted within the filters"}</span> }
            </p>
        </div>
    }
}

/// Names the first problem among the chips, where the window has no room for the list.
#[component]
pub fn FirstFinding() -> Html {
    let app = use_app();
    let wanted = use_watch(|state| state.narrow && state.view.filters.is_empty());
    let request = wanted.then_some(Request::FindingsPage { scope: Scope::Query(String::new()), limit: 1 });
    let Some(page) = use_answer::<FindingsPage>(request, Refresh::Paced).value else { return html! {} };
    let Some(first) = page.serious.first().filter(|first| first.severity == Severity::Problem) else { return html! {} };
    html! {
        <button class="chip first-finding" title="Show the findings"
            onclick={app.setter(|state| state.show_tab("Findings"))}>
            <span>{format::wording(&first.title)}</span>
            if page.serious_total > 1 { {format!("+{}", format::count(page.serious_total - 1))} }
        </button>
    }
}

fn all_clear(app: &App, busy: bool, narrowed: bool, has_levels: bool, has_harmless: bool) -> Html {
    let headline = match (busy, narrowed) {
        (true, _) => "No problems so far",
        (_, true) => "No problems within the filters",
        _ => "No problems found",
    };
    let evidence = match has_harmless {
        true => "No rule flags a problem, and any errors are known to be harmless.",
        false if !has_levels => "No level was recognised in any line, so errors may have been missed.",
        false => "No record is an error, and no rule flags one.",
    };
    html! {
        <div class="all-clear">
            <strong>{headline}</strong>
            if !busy && !narrowed { <p>{evidence}{" The rarest patterns may show what the rules do not know."}</p> }
            if !busy && !narrowed && !has_levels { <p>{link("Define a format…", app.opens(html! { <FormatsDialog /> }))}</p> }
        </div>
    }
}

fn in_brief(harmless: &[Finding], total: u32) -> String {
    let name = |finding: &Finding| {
        let subjectless = finding.title.split(": ").next().unwrap_or_default();
        format!("{subjectless} ({})", format::count(finding.count))
    };
    let named = harmless.iter().take(HARMLESS_NAMED).map(name).collect::<Vec<_>>().join(", ");
    match (total as usize).saturating_sub(HARMLESS_NAMED) {
        0 => format!(": {named}"),
        more => format!(": {named} and {more} more"),
    }
}
