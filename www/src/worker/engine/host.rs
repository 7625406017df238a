//! The browser, as the engine sees it.

use std::cell::Cell;
use std::rc::Rc;

use futures::future::try_join_all;
use js_sys::ArrayBuffer;
use logpane::api::{BlobId, Failure, Input, Span, Status};
use logpane::engine::{Host, Unpacked, Unpacking, apart};
use logpane::scan::{Job, Output};
use wasm_bindgen::UnwrapThrowExt;

use super::pool::Pool;
use super::store::Store;
use super::{intake, live};
use crate::wire::serve;
use crate::wire::{Js, PageWork, from_buffer, from_js, into_bytes, to_buffer};
use crate::worker::reading::{CHEAP_GAP, Plan};
use crate::worker::scan::{ScanCall, Scanned};

const WORTH_RECLAIMING_BYTES: u64 = 32 << 20;
/// Asking for a buffer this large starts a collection. Its pages are never touched, so they cost no memory.
const PROMPTS_COLLECTION_BYTES: u32 = 256 << 20;

pub struct BrowserHost {
    pub store: Rc<Store>,
    pub pool: Rc<Pool>,
    /// The page hears nothing of a rehearsal.
    is_heard: bool,
    opening_with_rows: Cell<Option<u32>>,
}

impl BrowserHost {
    pub fn new(store: Rc<Store>, pool: Rc<Pool>, is_heard: bool) -> Self {
        Self { store, pool, is_heard, opening_with_rows: Cell::default() }
    }

    fn plan(&self, spans: &[Span], longest_gap: u64) -> Result<Plan, Failure> {
        Plan::new(spans.iter().map(|&span| self.store.piece(span)).collect::<Result<_, _>>()?, longest_gap)
    }
}

impl Host for BrowserHost {
    fn workers(&self) -> usize {
        self.pool.size()
    }

    fn now(&self) -> f64 {
        serve::now()
    }

    async fn read(&self, span: Span) -> Result<Vec<u8>, Failure> {
        live::despite_appends(&self.store, &[span], async |_| self.store.piece(span)?.read().await)
            .await
            .map(into_bytes)
    }

    async fn read_all(&self, spans: &[Span]) -> Result<Vec<Vec<u8>>, Failure> {
        let lengths = spans.iter().map(|span| (span.end - span.start) as usize);
        match apart(self.plan(spans, CHEAP_GAP)?.read(lengths)).await {
            // A busy file stays the same only for long enough to read one.
            Err(_) => try_join_all(spans.iter().map(|&span| self.read(span))).await,
            texts => texts,
        }
    }

    async fn run(&self, job: Job) -> Result<Output, Failure> {
        let spans = job.spans();
        let on_worker = self.pool.with_worker(async |worker, lease| {
            let attempt = live::despite_appends(&self.store, &spans[0], async |is_retry| {
                // The browser checks for a change at each slice, so a busy file gets as few as can be.
                let (longest_gap, streams) =
                    if is_retry { (u64::MAX, &[spans.concat()][..]) } else { (CHEAP_GAP, &spans[..]) };
                let plan = |spans: &Vec<Span>| self.plan(spans, longest_gap);
                let plans = streams.iter().filter(|spans| !spans.is_empty()).map(plan).collect::<Result<_, _>>()?;
                let job = to_buffer(&job)?;
                worker.call(&ScanCall::Run { job: Js(job.clone()), plans }, Some(&job)).await
            });
            let scanned: Scanned = from_js(attempt.await?)?;
            if scanned.bloated {
                lease.mark_bloated();
            }
            Ok(scanned.output.0)
        });
        from_buffer(on_worker.await?)
    }

    async fn unpack(&self, inputs: Vec<Input>, report: &dyn Fn(Unpacking)) -> Result<Unpacked, Failure> {
        intake::unpack(self, inputs, report).await
    }

    fn keep_only(&self, blobs: &[BlobId]) {
        // A blob lives until each worker that saw it has collected its garbage, which an idle one never does.
        if self.store.keep_only(blobs) > WORTH_RECLAIMING_BYTES {
            self.pool.recycle_idle();
            drop(ArrayBuffer::new(PROMPTS_COLLECTION_BYTES));
        }
    }

    fn announce(&self, status: Status) {
        if self.is_heard {
            let has_rows = (status.view.rows > 0).then_some(status.opening);
            // The page is about to draw a log's first rows, and would ask too late.
            if has_rows.is_some() && self.opening_with_rows.replace(has_rows) != has_rows && status.loading.is_some() {
                self.pool.give_way(PageWork::AboutToDraw);
            }
            serve::notify(&Js(to_buffer(&status).unwrap_throw()));
        }
    }
}
