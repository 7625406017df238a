//! Turns wheel, touch and mouse events into what they mean for the list.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use web_sys::Element;
use yew::prelude::*;

use super::geometry::LINE;
use crate::app::hooks::listen;
use crate::app::keys::is_within;

/// Attributes that the viewport has while it cannot scroll further.
pub const AT_START: &str = "data-at-start";
pub const AT_END: &str = "data-at-end";

const FRAME_MS: u32 = 16;
/// The share of its speed that a flung list keeps from frame to frame.
const FRICTION: f64 = 0.96;

/// In pixels; `y` is from the top of the viewport.
pub enum Gesture {
    Scroll { right: f64, down: f64 },
    Select { y: f64, extend: bool },
    Click,
}

/// Listens until the result is dropped.
pub fn watch(viewport: &Element, tell: &Callback<Gesture>) -> Vec<EventListener> {
    [wheel(viewport, tell)].into_iter().chain(touch(viewport, tell)).chain(mouse(viewport, tell)).collect()
}

pub fn has_selected_text() -> bool {
    text_selection().is_some_and(|selection| !selection.is_collapsed())
}

pub fn unselect_text() {
    _ = text_selection().map(|selection| selection.remove_all_ranges());
}

/// For rows that are about to show other records.
pub fn unselect_text_in(rows: &NodeRef) {
    let start = text_selection().and_then(|selection| selection.anchor_node());
    if rows.get().is_some_and(|rows| rows.contains(start.as_ref())) {
        unselect_text();
    }
}

fn text_selection() -> Option<web_sys::Selection> {
    gloo::utils::window().get_selection().ok()?
}

fn wheel(viewport: &Element, tell: &Callback<Gesture>) -> EventListener {
    let (element, tell) = (viewport.clone(), tell.clone());
    let list = viewport.parent_element().expect("the scrollbars are beside the viewport");
    listen(&list, "wheel", move |event: &WheelEvent| {
        if event.ctrl_key() {
            return;
        }
        let (x, y) = (event.delta_x(), event.delta_y());
        let unit = match event.delta_mode() {
            WheelEvent::DOM_DELTA_LINE => LINE,
            WheelEvent::DOM_DELTA_PAGE => element.client_height().into(),
            _ => 1.0,
        };
        let (right, down) = if event.shift_key() && x == 0.0 { (y, 0.0) } else { along_one_axis(x, y) };
        // At either end the wheel goes on to a page that embeds this one.
        if down == 0.0 || !element.has_attribute(if down < 0.0 { AT_START } else { AT_END }) {
            event.prevent_default();
        }
        tell.emit(Gesture::Scroll { right: right * unit, down: down * unit });
    })
}

/// Fingers never move quite straight.
fn along_one_axis(x: f64, y: f64) -> (f64, f64) {
    if x.abs() > y.abs() { (x, 0.0) } else { (0.0, y) }
}

#[derive(Clone, Copy)]
struct Finger {
    x: f64,
    y: f64,
    time: f64,
    /// Downwards, in pixels a frame.
    speed: f64,
}

fn touch(viewport: &Element, tell: &Callback<Gesture>) -> [EventListener; 3] {
    let finger = Rc::new(Cell::new(None::<Finger>));
    let flung = Rc::new(Cell::new(0.0_f64));
    let read = |event: &PointerEvent| {
        let (x, y) = (event.client_x().into(), event.client_y().into());
        (event.pointer_type() != "mouse" && event.is_primary()).then(|| Finger {
            x,
            y,
            time: event.time_stamp(),
            speed: 0.0,
        })
    };
    let down = listen(viewport, "pointerdown", {
        let (finger, flung) = (finger.clone(), flung.clone());
        move |event| {
            flung.set(0.0);
            finger.set(read(event));
        }
    });
    // On the document, because the row that was touched can be scrolled out of existence.
    let moved = listen(&gloo::utils::document(), "pointermove", {
        let (finger, tell) = (finger.clone(), tell.clone());
        move |event| {
            let (Some(before), Some(now)) = (finger.get(), read(event)) else { return };
            let (right, down) = along_one_axis(before.x - now.x, before.y - now.y);
            let speed = down / (now.time - before.time).max(1.0) * f64::from(FRAME_MS);
            finger.set(Some(Finger { speed: (speed + before.speed) / 2.0, ..now }));
            tell.emit(Gesture::Scroll { right, down });
        }
    });
    let tell = tell.clone();
    let up = listen(&gloo::utils::document(), "pointerup", move |event: &PointerEvent| {
        let Some(last) = finger.take().filter(|last| event.time_stamp() - last.time < 80.0) else { return };
        flung.set(last.speed);
        let (flung, tell) = (flung.clone(), tell.clone());
        spawn_local(async move {
            while flung.get().abs() > 0.5 {
                tell.emit(Gesture::Scroll { right: 0.0, down: flung.replace(flung.get() * FRICTION) });
                TimeoutFuture::new(FRAME_MS).await;
            }
        });
    });
    [down, moved, up]
}

/// A drag selects text as anywhere else, and the records that it crosses; beyond the edges it scrolls.
fn mouse(viewport: &Element, tell: &Callback<Gesture>) -> [EventListener; 4] {
    let pointer_y = Rc::new(Cell::new(0.0));
    let drag = Rc::new(RefCell::new(None::<Interval>));
    let y_of = {
        let viewport = viewport.clone();
        move |event: &MouseEvent| f64::from(event.client_y()) - viewport.get_bounding_client_rect().top()
    };
    let is_on_record = |event: &MouseEvent| is_within(event, ".record") && !is_within(event, "button");
    let down = listen(viewport, "mousedown", {
        let (pointer_y, drag, tell, y_of) = (pointer_y.clone(), drag.clone(), tell.clone(), y_of.clone());
        let viewport = viewport.clone();
        move |event: &MouseEvent| {
            if event.button() != 0 || !is_on_record(event) {
                return;
            }
            if event.shift_key() {
                event.prevent_default();
                unselect_text();
                crate::app::focus::focus_list();
            }
            let pressed_at = y_of(event);
            pointer_y.set(pressed_at);
            tell.emit(Gesture::Select { y: pressed_at, extend: event.shift_key() });
            let (pointer_y, tell, height) = (pointer_y.clone(), tell.clone(), f64::from(viewport.client_height()));
            drag.replace(Some(Interval::new(FRAME_MS, move || {
                let inside = pointer_y.get().clamp(0.0, height - 1.0);
                if inside != pointer_y.get() {
                    tell.emit(Gesture::Scroll { right: 0.0, down: pointer_y.get() - inside });
                }
                if pointer_y.get() != pressed_at {
                    tell.emit(Gesture::Select { y: inside, extend: true });
                }
            })));
        }
    });
    let moved = listen(&gloo::utils::document(), "mousemove", {
        let drag = drag.clone();
        move |event: &MouseEvent| {
            if event.buttons() == 0 {
                drag.take();
            } else if drag.borrow().is_some() {
                pointer_y.set(y_of(event));
            }
        }
    });
    let up = listen(&gloo::utils::document(), "mouseup", move |_: &Event| drop(drag.take()));
    let tell = tell.clone();
    let click = listen(viewport, "click", move |event: &MouseEvent| {
        if is_on_record(event) && !event.shift_key() && !has_selected_text() {
            tell.emit(Gesture::Click);
        }
    });
    [down, moved, up, click]
}
