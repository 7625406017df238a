//! The view's records over time. A click jumps to a time, and a drag filters to a range.

mod axis;
mod bars;
mod plot;

use std::rc::Rc;

use logpane::api::{Request, Timeline};
use yew::prelude::*;

use super::hooks::{Refresh, use_answer, use_app, use_watch, use_width};
use super::widgets::paragraph;
use axis::axis;
use plot::Plot;

/// The least width of a bar, in CSS pixels.
const BAR_WIDTH: i32 = 7;

#[component]
pub fn Histogram() -> Html {
    let (app, clock, node) = (use_app(), use_watch(|state| state.clock()), use_node_ref());
    let width = use_width(&node);
    // In coarse steps, so that resizing asks seldom.
    let buckets = (width / BAR_WIDTH / 10 * 10) as u32;
    let request = (buckets > 0).then_some(Request::Timeline { buckets, track_cells: 0 });
    let timeline = use_answer::<Timeline>(request, Refresh::Paced).value;
    let has_rows = use_watch(|state| state.status.view.rows > 0 && !state.is_busy());
    html! {
        <section ref={node} class="histogram" aria-label="Histogram">
            if let Some(timeline) = timeline.as_ref().filter(|found| !found.buckets.is_empty()) {
                <Plot timeline={timeline.clone()} {width} />
                {axis(&app, timeline, width, clock)}
            } else if timeline.is_some() && has_rows {
                {paragraph("untimed", "No record in view has a time.")}
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct PartProps {
    timeline: Rc<Timeline>,
    width: i32,
}
