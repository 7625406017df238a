//! Unpacks one input on a scan worker, from a blob into a blob. It blocks, so only ending the worker stops it.

use std::cell::Cell;
use std::io::{self, Read};

use js_sys::{ArrayBuffer, Uint8Array};
use logpane::api::{Failure, Input, WarningKind};
use logpane::source::{self, Contents, Limits, Sink, TextFile};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, FileReaderSync};

use crate::wire::serve::notify;
use crate::wire::{Js, free, unreadable};
use crate::worker::reading::{Piece, join};

/// Reads grow, since unpacking stands still during each, and long ones cost less.
const FIRST_READ_BYTES: u64 = 2 << 20;
const LONGEST_READ_BYTES: u64 = 32 << 20;

#[derive(Serialize, Deserialize)]
pub struct Extracted {
    pub text: Js<Blob>,
    pub contents: Contents,
}

#[derive(Serialize, Deserialize)]
pub enum Notice {
    /// So many bytes of the input.
    Done(u64),
    SoFar(Js<Blob>, Vec<TextFile>),
}

/// Sends [`Notice`]s as it goes.
#[inline(never)]
pub fn unpack(input: &Input, blob: Blob) -> Result<Extracted, Failure> {
    let position = Cell::new(0);
    let mut reader = BlobReader {
        bytes: Piece::whole(blob),
        position: &position,
        ready: Uint8Array::new_with_length(0),
        failed: false,
    };
    let mut sink = BlobSink { verified: Vec::new(), latest: None, is_full: false, position: &position };
    let mut contents = source::unpack(input, &mut reader, &mut sink, Limits::STATED);
    if let Some(warning) = contents.warnings.last_mut().filter(|_| reader.failed) {
        warning.kind = WarningKind::Changed;
    }
    Ok(Extracted { text: Js(join(sink.verified)?), contents })
}

fn read_now(piece: &Piece) -> Result<ArrayBuffer, Failure> {
    let blob = piece.to_blob()?;
    FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&blob)).map_err(unreadable)
}

struct BlobReader<'a> {
    bytes: Piece,
    position: &'a Cell<u64>,
    ready: Uint8Array,
    failed: bool,
}

impl Read for BlobReader<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let position = self.position.get();
        if self.ready.length() == 0 && position < self.bytes.len() {
            notify(&Notice::Done(position));
            let next =
                read_now(&self.bytes.part(position, position + position.clamp(FIRST_READ_BYTES, LONGEST_READ_BYTES)));
            self.failed = next.is_err();
            let next = next.map_err(|_| io::Error::other("it was changed, moved or deleted while it was read"))?;
            free(std::mem::replace(&mut self.ready, Uint8Array::new(&next)).buffer());
        }
        let length = self.ready.length().min(out.len() as u32);
        self.ready.subarray(0, length).copy_to(&mut out[..length as usize]);
        self.ready = self.ready.subarray(length, self.ready.length());
        self.position.set(position + u64::from(length));
        Ok(length as usize)
    }
}

/// A browser that has no room for a blob says so only when that is read.
struct BlobSink<'a> {
    verified: Vec<Blob>,
    /// On its way to the browser's storage while the next part is made.
    latest: Option<Blob>,
    is_full: bool,
    position: &'a Cell<u64>,
}

impl BlobSink<'_> {
    fn verify_latest(&mut self) {
        if let Some(part) = self.latest.take() {
            self.is_full = read_now(&Piece::whole(part.clone()).last_byte()).is_err();
            self.verified.extend((!self.is_full).then_some(part));
        }
    }
}

impl Sink for BlobSink<'_> {
    fn append(&mut self, part: &[u8]) -> bool {
        notify(&Notice::Done(self.position.get()));
        self.verify_latest();
        if !self.is_full {
            self.latest = copy_to_blob(part).ok();
            self.is_full = self.latest.is_none();
        }
        !self.is_full
    }

    fn kept(&mut self) -> u64 {
        self.verify_latest();
        self.verified.iter().map(|part| part.size() as u64).sum()
    }

    fn preview(&mut self, files: Vec<TextFile>) {
        if let Ok(text) = join(&self.verified) {
            notify(&Notice::SoFar(Js(text), files));
        }
    }
}

#[wasm_bindgen]
extern "C" {
    /// In `www/js/start.js`. web-sys would copy the bytes into a buffer first.
    #[wasm_bindgen(catch, js_name = logpaneCopyToBlob)]
    fn copy_to_blob(bytes: &[u8]) -> Result<Blob, JsValue>;
}
