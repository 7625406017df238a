//! Files that change while they are open. Chromium refuses every read of a `File` once its file was written to.

use futures::future::join;
use gloo::timers::future::TimeoutFuture;
use logpane::api::{Failure, FailureKind, Input, Request, Span};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileSystemFileHandle};

use super::store::{Entry, Store};
use super::{Session, micros};
use crate::worker::reading::{Piece, stream_into_storage};

const POLL_MILLIS: u32 = 500;
/// Each poll looks at this many files, so that a large folder stays cheap.
const FILES_PER_POLL: usize = 64;
/// A busy log can be written to again between taking a fresh `File` and reading it.
const MOST_RETRIES: u32 = 50;

/// Runs `read`, and again if it failed because a file grew. `read` hears whether it is a retry.
pub async fn despite_appends<T>(
    store: &Store,
    spans: &[Span],
    read: impl AsyncFn(bool) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let mut retries = 0;
    loop {
        let failure = match read(retries > 0).await {
            Err(failure) if failure.kind == FailureKind::Read => failure,
            outcome => return outcome,
        };
        let mut renewed = None;
        for of_blob in spans.chunk_by(|a, b| a.blob == b.blob) {
            let entry = store.get(of_blob[0].blob)?;
            if renew(&entry).await? {
                renewed = Some(entry);
            }
        }
        retries += 1;
        match renewed {
            Some(entry) if retries > MOST_RETRIES => return Err(changed(&entry)),
            // One retry is for a private copy that came in meanwhile.
            None if retries > 1 => return Err(failure),
            _ => {}
        }
    }
}

/// Whether the entry got a fresh `File`. Fails if its bytes are gone for good.
async fn renew(entry: &Entry) -> Result<bool, Failure> {
    if !entry.is_on_disk() {
        return Ok(false);
    }
    let bytes = entry.bytes();
    let Some(handle) = &entry.handle else {
        return if bytes.is_readable().await { Ok(false) } else { Err(changed(entry)) };
    };
    let file = current_file(handle).await.filter(|file| file.size() as u64 >= bytes.len());
    entry.use_file(file.ok_or_else(|| changed(entry))?);
    Ok(true)
}

async fn current_file(handle: &FileSystemFileHandle) -> Option<File> {
    JsFuture::from(handle.get_file()).await.ok().map(JsCast::unchecked_into)
}

fn changed(entry: &Entry) -> Failure {
    Failure::new(FailureKind::Changed, format!("{} was changed, moved or deleted after it was opened.", entry.name))
}

/// Follows the inputs that have a handle, and copies the others, for as long as they are open.
pub async fn keep_readable(session: Session, inputs: Vec<Input>) {
    let is = |input: &Input, test: fn(&Entry) -> bool| session.store.get(input.blob).is_ok_and(|entry| test(&entry));
    let plain = inputs.into_iter().filter(|input| is(input, |entry| entry.plain.get()));
    let (followed, copied) = plain.partition(|input| is(input, |entry| entry.handle.is_some()));
    join(follow(&session, followed), copy_all(&session.store, copied)).await;
}

async fn follow(session: &Session, mut inputs: Vec<Input>) {
    while !inputs.is_empty() {
        TimeoutFuture::new(POLL_MILLIS).await;
        let count = inputs.len().min(FILES_PER_POLL);
        for input in &mut inputs[..count] {
            refresh(session, input).await;
        }
        inputs.rotate_left(count);
        inputs.retain(|input| session.store.get(input.blob).is_ok());
    }
}

/// A file that is missing now can be in the middle of its rotation, so it stays followed.
async fn refresh(session: &Session, known: &mut Input) -> Option<()> {
    let handle = session.store.get(known.blob).ok()?.handle.clone()?;
    let file = current_file(&handle).await?;
    let modified = file.last_modified();
    if (file.size() as u64, micros(modified)) == (known.size, known.modified) {
        return None;
    }
    let input = session.register(Entry::new(known.name.clone(), file.into(), Some(handle)), modified);
    let _pin = session.store.pin(vec![input.blob]);
    // A failure shows in the file's warnings, or the next poll tries again.
    _ = session.engine.handle(Request::Refresh { previous: known.blob, input: input.clone() }).await;
    session.engine.has_input(input.blob).then(|| *known = input)
}

async fn copy_all(store: &Store, inputs: Vec<Input>) {
    let mut room = store.room_for_copies();
    for input in inputs {
        let entry = store.get(input.blob).ok().filter(|entry| entry.is_on_disk() && input.size <= room);
        if let Some(entry) = entry
            && copy(&entry).await.is_some()
        {
            room -= input.size;
        }
    }
}

/// Where this fails, the file on disk serves until it changes.
async fn copy(entry: &Entry) -> Option<()> {
    let original = entry.bytes();
    let copy = Piece::whole(stream_into_storage(&original.blob).await?);
    (copy.len() == original.len() && copy.is_readable().await).then(|| entry.use_copy(copy))
}
