//! The whole viewer as one HTML file that carries a payload.
//!
//! The file is `shell.html`, then inert `<script type="text/plain" data-file="NAME">` elements of base64: each file
//! of the code, gzipped, and the payload as it is. One name can have several elements. `www/js/boot.js` reads them.
//! Nothing comes from the live page, so neither do an earlier payload or the host's changes to the policy.

use js_sys::{Array, JsString, Map, Promise, Uint8Array};
use logpane::api::{Failure, FailureKind};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, FileReader, ReadableWritablePair, Response};

use crate::wire::describe;

/// Keeps each element far below the longest string that a browser can hold.
const PART_BYTES: usize = 6 << 20;

#[wasm_bindgen]
extern "C" {
    /// The bytes of each file that the page started from, by name.
    #[wasm_bindgen(thread_local_v2, js_name = logpaneFiles)]
    static FILES: Map;

    #[wasm_bindgen(thread_local_v2, js_name = logpanePayload)]
    static PAYLOAD: Option<Blob>;

    #[wasm_bindgen(extends = ReadableWritablePair, js_name = CompressionStream)]
    type Compression;

    #[wasm_bindgen(constructor, js_class = CompressionStream)]
    fn new(format: &str) -> Compression;
}

/// The payload is not compressed here.
pub async fn viewer_html(payload: &Blob) -> Result<Blob, Failure> {
    let failure = |error| format!("The browser could not put the file together ({}).", describe(&error));
    assemble(payload).await.map_err(|error| Failure::new(FailureKind::Read, failure(error)))
}

/// The payload of the file that this page was opened from. If that file was cut short, so is the payload.
pub async fn embedded_payload() -> Option<Blob> {
    PAYLOAD.with(Clone::clone)
}

pub fn licences() -> String {
    let bytes = Uint8Array::new(&FILES.with(|files| files.get(&"licences.txt".into())));
    String::from_utf8_lossy(&bytes.to_vec()).into_owned()
}

pub async fn gzip(bytes: &Blob) -> Result<Blob, JsValue> {
    let gzipped = bytes.stream().pipe_through(&Compression::new("gzip"));
    Ok(JsFuture::from(Response::new_with_opt_readable_stream(Some(&gzipped))?.blob()?).await?.unchecked_into())
}

async fn assemble(payload: &Blob) -> Result<Blob, JsValue> {
    let files = FILES.with(Clone::clone);
    let parts = Array::of1(&files.get(&"shell.html".into()));
    for name in files.keys() {
        let name = name?;
        let file = Blob::new_with_blob_sequence(&Array::of1(&files.get(&name)))?;
        append(&parts, &name.as_string().unwrap_or_default(), &gzip(&file).await?).await?;
    }
    append(&parts, "payload", payload).await?;
    let options = BlobPropertyBag::new();
    options.set_type("text/html");
    Blob::new_with_blob_sequence_and_options(&parts, &options)
}

async fn append(parts: &Array, name: &str, bytes: &Blob) -> Result<(), JsValue> {
    let open = JsValue::from(format!("<script type=\"text/plain\" data-file=\"{name}\">"));
    for start in (0..(bytes.size() as u64).max(1)).step_by(PART_BYTES).map(|start| start as f64) {
        let base64 = base64(&bytes.slice_with_f64_and_f64(start, start + PART_BYTES as f64)?).await?;
        let part = Blob::new_with_blob_sequence(&Array::of3(&open, &base64, &"</script>\n".into()))?;
        // A browser that has no room for a blob says so only when that is read.
        JsFuture::from(part.slice_with_i32(-1)?.array_buffer()).await?;
        parts.push(&part);
    }
    Ok(())
}

async fn base64(bytes: &Blob) -> Result<JsValue, JsValue> {
    let reader = FileReader::new()?;
    reader.read_as_data_url(bytes)?;
    JsFuture::from(Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)))).await?;
    let url: JsString = reader.error().map_or_else(|| reader.result(), |error| Err(error.into()))?.unchecked_into();
    Ok(url.split(",").get(1).dyn_into::<JsString>().unwrap_or_else(|_| "".into()).into())
}
