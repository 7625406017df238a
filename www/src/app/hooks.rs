//! How components reach the state and the engine.

use std::any::Any;
use std::cell::RefCell;
use std::pin::pin;
use std::rc::Rc;

use futures::future::{LocalBoxFuture, abortable, select};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use js_sys::{ArrayBuffer, Date};
use logpane::api::{Failure, FailureKind, Request};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::App;
use super::state::State;
use crate::wire::from_buffer;

/// The least time between two askings of one question while the log is being read.
const THROTTLE_MS: u32 = 300;
const PACE_MS: u32 = 1500;
/// A slow question is then asked less often still.
const REST_PER_WORK: u32 = 8;
/// An overview of a new view waits at most so long for its rows to be drawn.
const LAG_MS: u32 = 80;
const TYPING_PAUSE_MS: u32 = 250;

#[hook]
pub fn use_app() -> App {
    use_context().expect("the page provides the app")
}

/// A part of the state. The component is drawn again when that part changes, and only then.
#[hook]
pub fn use_watch<T, F>(part: F) -> T
where
    T: Clone + PartialEq + 'static,
    F: Fn(&State) -> T + 'static,
{
    let app = use_app();
    let value = part(&app.state());
    let drawn = value.clone();
    use_redraw_when(Box::new(move |state| part(state) != drawn));
    value
}

/// Not generic, so that it is in the download only once. So are the other private hooks here.
#[hook]
fn use_redraw_when(changed: Box<dyn Fn(&State) -> bool>) {
    let (app, changed, redraw) = (use_app(), use_latest(changed), use_force_update());
    use_memo((), |()| {
        app.watch(move |state| {
            if changed.borrow()(state) {
                redraw.force_update();
            }
        })
    });
}

/// The engine's last answer. An older value stays while a newer one is on its way, unless another log was opened.
pub struct Answer<T> {
    pub value: Option<Rc<T>>,
    pub failure: Option<Failure>,
    /// The request or the view has changed since `value` was asked for.
    pub stale: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Refresh {
    /// Also while the log is indexed or searched: for cheap requests.
    Live,
    /// Also then, but seldom: for requests that go over the whole index.
    Paced,
    /// Only when nothing else is going on: for requests that read the log.
    Settled,
}

/// Asks the engine, and again whenever the log or the view changes. `None` asks nothing.
#[hook]
pub fn use_answer<T>(request: Option<Request>, refresh: Refresh) -> Answer<T>
where
    T: DeserializeOwned + 'static,
{
    let (value, failure, stale) = use_any_answer(request, refresh, |answer| Ok(Rc::new(from_buffer::<T>(answer)?)));
    Answer { value: value.and_then(|value| value.downcast().ok()), failure, stale }
}

type Decode = fn(ArrayBuffer) -> Result<Rc<dyn Any>, Failure>;

#[hook]
fn use_any_answer(
    request: Option<Request>,
    refresh: Refresh,
    decode: Decode,
) -> (Option<Rc<dyn Any>>, Option<Failure>, bool) {
    let app = use_app();
    let (opening, generation) = use_watch(|state| (state.status.opening, state.status.view.generation));
    let question = (request, opening, generation);
    let last = use_state(|| None);
    let publish = last.setter();
    let asked = question.clone();
    use_task(question.clone(), async move {
        let Some(request) = asked.0.clone() else { return };
        if refresh == Refresh::Paced {
            let are_rows_drawn = |state: &State| state.drawn.is_some_and(|drawn| drawn.1 == generation);
            select(TimeoutFuture::new(LAG_MS), pin!(app.until(are_rows_drawn))).await;
            TimeoutFuture::new(0).await;
            // Most searches end soon, and an overview of half of one would only slow it.
            let patience = if app.state().status.loading.is_some() { THROTTLE_MS } else { PACE_MS };
            select(TimeoutFuture::new(patience), pin!(app.until(|state| !state.is_busy()))).await;
        }
        let interval = if refresh == Refresh::Paced { PACE_MS } else { THROTTLE_MS };
        loop {
            app.until(|state| refresh != Refresh::Settled || !state.is_busy()).await;
            let (revision, asked_at) = (app.state().status.revision, Date::now());
            match app.link.call_undecoded(request.clone()).await.and_then(decode) {
                Err(failure) if failure.kind == FailureKind::Superseded => {
                    // Nothing else will happen after the user has cancelled, so the waiting must end.
                    if refresh == Refresh::Settled && !app.state().is_busy() {
                        let stopped =
                            Failure::new(failure.kind, "Counting was stopped. It starts again when the view changes.");
                        publish.set(Some((asked.clone(), Err(stopped))));
                    }
                }
                answer => publish.set(Some((asked.clone(), answer))),
            }
            let interval = interval.max(REST_PER_WORK * (Date::now() - asked_at) as u32);
            select(TimeoutFuture::new(interval), pin!(app.until(|state| !state.is_busy()))).await;
            let is_worth_it = |state: &State| refresh != Refresh::Paced || !state.is_nearly_done();
            app.until(|state| state.status.revision != revision && is_worth_it(state)).await;
        }
    });
    match last.as_ref().filter(|(asked, _)| asked.1 == opening && question.0.is_some()) {
        Some((asked, answer)) => (answer.clone().ok(), answer.clone().err(), *asked != question),
        None => (None, None, question.0.is_some()),
    }
}

/// `value` as it was when it last stayed the same for a moment.
#[hook]
pub fn use_paused<T: Clone + PartialEq + 'static>(value: T) -> T {
    let paused = use_state_eq(|| value.clone());
    let set = paused.setter();
    use_task(value.clone(), async move {
        TimeoutFuture::new(TYPING_PAUSE_MS).await;
        set.set(value);
    });
    (*paused).clone()
}

