//! Opens and searches a made-up log, unseen. A browser optimises wasm only once it has run for a while, and that time
//! is better spent while the user still looks for a file.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use logpane::api::{Anchor, Failure, Request, Scope, ViewSpec};
use logpane::engine::{Engine, Tuning};
use wasm_bindgen::JsValue;

use super::Session;
use super::host::BrowserHost;
use super::pool::Pool;
use super::store::{Entry, Store};
use crate::DEMO_LOG;
use crate::worker::reading::join;

/// A log that comes with the page's address is on its way by then, and has the cores to itself.
const DELAY_MILLIS: u32 = 30;
const COPIES: usize = 100;

pub async fn rehearse(pool: Rc<Pool>) -> Result<(), Failure> {
    TimeoutFuture::new(DELAY_MILLIS).await;
    let store = Rc::new(Store::default());
    // Small jobs, so that every worker gets one and compiles the rules.
    let tuning = Tuning { small_job: 512 << 10, ..Tuning::default() };
    let engine = Rc::new(Engine::with_tuning(BrowserHost::new(store.clone(), pool, false), tuning));
    let session = Session { engine, store };
    let log = join(vec![join([JsValue::from(DEMO_LOG)])?; COPIES])?;
    let inputs = vec![session.register(Entry::new("rehearsal.log".into(), log, None), js_sys::Date::now())];
    let view =
        |query: &str| Request::SetView { view: ViewSpec { query: query.into(), ..ViewSpec::default() }, near: None };
    for request in [
        Request::Open { inputs, replace: true },
        Request::Rows { at: Anchor::Row(0), before: 0, after: 50 },
        Request::FindingsPage { scope: Scope::View, limit: 10 },
        Request::Timeline { buckets: 100, track_cells: 100 },
        view("level>=warn"),
        view("is:problem -level=error"),
        view("timeout"),
        view("status=500"),
    ] {
        session.engine.handle(request).await?;
    }
    Ok(())
}
