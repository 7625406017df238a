//! Streams a response into a blob, and keeps what arrived if it ends early.

use std::pin::pin;

use futures::channel::oneshot;
use futures::future::{Either, Shared, select};
use js_sys::{Array, Date, Promise, Uint8Array};
use logpane::api::{Failure, FailureKind};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal, Blob, ReadableStreamDefaultReader, ReadableStreamReadResult};

use super::Progress;
use super::outcome::{Outcome, path_of};
use crate::app::format;
use crate::app::opening::from_data;
use crate::link::Source;

/// Parts of this size are read back at full speed.
const PART_BYTES: u64 = 8 << 20;
const MOST_BYTES: u64 = 8 << 30;
const MILLIS_BETWEEN_REPORTS: f64 = 100.0;

pub type Stop = Shared<oneshot::Receiver<()>>;

#[wasm_bindgen]
extern "C" {
    /// `requestLog` of `www/js/request.js`.
    #[wasm_bindgen(js_name = logpaneRequest)]
    fn request(url: &str, signal: &AbortSignal) -> Promise;
}

/// Makes the request itself, unless it is given the `outcome` of one.
pub async fn download(
    url: &str,
    outcome: Option<JsValue>,
    stop: &Stop,
    report: &dyn Fn(Progress),
) -> Result<Source, Failure> {
    report(Progress { name: path_of(url), bytes: 0, total: None });
    let outcome = match outcome {
        Some(outcome) => Outcome::new(url, outcome, true),
        None => {
            let abort = AbortController::new().unwrap_throw();
            let outcome = unless(stop, request(url, &abort.signal())).await;
            let outcome = outcome.ok_or_else(Failure::superseded).inspect_err(|_| abort.abort())?;
            Outcome::new(url, outcome.unwrap_or_default(), false)
        }
    };
    let reader = outcome.reader();
    let source = receive(&outcome, reader.as_ref(), stop, report).await;
    // The future takes the rejection that a failed stream answers with.
    drop(reader.map(|reader| JsFuture::from(reader.cancel())));
    source
}

async fn receive(
    outcome: &Outcome<'_>,
    reader: Option<&ReadableStreamDefaultReader>,
    stop: &Stop,
    report: &dyn Fn(Progress),
) -> Result<Source, Failure> {
    outcome.check()?;
    let (name, total) = (outcome.name(), outcome.length());
    let (mut parts, mut next_report) = (Parts::default(), 0.0);
    let full = "The browser has no room for more. Save the log and open the file, which needs none.";
    let mut cause = loop {
        let Some(reader) = reader else { break None };
        if parts.kept == 0 || Date::now() >= next_report {
            report(Progress { name: name.clone(), bytes: parts.received, total });
            next_report = Date::now() + MILLIS_BETWEEN_REPORTS;
        }
        let read: ReadableStreamReadResult = match unless(stop, reader.read()).await {
            None if parts.received == 0 => return Err(Failure::superseded()),
            None => break Some("The download was cancelled."),
            Some(Err(_)) => break Some("The connection dropped. Reload to try again."),
            Some(Ok(read)) => read.unchecked_into(),
        };
        let Ok(chunk) = read.get_value().dyn_into::<Uint8Array>() else { break None };
        if parts.received == 0 {
            outcome.check_start(&chunk.subarray(0, 256).to_vec())?;
        }
        parts.received += u64::from(chunk.length());
        parts.chunks.push(&chunk);
        if parts.received > MOST_BYTES {
            break Some("A download can have 8 GiB at most. Save the log and open the file.");
        }
        if parts.received - parts.kept >= PART_BYTES && parts.store().await.is_none() {
            break Some(full);
        }
    };
    if parts.store().await.is_none() {
        cause = Some(full);
    }
    if let Some(cause) = cause.filter(|_| parts.kept == 0) {
        return Err(Failure::new(FailureKind::Read, format!("Nothing of {name} arrived. {cause}")));
    }
    let of_total = total.map(|total| format!(" of {}", format::bytes(total))).unwrap_or_default();
    let cut_short =
        cause.map(|cause| format!("Only the first {}{of_total} arrived. {cause}", format::bytes(parts.kept)));
    let blob = Blob::new_with_blob_sequence(&parts.blobs).unwrap_throw();
    Ok(Source { modified: outcome.modified(), cut_short, ..from_data(&name, &blob)? })
}

async fn unless(stop: &Stop, promise: Promise) -> Option<Result<JsValue, JsValue>> {
    match select(stop.clone(), pin!(JsFuture::from(promise))).await {
        Either::Left(_) => None,
        Either::Right((settled, _)) => Some(settled),
    }
}

#[derive(Default)]
struct Parts {
    blobs: Array,
    /// Not in a blob yet.
    chunks: Array,
    received: u64,
    /// The bytes in `blobs`.
    kept: u64,
}

impl Parts {
    /// A browser that has no room for a blob says so only when that is read.
    async fn store(&mut self) -> Option<()> {
        let chunks: Array = std::mem::take(&mut self.chunks);
        let blob = Blob::new_with_blob_sequence(&chunks).ok()?;
        JsFuture::from(blob.slice_with_i32(-1).ok()?.array_buffer()).await.ok()?;
        self.kept += blob.size() as u64;
        self.blobs.push(&blob);
        Some(())
    }
}
