//! Notes in the browser's storage, each under the fingerprint that its file had when it was written.

use std::rc::Rc;

use futures::future::try_join;
use futures::lock::Mutex;
use logpane::api::{Failure, FileId, Fingerprint, Place, Request};
use serde::{Deserialize, Serialize};

use crate::app::{App, storage};

const NAME: &str = "notes";
const VERSION: u32 = 1;

thread_local! {
    /// Saves must end in the order of the changes.
    static TURN: Rc<Mutex<()>> = Rc::default();
}

#[derive(Serialize, Deserialize)]
struct OfFile {
    file: Fingerprint,
    notes: Vec<(u32, String)>,
}

pub async fn recall(app: &App) -> Result<Vec<(Place, String)>, Failure> {
    let found = recognise(app).await?;
    let mut notes = Vec::new();
    for stored in load() {
        for &(file, _) in found.iter().filter(|(_, print)| *print == stored.file) {
            notes.extend(stored.notes.iter().map(|(line, text)| (Place { file, line: *line }, text.clone())));
        }
    }
    Ok(notes)
}

/// Changes this one note only, since other tabs write here too. Says whether it was stored.
pub async fn save(app: &App, place: Place, text: Option<String>) -> Result<bool, Failure> {
    let (generation, turn) = (app.state().generation, TURN.with(Rc::clone));
    let _turn = turn.lock().await;
    let (current, earlier) =
        try_join(app.link.call::<Fingerprint>(Request::Fingerprint(place.file)), recognise(app)).await?;
    if app.state().generation != generation {
        return Err(Failure::superseded());
    }
    let mut all = load();
    let is_this_file = |print: &Fingerprint| *print == current || earlier.contains(&(place.file, print.clone()));
    for stored in all.iter_mut().filter(|stored| is_this_file(&stored.file)) {
        stored.notes.retain(|(line, _)| *line != place.line);
    }
    let note = text.map(|text| (place.line, text));
    match all.iter_mut().find(|stored| stored.file == current) {
        Some(stored) => stored.notes.extend(note),
        None => all.push(OfFile { file: current, notes: note.into_iter().collect() }),
    }
    all.retain(|stored| !stored.notes.is_empty());
    Ok(storage::save(NAME, VERSION, &all))
}

fn load() -> Vec<OfFile> {
    storage::load(NAME, VERSION).unwrap_or_default()
}

/// The stored fingerprints that fit an open file.
async fn recognise(app: &App) -> Result<Vec<(FileId, Fingerprint)>, Failure> {
    let known: Vec<_> = load().into_iter().map(|stored| stored.file).collect();
    if known.is_empty() {
        return Ok(Vec::new());
    }
    let found: Vec<(FileId, u32)> = app.link.call(Request::Recognise(known.clone())).await?;
    Ok(found.into_iter().map(|(file, which)| (file, known[which as usize].clone())).collect())
}
