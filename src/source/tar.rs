//! The members of a tar archive.

use std::cell::Cell;
use std::io::{self, Read};

use super::stream::{ReadWith, Stream, cut_off};
use super::walk::{Label, Walk};

const BLOCK_BYTES: u64 = 512;
/// The `tar` crate holds long names and extended headers in memory, whatever size they claim.
const MOST_BYTES_BETWEEN_MEMBERS: u64 = 16 << 20;

/// What was read since the last member's content.
#[derive(Clone, Copy, Default)]
struct Gap {
    bytes: u64,
    trailing_zeros: u64,
}

pub fn read(walk: &mut Walk, archive: &Label, input: &mut Stream) -> io::Result<()> {
    let gap = Cell::new(Some(Gap::default()));
    let mut tar = tar::Archive::new(ReadWith(|out: &mut [u8]| {
        let length = input.read(out)?;
        gap.set(gap.get().map(|gap| gap.after(&out[..length])));
        match gap.get() {
            Some(gap) if gap.bytes > MOST_BYTES_BETWEEN_MEMBERS => Err(io::Error::other("a header is too long")),
            // A whole archive ends in blocks of zeros.
            Some(gap) if gap.trailing_zeros >= BLOCK_BYTES => Ok(length),
            _ if length == 0 => Err(cut_off()),
            _ => Ok(length),
        }
    }));
    // Archives can be joined end to end.
    tar.set_ignore_zeros(true);
    for entry in tar.entries()? {
        let mut entry = entry?;
        walk.count_member()?;
        let kind = entry.header().entry_type();
        if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            let seconds = entry.header().mtime().ok().and_then(|seconds| seconds.try_into().ok());
            let member = archive.member(&entry.path_bytes(), seconds);
            gap.set(None);
            if !walk.layer(&member, &mut entry) {
                break;
            }
        }
        gap.set(Some(Gap::default()));
    }
    Ok(())
}

impl Gap {
    fn after(self, read: &[u8]) -> Self {
        let zeros = read.iter().rev().take_while(|&&byte| byte == 0).count();
        let earlier = if zeros == read.len() { self.trailing_zeros } else { 0 };
        Self { bytes: self.bytes + read.len() as u64, trailing_zeros: earlier + zeros as u64 }
    }
}
