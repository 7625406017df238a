//! Peels an input layer by layer, stores the text inside, and words the warnings.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read};

use super::stream::{BUFFER_BYTES, Stream};
use super::{Contents, HEAD_BYTES, Limits, Packing, Sink, TextFile, decoders, has_only_cr, tar, zip};
use crate::api::{Input, Micros, Warning, WarningKind};

/// Parts grow with the text: a browser stores large ones for a third less, and the first rows wait for the first.
const FIRST_PART_BYTES: u64 = 6 << 20;
const LARGEST_PART_BYTES: u64 = 64 << 20;
const LONGEST_PROGRESS_BAR: usize = 1 << 20;
const MOST_WARNINGS: usize = 100;
const LONGEST_NAME: usize = 4096;

pub fn unpack(input: &Input, bytes: &mut dyn Read, sink: &mut dyn Sink, limits: Limits) -> Contents {
    let by_expansion = input.size.saturating_mul(limits.expansion).max(limits.bytes_at_any_expansion);
    let most_bytes = limits.bytes.min(by_expansion);
    let allowance = &Cell::new(most_bytes.saturating_add(input.size));
    let (part, contents) = (Vec::new(), Contents::default());
    let mut walk = Walk { sink, limits, allowance, part, filled: 0, written: 0, members: 0, faults: 0, contents };
    walk.layer(&Label { name: input.name.clone(), modified: input.modified, layers: 0 }, bytes);

    let why_stopped = if !walk.finish_writing() {
        Some("the browser has no more room for unpacked text".to_owned())
    } else if walk.members > limits.members {
        Some(format!("it has more than the limit of {} members", limits.members))
    } else if allowance.get() > 0 {
        None
    } else if most_bytes == limits.bytes {
        Some(format!("it unpacks to more than the limit of {} MiB", most_bytes >> 20))
    } else {
        Some(format!("it expands beyond the limit of {} times its size", limits.expansion))
    };
    let mut contents = walk.contents;
    if contents.warnings.len() > MOST_WARNINGS {
        let more = contents.warnings.split_off(MOST_WARNINGS).len();
        contents.warnings.push(warning(&input.name, WarningKind::Limit, &format!("There are {more} more warnings.")));
    }
    if let Some(why) = why_stopped {
        let place = contents.files.last().map(|last| format!(" at byte {} of {}", last.len(), last.name));
        let text = format!("The file was read in part: {why}. Reading stopped{}.", place.unwrap_or_default());
        contents.warnings.push(warning(&input.name, WarningKind::Limit, &text));
    }
    if contents.files.is_empty() {
        contents.files.push(TextFile { name: input.name.clone(), range: 0..0, modified: input.modified });
    }
    contents
}

/// What is known of a layer from the layers around it.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    modified: Micros,
    layers: u32,
}

impl Label {
    pub fn member(&self, path: &[u8], seconds: Option<u32>) -> Self {
        let path = String::from_utf8_lossy(&path[..path.len().min(LONGEST_NAME)]);
        let path = path.trim_start_matches("./").trim_start_matches('/');
        Self { name: format!("{}/{path}", self.name), ..self.inside(seconds) }
    }

    /// `seconds` is the time of the last write. Archivers put 0 for an unknown one.
    fn inside(&self, seconds: Option<u32>) -> Self {
        let modified = seconds.filter(|&seconds| seconds > 0).map(|seconds| Micros::from(seconds) * 1_000_000);
        Self { name: self.name.clone(), modified: modified.unwrap_or(self.modified), layers: self.layers + 1 }
    }
}

pub struct Walk<'a> {
    sink: &'a mut dyn Sink,
    limits: Limits,
    /// Bytes that may still be read. Setting it to 0 stops every layer.
    pub allowance: &'a Cell<u64>,
    part: Vec<u8>,
    /// How much of `part` is text that the sink has yet to get.
    filled: usize,
    /// Includes that.
    written: u64,
    members: u32,
    faults: u32,
    contents: Contents,
}

