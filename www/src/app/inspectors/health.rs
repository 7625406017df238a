//! Health checks: the failing ones in view, the passing ones folded.

use std::rc::Rc;

use logpane::inspect::health::{Check, Health};
use yew::prelude::*;

use super::parts::{self, Fold, clip, paged};
use crate::app::format;

pub fn section(Health { failing, passing }: Health) -> Html {
    let (open, passed) = (failing.is_empty(), passing.len() as u64);
    let summary = html! { <span>{if open { "all pass".into() } else { format!("{} failing", failing.len()) }}</span> };
    let passing = list(passing, "passing", "✓");
    let body = html! {
        <>
            {list(failing, "failing", "✕")}
            if passed > 0 {
                <Fold label={Html::from(format::counted(passed, "passing check"))} {open} content={move |()| passing.clone()} />
            }
        </>
    };
    parts::section("health", "Health checks", summary, body)
}

fn list(checks: Vec<Check>, class: &'static str, sign: &'static str) -> Html {
    let checks = Rc::new(checks);
    paged(0..checks.len(), move |index| {
        let Check { name, result } = &checks[index];
        html! {
            <p class={classes!("check", class)}>
                <span aria-hidden="true">{sign}</span>
                <span><b>{clip(name)}</b>{" "}{clip(result)}</span>
            </p>
        }
    })
}
