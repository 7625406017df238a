//! Knows a file again by its content, under any name and after it has grown.

use futures::future::try_join_all;

use super::{Engine, Host};
use crate::api::{Failure, FileId, Fingerprint, Span};

const START_BYTES: u64 = 256;
/// A file of up to so many samples is hashed whole.
const SAMPLES: u64 = 16;
const SAMPLE_BYTES: u64 = 16 << 10;

impl<H: Host> Engine<H> {
    pub(super) async fn fingerprint(&self, file: FileId) -> Result<Fingerprint, Failure> {
        let span = self.state().index.files.get(file as usize).map(|file| file.member.span);
        let span = span.ok_or_else(|| Failure::invalid("There is no such file."))?;
        let start = hash(&self.host.read(span.first(START_BYTES)).await?);
        Ok(Fingerprint { bytes: span.len(), start, samples: self.hash_samples(span).await? })
    }

    pub(super) async fn recognise(&self, known: &[Fingerprint]) -> Result<Vec<(FileId, u32)>, Failure> {
        let files: Vec<_> = self.state().index.files.iter().map(|file| (file.member.span, file.records)).collect();
        let mut found = Vec::new();
        for (file, (span, _)) in (0..).zip(files).filter(|(_, (_, records))| *records > 0) {
            let start = self.host.read(span.first(START_BYTES)).await?;
            for (which, print) in (0..).zip(known).filter(|(_, print)| print.bytes <= span.len()) {
                if hash(&start[..print.bytes.min(start.len() as u64) as usize]) == print.start
                    && self.hash_samples(span.first(print.bytes)).await? == print.samples
                {
                    found.push((file, which));
                }
            }
        }
        Ok(found)
    }

    async fn hash_samples(&self, span: Span) -> Result<String, Failure> {
        let sample = |nth: u64| {
            let start = span.start + (span.len() - SAMPLE_BYTES) * nth / (SAMPLES - 1);
            Span { start, end: start + SAMPLE_BYTES, ..span }
        };
        let samples =
            if span.len() <= SAMPLES * SAMPLE_BYTES { vec![span] } else { (0..SAMPLES).map(sample).collect() };
        Ok(hash(&try_join_all(samples.into_iter().map(|span| self.host.read(span))).await?.concat()))
    }
}

/// FNV-1a. The index's own hashes are free to change from one release to the next, and this is not.
fn hash(bytes: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