impl Walk<'_> {
    /// Unpacks whatever `source` holds. Returns whether `source` itself could be read to its end.
    pub fn layer(&mut self, label: &Label, source: &mut dyn Read) -> bool {
        let mut stream = Stream::new(source, self.allowance);
        let (faults_before, files_before) = (self.faults, self.contents.files.len());
        let mut packing = Packing::of(stream.peek(HEAD_BYTES));
        // A log can start with a long progress bar.
        packing.take_if(|packing| *packing == Packing::LoneCr && !has_only_cr(stream.peek(LONGEST_PROGRESS_BAR)));
        if packing.is_some() && label.layers >= self.limits.layers {
            let text =
                format!("The file is still packed after the limit of {} layers, and was left so.", self.limits.layers);
            self.warn_of_limit(&label.name, &text);
            packing = None;
        }
        let outcome = self.open(label, packing, &mut stream);
        let rest = stream.drain();
        let is_whole = rest.is_ok();
        // A cut shows in every layer, and the innermost says best where it is.
        if let Some(error) = outcome.err().or(rest.err().filter(|_| self.faults == faults_before)) {
            self.warn_of_fault(label, files_before, &error);
        }
        is_whole
    }

    fn open(&mut self, label: &Label, packing: Option<Packing>, stream: &mut Stream) -> io::Result<()> {
        let mut seconds = None;
        let mut decoder: Box<dyn Read> = match packing {
            None => return self.store(label, stream),
            Some(Packing::Tar) => return tar::read(self, label, stream),
            Some(Packing::Zip) => return zip::read(self, label, stream),
            Some(Packing::Gzip) => {
                seconds = decoders::gzip_time(stream.peek(HEAD_BYTES));
                Box::new(decoders::gzip(stream))
            }
            Some(Packing::Zstd) => Box::new(decoders::zstd(stream)),
            Some(Packing::Xz) => Box::new(decoders::xz(stream)),
            Some(Packing::Bzip2) => Box::new(decoders::bzip2(stream)),
            Some(Packing::Utf16 { big_endian }) => Box::new(decoders::utf16(stream, big_endian)),
            Some(Packing::LoneCr) => Box::new(decoders::cr_as_lf(stream)),
        };
        self.layer(&label.inside(seconds), &mut decoder);
        Ok(())
    }

    fn store(&mut self, label: &Label, text: &mut Stream) -> io::Result<()> {
        let range = self.written..self.written;
        self.contents.files.push(TextFile { name: label.name.clone(), range, modified: label.modified });
        loop {
            let (filled, stored) = (self.filled, self.written - self.filled as u64);
            let size = stored.clamp(FIRST_PART_BYTES, LARGEST_PART_BYTES) as usize;
            let end = size.min(filled + BUFFER_BYTES);
            self.part.resize(self.part.len().max(end), 0);
            let length @ 1.. = text.read(&mut self.part[filled..end])? else { return Ok(()) };
            (self.filled, self.written) = (filled + length, self.written + length as u64);
            self.contents.files.last_mut().into_iter().for_each(|file| file.range.end = self.written);
            if self.filled == size {
                self.flush();
            } else if stored > 0 && (filled..self.filled).contains(&(size / 2)) {
                // By now the sink has stored the part before, so asking it means no wait.
                self.preview();
            }
        }
    }

    fn flush(&mut self) {
        if !self.sink.append(&self.part[..std::mem::take(&mut self.filled)]) {
            self.allowance.set(0);
        }
    }

    fn preview(&mut self) {
        let mut files = self.contents.files.clone();
        cut_to(&mut files, self.sink.kept());
        self.sink.preview(files);
    }

    /// Returns whether the sink kept all. If not, the files are cut to what it has.
    fn finish_writing(&mut self) -> bool {
        if self.filled > 0 {
            self.sink.append(&self.part[..self.filled]);
        }
        let kept = self.sink.kept();
        cut_to(&mut self.contents.files, kept);
        kept == self.written
    }

    pub fn count_member(&mut self) -> io::Result<()> {
        self.members += 1;
        if self.members > self.limits.members {
            self.allowance.set(0);
        }
        if self.allowance.get() == 0 { Err(ErrorKind::FileTooLarge.into()) } else { Ok(()) }
    }

    /// How many cuts and damages were reported so far.
    pub fn faults(&self) -> u32 {
        self.faults
    }

    pub fn warn_of_limit(&mut self, file: &str, text: &str) {
        self.contents.warnings.push(warning(file, WarningKind::Limit, text));
    }

    /// The files from `first_file` on came out of `label`.
    fn warn_of_fault(&mut self, label: &Label, first_file: usize, error: &io::Error) {
        // A limit is reported once, at the end.
        if self.allowance.get() == 0 {
            return;
        }
        let place = match self.contents.files[first_file..].last() {
            Some(file) if file.name == label.name => format!("after {} bytes of text", file.len()),
            Some(file) => format!("after {}", file.name),
            None => "before its first file".to_owned(),
        };
        let text = match error.kind() {
            ErrorKind::UnexpectedEof => format!("The file ends early, {place}. What came before was kept."),
            _ => format!("The file is damaged {place} ({error}). What came before was kept."),
        };
        self.faults += 1;
        self.contents.warnings.push(warning(&label.name, WarningKind::Truncated, &text));
    }
}

impl TextFile {
    fn len(&self) -> u64 {
        self.range.end - self.range.start
    }
}

fn cut_to(files: &mut Vec<TextFile>, kept: u64) {
    files.retain_mut(|file| {
        let is_whole = file.range.end <= kept;
        file.range.end = file.range.end.min(kept);
        is_whole || file.range.start < kept
    });
}

fn warning(file: &str, kind: WarningKind, text: &str) -> Warning {
    Warning { file: file.to_owned(), kind, message: text.to_owned() }
}
