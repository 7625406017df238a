//! Turns what was dropped, folders too, into sources.

use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::{from_file, invoke};
use crate::link::Source;
use logpane::sorting::Arrange;

pub enum Dropped {
    File(File, Option<Promise>),
    Folder(FileSystemEntry),
}

/// A transfer can be read only during its event, so this takes hold of everything at once.
pub fn take(transfer: &DataTransfer) -> Vec<Dropped> {
    let items = transfer.items();
    let items = (0..items.length()).filter_map(|index| items.get(index));
    items
        .filter_map(|item| match item.webkit_get_as_entry().ok().flatten() {
            Some(entry) if entry.is_directory() => Some(Dropped::Folder(entry)),
            entry => {
                let has_handle = entry.is_some() && gloo::utils::window().is_secure_context();
                let handle = has_handle.then(|| invoke(&item, "getAsFileSystemHandle", &JsValue::UNDEFINED).ok());
                Some(Dropped::File(item.get_as_file().ok()??, handle.flatten()))
            }
        })
        .collect()
}

pub async fn sources(dropped: Vec<Dropped>) -> Result<Vec<Source>, JsValue> {
    let mut sources = Vec::new();
    for item in dropped {
        match item {
            Dropped::File(file, None) => sources.push(from_file(file)),
            Dropped::File(file, Some(handle)) => {
                let handle = JsFuture::from(handle).await.ok().filter(JsValue::is_object);
                sources.push(Source { handle, ..from_file(file) });
            }
            Dropped::Folder(folder) => sources.extend(files_under(folder).await?),
        }
    }
    Ok(sources)
}

async fn files_under(folder: FileSystemEntry) -> Result<Vec<Source>, JsValue> {
    let (mut waiting, mut files) = (vec![folder], Vec::new());
    while let Some(entry) = waiting.pop() {
        if entry.is_directory() {
            let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
            loop {
                let batch =
                    Promise::new(&mut |done, fail| _ = reader.read_entries_with_callback_and_callback(&done, &fail));
                let batch: Array = JsFuture::from(batch).await?.unchecked_into();
                if batch.length() == 0 {
                    break;
                }
                waiting.extend(batch.into_iter().map(JsCast::unchecked_into));
            }
        } else {
            let name = entry.full_path().trim_start_matches('/').to_owned();
            let entry: FileSystemFileEntry = entry.unchecked_into();
            let file = Promise::new(&mut |done, fail| entry.file_with_callback_and_callback(&done, &fail));
            files.push(Source { name, ..from_file(JsFuture::from(file).await?.unchecked_into()) });
        }
    }
    files.arrange_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}
