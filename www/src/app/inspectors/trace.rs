//! A trace as bars on one time axis.

use logpane::inspect::trace::{Step, Trace};
use yew::prelude::*;

use super::parts::{self, clip, paged};
use crate::app::format;

/// Time outside the steps gets a row from this share of the total.
const NOTABLE_SHARE: f64 = 0.05;
const MAX_INDENT: usize = 8;

pub fn section(trace: Trace) -> Html {
    let (total, unlisted) = (trace.total, trace.unlisted());
    let Trace { name, fields, steps, .. } = trace;
    let longest = steps.iter().filter(|step| !step.nested).map(|step| step.duration).fold(unlisted, f64::max);
    let summary = html! { <span>{format::seconds(total)}{" in all"}</span> };
    let rest = if steps.is_empty() { "No steps were logged" } else { "Outside the logged steps" };
    let body = html! {
        <>
            <p class="trace-name">{clip(&name)}</p>
            {paged(0..steps.len(), move |index| step(&steps[index], total, steps[index].duration == longest))}
            if unlisted > total * NOTABLE_SHARE {
                <div class="trace-step muted">
                    <span>{rest}</span><span />{amount(unlisted, total)}
                </div>
            }
            if !fields.is_empty() { <p class="trace-fields">{clip(&fields)}</p> }
        </>
    };
    parts::section("trace", "Trace", summary, body)
}

fn step(step: &Step, total: f64, is_longest: bool) -> Html {
    let start = percent(step.start, total);
    let bar = format!(
        "margin-left:min({start:.2}%,100% - 2px);width:{:.2}%",
        percent(step.duration, total).min(100.0 - start)
    );
    let name = if step.name == "END" { "Until the end".into() } else { clip(&step.name) };
    html! {
        <div class={classes!("trace-step", is_longest.then_some("longest"), step.nested.then_some("nested"))}>
            <span style={format!("padding-left:{}ch", 2 * step.depth.min(MAX_INDENT))}>{name}</span>
            <span class="trace-track" aria-hidden="true"><span style={bar} /></span>
            {amount(step.duration, total)}
            if !step.fields.is_empty() { <span class="trace-fields">{clip(&step.fields)}</span> }
        </div>
    }
}

fn amount(seconds: f64, total: f64) -> Html {
    let share = match percent(seconds, total) {
        ..1.0 => "<1%".into(),
        99.0..100.0 => ">99%".into(),
        share => format!("{share:.0}%"),
    };
    html! {
        <>
            <span class="trace-time">{format::seconds(seconds)}</span>
            <span class="trace-share">{share}</span>
        </>
    }
}

fn percent(seconds: f64, total: f64) -> f64 {
    if total > 0.0 { (seconds / total * 100.0).clamp(0.0, 100.0) } else { 0.0 }
}
