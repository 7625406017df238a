//! Turns inputs into files of text: looks at the start of each, and has the packed ones unpacked.

use std::rc::Rc;

use futures::channel::mpsc;
use futures::future::{Either, join_all, select, try_join_all};
use futures::{StreamExt, stream};
use js_sys::Uint8Array;
use logpane::api::{Failure, FailureKind, Input, Warning, WarningKind};
use logpane::engine::{Member, Unpacked};
use logpane::scan::Span;
use logpane::source::{HEAD_BYTES, is_packed};

use super::host::BrowserHost;
use super::live::despite_appends;
use super::peer::News;
use super::reading::{Piece, join};
use super::scan::ScanCall;
use super::store::{Entry, Store};
use super::unpacking::Extracted;
use super::wire::{Js, free, from_js};

/// Opening a file costs more than reading this much of it, so such a file is read once and for all.
const SMALL_FILE_BYTES: u64 = 256 << 10;
const FILES_PER_BATCH: usize = 32;
const BATCHES_AT_ONCE: usize = 4;

pub async fn unpack(host: &BrowserHost, inputs: Vec<Input>, progress: &dyn Fn(f32)) -> Result<Unpacked, Failure> {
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
            progress(packed.len() as f32 / inputs.len() as f32);
        }
    }
    if let Some(Err(failure)) = packed.first().filter(|_| packed.iter().all(Result::is_err)) {
        return Err(failure.clone());
    }

    let to_extract: Vec<&Input> =
        inputs.iter().zip(&packed).filter(|(_, packed)| **packed == Ok(true)).map(|(input, _)| input).collect();
    let mut extracted = extract_all(host, &to_extract, progress).await?.into_iter();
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
                let Extracted { text, contents } = extracted.next().ok_or_else(Failure::superseded)?;
                let blob = host.store.add(Entry::new(name, text.0, None));
                unpacked.warnings.extend(contents.warnings);
                unpacked.members.extend(contents.files.into_iter().map(|file| Member {
                    name: file.name,
                    span: Span { blob, start: file.range.start, end: file.range.end },
                    modified: file.modified,
                }));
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

async fn extract_all(host: &BrowserHost, inputs: &[&Input], progress: &dyn Fn(f32)) -> Result<Vec<Extracted>, Failure> {
    let (report, mut reports) = mpsc::unbounded();
    let work = try_join_all(inputs.iter().enumerate().map(|(index, input)| {
        let report = report.clone();
        extract(host, input, Rc::new(move |done| _ = report.unbounded_send((index, done))))
    }));
    let (total, mut done, mut sum) = (inputs.iter().map(|input| input.size).sum::<u64>(), vec![0; inputs.len()], 0);
    let mut work = std::pin::pin!(work);
    loop {
        match select(&mut work, reports.select_next_some()).await {
            Either::Left((extracted, _)) => return extracted,
            Either::Right(((index, bytes), _)) => {
                sum = sum + bytes - std::mem::replace(&mut done[index], bytes);
                progress(sum as f32 / total as f32);
            }
        }
    }
}

/// `report` hears how many bytes of the input are done.
async fn extract(host: &BrowserHost, input: &Input, report: Rc<dyn Fn(u64)>) -> Result<Extracted, Failure> {
    let on_worker = host.pool.with_worker(async |worker, lease| {
        let report = report.clone();
        worker.listen(move |news| {
            if let News::Notice(done) = news {
                report(done.as_f64().unwrap_or_default() as u64);
            }
        });
        let blob = Js(host.store.piece(Span { blob: input.blob, start: 0, end: input.size })?.to_blob()?);
        lease.replace = true;
        let extracted = worker.call(&ScanCall::Unpack { input: input.clone(), blob }, None).await;
        lease.replace = false;
        // Until it collects its garbage, the worker keeps the text alive.
        lease.mark_bloated();
        from_js(extracted?)
    });
    let extracted = on_worker.await;
    report(input.size);
    extracted
}
