//! Files that are written to while they are open.

use super::{Engine, Host};
use crate::api::{BlobId, Failure, FileId, Input, Member, Span};
use crate::hash::hash_bytes;
use crate::parse::{Ending, PROFILE_BYTES};
use crate::scan::Stretch;

impl<H: Host> Engine<H> {
    /// Tells whether a refresh that was cut short took effect, and whether its file is still open.
    pub fn has_input(&self, blob: BlobId) -> bool {
        self.state().inputs.iter().any(|input| input.blob == blob)
    }

    pub(super) async fn refresh(&self, previous: BlobId, input: Input) -> Result<(), Failure> {
        self.load(async {
            let Some(known) = self.state().inputs.iter().position(|known| known.blob == previous) else {
                return Ok(());
            };
            self.state_mut().warnings.retain(|warning| !std::path::Path::new(&warning.file).starts_with(&input.name));
            let files = self.unpack(std::slice::from_ref(&input), &|_| ()).await?;
            let old: Vec<FileId> =
                (0..).zip(&self.state().index.files).filter(|(_, f)| f.input == previous).map(|(id, _)| id).collect();
            let has_grown = match (&old[..], &files[..]) {
                (&[id], [file]) => self.read_appended(id, &file.member, file.input).await?,
                _ => false,
            };
            self.state_mut().inputs[known] = input;
            if !has_grown {
                let mut state = self.state_mut();
                // Files keep their numbers where they can, since marks and links name them.
                let (kept, mut fresh) = (std::mem::take(&mut state.index.files), files.into_iter());
                let renewed = kept.into_iter().filter_map(|mut file| {
                    if file.input == previous {
                        let new = fresh.next()?;
                        (file.member, file.input) = (new.member, new.input);
                    }
                    Some(file)
                });
                state.index.files = renewed.collect();
                state.index.files.extend(fresh);
                state.read_again();
            }
            self.release_blobs();
            Ok(())
        })
        .await
    }

    /// Indexes the file's last block again with what follows it. Returns false if the file did not just grow.
    async fn read_appended(&self, id: FileId, member: &Member, input: BlobId) -> Result<bool, Failure> {
        let (last, checksum, profile, was_short) = {
            let state = self.state();
            let file = &state.index.files[id as usize];
            let last = state.index.blocks_of(file).next_back().filter(|last| last.layout.ending == Ending::File);
            let grew = member.span.start == file.member.span.start && member.span.end > file.member.span.end;
            let Some(last) = last.filter(|_| grew && !file.stopped) else { return Ok(false) };
            let was_short = file.member.span.len() < PROFILE_BYTES as u64;
            (Span { blob: member.span.blob, ..last.span }, file.checksum, file.profile.clone(), was_short)
        };
        if hash_bytes(0, &self.host.read(last).await?) != checksum {
            return Ok(false);
        }
        // The profile of a short file can still change, and with it the reading of every line.
        if was_short {
            let head = self.host.read(member.span.first(PROFILE_BYTES as u64)).await?;
            if Some(self.state_mut().grammar()?.fitted_to(&head).profile) != profile {
                return Ok(false);
            }
        }
        let (from, stop) = (last.start, member.span.end.min(last.end + self.tuning.small_job));
        let stretch = Stretch { span: Span { start: from, ..member.span }, from, stop, profile, skip_if_binary: false };
        let (batch, indexed) = self.run_batch(vec![(id, stretch)]).await?;
        self.state_mut().index.rewind(id, member.clone(), input);
        self.commit(batch, indexed);
        self.state_mut().update_view();
        Ok(true)
    }
}
