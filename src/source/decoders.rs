//! Readers that undo one compression or encoding, and give out all that they decoded before an error.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use flate2::{Decompress, FlushDecompress, Status};
use lzma_rust2::{Action, XzStream};
use structured_zstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use structured_zstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::stream::{ReadWith, Stream, cut_off};

/// Enough for `xz -9`, which needs 65 MiB.
const XZ_MEMORY_KIB: u32 = 256 << 10;

/// One deflate stream. flate2's own readers drop what they decoded in the call that meets damage.
pub struct Inflater {
    state: Decompress,
    outcome: Option<Result<(), String>>,
}

impl Inflater {
    pub fn new(state: Decompress) -> Self {
        Self { state, outcome: None }
    }

    /// Takes nothing from `input` beyond the stream's end.
    pub fn read(&mut self, input: &mut dyn BufRead, out: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(outcome) = self.outcome.clone() {
                return outcome.map(|()| 0).map_err(io::Error::other);
            }
            let (bytes, taken, given) = (input.fill_buf()?, self.state.total_in(), self.state.total_out());
            let at_end = bytes.is_empty();
            self.outcome = match self.state.decompress(bytes, out, FlushDecompress::None) {
                Ok(status) => (status == Status::StreamEnd).then_some(Ok(())),
                Err(error) => Some(Err(error.to_string())),
            };
            input.consume((self.state.total_in() - taken) as usize);
            match (self.state.total_out() - given) as usize {
                0 if at_end && self.outcome.is_none() => return Err(cut_off()),
                0 => {}
                length => return Ok(length),
            }
        }
    }
}

/// All members. Zeros may pad them.
pub fn gzip(mut input: impl BufRead) -> impl Read {
    let start_member = || Inflater::new(Decompress::new_gzip(15));
    let mut member = start_member();
    ReadWith(move |out: &mut [u8]| {
        loop {
            if let length @ 1.. = member.read(&mut input, out)? {
                return Ok(length);
            }
            while let zeros @ 1.. = input.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                input.consume(zeros);
            }
            if input.fill_buf()?.is_empty() {
                return Ok(0);
            }
            member = start_member();
        }
    })
}

/// When the compressed file was last written, in seconds since the epoch, if the header says.
pub fn gzip_time(head: &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(*head.get(4..)?.first_chunk()?)).filter(|&seconds| seconds != 0)
}

/// All streams. `XzReader` would drop the chunk that a cut falls in, which can be all of a small file.
pub fn xz(mut input: impl BufRead) -> impl Read {
    let mut decoder = XzStream::new_mem_limit(true, XZ_MEMORY_KIB);
    in_small_reads(ReadWith(move |out: &mut [u8]| {
        loop {
            let bytes = input.fill_buf()?;
            let at_end = bytes.is_empty();
            let step = decoder.process(bytes, out, Action::Run)?;
            input.consume(step.bytes_consumed);
            if step.bytes_produced > 0 {
                return Ok(step.bytes_produced);
            } else if at_end || step.bytes_consumed == 0 {
                let last = decoder.process(&[], out, Action::Finish).map_err(|_| cut_off())?;
                return Ok(last.bytes_produced);
            }
        }
    }))
}

pub fn bzip2(input: impl BufRead) -> impl Read {
    in_small_reads(bzip2::bufread::MultiBzDecoder::new(input))
}

/// These decoders drop the output of the call that fails, so each call is given little to lose.
fn in_small_reads(mut decoder: impl Read) -> impl Read {
    ReadWith(move |out: &mut [u8]| {
        let length = out.len().min(4096);
        decoder.read(&mut out[..length])
    })
}

/// All frames.
pub fn zstd(mut input: impl BufRead) -> impl Read {
    /// An empty last block and room for a checksum. The decoder holds back a window's worth until it sees these.
    const FORCED_END: &[u8] = &[1, 0, 0, 0, 0, 0, 0];
    const ONE_BLOCK: BlockDecodingStrategy = BlockDecodingStrategy::UptoBlocks(1);
    let (mut frame, mut fault) = (FrameDecoder::new(), None);
    ReadWith(move |out: &mut [u8]| {
        while frame.can_collect() == 0 {
            if let Some(fault) = fault.take() {
                return Err(fault);
            }
            let step = if frame.is_finished() {
                if frame.get_checksum_from_data().is_some_and(|sum| Some(sum) != frame.get_calculated_checksum()) {
                    return Err(io::Error::other("wrong checksum"));
                }
                if input.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                frame.reset(&mut input)
            } else {
                frame
                    .decode_blocks(&mut input, ONE_BLOCK)
                    .map(drop)
                    .inspect_err(|_| _ = frame.decode_blocks(FORCED_END, ONE_BLOCK))
            };
            match step {
                Ok(()) => {}
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                    if io::copy(&mut (&mut input).take(length.into()), &mut io::sink())? < length.into() {
                        return Err(cut_off());
                    }
                }
                Err(error) => {
                    let at_end = input.fill_buf().is_ok_and(<[u8]>::is_empty);
                    fault = Some(if at_end { cut_off() } else { io::Error::other(error.to_string()) });
                }
            }
        }
        frame.read(out)
    })
}

/// Leaves out the byte order mark. Broken pairs become U+FFFD.
pub fn utf16(input: &mut Stream, big_endian: bool) -> impl Read {
    let (decode, high_byte): (fn(&[u8]) -> String, _) =
        if big_endian { (String::from_utf16be_lossy, 0) } else { (String::from_utf16le_lossy, 1) };
    let mut ready = VecDeque::new();
    input.consume(2);
    ReadWith(move |out: &mut [u8]| {
        if ready.is_empty() {
            // The first half of a surrogate pair waits for the second.
            let units = match input.peek(4).as_chunks::<2>().0 {
                [whole @ .., last] if !whole.is_empty() && (0xd8..0xdc).contains(&last[high_byte]) => whole,
                units => units,
            };
            let length = size_of_val(units);
            ready = decode(units.as_flattened()).into_bytes().into();
            if length == 0 && !input.fill_buf()?.is_empty() {
                input.consume(1);
                input.fill_buf()?;
                return Err(cut_off());
            }
            input.consume(length);
        }
        ready.read(out)
    })
}

pub fn cr_as_lf(mut input: impl Read) -> impl Read {
    ReadWith(move |out: &mut [u8]| {
        let length = input.read(out)?;
        out[..length].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(length)
    })
}