/// An element's width in CSS pixels, and 0 until it is drawn.
#[hook]
pub fn use_width(node: &NodeRef) -> i32 {
    let width = use_state_eq(|| 0);
    let set = width.setter();
    use_effect_with(node.clone(), |node| {
        let element = node.cast::<Element>().expect("it is drawn");
        let measured = element.clone();
        let on_resize = Closure::<dyn Fn()>::new(move || set.set(measured.client_width()));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("the callback is a function");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *width
}

/// Starts `task` whenever `key` changes, and drops the one before.
#[hook]
pub fn use_task<K, F>(key: K, task: F)
where
    K: PartialEq + 'static,
    F: Future<Output = ()> + 'static,
{
    let task: LocalBoxFuture<'static, ()> = Box::pin(task);
    use_effect_with(key, starter(task));
}

/// An effect that starts the task, and gives the way to stop it.
fn starter<K>(task: LocalBoxFuture<'static, ()>) -> impl FnOnce(&K) -> Box<dyn FnOnce()> {
    move |_| {
        let (task, handle) = abortable(task);
        spawn_local(async { _ = task.await });
        Box::new(move || handle.abort())
    }
}

/// Listens on the document for as long as the component is there. The handler can prevent the default.
#[hook]
pub fn use_document_event<E, F>(name: &'static str, handle: F)
where
    E: JsCast + 'static,
    F: Fn(&E) + 'static,
{
    use_any_document_event(name, Box::new(move |event| handle(event.unchecked_ref())));
}

#[hook]
fn use_any_document_event(name: &'static str, handle: Box<dyn Fn(&Event)>) {
    let handle = use_latest(handle);
    use_memo((), |()| listen(&gloo::utils::document(), name, move |event| handle.borrow()(event)));
}

/// Listens until the result is dropped. The handler can prevent the default.
pub fn listen<E: JsCast>(
    target: &web_sys::EventTarget,
    name: &'static str,
    handle: impl Fn(&E) + 'static,
) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, name, options, move |event| handle(event.unchecked_ref()))
}

/// A cell that always holds the value of the latest drawing.
#[hook]
fn use_latest<T: 'static>(value: T) -> Rc<RefCell<T>> {
    let mut value = Some(value);
    let cell = use_mut_ref(|| value.take().expect("the first drawing has a value"));
    if let Some(value) = value {
        cell.replace(value);
    }
    cell
}
