//! Large data in the page: gathered in blobs, outside wasm's memory, and gzipped by the browser.

use futures::future::try_join;
use js_sys::{Array, Reflect, Uint8Array};
use logpane::api::{Failure, FailureKind};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamDefaultReader, ReadableWritablePair};

use crate::wire::{describe, free};

/// Gzip can make a thousand times as much of this, all at once.
const GZIP_STEP: u32 = 32 << 10;
const BLOB_BYTES: u64 = 8 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = ReadableWritablePair, js_name = DecompressionStream)]
    type Decompression;

    #[wasm_bindgen(constructor, js_class = DecompressionStream)]
    fn new(format: &str) -> Decompression;
}

#[derive(Default)]
pub struct Parts {
    blobs: Array,
    waiting: Vec<Uint8Array>,
    pub bytes: u64,
}

impl Parts {
    /// Takes `bytes` over, with their buffer.
    pub async fn add(&mut self, bytes: Uint8Array) -> Result<(), Failure> {
        let before = self.bytes;
        self.bytes += u64::from(bytes.length());
        self.waiting.push(bytes);
        if self.bytes / BLOB_BYTES > before / BLOB_BYTES { self.flush().await } else { Ok(()) }
    }

    pub async fn finish(mut self) -> Result<Blob, Failure> {
        self.flush().await?;
        joined(&self.blobs)
    }

    async fn flush(&mut self) -> Result<(), Failure> {
        let blob = joined(&self.waiting.iter().collect())?;
        self.waiting.drain(..).for_each(|bytes| free(bytes.buffer()));
        self.blobs.push(&blob);
        // A browser that has no room for a blob says so only when that is read.
        read(&blob.slice_with_i32(-1).map_err(no_room)?).await.map(drop)
    }
}

/// Of blobs, strings and bytes.
pub fn joined(parts: &Array) -> Result<Blob, Failure> {
    Blob::new_with_blob_sequence(parts).map_err(no_room)
}

pub async fn read(blob: &Blob) -> Result<Uint8Array, Failure> {
    Ok(Uint8Array::new(&JsFuture::from(blob.array_buffer()).await.map_err(no_room)?))
}

/// `None` where it is damaged. It fails as soon as there is more than `limit`.
pub async fn gunzip(packed: &Uint8Array, limit: u64, too_large: Failure) -> Result<Option<Blob>, Failure> {
    let stream = Decompression::new("gzip");
    let reader: ReadableStreamDefaultReader = stream.get_readable().get_reader().unchecked_into();
    let write = async {
        let writer = stream.get_writable().get_writer().map_err(|_| None)?;
        for start in (0..packed.length()).step_by(GZIP_STEP as usize) {
            JsFuture::from(writer.write_with_chunk(&packed.subarray(start, start + GZIP_STEP)))
                .await
                .map_err(|_| None)?;
        }
        JsFuture::from(writer.close()).await.map_err(|_| None)
    };
    let gather = async {
        let mut parts = Parts::default();
        loop {
            let step = JsFuture::from(reader.read()).await.map_err(|_| None)?;
            let Ok(bytes) = Reflect::get(&step, &"value".into()).and_then(JsCast::dyn_into) else { break };
            parts.add(bytes).await?;
            if parts.bytes > limit {
                return Err(Some(too_large));
            }
        }
        Ok(parts.finish().await?)
    };
    try_join(gather, write).await.map(|(blob, _)| Some(blob)).or_else(|failure| failure.map_or(Ok(None), Err))
}

pub fn no_room(error: JsValue) -> Failure {
    let message = format!(
        "The browser has no room for this much ({}). Narrow the view, or leave the private window.",
        describe(&error)
    );
    Failure::new(FailureKind::Read, message)
}
