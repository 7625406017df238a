//! The members of a zip archive, by their local headers. Zip libraries start from the directory at the end, which a
//! cut-off archive lacks and a nested one cannot seek to.

use std::cell::Cell;
use std::io::{self, Read};

use flate2::{Crc, Decompress};
use jiff::civil::DateTime;
use jiff::tz::Offset;
use memchr::memmem;

use super::decoders::{self, Inflater};
use super::stream::{ReadWith, Stream, cut_off};
use super::walk::{Label, Walk};

const MEMBER: &[u8] = b"PK\x03\x04";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";
const DIRECTORY_MARKS: [&[u8]; 3] = [b"PK\x01\x02", b"PK\x05\x06", b"PK\x06\x06"];
/// Mark, checksum and two sizes of 32 bits.
const DESCRIPTOR_BYTES: usize = 16;

pub fn read(walk: &mut Walk, archive: &Label, input: &mut Stream) -> io::Result<()> {
    while let Some(header) = Header::read(input)? {
        walk.count_member()?;
        let member = archive.member(&header.name, header.seconds);
        let mut body = body(&header, input);
        let mut body = Stream::new(&mut body, walk.allowance);
        let faults_before = walk.faults();
        if !header.name.ends_with(b"/") {
            match content(&header, &mut body) {
                Ok(mut content) => _ = walk.layer(&member, &mut content),
                Err(reason) => walk.warn_of_limit(&member.name, &format!("The file was not read: {reason}.")),
            }
        }
        match body.drain() {
            Err(_) if walk.faults() > faults_before => break,
            outcome => outcome?,
        }
    }
    Ok(())
}

struct Header {
    name: Vec<u8>,
    encrypted: bool,
    method: u16,
    seconds: Option<u32>,
    /// The compressed size, unless a descriptor follows the data.
    size: Option<u64>,
    /// From the header, or from the descriptor once that was read.
    checksum: Cell<Option<u32>>,
}

impl Header {
    fn read(input: &mut Stream) -> io::Result<Option<Self>> {
        let mut fixed = [0; 30];
        input.read_exact(&mut fixed[..4])?;
        if DIRECTORY_MARKS.contains(&&fixed[..4]) {
            return Ok(None);
        } else if !fixed.starts_with(MEMBER) {
            return Err(io::Error::other("no member starts where one should"));
        }
        input.read_exact(&mut fixed[4..])?;
        let field = |at: usize, length: usize| number(&fixed[at..at + length]);
        let (mut name, mut extra) = (vec![0; field(26, 2) as usize], vec![0; field(28, 2) as usize]);
        input.read_exact(&mut name)?;
        input.read_exact(&mut extra)?;
        let wide_size = extra_field(&extra, 1).and_then(|sizes| sizes.get(8..16));
        let size = wide_size.filter(|_| field(18, 4) == u64::from(u32::MAX)).map_or(field(18, 4), number);
        let unix_time = extra_field(&extra, 0x5455).and_then(|times| times.get(1..5));
        let is_complete = field(6, 2) & 8 == 0;
        Ok(Some(Self {
            name,
            encrypted: field(6, 2) & 1 != 0,
            method: field(8, 2) as u16,
            seconds: unix_time.map(|time| number(time) as u32).or_else(|| dos_time(field(10, 4))),
            size: is_complete.then_some(size),
            checksum: Cell::new(is_complete.then_some(field(14, 4) as u32)),
        }))
    }
}

/// A member's data as stored. Without a size, it ends at the descriptor that names the length so far.
fn body(header: &Header, input: &mut Stream) -> impl Read {
    let mut length = 0;
    ReadWith(move |out: &mut [u8]| {
        let available = match header.size {
            Some(size) => (size - length).min(out.len() as u64) as usize,
            None if header.checksum.get().is_some() => 0,
            None => bytes_before_descriptor(input, length, out.len()),
        };
        if available == 0 {
            if header.checksum.get().is_none() {
                header.checksum.set(Some(read_descriptor(input)?));
            }
            return Ok(0);
        }
        let read = input.read(&mut out[..available])?;
        length += read as u64;
        if read == 0 { Err(cut_off()) } else { Ok(read) }
    })
}

/// How many of the next `most` bytes are surely data, when `length` bytes came before.
fn bytes_before_descriptor(input: &mut Stream, length: u64, most: usize) -> usize {
    let ahead = input.peek(DESCRIPTOR_BYTES);
    let Some(last_start) = ahead.len().checked_sub(DESCRIPTOR_BYTES) else { return most };
    let checked = most.min(last_start + 1);
    let names_length = |&at: &usize| number(&ahead[at + 8..at + 12]) as u32 == (length + at as u64) as u32;
    memmem::find_iter(&ahead[..checked + DESCRIPTOR.len() - 1], DESCRIPTOR).find(names_length).unwrap_or(checked)
}

/// Gives its checksum. Its sizes have 32 or 64 bits, and only what follows tells which.
fn read_descriptor(input: &mut Stream) -> io::Result<u32> {
    let mut descriptor = [0; DESCRIPTOR_BYTES];
    input.read_exact(&mut descriptor)?;
    let next = input.peek(4);
    if next.len() >= 4 && !next.starts_with(MEMBER) && !DIRECTORY_MARKS.contains(&&next[..4]) {
        input.read_exact(&mut [0; 8])?;
    }
    Ok(number(&descriptor[4..8]) as u32)
}

fn content(header: &Header, body: &mut Stream) -> Result<impl Read, String> {
    let mut decoder: Box<dyn Read> = match header.method {
        _ if header.encrypted => return Err("it is encrypted".into()),
        0 => Box::new(body),
        8 => {
            let mut inflater = Inflater::new(Decompress::new(false));
            Box::new(ReadWith(move |out: &mut [u8]| match inflater.read(body, out)? {
                0 => body.drain().map(|()| 0),
                length => Ok(length),
            }))
        }
        12 => Box::new(decoders::bzip2(body)),
        93 => Box::new(decoders::zstd(body)),
        95 => Box::new(decoders::xz(body)),
        other => return Err(format!("zip compression method {other} is not supported")),
    };
    let mut checksum = Crc::new();
    Ok(ReadWith(move |out: &mut [u8]| {
        let length = decoder.read(out)?;
        checksum.update(&out[..length]);
        let is_wrong = length == 0 && header.checksum.get() != Some(checksum.sum());
        if is_wrong { Err(io::Error::other("wrong checksum")) } else { Ok(length) }
    }))
}

fn extra_field(mut extra: &[u8], wanted: u64) -> Option<&[u8]> {
    loop {
        let (head, rest) = extra.split_at_checked(4)?;
        let (value, rest) = rest.split_at_checked(number(&head[2..]) as usize)?;
        if number(&head[..2]) == wanted {
            return Some(value);
        }
        extra = rest;
    }
}

/// It has no zone, and is taken as UTC.
fn dos_time(packed: u64) -> Option<u32> {
    let bits = |shift: u32, width: u32| (packed >> shift & ((1 << width) - 1)) as i8;
    let year = Some(i16::from(bits(25, 7))).filter(|&years| years > 0)? + 1980;
    let time = DateTime::new(year, bits(21, 4), bits(16, 5), bits(11, 5), bits(5, 6), bits(0, 5) * 2, 0).ok()?;
    Offset::UTC.to_timestamp(time).ok()?.as_second().try_into().ok()
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
