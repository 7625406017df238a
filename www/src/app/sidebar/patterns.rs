//! The messages' templates, by how often they occur.

use logpane::api::{Level, LevelCounts, Pattern, Patterns, Request};
use logpane::query::{equals, negated};
use yew::prelude::*;

use super::parts::{pending, sparkline, template};
use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::scope::is_pattern;
use crate::app::widgets::{control, link, paragraph, segments, span, use_paging};
use crate::app::{App, format};

const PAGE: usize = 30;

#[component]
pub fn PatternsTab() -> Html {
    let rarest_first = use_state(|| false);
    let app = use_app();
    let (scope, filters) = use_watch(|state| (state.scope(is_pattern), state.view.filters.clone()));
    let paging = use_paging(PAGE);
    let request = Request::Patterns { scope, rarest_first: *rarest_first, limit: paging.shown as u32 };
    let answer = use_answer::<Patterns>(Some(request), Refresh::Paced);
    let muted = filters.iter().filter(|filter| is_muted(filter)).count();
    let unmute = app.on(|app, _| app.set_view(|view| view.filters.retain(|filter| !is_muted(filter))));
    html! {
        <div class="panel" aria-busy={answer.stale.to_string()}>
            <div class="panel-bar">
                <span class="muted">{answer.value.as_ref().map(|found| format::counted(found.total, "pattern"))}</span>
                if muted > 0 { {link(&format!("Unmute {muted}"), unmute)} }
                {segments("Order", &[("Most frequent", false), ("Rarest", true)], &rarest_first)}
            </div>
            {pending(&answer)}
            if let Some(found) = &answer.value {
                <ul>{for found.patterns.iter().map(|pattern| row(&app, pattern, &filters))}</ul>
                {paging.more(found.total as usize)}
            }
        </div>
    }
}

fn is_muted(filter: &str) -> bool {
    filter.strip_prefix('-').is_some_and(is_pattern)
}

fn row(app: &App, pattern: &Pattern, filters: &[String]) -> Html {
    let chip = [equals("pattern", &pattern.id)];
    let chosen = filters.contains(&chip[0]);
    let (mute, text, example) = (negated(&chip[0]), pattern.template.clone(), pattern.spread.example);
    html! {
        <li key={pattern.id.clone()} class={classes!("pattern", chosen.then_some("chosen"))}>
            <button class="pattern-text" aria-pressed={chosen.to_string()} title={pattern.example.clone()}
                onclick={app.on(move |app, _| app.choose(&chip, is_pattern))}>
                {template(if pattern.template.trim().is_empty() { "(no message)" } else { &pattern.template })}
                {span("count", &format::count(pattern.count))}
            </button>
            if chosen && pattern.example != pattern.template { {paragraph("example", &pattern.example)} }
            <div class="pattern-foot">
                {level_mix(&pattern.spread.levels)}
                {control("", "Mute", "Hide these records", app.on(move |app, _| app.add_filter(&mute)))}
                {control("", "Example", "Go to the first", app.on(move |app, _| example.into_iter().for_each(|place| app.show_record(place))))}
                {control("", "Rule…", "Make these a finding", app.on(move |app, _| app.draft_rule(&text)))}
                {sparkline(&pattern.spread)}
            </div>
        </li>
    }
}

fn level_mix(counts: &LevelCounts) -> Html {
    let present = || Level::ALL.into_iter().rev().filter(|&level| counts[level as usize] > 0);
    let words = present().map(|level| format!("{} {}", level.name(), format::count(counts[level as usize])));
    let words = words.collect::<Vec<_>>().join(", ");
    html! {
        <span class="level-mix" role="img" aria-label={words.clone()} title={words}>
            for level in present() {
                <span class={format!("level-{}", level.name())} style={format!("flex: {}", counts[level as usize])} />
            }
        </span>
    }
}
