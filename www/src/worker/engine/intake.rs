//! Turns inputs into files of text: looks at the start of each, and has the packed ones unpacked.

use futures::future::join_all;
use futures::{StreamExt, stream};
use js_sys::Uint8Array;
use logpane::api::{Failure, FailureKind, Input, Member, Span, Warning, WarningKind};
use logpane::engine::{Unpacked, Unpacking};
use logpane::source::{HEAD_BYTES, is_packed};

use super::archives::extract_all;
use super::host::BrowserHost;
use super::live::despite_appends;
use super::store::Store;
use crate::wire::free;
use crate::worker::reading::{Piece, join};

/// Opening a file costs more than reading this much of it, so such a file is read once and for all.
const SMALL_FILE_BYTES: u64 = 64 << 10;
const FILES_PER_BATCH: usize = 32;
const BATCHES_AT_ONCE: usize = 4;

pub async fn unpack(host: &BrowserHost, inputs: Vec<Input>, report: &dyn Fn(Unpacking)) -> Result<Unpacked, Failure> {
    let mut packed = Vec::with_capacity(inputs.len());
    let mut room = host.store.room_for_copies();
    let batches = inputs.chunks(FILES_PER_BATCH).map(|batch| {
        let small_bytes = batch.iter().map(|input| input.size).filter(|&size| size <= SMALL_FILE_BYTES).sum();
        let copy_small = room.checked_sub(small_bytes).map(|rest| room = rest).is_some();
        look_at(&host.store, batch, copy_small)
    });
    let mut batches = stream::iter(batches).buffered(BATCHES_AT_ONCE);
    while let Some(batch) = batches.next().await {
        packed.extend(batch);
        if packed.len() < inputs.len() {
            report(Unpacking::Done(packed.len() as f32 / inputs.len() as f32));
        }
    }
    if let Some(Err(failure)) = packed.first().filter(|_| packed.iter().all(Result::is_err)) {
        return Err(failure.clone());
    }

    let to_extract: Vec<&Input> =
        inputs.iter().zip(&packed).filter(|(_, packed)| **packed == Ok(true)).map(|(input, _)| input).collect();
    let mut extracted = extract_all(host, &to_extract, packed.first() == Some(&Ok(true)), report).await?.into_iter();
    let mut unpacked = Unpacked::default();
    for (input, packed) in inputs.iter().cloned().zip(packed) {
        let Input { name, blob, size, modified } = input;
        if let Some(message) = host.store.get(blob)?.cut_short.take() {
            unpacked.warnings.push(Warning { file: name.clone(), kind: WarningKind::Truncated, message });
        }
        match packed {
            Ok(false) => {
                host.store.get(blob)?.plain.set(true);
                unpacked.members.push(Member { name, span: Span { blob, start: 0, end: size }, modified });
            }
            Ok(true) => {
                let Unpacked { members, warnings } = extracted.next().ok_or_else(Failure::superseded)?;
                unpacked.members.extend(members);
                unpacked.warnings.extend(warnings);
            }
            Err(failure) if failure.kind == FailureKind::Superseded => return Err(failure),
            Err(Failure { message, .. }) => {
                unpacked.warnings.push(Warning { file: name, kind: WarningKind::Changed, message })
            }
        }
    }
    Ok(unpacked)
}

/// Whether each input is packed. One that cannot be read does not spoil the others.
async fn look_at(store: &Store, batch: &[Input], copy_small: bool) -> Vec<Result<bool, Failure>> {
    if let Ok(packed) = read_starts(store, batch, copy_small).await {
        return packed.into_iter().map(Ok).collect();
    }
    join_all(batch.chunks(1).map(async |one| Ok(read_starts(store, one, copy_small).await?[0]))).await
}

/// One read for the whole batch. Small files keep what was read as their private copy, side by side in one blob.
async fn read_starts(store: &Store, batch: &[Input], copy_small: bool) -> Result<Vec<bool>, Failure> {
    let wanted = |size: u64| if copy_small && size <= SMALL_FILE_BYTES { size } else { size.min(HEAD_BYTES as u64) };
    let spans: Vec<Span> =
        batch.iter().map(|input| Span { blob: input.blob, start: 0, end: wanted(input.size) }).collect();
    let buffer = despite_appends(store, &spans, async |is_retry| {
        let slice = |&span: &Span| {
            let piece = store.piece(span)?;
            // Slicing waits for the browser's own process. Without it, a file that grew fails the read.
            if piece.is_whole() && !is_retry { Ok(piece.blob) } else { piece.to_blob() }
        };
        let slices = spans.iter().map(slice).collect::<Result<Vec<_>, _>>()?;
        Piece::whole(join(slices)?).read().await
    })
    .await?;
    let mut copy = None;
    if copy_small && batch.iter().any(|input| input.size <= SMALL_FILE_BYTES) {
        let candidate = Piece::whole(join([&buffer])?);
        copy = candidate.is_readable().await.then_some(candidate);
    }
    let (bytes, mut start, mut packed) = (Uint8Array::new(&buffer), 0, Vec::new());
    for (input, span) in batch.iter().zip(&spans) {
        let head_end = start + span.end.min(HEAD_BYTES as u64);
        packed.push(is_packed(&bytes.subarray(start as u32, head_end as u32).to_vec()));
        if let Some(copy) = copy.as_ref().filter(|_| span.end == input.size) {
            store.get(input.blob)?.use_copy(copy.part(start, start + span.end));
        }
        start += span.end;
    }
    free(buffer);
    Ok(packed)
}
