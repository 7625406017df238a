//! The bytes of one layer.

use std::cell::Cell;
use std::io::{self, BufRead, ErrorKind, Read};

pub const BUFFER_BYTES: usize = 256 << 10;

/// A buffered reader that can look ahead. Its first error comes after all bytes before it, and then at every read, so
/// that each layer above can see it.
pub struct Stream<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    fault: Option<(ErrorKind, String)>,
    /// What all streams of the input may still read. It stays at 0 once one of them wanted more.
    allowance: &'a Cell<u64>,
}

impl<'a> Stream<'a> {
    pub fn new(source: &'a mut dyn Read, allowance: &'a Cell<u64>) -> Self {
        Self { source, buffer: Vec::new(), start: 0, end: 0, fault: None, allowance }
    }

    /// At least `wanted` bytes, unless an error or the end comes first.
    pub fn peek(&mut self, wanted: usize) -> &[u8] {
        if self.end - self.start < wanted {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            // Starts small, because most members of an archive are.
            self.buffer.resize((self.buffer.len() * 4).clamp(4096, BUFFER_BYTES).max(wanted), 0);
            let mut buffer = std::mem::take(&mut self.buffer);
            while self.end < wanted
                && let length @ 1.. = self.read_source(&mut buffer[self.end..])
            {
                self.end += length;
            }
            self.buffer = buffer;
        }
        &self.buffer[self.start..self.end]
    }

    /// Gives 0 at the end, and from the first error on.
    fn read_source(&mut self, out: &mut [u8]) -> usize {
        if self.fault.is_some() {
            return 0;
        }
        let read = if self.allowance.get() == 0 { Err(ErrorKind::FileTooLarge.into()) } else { self.source.read(out) };
        let length = read.map_err(|error| self.fault = Some((error.kind(), error.to_string()))).unwrap_or(0);
        self.allowance.set(self.allowance.get().saturating_sub(length as u64));
        length
    }

    /// Reads to the end, which is where checksums are compared.
    pub fn drain(&mut self) -> io::Result<()> {
        while let length @ 1.. = self.fill_buf()?.len() {
            self.consume(length);
        }
        Ok(())
    }
}

impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.peek(1).is_empty()
            && let Some((kind, message)) = &self.fault
        {
            return Err(io::Error::new(*kind, message.as_str()));
        }
        Ok(&self.buffer[self.start..self.end])
    }

    fn consume(&mut self, length: usize) {
        self.start += length;
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // A long read goes past the buffer, which spares each layer a copy.
        if self.start == self.end
            && out.len() >= BUFFER_BYTES / 4
            && let length @ 1.. = self.read_source(out)
        {
            return Ok(length);
        }
        let length = self.fill_buf()?.read(out)?;
        self.consume(length);
        Ok(length)
    }
}

/// Makes a reader of a closure.
pub struct ReadWith<F>(pub F);

impl<F: FnMut(&mut [u8]) -> io::Result<usize>> Read for ReadWith<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if out.is_empty() { Ok(0) } else { (self.0)(out) }
    }
}

pub fn cut_off() -> io::Error {
    ErrorKind::UnexpectedEof.into()
}
