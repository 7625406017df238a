//! What snapshots and excerpt links carry: gzip of a line of JSON, followed by each file's extract.

use futures::future::join;
use js_sys::{Array, JSON, Uint8Array};
use logpane::api::{Failure, Note, Place, Request, ViewSpec};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::parts::{gunzip, joined, no_room, read};
use super::prepare::Product;
use crate::app::address::{Address, too_new, with_filters};
use crate::app::opening::{Opening, from_data};
use crate::app::{App, format};
use crate::viewer_html::gzip;

const VERSION: u32 = 1;
/// The notes, the view and the names of files.
const MANIFEST_BYTES: u32 = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    /// A link's fragment.
    view: String,
    /// Whether each record was on screen under that view.
    is_filtered: bool,
    /// Each one's name and length.
    files: Vec<(String, f64)>,
    /// By file, line and text.
    notes: Vec<(u32, u32, String)>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Clone, PartialEq)]
pub enum Carrier {
    Snapshot(Blob),
    /// In URL-safe base64.
    Link(String),
}

/// The first sources of the open log came in a snapshot or a link.
pub struct Carried {
    pub by: Carrier,
    pub sources: usize,
    pub notes: Vec<Note>,
}

/// The notes name files by their place in `files`.
pub async fn pack(
    files: &[(String, Blob)],
    view: &Address,
    notes: Vec<Note>,
    is_filtered: bool,
) -> Result<Blob, Failure> {
    let manifest = Manifest {
        version: VERSION,
        view: view.write(),
        is_filtered,
        files: files.iter().map(|(name, text)| (name.clone(), text.size())).collect(),
        notes: notes.into_iter().map(|Note { place, text }| (place.file, place.line, text)).collect(),
    };
    let json = manifest
        .serialize(&Serializer::json_compatible())
        .map_err(JsValue::from)
        .and_then(|value| JSON::stringify(&value));
    let parts = Array::of2(&json.map_err(no_room)?.into(), &"\n".into());
    files.iter().for_each(|(_, text)| _ = parts.push(text));
    gzip(&joined(&parts)?).await.map_err(no_room)
}

pub async fn to_link_text(packed: &Blob) -> Result<String, Failure> {
    let binary: String = read(packed).await?.to_vec().into_iter().map(char::from).collect();
    let base64 = gloo::utils::window().btoa(&binary).map_err(no_room)?;
    Ok(base64.trim_end_matches('=').replace('+', "-").replace('/', "_"))
}

fn from_link_text(text: &str) -> Option<Uint8Array> {
    let binary = gloo::utils::window().atob(&text.replace('-', "+").replace('_', "/")).ok()?;
    Some(binary.chars().map(|byte| byte as u8).collect::<Vec<_>>().as_slice().into())
}

/// Opens the records in place of what is open, and gives the view that came with them.
pub async fn open(app: &App, by: Carrier) -> Result<Address, Failure> {
    let (manifest, texts) = unpack(&by).await?;
    let sources = manifest.files.iter().zip(texts).map(|((name, _), text)| from_data(name, &text));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    let files: Vec<u32> = (0..sources.len() as u32).collect();
    let notes = manifest.notes.into_iter().map(|(file, line, text)| Note { place: Place { file, line }, text });
    let carried = Carried { by, sources: files.len(), notes: notes.collect() };
    // Opening forgets the old log before it first waits.
    join(app.open(sources, Opening::Replace), async { app.update(|state| state.carried = Some(carried)) }).await.0?;
    app.link.tell(Request::Include { files, included: true }).await?;

    let mut address = Address::read(&manifest.view)?;
    if manifest.is_filtered {
        // Masking can change what a filter matches, and patterns are of a whole log.
        let shown = app.set_view_and_wait(|view| *view = with_filters(&address.view, view.clone())).await;
        if !shown.is_ok_and(|shown| shown.matched == app.state().status.records) {
            let ViewSpec { query, sort, .. } = address.view;
            address.view = ViewSpec { query, sort, search_only: true, ..ViewSpec::default() };
        }
    }
    Ok(address)
}

async fn unpack(carrier: &Carrier) -> Result<(Manifest, Vec<Blob>), Failure> {
    let (what, product, packed) = match carrier {
        Carrier::Snapshot(payload) => ("snapshot", Product::Snapshot, Some(read(payload).await?)),
        Carrier::Link(text) => ("link", Product::Excerpt, from_link_text(text)),
    };
    let damaged = || Failure::invalid(format!("This {what} is damaged or was cut short. Ask for it again."));
    // Tags make an extract longer than its lines.
    let limit = 3 * u64::from(product.limit());
    let too_large =
        Failure::invalid(format!("This {what} unpacks to more than the limit of {}.", format::bytes(limit)));
    let bundle = gunzip(&packed.ok_or_else(damaged)?, limit, too_large).await?.ok_or_else(damaged)?;

    let slice = |start: f64, end: f64| bundle.slice_with_f64_and_f64(start, end).map_err(no_room);
    let head = read(&slice(0.0, MANIFEST_BYTES.into())?).await?.to_vec();
    let line_end = head.iter().position(|byte| *byte == b'\n').ok_or_else(damaged)? as f64;
    let json =
        JsFuture::from(slice(0.0, line_end)?.text()).await.ok().and_then(|text| JSON::parse(&text.as_string()?).ok());
    let json = json.ok_or_else(damaged)?;
    if serde_wasm_bindgen::from_value::<Versioned>(json.clone()).map_err(|_| damaged())?.version > VERSION {
        return Err(too_new(what));
    }
    let manifest: Manifest = serde_wasm_bindgen::from_value(json).map_err(|_| damaged())?;
    let (mut texts, mut start) = (Vec::new(), line_end + 1.0);
    for (_, length) in &manifest.files {
        texts.push(slice(start, start + length)?);
        start += length;
    }
    if start == bundle.size() && !texts.is_empty() { Ok((manifest, texts)) } else { Err(damaged()) }
}
