//! The page's connection to the engine worker.

use logpane::api::{Failure, Request, Status};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use web_sys::Blob;
use yew::Callback;

/// Something to open.
#[derive(Clone)]
pub struct Source {
    /// A file name, or a path inside a dropped folder.
    pub name: String,
    pub blob: Blob,
    /// When it was last written, in milliseconds since the epoch; the present for pasted text.
    pub modified: f64,
    /// A `FileSystemFileHandle`, where the browser gave one.
    pub handle: Option<JsValue>,
}

/// What the engine says without being asked.
pub enum Event {
    Status(Box<Status>),
    /// The engine died. Waiting calls are rejected, and the next call starts a new, empty engine.
    Crashed(Failure),
}

/// Clones share one engine.
#[derive(Clone, PartialEq)]
pub struct Link {}

impl Link {
    /// Starts the workers. Calls wait until they are up.
    pub fn start(_on_event: Callback<Event>) -> Self {
        todo!()
    }

    /// Sends `Request::Open`. The answer is the summary, once all is indexed.
    pub async fn open(&self, _sources: Vec<Source>, _replace: bool) -> Result<JsValue, Failure> {
        todo!()
    }

    /// `T` is the type that the request's documentation names.
    pub async fn call<T: DeserializeOwned>(&self, _request: Request) -> Result<T, Failure> {
        todo!()
    }

    /// The answer as plain JSON values, for the script API.
    pub async fn call_js(&self, _request: Request) -> Result<JsValue, Failure> {
        todo!()
    }
}
