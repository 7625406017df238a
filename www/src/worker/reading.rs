//! Reads many pieces of blobs as one stream, because starting a stream costs as much as reading megabytes.

use std::cell::RefCell;
use std::ops::Range;

use js_sys::{Array, ArrayBuffer, Uint8Array};
use logpane::api::{Failure, FailureKind};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, ReadableStreamByobReader, ReadableStreamReadResult, Response, TransformStream};

use crate::wire::serve::{now, pause};
use crate::wire::{Js, unreadable};

/// Reading through a gap this long costs about as much as one more slice.
pub const CHEAP_GAP: u64 = 384 << 10;
const BUFFER_BYTES: u32 = 1 << 20;
/// Reads can succeed without a turn of the event loop, which would shut out a cancel.
const MILLIS_BETWEEN_PAUSES: f64 = 10.0;

/// Some bytes of a blob.
#[derive(Clone)]
pub struct Piece {
    pub blob: Blob,
    pub range: Range<u64>,
}

impl Piece {
    pub fn whole(blob: Blob) -> Self {
        Self { range: 0..blob.size() as u64, blob }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    pub fn is_whole(&self) -> bool {
        self.len() == self.blob.size() as u64
    }

    /// `start` and `end` count from the piece's start, and stop at its end.
    pub fn part(&self, start: u64, end: u64) -> Self {
        let place = |offset: u64| self.range.start + offset.min(self.len());
        Self { blob: self.blob.clone(), range: place(start)..place(end.max(start)) }
    }

    pub fn last_byte(&self) -> Self {
        self.part(self.len().saturating_sub(1), self.len())
    }

    pub async fn is_readable(&self) -> bool {
        self.last_byte().read().await.is_ok()
    }

    pub fn to_blob(&self) -> Result<Blob, Failure> {
        self.blob.slice_with_f64_and_f64(self.range.start as f64, self.range.end as f64).map_err(unreadable)
    }

    pub async fn read(&self) -> Result<ArrayBuffer, Failure> {
        let buffer: ArrayBuffer = JsFuture::from(self.to_blob()?.array_buffer()).await.map_err(unreadable)?.into();
        if u64::from(buffer.byte_length()) == self.len() { Ok(buffer) } else { Err(ended_early()) }
    }
}

pub fn join(parts: impl IntoIterator<Item = impl AsRef<JsValue>>) -> Result<Blob, Failure> {
    Blob::new_with_blob_sequence(&Array::from_iter(parts)).map_err(unreadable)
}

/// A copy that the browser holds itself.
pub async fn stream_into_storage(blob: &Blob) -> Option<Blob> {
    // Without a step in between, the browser would hand back a reference to the same file.
    let stream = blob.stream().pipe_through(TransformStream::new().ok()?.unchecked_ref());
    let copy = Response::new_with_opt_readable_stream(Some(&stream)).ok()?.blob().ok()?;
    JsFuture::from(copy).await.ok().map(JsCast::unchecked_into)
}

/// One blob to stream, and which of its bytes are wanted.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    blob: Js<Blob>,
    wanted: Vec<Range<u64>>,
}

impl Plan {
    /// Pieces that follow each other within `longest_gap` share a slice.
    pub fn new(pieces: Vec<Piece>, longest_gap: u64) -> Result<Self, Failure> {
        let (mut slices, mut wanted, mut length) = (Vec::<Piece>::new(), Vec::<Range<u64>>::new(), 0);
        for piece in pieces.into_iter().filter(|piece| piece.len() > 0) {
            let size = piece.len();
            let gap_after =
                |last: &Piece| piece.range.start.checked_sub(last.range.end).filter(|_| last.blob == piece.blob);
            match slices.last_mut().and_then(|last| Some((gap_after(last)?, last))) {
                Some((gap, last)) if gap <= longest_gap => {
                    last.range.end = piece.range.end;
                    length += gap;
                }
                _ => slices.push(piece),
            }
            match wanted.last_mut() {
                Some(last) if last.end == length => last.end += size,
                _ => wanted.push(length..length + size),
            }
            length += size;
        }
        let slices = slices.iter().map(Piece::to_blob).collect::<Result<Vec<_>, _>>()?;
        Ok(Self { blob: Js(join(slices)?), wanted })
    }

