//! The engine's worker: answers the page.

mod archives;
mod host;
mod intake;
mod live;
mod pool;
mod rehearsal;
mod store;

use std::rc::Rc;

use futures::future::abortable;
use logpane::api::{Failure, Input, Micros, Reply, Request};
use logpane::engine::Engine;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;

use self::host::BrowserHost;
use self::pool::Pool;
use self::rehearsal::rehearse;
use self::store::{Entry, Store};
use crate::wire::serve::{Answer, serve};
use crate::wire::{EngineCall, SentSource, from_buffer};
use crate::worker::reading::{join, stream_into_storage};

#[derive(Clone)]
pub struct Session {
    pub engine: Rc<Engine<BrowserHost>>,
    pub store: Rc<Store>,
}

pub fn start() {
    spawn_local(claim_full_storage());
    let store = Rc::new(Store::default());
    let pool = Pool::start();
    let engine = Rc::new(Engine::new(BrowserHost::new(store.clone(), pool.clone(), true)));
    let session = Session { engine, store };
    let (rehearsal, end_rehearsal) = abortable(rehearse(pool.clone()));
    spawn_local(async { _ = rehearsal.await });
    serve(async move |call| {
        let wants_objects = !matches!(call, EngineCall::Request(_));
        let reply = match call {
            EngineCall::Open { sources, replace } => {
                end_rehearsal.abort();
                session.open(sources, replace).await?
            }
            EngineCall::GiveWay(work) => {
                pool.give_way(work);
                Reply::Done(())
            }
            EngineCall::Request(request) | EngineCall::RequestObjects(request) => {
                session.engine.handle(from_buffer(request.0)?).await?
            }
        };
        match reply {
            Reply::Summary(summary) if wants_objects => Answer::new(&summary, None),
            Reply::Records(records) if wants_objects => Answer::new(&records, None),
            Reply::PatternCounts(patterns) if wants_objects => Answer::new(&patterns, None),
            Reply::Export(page) if wants_objects => Answer::with_bytes(&page),
            reply => Answer::as_buffer(&reply),
        }
    });
}

/// A Chromium that has just started allows blobs 500 MiB, until it is idle or a stream is stored.
async fn claim_full_storage() {
    if let Ok(blob) = join([JsValue::from("-")]) {
        stream_into_storage(&blob).await;
    }
}

impl Session {
    async fn open(&self, sources: Vec<SentSource>, replace: bool) -> Result<Reply, Failure> {
        let register = |SentSource { name, blob, modified, handle, cut_short }| {
            let entry = Entry::new(name, blob.0, handle.0.dyn_into().ok());
            entry.cut_short.set(cut_short);
            self.register(entry, modified)
        };
        let inputs: Vec<Input> = sources.into_iter().map(register).collect();
        let _pin = self.store.pin(inputs.iter().map(|input| input.blob).collect());
        let reply = self.engine.handle(Request::Open { inputs: inputs.clone(), replace }).await;
        spawn_local(live::keep_readable(self.clone(), inputs));
        reply
    }

    pub fn register(&self, entry: Rc<Entry>, modified_millis: f64) -> Input {
        let (name, size) = (entry.name.clone(), entry.bytes().len());
        Input { name, size, blob: self.store.add(entry), modified: micros(modified_millis) }
    }
}

/// Kept within what a JavaScript number holds exactly, since times go back to the page.
pub fn micros(millis: f64) -> Micros {
    (millis * 1000.0).clamp(0.0, js_sys::Number::MAX_SAFE_INTEGER) as Micros
}
