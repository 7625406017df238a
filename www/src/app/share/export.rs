//! Saves records as a file, a page at a time.

use futures::future::{OptionFuture, join};
use js_sys::{Object, Reflect, Uint8Array};
use logpane::api::{ExportForm, Failure, FailureKind, Part, Request};
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, WritableStreamDefaultWriter};
use yew::prelude::*;

use super::controls::{AsText, part_options, radios, shown_part, working};
use super::parts::Parts;
use super::prepare::stem;
use crate::app::download::save_blob;
use crate::app::frame::parent;
use crate::app::hooks::{use_app, use_task, use_watch};
use crate::app::opening::invoke;
use crate::app::widgets::Dialog;
use crate::app::{App, format};
use crate::wire::{Js, describe, free, from_js};

/// The browser may have no room to hold more than this, so it goes straight to a file where that is possible.
const HELD_BYTES: u64 = 1200 << 20;
/// About how much longer than the log each form is.
const FORMS: [(ExportForm, &str, &str, u64); 3] = [
    (ExportForm::Original, "Original text", "log", 1),
    (ExportForm::JsonLines, "JSON lines", "jsonl", 4),
    (ExportForm::Csv, "CSV", "csv", 2),
];

/// An `ExportPage` whose bytes stay outside wasm.
#[derive(Deserialize)]
struct Page {
    bytes: Js<Uint8Array>,
    next: Option<u32>,
    total: u32,
}

enum Stage {
    Choosing(Option<Failure>),
    Working(f32),
    /// In a frame, which may have blocked the download.
    Sent(Blob),
}

enum Sink {
    Download(Parts),
    Disk(DiskFile),
}

/// Dropping it before it is closed leaves nothing half-written.
struct DiskFile(WritableStreamDefaultWriter);

#[component]
pub fn ExportDialog() -> Html {
    let app = use_app();
    let parts = use_watch(part_options);
    let (part, form) = (use_state(|| shown_part(&app.state())), use_state(|| ExportForm::Original));
    let stage = use_state(|| Stage::Choosing(None));
    let is_working = matches!(*stage, Stage::Working(_));
    use_task(is_working, {
        let (stage, part, form) = (stage.setter(), *part, *form);
        async move {
            let export = is_working.then(|| export(&app, part, form, |done| stage.set(Stage::Working(done))));
            match OptionFuture::from(export).await {
                None => {}
                Some(Ok(Some(blob))) if parent().is_some() => stage.set(Stage::Sent(blob)),
                Some(Ok(_)) => app.close_dialog(),
                Some(Err(failure)) => {
                    stage.set(Stage::Choosing(Some(failure).filter(|failure| failure.kind != FailureKind::Superseded)))
                }
            }
        }
    });
    let forms = FORMS.map(|(form, label, ending, _)| (form, label.to_owned(), format!(".{ending}"))).into();
    let toggle = {
        let stage = stage.setter();
        move |_| stage.set(if is_working { Stage::Choosing(None) } else { Stage::Working(0.0) })
    };
    html! {
        <Dialog title="Export" class="sharing">
            <fieldset class="sharing-choices" disabled={is_working}>
                {radios("Records", parts, *part, Callback::from(move |next| part.set(next)))}
                {radios("Format", forms, *form, Callback::from(move |next| form.set(next)))}
            </fieldset>
            <div class="sharing-stage">
                {match &*stage {
                    Stage::Choosing(None) => html! { <p class="muted">{"An export is not masked. To pass records on, make a snapshot."}</p> },
                    Stage::Choosing(Some(failure)) => html! { <p class="form-error" role="alert">{&failure.message}</p> },
                    Stage::Working(done) => working(*done),
                    Stage::Sent(blob) => html! { <AsText blob={blob.clone()} /> },
                }}
            </div>
            <div class="dialog-actions">
                <button class={classes!("button", (!is_working).then_some("primary"))} onclick={toggle}>
                    {if is_working { "Cancel" } else { "Export" }}
                </button>
            </div>
        </Dialog>
    }
}

/// Gives what was downloaded, unless it went straight to disk.
async fn export(app: &App, part: Part, form: ExportForm, progress: impl Fn(f32)) -> Result<Option<Blob>, Failure> {
    let (_, _, ending, growth) = FORMS[form as usize];
    let status = app.state().status.clone();
    let name = format!("{}-export.{ending}", stem(&status.title));
    let records = match part {
        Part::Log => status.records,
        Part::View => status.view.matched,
        Part::Between(..) => app.state().selected_rows,
    };
    let is_large = status.bytes / u64::from(status.records.max(1)) * u64::from(records) * growth > HELD_BYTES;
    let file = if is_large { DiskFile::pick(&name).await? } else { None };
    let mut sink = file.map_or_else(|| Sink::Download(Parts::default()), Sink::Disk);

    app.until(|state| !state.is_busy()).await;
    if part != Part::Log && app.state().status.view.partial {
        return Err(Failure::invalid("The search was stopped, so the view is incomplete. Run it again first."));
    }
    let ask = async |skip| from_js::<Page>(app.link.call_js(Request::Export { part, form, skip }).await?);
    let mut page = ask(0).await?;
    loop {
        progress(page.next.map_or(1.0, |next| next as f32 / page.total as f32));
        // The engine reads the next page while this one is written.
        let (next, written) = join(OptionFuture::from(page.next.map(&ask)), sink.add(page.bytes.0)).await;
        written?;
        let Some(next) = next else { break };
        page = next?;
    }
    let blob = sink.finish().await?;
    blob.iter().for_each(|blob| save_blob(&name, blob));
    app.toast(format!("Exported {}", format::counted(page.total, "record")));
    Ok(blob)
}

impl Sink {
    async fn add(&mut self, bytes: Uint8Array) -> Result<(), Failure> {
        match self {
            Self::Download(parts) => parts.add(bytes).await,
            Self::Disk(file) => {
                JsFuture::from(file.0.write_with_chunk(&bytes)).await.map(|_| free(bytes.buffer())).map_err(unwritable)
            }
        }
    }

    async fn finish(self) -> Result<Option<Blob>, Failure> {
        match self {
            Self::Download(parts) => parts.finish().await.map(Some),
            Self::Disk(file) => JsFuture::from(file.0.close()).await.map(|_| None).map_err(unwritable),
        }
    }
}

impl DiskFile {
    /// `None` where the browser or the frame has no such picker.
    async fn pick(name: &str) -> Result<Option<Self>, Failure> {
        let options = Object::new();
        _ = Reflect::set(&options, &"suggestedName".into(), &name.into());
        let Ok(picking) = invoke(&gloo::utils::window(), "showSaveFilePicker", &options) else { return Ok(None) };
        let handle = match JsFuture::from(picking).await {
            Ok(handle) => handle,
            Err(error) if describe(&error).starts_with("AbortError") => return Err(Failure::superseded()),
            Err(_) => return Ok(None),
        };
        let open = async { JsFuture::from(invoke(&handle, "createWritable", &JsValue::UNDEFINED)?).await };
        let writer = open.await.and_then(|stream| WritableStreamDefaultWriter::new(stream.unchecked_ref()));
        Ok(Some(Self(writer.map_err(unwritable)?)))
    }
}

impl Drop for DiskFile {
    fn drop(&mut self) {
        let aborted = JsFuture::from(self.0.abort());
        wasm_bindgen_futures::spawn_local(async { _ = aborted.await });
    }
}

fn unwritable(error: JsValue) -> Failure {
    Failure::new(FailureKind::Read, format!("The file could not be written ({}).", describe(&error)))
}