    /// The wanted bytes, cut into parts of these lengths.
    pub async fn read(self, lengths: impl Iterator<Item = usize>) -> Result<Vec<Vec<u8>>, Failure> {
        let mut parts: Vec<_> = lengths.map(|length| vec![0; length]).collect();
        let mut rooms = parts.iter_mut().map(Vec::as_mut_slice).peekable();
        self.stream(&mut |chunk| {
            let mut from = 0;
            while let Some(room) = rooms.peek_mut().filter(|_| from < chunk.length()) {
                let to = chunk.length().min(from + room.len() as u32);
                chunk.subarray(from, to).copy_to(room.split_off_mut(..(to - from) as usize).unwrap_throw());
                rooms.next_if(|room| room.is_empty());
                from = to;
            }
            true
        })
        .await?;
        Ok(parts)
    }

    /// Gives `take` the wanted bytes in order, until it returns false. Returns whether it wants more.
    pub async fn stream(self, take: &mut dyn FnMut(Uint8Array) -> bool) -> Result<bool, Failure> {
        let Some(length) = self.wanted.last().map(|last| last.end) else { return Ok(true) };
        let stream = Stream(ReadableStreamByobReader::new(&self.blob.0.stream()).map_err(unreadable)?);
        let (mut wanted, mut wants_more) = (self.wanted.into_iter().peekable(), true);
        let (mut in_flight, mut start, mut last_pause) = (Some(stream.read()), 0, now());
        while let Some(read) = in_flight.take() {
            let chunk = filled(read).await?;
            let end = start + u64::from(chunk.length());
            in_flight = (end < length).then(|| stream.read());
            while wants_more && let Some(range) = wanted.peek().filter(|range| range.start < end) {
                let within = |offset: u64| (offset.clamp(start, end) - start) as u32;
                wants_more = take(chunk.subarray(within(range.start), within(range.end)));
                if wanted.next_if(|range| range.end <= end).is_none() {
                    break;
                }
            }
            keep_buffer(&chunk);
            start = end;
            if !wants_more && let Some(read) = in_flight.take() {
                // Cancelling the read would lose its buffer.
                filled(read).await.iter().for_each(keep_buffer);
            } else if now() - last_pause > MILLIS_BETWEEN_PAUSES {
                pause().await;
                last_pause = now();
            }
        }
        Ok(wants_more)
    }
}

thread_local! {
    static SPARE_BUFFERS: RefCell<Vec<ArrayBuffer>> = RefCell::default();
}

fn keep_buffer(chunk: &Uint8Array) {
    SPARE_BUFFERS.with_borrow_mut(|spare| spare.push(chunk.buffer()));
}

struct Stream(ReadableStreamByobReader);

impl Stream {
    fn read(&self) -> JsFuture {
        let buffer = SPARE_BUFFERS.with_borrow_mut(Vec::pop).unwrap_or_else(|| ArrayBuffer::new(BUFFER_BYTES));
        JsFuture::from(self.0.read_with_array_buffer_view(&Uint8Array::new(&buffer)))
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // The future takes the rejection that a failed stream answers with.
        drop(JsFuture::from(self.0.cancel()));
    }
}

async fn filled(read: JsFuture) -> Result<Uint8Array, Failure> {
    let result: ReadableStreamReadResult = read.await.map_err(unreadable)?.unchecked_into();
    if result.get_done() == Some(true) { Err(ended_early()) } else { Ok(result.get_value().unchecked_into()) }
}

fn ended_early() -> Failure {
    Failure::new(FailureKind::Read, "The log is shorter than it was when it was opened.")
}
