//! Gets the text out of compressed files and archives, in any nesting. All is recognised by content and read in one
//! pass from the front, so whatever precedes a cut is kept.

mod decoders;
mod stream;
mod tar;
mod walk;
mod zip;

use std::io::Read;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::api::{BlobId, Input, Member, Micros, Span, Warning};

/// How much of a file's start [`is_packed`] needs.
pub const HEAD_BYTES: usize = 4096;

/// Whether a file that starts so needs [`unpack`].
pub fn is_packed(head: &[u8]) -> bool {
    Packing::of(head).is_some()
}

/// Appends the text of every file in `input` to `sink`. Damage and limits end in warnings, never in failure.
pub fn unpack(input: &Input, bytes: &mut dyn Read, sink: &mut dyn Sink, limits: Limits) -> Contents {
    walk::unpack(input, bytes, sink, limits)
}

/// The home of unpacked text.
pub trait Sink {
    /// Returns false once it is full.
    fn append(&mut self, part: &[u8]) -> bool;

    /// How many bytes it really holds. It may find out late that it had no room.
    fn kept(&mut self) -> u64;

    /// Now and then hears the files so far, as far as they were kept. The last may grow.
    fn preview(&mut self, _: Vec<TextFile>) {}
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    pub files: Vec<TextFile>,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextFile {
    /// The input's name, then the path inside each archive.
    pub name: String,
    /// Its place in the sink.
    pub range: Range<u64>,
    pub modified: Micros,
}

impl TextFile {
    /// `blob` holds the sink's bytes.
    pub fn into_member(self, blob: BlobId) -> Member {
        Member {
            name: self.name,
            span: Span { blob, start: self.range.start, end: self.range.end },
            modified: self.modified,
        }
    }
}

/// What one input may unpack to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes out of all its layers together.
    pub bytes: u64,
    /// The same as a multiple of its own size, where that is more than `bytes_at_any_expansion`.
    pub expansion: u64,
    pub bytes_at_any_expansion: u64,
    /// Entries of all its archives together.
    pub members: u32,
    /// Compressions and archives inside each other.
    pub layers: u32,
}

impl Limits {
    pub const STATED: Self =
        Self { bytes: 32 << 30, expansion: 4000, bytes_at_any_expansion: 256 << 20, members: 100_000, layers: 12 };
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
    Tar,
    Zip,
    Utf16 {
        big_endian: bool,
    },
    /// Its lines end in CR alone.
    LoneCr,
}

impl Packing {
    fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, 8, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if rest.starts_with(b"1AY&SY") || rest.starts_with(b"\x17rE8P") =>
            {
                Self::Bzip2
            }
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            [0xff, 0xfe, ..] => Self::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] => Self::Utf16 { big_endian: true },
            _ if head.get(257..).is_some_and(|mark| mark.starts_with(b"ustar\0") || mark.starts_with(b"ustar  \0")) => {
                Self::Tar
            }
            _ if has_only_cr(&head[..head.len().min(HEAD_BYTES)]) => Self::LoneCr,
            _ => return None,
        })
    }
}

/// Whether `text` has more than one line only if CR ends them.
fn has_only_cr(text: &[u8]) -> bool {
    memchr::memchr2(b'\n', 0, text).is_none() && text.trim_ascii_end().contains(&b'\r')
}
