//! What crosses between threads, and how.

pub mod peer;
pub mod serve;

use js_sys::{Array, ArrayBuffer, Uint8Array};
use logpane::api::{Failure, FailureKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Serializer, preserve};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageChannel, MessagePort};

pub type CallId = u32;

const WORTH_FREEING_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    Call(CallId, Js),
    Cancel(CallId),
    Ping,
    /// For so many milliseconds from now.
    Rest(f64),
}

#[derive(Serialize, Deserialize)]
pub enum FromWorker {
    Answer(CallId, Result<Js, Failure>),
    Notice(Js),
    Pong,
    Panic(String),
}

/// What the page asks of the engine's worker.
#[derive(Serialize, Deserialize)]
pub enum EngineCall {
    /// Answers the summary, as objects.
    Open {
        sources: Vec<SentSource>,
        replace: bool,
    },
    /// A `Request`, and then its answer, each as one buffer: the page reads that sooner than objects.
    Request(Js<ArrayBuffer>),
    /// As `Request`, for the answers that leave wasm as objects: the script API's, and the pages of an export.
    RequestObjects(Js<ArrayBuffer>),
    GiveWay(PageWork),
}

/// Why the page needs processor time. A browser gives its thread no priority over workers.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum PageWork {
    AboutToDraw,
    Drawn,
    /// The user scrolls, types or clicks.
    Input,
}

#[derive(Serialize, Deserialize)]
pub struct SentSource {
    pub name: String,
    pub blob: Js<Blob>,
    /// Milliseconds since the epoch.
    pub modified: f64,
    /// A `FileSystemFileHandle`, or null.
    pub handle: Js,
    pub cut_short: Option<String>,
}

/// A JavaScript value that passes through serde untouched.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Js<T: JsCast = JsValue>(#[serde(with = "preserve")] pub T);

/// Maps become plain objects, and `None` becomes null.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, Failure> {
    let serializer = Serializer::new().serialize_maps_as_objects(true).serialize_missing_as_null(true);
    value.serialize(&serializer).map_err(garbled)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(value).map_err(garbled)
}

#[inline(never)]
pub fn to_buffer(value: &impl Serialize) -> Result<ArrayBuffer, Failure> {
    Ok(Uint8Array::from(postcard::to_vec(value).map_err(garbled)?.as_slice()).buffer())
}

#[inline(never)]
pub fn from_buffer<T: DeserializeOwned>(buffer: ArrayBuffer) -> Result<T, Failure> {
    postcard::from_bytes(&into_bytes(buffer)).map_err(garbled)
}

pub fn into_bytes(buffer: ArrayBuffer) -> Vec<u8> {
    let bytes = Uint8Array::new(&buffer).to_vec();
    if bytes.len() >= WORTH_FREEING_BYTES {
        free(buffer);
    }
    bytes
}

/// Sends the buffer to nobody, since the garbage collector would let over 100 MiB pile up first. Chromium frees
/// nothing on `buffer.transfer(0)`.
pub fn free(buffer: ArrayBuffer) {
    thread_local! {
        static NOWHERE: MessagePort = {
            let channel = MessageChannel::new().unwrap_throw();
            channel.port2().close();
            channel.port1()
        };
    }
    _ = NOWHERE.with(|port| port.post_message_with_transferable(&JsValue::NULL, &Array::of1(&buffer)));
}

/// Words for a value that JavaScript threw.
pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| format!("{error:?}"), |error| error.to_string().into())
}

fn garbled(error: impl std::fmt::Display) -> Failure {
    Failure::invalid(format!("A message between the page and its workers made no sense: {error}"))
}

pub fn unreadable(error: JsValue) -> Failure {
    Failure::new(FailureKind::Read, format!("The browser could not read the log ({}).", describe(&error)))
}
