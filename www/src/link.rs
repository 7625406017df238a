//! The page's connection to the engine worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::future::join;
use js_sys::ArrayBuffer;
use logpane::api::{Failure, FileInfo, Request, Settings, Status};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::Callback;

use crate::wire::peer::{News, Peer, Role};
use crate::wire::{EngineCall, Js, PageWork, SentSource, from_buffer, to_buffer};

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
    pub origin: Origin,
    /// Why the blob holds only the start of the log.
    pub cut_short: Option<String>,
}

/// Where a source came from, which decides who may read it back.
#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The user, or a script of the viewer's own origin.
    Local,
    /// The viewer fetched it from this absolute URL.
    Url(String),
    /// A page of another origin handed it over: that origin as a string, or the page's window if it is opaque.
    Page(JsValue),
}

/// What the engine says without being asked.
pub enum Event {
    Status(Box<Status>),
    /// The engine died. Waiting calls are rejected, and the next call starts a new, empty engine.
    Crashed(Failure),
}

/// Clones share one engine.
#[derive(Clone)]
pub struct Link {
    engine: Rc<RefCell<Option<Rc<Peer>>>>,
    on_event: Callback<Event>,
    /// The engine may hold settings other than the built-in ones.
    customised: Rc<Cell<bool>>,
}

/// Seconds that the engine may be too busy to answer before it counts as dead.
const PATIENCE: u32 = 60;

impl Link {
    /// Starts the workers. Calls wait until they are up.
    pub fn start(on_event: Callback<Event>) -> Self {
        let link = Self { engine: Rc::default(), on_event, customised: Rc::default() };
        // If this fails, the first call tries again and reports why.
        _ = link.living_engine();
        link
    }

    /// Sends `Request::Open`. The answer is the summary, once all is indexed.
    pub async fn open(&self, sources: Vec<Source>, replace: bool) -> Result<JsValue, Failure> {
        let to_send = |Source { name, blob, modified, handle, cut_short, .. }| SentSource {
            name,
            blob: Js(blob),
            modified,
            handle: Js(handle.unwrap_or(JsValue::NULL)),
            cut_short,
        };
        self.send(EngineCall::Open { sources: sources.into_iter().map(to_send).collect(), replace }).await
    }

    /// Has the workers leave the page some processor time, for a moment at most.
    pub fn give_way(&self, work: PageWork) {
        let link = self.clone();
        spawn_local(async move { _ = link.send(EngineCall::GiveWay(work)).await });
    }

    /// Closes the log, and goes back to the built-in rules and formats.
    pub async fn drop_settings(&self) {
        if self.customised.replace(false) {
            // Closing stops all work, so the change does not wait where a cancel could reach it.
            _ = join(self.tell(Request::Close), self.tell(Request::Configure(Settings::default()))).await;
        }
    }

    /// Starts a new, empty engine, since wasm memory never shrinks. Waiting calls are superseded.
    pub fn restart(&self) {
        self.engine.take().inspect(|engine| engine.dismiss());
        self.customised.set(false);
        _ = self.living_engine();
    }

    pub fn is_customised(&self) -> bool {
        self.customised.get()
    }

    /// `T` is the type that the request's documentation names.
    pub async fn call<T: DeserializeOwned>(&self, request: Request) -> Result<T, Failure> {
        from_buffer(self.call_undecoded(request).await?)
    }

    /// For a request whose answer does not matter.
    pub async fn tell(&self, request: Request) -> Result<(), Failure> {
        self.call_undecoded(request).await.map(drop)
    }

    pub async fn files(&self) -> Result<Vec<FileInfo>, Failure> {
        self.call(Request::Files).await
    }

    pub async fn call_undecoded(&self, request: Request) -> Result<ArrayBuffer, Failure> {
        if matches!(&request, Request::Configure(settings) if *settings != Settings::default()) {
            self.customised.set(true);
        }
        self.send(EngineCall::Request(Js(to_buffer(&request)?))).await.map(Into::into)
    }

    /// An answer of the script API or a page of an export, as plain objects.
    pub async fn call_js(&self, request: Request) -> Result<JsValue, Failure> {
        self.send(EngineCall::RequestObjects(Js(to_buffer(&request)?))).await
    }

    async fn send(&self, call: EngineCall) -> Result<JsValue, Failure> {
        // Boxed, or the future of every caller would hold this one, and the code to move and drop it.
        Box::pin(async { self.living_engine()?.call(&call, None).await }).await
    }

    fn living_engine(&self) -> Result<Rc<Peer>, Failure> {
        if let Some(engine) = self.engine.borrow().clone().filter(|engine| engine.is_alive()) {
            return Ok(engine);
        }
        let engine = Peer::start(Role::Engine, PATIENCE)?;
        let on_event = self.on_event.clone();
        engine.listen(move |news| {
            on_event.emit(match news {
                News::Notice(status) => from_buffer(status.into()).map_or_else(Event::Crashed, Event::Status),
                News::Died(failure) => Event::Crashed(failure),
            });
        });
        self.engine.replace(Some(engine.clone()));
        Ok(engine)
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.engine, &other.engine)
    }
}
