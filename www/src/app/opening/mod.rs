//! The ways in which a log gets into the page.

mod dropped;
mod intake;
mod picker;
mod welcome;

use js_sys::{Array, Function, Promise, Reflect};
use logpane::api::{Failure, FailureKind, Request};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

pub use intake::Intake;
pub use welcome::welcome;

use super::App;
use super::state::State;
use crate::DEMO_LOG;
use crate::link::{Origin, Source};

const DEMO_NAME: &str = "demo-apiserver.log";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opening {
    Replace,
    Add,
    /// Replaces what is open, and keeps the filters and the place.
    KeepView,
}

impl App {
    /// Resolves with the summary, once all is indexed.
    pub async fn open(&self, sources: Vec<Source>, how: Opening) -> Result<JsValue, Failure> {
        if sources.is_empty() {
            return Err(Failure::invalid("There are no files to open."));
        }
        let (selection, reading) = (self.state().selection, self.state().reading);
        let replace = how != Opening::Add || !self.state().is_open();
        self.update(|state| {
            match how {
                Opening::Replace => forget_log(state),
                Opening::KeepView => state.sources.clear(),
                Opening::Add => {}
            }
            (state.failure, state.loaded_bytes) = (None, None);
            state.sources.extend(sources.iter().cloned());
        });
        let generation = self.state().generation;
        let ((), summary) = futures::future::join(self.send_settings(replace), self.link.open(sources, replace)).await;
        self.update(|state| state.loads += u32::from(state.generation == generation));
        let summary = summary.inspect_err(|failure| {
            if failure.kind != FailureKind::Superseded {
                self.update(|state| state.failure = Some(failure.clone()));
            }
        })?;
        let has_handle = self.state().sources.iter().any(|source| source.handle.is_some());
        self.update(|state| state.loaded_bytes = has_handle.then_some(state.status.bytes));
        if how == Opening::KeepView {
            // A jump into a view that is still being searched would land on no row.
            self.set_view_and_wait(|_| {}).await.ok();
            self.update(|state| (state.selection, state.jump) = (selection, reading));
        }
        Ok(summary)
    }

    pub fn start_opening(&self, sources: Vec<Source>, how: Opening) {
        self.spawn(async move |app| app.open(sources, how).await);
    }

    pub async fn close(&self) -> Result<(), Failure> {
        self.update(forget_log);
        self.shed_memory();
        self.link.tell(Request::Close).await
    }

    pub fn open_demo(&self) {
        let log = JsValue::from(DEMO_LOG);
        self.spawn(async move |app| app.open(vec![from_data(DEMO_NAME, &log)?], Opening::Replace).await);
    }

    /// Opens the same files again. One that `changed` on disk and has no handle must be picked anew.
    pub fn reopen(&self, changed: bool) {
        let mut sources = self.state().sources.clone();
        if changed && sources.iter().any(|source| source.handle.is_none() && source.blob.is_instance_of::<File>()) {
            return self.pick_files(Opening::KeepView);
        }
        self.spawn(async move |app| {
            for source in &mut sources {
                if let Some(handle) = source.handle.clone() {
                    *source = Source { name: source.name.clone(), ..from_handle(handle).await.map_err(unreadable)? };
                }
            }
            app.open(sources, Opening::KeepView).await
        });
    }
}

fn forget_log(state: &mut State) {
    *state = State {
        view: state.plain_view(),
        status: state.status.clone(),
        prefs: state.prefs.clone(),
        settings: state.settings.clone(),
        narrow: state.narrow,
        imposed_theme: state.imposed_theme,
        generation: state.generation + 1,
        ..State::default()
    };
}

pub fn is_demo(source: &Source) -> bool {
    source.name == DEMO_NAME && source.blob.size() == DEMO_LOG.len() as f64
}

pub fn from_file(file: File) -> Source {
    let path = Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
    let name = path.filter(|path| !path.is_empty()).unwrap_or_else(|| file.name());
    Source {
        name,
        modified: file.last_modified(),
        blob: file.into(),
        handle: None,
        origin: Origin::Local,
        cut_short: None,
    }
}

/// `data` is a string, a `Blob`, an `ArrayBuffer` or a view of one.
pub fn from_data(name: &str, data: &JsValue) -> Result<Source, Failure> {
    let blob = Blob::new_with_blob_sequence(&Array::of1(data)).map_err(unreadable)?;
    let modified = data.dyn_ref::<File>().map_or_else(js_sys::Date::now, File::last_modified);
    Ok(Source { name: name.into(), blob, modified, handle: None, origin: Origin::Local, cut_short: None })
}

async fn from_handle(handle: JsValue) -> Result<Source, JsValue> {
    let file = JsFuture::from(invoke(&handle, "getFile", &JsValue::UNDEFINED)?).await?;
    Ok(Source { handle: Some(handle), ..from_file(file.unchecked_into()) })
}

/// Calls an asynchronous method that not every browser has.
pub fn invoke(target: &JsValue, method: &str, argument: &JsValue) -> Result<Promise, JsValue> {
    Ok(Reflect::get(target, &method.into())?.dyn_into::<Function>()?.call1(target, argument)?.unchecked_into())
}

fn unreadable(error: JsValue) -> Failure {
    let message = Reflect::get(&error, &"message".into()).ok().and_then(|message| message.as_string());
    Failure::new(FailureKind::Read, message.unwrap_or_default())
}
