//! What several tabs draw.

use std::fmt::Write;

use logpane::api::{Severity, Spread};
use yew::prelude::*;

use crate::app::format::Clock;
use crate::app::hooks::Answer;
use crate::app::widgets::paragraph;

pub fn severity_name(severity: Severity) -> &'static str {
    ["problem", "notice", "harmless"][severity as usize]
}

/// The first and last time, with dates where the log has more than one.
pub fn when(spread: &Spread, clock: Clock, with_dates: bool) -> String {
    let (Some(first), Some(last)) = (spread.first, spread.last) else { return String::new() };
    let write = |time| match with_dates {
        true => format!("{} {}", &clock.date(time)[5..], &clock.time(time)[..5]),
        false => clock.time(time),
    };
    let (first, last) = (write(first), write(last));
    if first == last { first } else { format!("{first} – {last}") }
}

pub fn sparkline(spread: &Spread) -> Html {
    const HEIGHT: u64 = 14;
    let Some(&most) = spread.sparkline.iter().max().filter(|most| **most > 0) else { return html! {} };
    let mut path = String::new();
    for (step, &count) in spread.sparkline.iter().enumerate().filter(|(_, count)| **count > 0) {
        let height = (u64::from(count) * HEIGHT / u64::from(most)).max(2);
        _ = write!(path, "M{} {HEIGHT}v-{height}h2v{height}z", step * 3);
    }
    let width = (spread.sparkline.len() * 3).to_string();
    html! { <svg class="sparkline" {width} height={HEIGHT.to_string()} aria-hidden="true"><path d={path} /></svg> }
}

/// A template, with the parts that vary set off.
pub fn template(text: &str) -> Html {
    const MOST_CHARACTERS: usize = 240;
    let text = &text[..text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(at, _)| at)];
    html! {
        <span class="template">
            for (index, piece) in text.split("<*>").enumerate() {
                <>if index > 0 { <i>{"*"}</i> }{piece}</>
            }
        </span>
    }
}

/// What stands in for an answer that has failed or has not come.
pub fn pending<T>(answer: &Answer<T>) -> Html {
    match &answer.failure {
        Some(failure) => paragraph("panel-note form-error", &failure.message),
        None if answer.value.is_none() => paragraph("panel-note waiting", "Counting…"),
        None => html! {},
    }
}
