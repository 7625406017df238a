//! A host for programs and tests that hold their logs in memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Host, Unpacked, Unpacking};
use crate::api::{BlobId, Failure, Input, Member, Micros, Span, Status};
use crate::scan::{Job, Output, Scanner};
use crate::source::{self, Limits, Sink, TextFile};

/// Runs each job at once, on the calling thread. Its futures are ready when first polled.
pub struct MemoryHost {
    blobs: RefCell<Vec<Rc<[u8]>>>,
    scanner: RefCell<Scanner>,
    /// How many workers the engine plans for.
    pub workers: usize,
    /// How many bytes a scanner is fed at a time.
    pub feed_bytes: usize,
    /// By jobs, so far.
    pub bytes_scanned: Cell<u64>,
    /// The latest.
    pub status: RefCell<Status>,
}

impl Default for MemoryHost {
    fn default() -> Self {
        let (blobs, scanner, bytes_scanned, status) = Default::default();
        Self { blobs, scanner, workers: 2, feed_bytes: 1 << 20, bytes_scanned, status }
    }
}

impl MemoryHost {
    /// Keeps `bytes`, and returns them as something to open.
    pub fn input(&self, name: &str, bytes: &[u8], modified: Micros) -> Input {
        let mut blobs = self.blobs.borrow_mut();
        blobs.push(bytes.into());
        Input { name: name.to_owned(), blob: blobs.len() as BlobId - 1, size: bytes.len() as u64, modified }
    }

    fn blob(&self, blob: BlobId) -> Rc<[u8]> {
        self.blobs.borrow()[blob as usize].clone()
    }
}

impl Host for MemoryHost {
    fn workers(&self) -> usize {
        self.workers
    }

    fn now(&self) -> f64 {
        0.0
    }

    async fn read(&self, span: Span) -> Result<Vec<u8>, Failure> {
        Ok(self.blob(span.blob)[span.start as usize..span.end as usize].to_vec())
    }

    async fn run(&self, job: Job) -> Result<Output, Failure> {
        let (spans, mut scanner) = (job.spans(), self.scanner.borrow_mut());
        scanner.start(job);
        spans.iter().flatten().all(|span| {
            self.blob(span.blob)[span.start as usize..span.end as usize].chunks(self.feed_bytes).all(|chunk| {
                self.bytes_scanned.update(|bytes| bytes + chunk.len() as u64);
                scanner.feed(chunk.len(), |from, room| room.copy_from_slice(&chunk[from..][..room.len()]))
            })
        });
        Ok(scanner.finish())
    }

    async fn unpack(&self, inputs: Vec<Input>, report: &dyn Fn(Unpacking)) -> Result<Unpacked, Failure> {
        let mut unpacked = Unpacked::default();
        for input in inputs {
            let bytes = self.blob(input.blob);
            if !source::is_packed(&bytes) {
                let span = Span { blob: input.blob, start: 0, end: input.size };
                unpacked.members.push(Member { name: input.name, span, modified: input.modified });
                continue;
            }
            let mut text = Text::default();
            let contents = source::unpack(&input, &mut &*bytes, &mut text, Limits::STATED);
            let blob = self.input("", &text.bytes, 0).blob;
            unpacked.warnings.extend(contents.warnings);
            let members = |files: Vec<TextFile>| files.into_iter().map(move |file| file.into_member(blob));
            for files in text.previews.into_iter().filter(|_| unpacked.members.is_empty()) {
                report(Unpacking::Members(members(files).collect()));
            }
            unpacked.members.extend(members(contents.files));
        }
        Ok(unpacked)
    }

    fn keep_only(&self, _: &[BlobId]) {}

    fn announce(&self, status: Status) {
        self.status.replace(status);
    }
}

#[derive(Default)]
struct Text {
    bytes: Vec<u8>,
    previews: Vec<Vec<TextFile>>,
}

impl Sink for Text {
    fn append(&mut self, part: &[u8]) -> bool {
        self.bytes.extend_from_slice(part);
        true
    }

    fn kept(&mut self) -> u64 {
        self.bytes.len() as u64
    }

    fn preview(&mut self, files: Vec<TextFile>) {
        self.previews.push(files);
    }
}
