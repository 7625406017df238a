//! A host for programs and tests that hold their logs in memory.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Host, Member, Unpacked};
use crate::api::{BlobId, Failure, Input, Micros, Status};
use crate::scan::{Job, Output, Scanner, Span};
use crate::source::{self, Limits, Sink};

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
        spans.iter().all(|span| {
            self.blob(span.blob)[span.start as usize..span.end as usize].chunks(self.feed_bytes).all(|chunk| {
                self.bytes_scanned.update(|bytes| bytes + chunk.len() as u64);
                scanner.feed(chunk.len(), |buffer| buffer.copy_from_slice(chunk))
            })
        });
        Ok(scanner.finish())
    }

    async fn unpack(&self, inputs: Vec<Input>, _: &dyn Fn(f32)) -> Result<Unpacked, Failure> {
        let mut unpacked = Unpacked::default();
        for input in inputs {
            let bytes = self.blob(input.blob);
            if !source::is_packed(&bytes) {
                let span = Span { blob: input.blob, start: 0, end: input.size };
                unpacked.members.push(Member { name: input.name, span, modified: input.modified });
                continue;
            }
            let mut text = Text(Vec::new());
            let contents = source::unpack(&input, &mut &*bytes, &mut text, Limits::STATED);
            let blob = self.input("", &text.0, 0).blob;
            unpacked.warnings.extend(contents.warnings);
            unpacked.members.extend(contents.files.into_iter().map(|file| {
                let span = Span { blob, start: file.range.start, end: file.range.end };
                Member { name: file.name, span, modified: file.modified }
            }));
        }
        Ok(unpacked)
    }

    fn keep_only(&self, _: &[BlobId]) {}

    fn announce(&self, status: Status) {
        self.status.replace(status);
    }
}

struct Text(Vec<u8>);

impl Sink for Text {
    fn append(&mut self, part: &[u8]) -> bool {
        self.0.extend_from_slice(part);
        true
    }

    fn kept(&mut self) -> u64 {
        self.0.len() as u64
    }
}
