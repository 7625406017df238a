//! Pointing at the bars, by pointer or keyboard.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use logpane::api::{Anchor, Located, Micros, Request, Rows, Target};
use logpane::query::{short_time, time_range};
use web_sys::Element;
use yew::prelude::*;

use super::PartProps;
use super::bars::{self, Bars};
use crate::app::App;
use crate::app::hooks::{use_app, use_watch};
use crate::app::scope::is_time_range;

/// The bar under the pointer or the keyboard, and the bar at which a range began.
#[derive(Clone, Copy, PartialEq)]
struct Brush {
    at: usize,
    from: Option<usize>,
}

impl Brush {
    fn bars(self, count: usize) -> Range<usize> {
        let (at, from) = (self.at.min(count - 1), self.from.unwrap_or(self.at).min(count - 1));
        at.min(from)..at.max(from) + 1
    }
}

#[component]
pub(super) fn Plot(PartProps { timeline, width }: &PartProps) -> Html {
    let app = use_app();
    let (clock, with_dates) = use_watch(|state| (state.clock(), state.spans_days()));
    // Events can come faster than drawings, so they share a cell.
    let (brush, redraw) = (use_mut_ref(|| None::<Brush>), use_force_update());
    let (start, step, count) = (timeline.start, timeline.step, timeline.buckets.len());
    let time_of = move |bar: usize| start + bar as Micros * step;
    let bar_at = move |event: &PointerEvent| {
        let frame = event.target_unchecked_into::<Element>().get_bounding_client_rect();
        (((f64::from(event.client_x()) - frame.left()) / frame.width() * count as f64) as usize).min(count - 1)
    };
    let finish = move |app: &App, brush: Brush, is_range: bool| {
        let bars = brush.bars(count);
        if is_range {
            let range = time_range(time_of(bars.start), time_of(bars.end));
            app.set_view(|view| {
                view.filters.retain(|filter| !is_time_range(filter));
                view.filters.push(range);
            });
        } else {
            app.jump_to_time(time_of(bars.start));
        }
        (!is_range).then_some(Brush { from: None, ..brush })
    };
    let shared = (app.clone(), brush.clone(), redraw);
    let onpointerdown = moves(&shared, move |_, brush, event: PointerEvent| {
        if event.button() != 0 {
            return brush;
        }
        _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
        // Keys stay with the list.
        event.prevent_default();
        Some(Brush { at: bar_at(&event), from: Some(bar_at(&event)) })
    });
    let onpointermove = moves(&shared, move |_, brush, event: PointerEvent| {
        Some(Brush { at: bar_at(&event), from: brush.and_then(|brush| brush.from).filter(|_| event.buttons() != 0) })
    });
    let onpointerup = moves(&shared, move |app, brush, _: PointerEvent| match brush {
        Some(brush @ Brush { at, from: Some(from) }) => finish(app, brush, at != from),
        _ => brush,
    });
    let onkeydown = moves(&shared, move |app, brush, event: KeyboardEvent| {
        let now = brush.unwrap_or(Brush { at: 0, from: None });
        let go = |to: usize| {
            Some(Brush { at: to.min(count - 1), from: event.shift_key().then(|| now.from.unwrap_or(now.at)) })
        };
        let next = match event.key().as_str() {
            "ArrowLeft" => go(now.at.saturating_sub(1)),
            "ArrowRight" => go(now.at + 1),
            "PageUp" => go(now.at.saturating_sub(10)),
            "PageDown" => go(now.at + 10),
            "Home" => go(0),
            "End" => go(count),
            "Enter" => finish(app, now, now.from.is_some()),
            "Escape" if now.from.is_some() => Some(Brush { from: None, ..now }),
            _ => return brush,
        };
        event.prevent_default();
        next
    });

    let brushed = brush.borrow().map(|brush| brush.bars(count));
    let bars = brushed.clone().unwrap_or(0..1);
    let date = if with_dates { clock.date(time_of(bars.start)) } else { String::new() };
    let span = clock.range(time_of(bars.start), time_of(bars.end));
    let span = if span.starts_with(&date) { span } else { format!("{date} {span}") };
    let counts = bars::describe(&timeline.buckets[bars.clone()]);
    let style = format!("--from: {}; --to: {}", bars.start as f64 / count as f64, bars.end as f64 / count as f64);
    html! {
        <div class="plot" role="slider" tabindex="0" aria-label="Time" aria-describedby="plot-keys"
            aria-valuemin="0" aria-valuemax={(count - 1).to_string()} aria-valuenow={bars.start.to_string()}
            aria-valuetext={format!("{span}, {counts}")} {onpointerdown} {onpointermove} {onpointerup} {onkeydown}
            onpointerleave={moves(&shared, |_, _, _| None)} onblur={moves(&shared, |_, _, _| None)}>
            if count > 1 { <OnScreen {start} end={time_of(count)} /> }
            <Bars timeline={timeline.clone()} width={*width} />
            <div class="brush" hidden={brushed.is_none()} style={style.clone()} />
            <div class="plot-tip" hidden={brushed.is_none()} {style}>
                <strong>{span}</strong>
                <span>{counts}</span>
                <span class="for-pointer">{"Click to jump, drag to zoom"}</span>
                <span class="for-keys" id="plot-keys">{"Enter jumps. Shift and arrows select, then Enter zooms."}</span>
            </div>
        </div>
    }
}

type Shared = (App, Rc<RefCell<Option<Brush>>>, UseForceUpdateHandle);

/// An event handler that gives the next brush.
fn moves<E: 'static>(shared: &Shared, next: impl Fn(&App, Option<Brush>, E) -> Option<Brush> + 'static) -> Callback<E> {
    let (app, brush, redraw) = shared.clone();
    app.on(move |app, event| {
        let before = *brush.borrow();
        let after = next(app, before, event);
        if brush.replace(after) != after {
            redraw.force_update();
        }
    })
}

#[derive(PartialEq, Properties)]
struct OnScreenProps {
    start: Micros,
    end: Micros,
}

/// Where the list is.
#[component]
fn OnScreen(&OnScreenProps { start, end }: &OnScreenProps) -> Html {
    let times = use_watch(|state| state.times_on_screen.filter(|_| state.view.sort.is_none()));
    let Some((first, last)) = times else { return html! {} };
    let share = |time: Micros| ((time - start) as f64 / (end - start) as f64).clamp(0.0, 1.0);
    html! { <div class="on-screen" style={format!("--from: {}; --to: {}", share(first), share(last))} /> }
}

impl App {
    /// Goes to the first shown record at or after a time.
    fn jump_to_time(&self, time: Micros) {
        self.spawn(async move |app| {
            let target = Target::Time(short_time(time));
            if app.state().view.sort.is_some() {
                return app.go_to(target).await;
            }
            let Some(Located { place, .. }) = app.link.call(Request::Locate(target)).await? else { return Ok(()) };
            let near: Rows = app.link.call(Request::Rows { at: Anchor::Place(place), before: 0, after: 1 }).await?;
            near.rows.first().into_iter().for_each(|row| app.jump_to(row.place));
            Ok(())
        });
    }
}
