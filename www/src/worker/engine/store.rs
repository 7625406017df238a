//! The blobs behind the engine's [`BlobId`]s.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::DropGuard;
use std::rc::Rc;

use logpane::api::{BlobId, Failure, Span};
use wasm_bindgen::JsCast;
use web_sys::{Blob, File, FileSystemFileHandle};

use crate::worker::reading::Piece;

/// All private copies together. They live in the browser's blob storage, not in the tab.
const PRIVATE_COPY_BYTES: u64 = 384 << 20;

#[derive(Default)]
pub struct Store {
    next_id: Cell<BlobId>,
    entries: RefCell<BTreeMap<BlobId, Rc<Entry>>>,
    /// The inputs of requests that are under way, which the engine may not know of yet.
    pinned: RefCell<BTreeSet<BlobId>>,
}

pub struct Entry {
    pub name: String,
    /// Replaced by a private copy, or by a later state of the file.
    bytes: RefCell<Piece>,
    pub handle: Option<FileSystemFileHandle>,
    /// Counts against the allowance for private copies.
    copied: Cell<bool>,
    /// Whether the engine reads these very bytes, and not something unpacked from them.
    pub plain: Cell<bool>,
    /// Why these bytes are only the start of the log, until that is reported.
    pub cut_short: Cell<Option<String>>,
}

impl Entry {
    pub fn new(name: String, blob: Blob, handle: Option<FileSystemFileHandle>) -> Rc<Self> {
        let bytes = RefCell::new(Piece::whole(blob));
        Rc::new(Self {
            name,
            bytes,
            handle,
            copied: Cell::new(false),
            plain: Cell::new(false),
            cut_short: Cell::new(None),
        })
    }

    pub fn bytes(&self) -> Piece {
        self.bytes.borrow().clone()
    }

    pub fn is_on_disk(&self) -> bool {
        self.bytes.borrow().blob.is_instance_of::<File>()
    }

    pub fn use_copy(&self, copy: Piece) {
        self.bytes.replace(copy);
        self.copied.set(true);
    }

    pub fn grow_to(&self, longer: Blob) {
        self.bytes.replace(Piece::whole(longer));
    }

    pub fn use_file(&self, file: File) {
        self.bytes.replace(Piece::whole(file.into()));
        self.copied.set(false);
    }
}

impl Store {
    pub fn add(&self, entry: Rc<Entry>) -> BlobId {
        let id = self.next_id.replace(self.next_id.get() + 1);
        self.entries.borrow_mut().insert(id, entry);
        id
    }

    pub fn get(&self, id: BlobId) -> Result<Rc<Entry>, Failure> {
        self.entries.borrow().get(&id).cloned().ok_or_else(Failure::superseded)
    }

    pub fn piece(&self, span: Span) -> Result<Piece, Failure> {
        Ok(self.get(span.blob)?.bytes().part(span.start, span.end))
    }

    /// Returns how many bytes of the browser's blob storage it let go of.
    pub fn keep_only(&self, blobs: &[BlobId]) -> u64 {
        let (kept, pinned) = (HashSet::<_>::from_iter(blobs.iter().copied()), self.pinned.borrow());
        let mut entries = self.entries.borrow_mut();
        let dropped = entries.extract_if(.., |id, _| !kept.contains(id) && !pinned.contains(id));
        dropped.filter(|(_, entry)| !entry.is_on_disk()).map(|(_, entry)| entry.bytes().len()).sum()
    }

    /// Shields blobs from [`Self::keep_only`] until the result is dropped.
    pub fn pin(&self, blobs: Vec<BlobId>) -> impl Drop {
        self.pinned.borrow_mut().extend(&blobs);
        DropGuard::new(blobs, |blobs| blobs.iter().for_each(|blob| _ = self.pinned.borrow_mut().remove(blob)))
    }

    /// How many more bytes may be copied.
    pub fn room_for_copies(&self) -> u64 {
        let entries = self.entries.borrow();
        let copies = entries.values().filter(|entry| entry.copied.get());
        PRIVATE_COPY_BYTES.saturating_sub(copies.map(|entry| entry.bytes.borrow().len()).sum())
    }
}
