//! The worker's end of a [`super::peer::Peer`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{AbortHandle, abortable};
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use js_sys::{Array, ArrayBuffer};
use logpane::api::Failure;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent, Performance};

use super::{CallId, FromWorker, Js, ToWorker, from_js, to_buffer, to_js};

thread_local! {
    static REST_UNTIL: Cell<f64> = const { Cell::new(0.0) };
}

pub struct Answer {
    value: JsValue,
    transfer: Option<ArrayBuffer>,
}

impl Answer {
    /// Hands over `transfer`, a buffer inside `value`.
    pub fn new(value: &impl Serialize, transfer: Option<ArrayBuffer>) -> Result<Self, Failure> {
        Ok(Self { value: to_js(value)?, transfer })
    }

    pub fn as_buffer(value: &impl Serialize) -> Result<Self, Failure> {
        to_buffer(value).map(|buffer| Self { value: buffer.clone().into(), transfer: Some(buffer) })
    }

    /// Hands over the value's `bytes`.
    pub fn with_bytes(value: &impl Serialize) -> Result<Self, Failure> {
        let value = to_js(value)?;
        let bytes = js_sys::Reflect::get(&value, &"bytes".into()).ok().and_then(|bytes| bytes.dyn_into().ok());
        Ok(Self { transfer: bytes.as_ref().map(js_sys::Uint8Array::buffer), value })
    }
}

/// Answers calls for as long as the worker lives. A cancelled call's future is dropped.
pub fn serve<Call: DeserializeOwned>(handle: impl AsyncFn(Call) -> Result<Answer, Failure> + 'static) {
    let handle = Rc::new(handle);
    let running = Rc::new(RefCell::new(BTreeMap::<CallId, AbortHandle>::new()));
    let on_message = move |event: &web_sys::Event| match from_js(event.unchecked_ref::<MessageEvent>().data()) {
        Ok(ToWorker::Call(id, Js(call))) => {
            let (handle, running) = (handle.clone(), running.clone());
            let (work, abort) = abortable(async move { handle(from_js(call)?).await });
            running.borrow_mut().insert(id, abort);
            spawn_local(async move {
                match work.await {
                    Ok(Ok(Answer { value, transfer })) => post(&FromWorker::Answer(id, Ok(Js(value))), transfer),
                    Ok(Err(failure)) => post(&FromWorker::Answer(id, Err(failure)), None),
                    Err(_cancelled) => {}
                }
                running.borrow_mut().remove(&id);
            });
        }
        Ok(ToWorker::Cancel(id)) => running.borrow().get(&id).into_iter().for_each(AbortHandle::abort),
        Ok(ToWorker::Rest(millis)) => REST_UNTIL.set(now() + millis),
        Ok(ToWorker::Ping) => post(&FromWorker::Pong, None),
        Err(failure) => post(&FromWorker::Panic(failure.message), None),
    };
    EventListener::new(&scope(), "message", on_message).forget();
}

pub fn notify(notice: &impl Serialize) {
    post(
        &to_js(notice).map_or_else(|failure| FromWorker::Panic(failure.message), |js| FromWorker::Notice(Js(js))),
        None,
    );
}

pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| post(&FromWorker::Panic(panic.to_string()), None)));
}

fn post(message: &FromWorker, transfer: Option<ArrayBuffer>) {
    // A throw reaches the caller as the worker's `error` event.
    scope().post_message_with_transfer(&to_js(message).unwrap_throw(), &Array::from_iter(transfer)).unwrap_throw();
}

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Milliseconds on a steady clock.
pub fn now() -> f64 {
    thread_local! {
        static CLOCK: Performance = scope().performance().unwrap_throw();
    }
    CLOCK.with(Performance::now)
}

/// Lets waiting messages in, and rests if one asks for it. A timer would wait 4 ms.
pub async fn pause() {
    thread_local! {
        static CHANNEL: MessageChannel = MessageChannel::new().unwrap_throw();
    }
    let (sender, turn) = oneshot::channel();
    let _listener = CHANNEL.with(|channel| {
        channel.port1().start();
        channel.port2().post_message(&JsValue::NULL).unwrap_throw();
        EventListener::once(&channel.port1(), "message", move |_| _ = sender.send(()))
    });
    _ = turn.await;
    rest().await;
}

/// For as long as the caller has asked, which it can change meanwhile.
pub async fn rest() {
    while now() < REST_UNTIL.get() {
        TimeoutFuture::new(4).await;
    }
}
