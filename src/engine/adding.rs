//! Turns inputs into the log's files, and indexes the start of an archive while the rest is unpacked.

use std::collections::{HashMap, HashSet};

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::try_join;

use super::{Engine, Host, State, Unpacking};
use crate::api::{ClockOverride, Failure, Input, Member};
use crate::index::File;
use crate::parse::PROFILE_BYTES;

impl<H: Host> Engine<H> {
    pub(super) async fn add_files(&self, inputs: Vec<Input>) -> Result<(), Failure> {
        let first = self.state().index.files.len();
        let (sender, mut previews) = mpsc::unbounded();
        let unpack = async {
            let files = self.unpack(&inputs, &|members| _ = sender.unbounded_send(members)).await;
            sender.close_channel();
            files
        };
        let index_meanwhile = async {
            // None is skipped, or the order of indexing, which picks the examples, would depend on timing.
            while let Some(members) = previews.next().await {
                let mut files = files_of(members, &inputs);
                // A job reads on past its stop, to the end of a record.
                let margin = self.tuning.small_job.max(PROFILE_BYTES as u64);
                if let Some(growing) = files.last_mut() {
                    let span = growing.member.span;
                    growing.ready_to = Some(if span.len() > margin { span.end - margin / 4 } else { span.start });
                }
                self.state_mut().adopt(first, files);
                // Everything waits for the unpacking, so that keeps a core to itself while it lasts.
                let other_cores = (self.host.workers() / 2).max(2) - 1;
                self.index_unread(if sender.is_closed() { self.most_jobs() } else { other_cores }).await?;
            }
            Ok(())
        };
        let (files, ()) = try_join(unpack, index_meanwhile).await?;
        self.state_mut().adopt(first, files);
        Ok(())
    }

    pub(super) async fn unpack(&self, inputs: &[Input], preview: &dyn Fn(Vec<Member>)) -> Result<Vec<File>, Failure> {
        let report = |news| match news {
            Unpacking::Done(done) => self.report_loading("Unpacking", done),
            Unpacking::Members(members) => preview(members),
        };
        let unpacked = self.host.unpack(inputs.to_vec(), &report).await?;
        self.state_mut().warnings.extend(unpacked.warnings);
        Ok(files_of(unpacked.members, inputs))
    }
}

impl State {
    /// Adds `files` from the place `first` on. Those that are there already take their new extent.
    fn adopt(&mut self, first: usize, files: Vec<File>) {
        for (at, new) in (first..).zip(files) {
            match self.index.files.get_mut(at) {
                Some(file) => (file.member, file.ready_to) = (new.member, new.ready_to),
                None => self.index.files.push(new),
            }
        }
    }
}

fn files_of(members: Vec<Member>, inputs: &[Input]) -> Vec<File> {
    let by_name: HashMap<&str, _> = inputs.iter().map(|input| (input.name.as_str(), input.blob)).collect();
    let plain: HashSet<_> = inputs.iter().map(|input| input.blob).collect();
    let file = |member: Member| {
        let (name, blob) = (member.name.as_str(), member.span.blob);
        let mut outer_names = std::iter::once(name).chain(name.rmatch_indices('/').map(|(at, _)| &name[..at]));
        let input = plain.get(&blob).or_else(|| outer_names.find_map(|name| by_name.get(name))).copied();
        File::new(member, input.unwrap_or(blob), ClockOverride::default())
    };
    members.into_iter().map(file).collect()
}
