//! Has packed inputs unpacked on the scan workers, and keeps their text in the store.

use std::pin::pin;

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedSender};
use futures::future::{Either, select, try_join_all};
use logpane::api::{BlobId, Failure, FailureKind, Input, Member, Span};
use logpane::engine::{Unpacked, Unpacking};
use logpane::source::TextFile;
use web_sys::Blob;

use super::host::BrowserHost;
use super::store::Entry;
use crate::wire::peer::News;
use crate::wire::{Js, from_js};
use crate::worker::scan::ScanCall;
use crate::worker::scan::unpack::{Extracted, Notice};

/// Files keep their order, so only the first input is previewed, and only if it `leads` all that is being opened.
pub async fn extract_all(
    host: &BrowserHost,
    inputs: &[&Input],
    leads: bool,
    report: &dyn Fn(Unpacking),
) -> Result<Vec<Unpacked>, Failure> {
    let (sender, mut notices) = mpsc::unbounded();
    let mut work = pin!(try_join_all(inputs.iter().enumerate().map(|(at, input)| extract(host, at, input, &sender))));
    let (total, mut done, mut sum) = (inputs.iter().map(|input| input.size).sum::<u64>(), vec![0; inputs.len()], 0);
    let mut homes = vec![None; inputs.len()];
    let extracted = loop {
        match select(notices.select_next_some(), &mut work).await {
            Either::Right((extracted, _)) => break extracted?,
            Either::Left(((at, Notice::Done(bytes)), _)) => {
                sum = sum + bytes - std::mem::replace(&mut done[at], bytes);
                report(Unpacking::Done(sum as f32 / total as f32));
            }
            Either::Left(((0, Notice::SoFar(text, files)), _)) if leads => {
                // A worker that takes over from a dead one starts with less.
                if let Ok(members) = keep(host, inputs[0], &mut homes[0], text.0, files) {
                    report(Unpacking::Members(members));
                }
            }
            Either::Left(_) => {}
        }
    };
    let results =
        extracted.into_iter().zip(inputs).zip(&mut homes).map(|((Extracted { text, contents }, input), home)| {
            Ok(Unpacked { members: keep(host, input, home, text.0, contents.files)?, warnings: contents.warnings })
        });
    results.collect()
}

/// Stores `text`, in the place of its shorter self if `home` has that.
fn keep(
    host: &BrowserHost,
    input: &Input,
    home: &mut Option<BlobId>,
    text: Blob,
    files: Vec<TextFile>,
) -> Result<Vec<Member>, Failure> {
    let blob = *home.get_or_insert_with(|| host.store.add(Entry::new(input.name.clone(), text.clone(), None)));
    let entry = host.store.get(blob)?;
    if (text.size() as u64) < entry.bytes().len() {
        return Err(Failure::new(FailureKind::Read, format!("{} could not be unpacked to its end.", input.name)));
    }
    entry.grow_to(text);
    Ok(files.into_iter().map(|file| file.into_member(blob)).collect())
}

async fn extract(
    host: &BrowserHost,
    at: usize,
    input: &Input,
    notices: &UnboundedSender<(usize, Notice)>,
) -> Result<Extracted, Failure> {
    let on_worker = host.pool.with_worker(async |worker, lease| {
        let notices = notices.clone();
        worker.listen(move |news| {
            if let News::Notice(notice) = news
                && let Ok(notice) = from_js(notice)
            {
                _ = notices.unbounded_send((at, notice));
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
    _ = notices.unbounded_send((at, Notice::Done(input.size)));
    extracted
}
