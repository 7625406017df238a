//! The labels under the bars.

use logpane::api::{Micros, Strays, Timeline};
use logpane::time::{DAY, MINUTE, SECOND, round_steps};
use yew::prelude::*;

use crate::app::App;
use crate::app::format::{self, Clock};
use crate::app::widgets::{control, span};

/// The least room for a label, in CSS pixels.
const LABEL_WIDTH: f64 = 100.0;
/// The room that the axis leaves for the zone's name and for a note on strays.
const ZONE_WIDTH: f64 = 90.0;
const STRAYS_WIDTH: f64 = 170.0;

pub fn axis(app: &App, timeline: &Timeline, width: i32, clock: Clock) -> Html {
    let (start, width) = (timeline.start, f64::from(width));
    let end = start + timeline.step * timeline.buckets.len() as Micros;
    let strays = |strays: &Option<Strays>, class: &'static str, word: &str| {
        let Strays { count, nearest, query } = strays.clone()?;
        let at = if clock.date(nearest) == clock.date(start) { clock.time(nearest) } else { clock.date(nearest) };
        let label = format!("{} {} {at}", format::counted(count, "record"), if count == 1 { "at" } else { word });
        let onclick = app.on(move |app, _| app.add_filter(&query));
        Some(control(class, &label, "Far from the rest, and left out of the bars", onclick))
    };
    let room = |strays: &Option<Strays>| if strays.is_some() { STRAYS_WIDTH } else { 0.0 };
    let free = room(&timeline.earlier) + 24.0..width - room(&timeline.later) - ZONE_WIDTH;
    // A lone bar stands in the middle, whatever its time.
    let ticks = match timeline.buckets.len() {
        1 => vec![(width / 2.0, clock.exact_time(start))],
        _ => ticks(start, end, width, clock),
    };
    html! {
        <div class="axis">
            {strays(&timeline.earlier, "earlier", "until")}
            for (left, label) in ticks.into_iter().filter(|tick| free.contains(&tick.0)) {
                <span class="tick-label" style={format!("left: {left:.0}px")}>{label}</span>
            }
            {span("zone", &clock.zone(start))}
            {strays(&timeline.later, "later", "from")}
        </div>
    }
}

/// Round times in the clock's zone, each with its distance in pixels from the left.
fn ticks(start: Micros, end: Micros, width: f64, clock: Clock) -> Vec<(f64, String)> {
    let scale = width / (end - start) as f64;
    let Some(step) = round_steps().find(|&step| step as f64 * scale >= LABEL_WIDTH) else { return Vec::new() };
    let first = start + (-start - Micros::from(clock.shown_offset(start)) * SECOND).rem_euclid(step);
    let label = |time: Micros| {
        let of_day = clock.exact_time(time);
        match step {
            DAY.. => clock.date(time),
            _ if of_day == "00:00:00" => clock.date(time),
            MINUTE.. if end - start > DAY => format!("{} {}", &clock.date(time)[5..], &of_day[..5]),
            MINUTE.. => of_day[..5].to_owned(),
            _ => of_day,
        }
    };
    let times = (0..).map(|index| first + index * step).take_while(|time| *time < end);
    times.map(|time| ((time - start) as f64 * scale, label(time))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::prefs::TimeMode;

    #[test]
    fn labels_are_round_in_the_chosen_zone() {
        let labels = |length: Micros, clock| {
            let start = 1_528_797_685 * SECOND;
            ticks(start, start + length, 400.0, clock).into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
        };
        let utc = Clock::new(TimeMode::Utc, None);
        assert_eq!(labels(90 * SECOND, utc), "10:01:30 10:02:00 10:02:30");
        assert_eq!(labels(SECOND, utc), "10:01:25 10:01:25.500");
        assert_eq!(labels(DAY, Clock::new(TimeMode::Written, None).written_in(19_800)), "18:00 2018-06-13 06:00 12:00");
    }
}
