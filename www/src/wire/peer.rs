//! The caller's end of a worker: starts it, makes calls, and notices when it dies.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::DropGuard;
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use js_sys::{Array, ArrayBuffer};
use logpane::api::{Failure, FailureKind};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, Event, MessageEvent, Url, Worker, WorkerOptions};

use super::{CallId, FromWorker, Js, ToWorker, describe, from_js, to_js};

#[derive(Clone, Copy)]
pub enum Role {
    Engine,
    Scan,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Engine => "logpane engine",
            Self::Scan => "logpane scan",
        }
    }
}

/// What a worker says without being asked.
pub enum News {
    Notice(JsValue),
    Died(Failure),
}

type Listener = Rc<dyn Fn(News)>;

/// Dropping it ends the worker.
pub struct Peer {
    worker: Worker,
    next_call: Cell<CallId>,
    waiting: RefCell<BTreeMap<CallId, oneshot::Sender<Result<JsValue, Failure>>>>,
    death: RefCell<Option<Failure>>,
    listener: RefCell<Option<Listener>>,
    /// A killed worker sends no event, so one that owes an answer and ignores this many pings counts as dead.
    patience: Cell<u32>,
    unanswered_pings: Cell<u32>,
    _events: (EventListener, EventListener, Interval),
}

const PING_MILLIS: u32 = 1000;

impl Peer {
    pub fn start(role: Role, patience: u32) -> Result<Rc<Self>, Failure> {
        let worker = spawn(role).map_err(|error| crash(&format!("it could not start: {}", describe(&error))))?;
        Ok(Rc::new_cyclic(|this: &Weak<Self>| {
            let on = |name, handle: fn(&Self, &Event)| {
                let this = this.clone();
                EventListener::new(&worker, name, move |event| {
                    this.upgrade().inspect(|this| handle(this, event));
                })
            };
            let (messages, errors) = (on("message", Self::on_message), on("error", Self::on_error));
            let this = this.clone();
            let pings = Interval::new(PING_MILLIS, move || drop(this.upgrade().inspect(|this| this.ping())));
            Self {
                worker,
                next_call: Cell::new(0),
                waiting: RefCell::default(),
                death: RefCell::default(),
                listener: RefCell::default(),
                patience: Cell::new(patience),
                unanswered_pings: Cell::new(0),
                _events: (messages, errors, pings),
            }
        }))
    }

    pub fn listen(&self, listener: impl Fn(News) + 'static) {
        self.listener.replace(Some(Rc::new(listener)));
    }

    pub fn set_patience(&self, pings: u32) {
        self.patience.set(pings);
    }

    /// Ends the worker now, though calls still hold on to it.
    pub fn dismiss(&self) {
        self.worker.terminate();
        self.listener.take();
        self.waiting.take();
    }

    pub fn is_alive(&self) -> bool {
        self.death.borrow().is_none()
    }

    pub fn is_busy(&self) -> bool {
        !self.waiting.borrow().is_empty()
    }

    pub fn ask_to_rest(&self, millis: f64) {
        _ = self.post(&ToWorker::Rest(millis), None);
    }

    /// Hands over `transfer`, a buffer inside `body`. Dropping the future cancels the call.
    pub async fn call(&self, body: &impl Serialize, transfer: Option<&ArrayBuffer>) -> Result<JsValue, Failure> {
        if let Some(failure) = &*self.death.borrow() {
            return Err(failure.clone());
        }
        let id = self.next_call.replace(self.next_call.get().wrapping_add(1));
        self.post(&ToWorker::Call(id, Js(to_js(body)?)), transfer)?;
        let (sender, answer) = oneshot::channel();
        self.waiting.borrow_mut().insert(id, sender);
        let _cancel_if_dropped = DropGuard::new(id, |id| {
            if self.waiting.borrow_mut().remove(&id).is_some() {
                _ = self.post(&ToWorker::Cancel(id), None);
            }
        });
        answer.await.unwrap_or_else(|_| Err(Failure::superseded()))
    }

    fn post(&self, message: &ToWorker, transfer: Option<&ArrayBuffer>) -> Result<(), Failure> {
        self.worker
            .post_message_with_transfer(&to_js(message)?, &Array::from_iter(transfer))
            .map_err(|error| Failure::invalid(describe(&error)))
    }

    fn on_message(&self, event: &Event) {
        self.unanswered_pings.set(0);
        match from_js(event.unchecked_ref::<MessageEvent>().data()) {
            Ok(FromWorker::Answer(id, result)) => {
                if let Some(caller) = self.waiting.borrow_mut().remove(&id) {
                    _ = caller.send(result.map(|Js(value)| value));
                }
            }
            Ok(FromWorker::Notice(Js(notice))) => self.tell(News::Notice(notice)),
            Ok(FromWorker::Pong) => {}
            Ok(FromWorker::Panic(cause)) | Err(Failure { message: cause, .. }) => self.die(&cause),
        }
    }

    fn on_error(&self, event: &Event) {
        let cause = event.dyn_ref().map(ErrorEvent::message);
        self.die(match cause.as_deref() {
            // A panic says its cause first, so a bare trap is a failed allocation.
            Some(cause) if cause.contains("RuntimeError: unreachable") => "it ran out of memory",
            cause => cause.unwrap_or("the browser refused to start it"),
        });
    }

    fn ping(&self) {
        if !self.is_busy() {
            return;
        }
        if self.unanswered_pings.replace(self.unanswered_pings.get() + 1) < self.patience.get() {
            _ = self.post(&ToWorker::Ping, None);
        } else {
            self.die("it no longer answers");
        }
    }

    fn die(&self, cause: &str) {
        if !self.is_alive() {
            return;
        }
        let failure = crash(cause);
        self.worker.terminate();
        self.death.replace(Some(failure.clone()));
        for caller in self.waiting.take().into_values() {
            _ = caller.send(Err(failure.clone()));
        }
        self.tell(News::Died(failure));
    }

    fn tell(&self, news: News) {
        let listener = self.listener.borrow().clone();
        if let Some(listener) = listener {
            listener(news);
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

fn crash(cause: &str) -> Failure {
    Failure::new(FailureKind::Crash, format!("A worker stopped: {cause}"))
}

/// Only a worker from a `blob:` URL inherits the page's content security policy.
fn spawn(role: Role) -> Result<Worker, JsValue> {
    thread_local! {
        static SCRIPT_URL: Result<String, JsValue> = CODE.with(|code| Url::create_object_url_with_blob(&code.script()));
        static KEEP_ERROR: JsValue = Closure::<dyn Fn(Event)>::new(|event: Event| event.prevent_default()).into_js_value();
    }
    let options = WorkerOptions::new();
    options.set_name(role.name());
    let worker = Worker::new_with_options(&SCRIPT_URL.with(Clone::clone)?, &options)?;
    // An error would go on to end the worker that started this one, and can still arrive once the peer is dropped.
    KEEP_ERROR.with(|keep| worker.set_onerror(Some(keep.unchecked_ref())));
    CODE.with(|code| worker.post_message(code))?;
    Ok(worker)
}

#[wasm_bindgen]
extern "C" {
    /// The compiled module and its script, from `www/js/boot.js`.
    type Code;

    #[wasm_bindgen(thread_local_v2, js_name = logpaneWorkerCode)]
    static CODE: Code;

    #[wasm_bindgen(method, getter)]
    fn script(this: &Code) -> Blob;
}
