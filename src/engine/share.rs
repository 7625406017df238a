//! Records for someone else: masked, and with their line numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use super::export::{Pieces, end_line};
use super::fetch::{FETCHED_BYTES, cost_of, share_of};
use super::{Engine, Host, State};
use crate::api::{Failure, FailureKind, FileId, Masking, Note, ShareForm, SharePage, ShareSpec, Shared};
use crate::export::mask::{LEAD_IN_RECORDS, Masker};
use crate::export::redact::Redactor;
use crate::index::{Entry, RecordId, Records, bitmap_of, short_names};
use crate::parse::{ansi, extract};
use crate::query::names::Name;
use crate::scan::{Fetch, Fetched, Wanted};

/// A caller can give up between pages, so only the latest few are kept.
const MOST_WAITING: usize = 3;
/// How far before a block the start of a secret is looked for, in what is left out.
const LEAD_IN_BYTES: u64 = 16 << 10;

/// Masking a record takes up to thirty times its size in memory.
const MOST_MASKED_BYTES: usize = 16 << 20;

/// One answer to `Request::Share`, between its pages.
pub struct Sharing {
    spec: ShareSpec,
    epoch: u32,
    /// In the order of writing, and as a set.
    records: Vec<RecordId>,
    taken: Records,
    done: usize,
    bytes: usize,
    redactor: Option<Redactor>,
    writers: BTreeMap<FileId, extract::Writer>,
}

impl<H: Host> Engine<H> {
    pub(super) async fn share(&self, spec: ShareSpec, skip: u32) -> Result<SharePage, Failure> {
        let sharing =
            if skip == 0 { self.start_sharing(spec).await } else { self.resume_sharing(&spec, skip).map(Some) };
        let page = async {
            let Some(mut sharing) = sharing? else { return Ok(SharePage::TooLarge) };
            if sharing.done == sharing.records.len() {
                return Ok(SharePage::End(self.state_at(sharing.epoch)?.finish_sharing(sharing)));
            }
            let (file, bytes) = self.next_shared_page(&mut sharing).await?;
            sharing.bytes += bytes.len();
            if sharing.bytes > 2 * sharing.spec.limit as usize {
                return Ok(SharePage::TooLarge);
            }
            let (next, total) = (sharing.done as u32, sharing.records.len() as u32);
            let waiting = &mut self.state_mut().sharings;
            waiting.insert(0, sharing);
            waiting.truncate(MOST_WAITING);
            Ok(SharePage::Text { bytes, file, next, total })
        };
        page.await.map_err(|failure: Failure| match failure.kind {
            FailureKind::Superseded => Failure::invalid("The log changed while it was being read. Try again."),
            _ => failure,
        })
    }

    async fn start_sharing(&self, spec: ShareSpec) -> Result<Option<Sharing>, Failure> {
        let epoch = self.state().epoch;
        let Some((records, taken)) = self.state().shared_records(&spec) else { return Ok(None) };
        let masker = match spec.masking {
            Masking::Off => None,
            Masking::Secrets => Some(Masker::new()),
            Masking::StandIns => {
                let (host, mut hosts) = ([Wanted { name: Name::parse("host"), as_quantity: false }], BTreeSet::new());
                self.gather(&taken, &host, "Looking for hosts", |_, columns| {
                    hosts.extend(columns.into_iter().flat_map(|column| column.labels.list));
                    Ok(())
                })
                .await?;
                Some(Masker::with_stand_ins(&hosts.iter().map(String::as_str).collect::<Vec<_>>()))
            }
        };
        let remarks = spec.texts.iter().chain(spec.notes.iter().map(|note| &note.text));
        let redactor = masker.map(|masker| Redactor::new(masker, remarks.map(String::as_str)));
        Ok(Some(Sharing { spec, epoch, records, taken, done: 0, bytes: 0, redactor, writers: BTreeMap::new() }))
    }

    fn resume_sharing(&self, spec: &ShareSpec, skip: u32) -> Result<Sharing, Failure> {
        let waiting = &mut self.state_mut().sharings;
        let at = waiting.iter().position(|sharing| sharing.spec == *spec && sharing.done == skip as usize);
        Ok(waiting.remove(at.ok_or_else(Failure::superseded)?))
    }

    async fn next_shared_page(&self, sharing: &mut Sharing) -> Result<(FileId, Vec<u8>), Failure> {
        let Sharing { spec, taken, redactor, .. } = sharing;
        let rest = &sharing.records[sharing.done..];
        let records = &rest[..self.state_at(sharing.epoch)?.page_length(rest, spec.form)];
        let file = self.state().index.entry(records[0]).block.file;
        let (labels, grammar) = {
            let mut state = self.state_at(sharing.epoch)?;
            (state.labels(records, spec.form, redactor.as_mut()), state.grammar()?)
        };
        let (what, heard) = match redactor {
            Some(_) => (Fetch::LinesToMask, self.state().leading_into(records, taken)),
            None => (Fetch::Lines, Vec::new()),
        };

        let (mut pieces, mut of_file, mut too_large) = (Pieces::default(), None, None);
        let mut write = |state: &State, at: usize, entry: Entry, fetched: Fetched| {
            let file = &state.index.files[entry.block.file as usize];
            of_file.take_if(|(id, _)| *id != entry.block.file);
            let (_, grammar) = of_file
                .get_or_insert_with(|| (entry.block.file, grammar.with(file.profile.clone().unwrap_or_default())));
            let lines: Vec<_> = fetched.physical().collect();
            if let Some(redactor) = redactor {
                fetched.lead_in.iter().for_each(|text| redactor.pass_over(text, grammar));
                if at >= records.len() {
                    return redactor.pass_over(&fetched.text, grammar);
                }
                if fetched.text.len() > MOST_MASKED_BYTES {
                    return too_large = Some(entry.place().line);
                }
            }
            let masked = redactor.as_mut().map(|redactor| redactor.record(&lines, grammar));
            let mut masked = masked.as_ref().map(|masked| masked.split_inclusive(|&byte| byte == b'\n'));
            for (nth, line) in lines.iter().enumerate() {
                let text = masked.as_mut().map_or(line.bytes, |masked| masked.next().unwrap_or_default());
                let number = entry.block.first_line + line.number;
                if spec.form == ShareForm::Numbered {
                    let (name, width) = &labels[&entry.block.file];
                    _ = write!(pieces.bytes, "{name}{number:>width$}  ");
                    pieces.bytes.extend(ansi::visible(text).trim_ascii_end());
                    pieces.bytes.push(b'\n');
                    pieces.end((at as u32, number));
                    continue;
                }
                if nth == 0 {
                    let (index, written) = (&state.index, fetched.time_of_day.filter(|_| !file.is_extract()));
                    extract::write_start(index.time(entry), index.written_offset(entry), written, &mut pieces.bytes);
                } else {
                    extract::write_later(line, &mut pieces.bytes);
                }
                pieces.bytes.extend_from_slice(text);
                pieces.end((0, number));
            }
        };
        self.fetch(&[records, &heard].concat(), what, &mut write).await?;
        if let Some(line) = too_large {
            return Err(Failure::invalid(format!(
                "The record at line {line} is over the limit of {} MiB for masking. Leave it out, or turn masking off.",
                MOST_MASKED_BYTES >> 20
            )));
        }
        sharing.done += records.len();

        let mut bytes = Vec::new();
        if spec.form == ShareForm::Numbered {
            pieces.by_key().for_each(|(_, line)| bytes.extend_from_slice(line));
        } else {
            let profile = self.state_at(sharing.epoch)?.index.files[file as usize].profile.clone().unwrap_or_default();
            let writer = sharing.writers.entry(file).or_insert_with(|| extract::Writer::start(&profile, &mut bytes));
            for ((_, number), line) in pieces.by_key() {
                end_line(&mut bytes);
                writer.add(number, line, &mut bytes);
            }
        }
        Ok((file, bytes))
    }
}

impl State {
    /// The last records of the blocks just before `records`, where those are left out. Each brings its own lead-in.
    fn leading_into(&self, records: &[RecordId], taken: &Records) -> Vec<RecordId> {
        let (index, mut entry_of, mut heard) = (&self.index, self.index.cursor(), Records::new());
        for Entry { block, .. } in
            records.iter().map(|&record| entry_of(record)).filter(|entry| entry.at < LEAD_IN_RECORDS)
        {
            let blocks = &index.files[block.file as usize].blocks;
            let earlier = &blocks[..blocks.partition_point(|&other| index.blocks[other].span.start < block.span.start)];
            let near = earlier.iter().rev().map(|&other| &index.blocks[other]);
            let near = near.take_while(|other| other.span.end + LEAD_IN_BYTES > block.span.start);
            heard.extend(near.map(|other| other.records().end - 1).take_while(|last| !taken.contains(*last)));
        }
        heard.iter().collect()
    }

    /// `None` where they are over the limit.
    fn shared_records(&self, spec: &ShareSpec) -> Option<(Vec<RecordId>, Records)> {
        let (order, positions) = self.wanted(spec.part);
        let (mut records, mut bytes, mut entry_of) = (Vec::new(), 0, self.index.cursor());
        for record in positions.iter().map(|position| order.record_at(position)) {
            bytes += share_of(entry_of(record).block, 1);
            if bytes > u64::from(spec.limit) {
                return None;
            }
            records.push(record);
        }
        if spec.form == ShareForm::Extract {
            records.sort_unstable();
            records.sort_by_cached_key(|&record| entry_of(record).block.file);
        }
        let end = records.iter().max().map_or(0, |last| last + 1);
        let taken = bitmap_of(0..end, records.iter().map(|&record| (record, true)));
        Some((records, taken))
    }

    /// A page of an extract ends with a block, since the lines of a block's records can interleave.
    fn page_length(&self, records: &[RecordId], form: ShareForm) -> usize {
        if form == ShareForm::Numbered {
            return records.len();
        }
        let (mut entry_of, mut bytes) = (self.index.cursor(), 0);
        let mut current = entry_of(records[0]).block;
        let fits = |record: &&RecordId| {
            let (block, before) = (entry_of(**record).block, current);
            current = block;
            let is_same = block.first_record == before.first_record;
            bytes += if is_same { share_of(block, 1) } else { cost_of(block, 1) };
            is_same || (block.file == before.file && bytes < FETCHED_BYTES)
        };
        records.iter().take_while(fits).count()
    }

    /// For each file, what stands before a line's number, and how wide the number is.
    fn labels(
        &self,
        records: &[RecordId],
        form: ShareForm,
        mut redactor: Option<&mut Redactor>,
    ) -> BTreeMap<FileId, (String, usize)> {
        let places =
            records.iter().filter(|_| form == ShareForm::Numbered).map(|&record| self.index.entry(record).place());
        let places: Vec<_> = places.collect();
        let digits = places.iter().map(|place| place.line).max().unwrap_or(0).to_string().len();
        let files: BTreeSet<_> = places.iter().map(|place| place.file).collect();
        let mut names =
            short_names(&files.iter().map(|&file| &*self.index.files[file as usize].member.name).collect::<Vec<_>>());
        for name in &mut names {
            *name = if files.len() == 1 { String::new() } else { masked(redactor.as_deref_mut(), name) + ":" };
        }
        let widest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        files.into_iter().zip(names).map(|(file, name)| (file, (format!("{name:widest$}"), digits))).collect()
    }

    fn finish_sharing(&self, sharing: Sharing) -> Shared {
        let Sharing { spec, taken, mut redactor, .. } = sharing;
        let mut mask = |text: &str| masked(redactor.as_mut(), text);
        let files: BTreeSet<_> =
            self.index.blocks_holding(&taken).into_iter().map(|block| self.index.blocks[block].file).collect();
        let is_taken = |note: &Note| self.index.record_at(note.place).is_some_and(|record| taken.contains(record));
        Shared {
            records: taken.len() as u32,
            files: files.into_iter().map(|file| (file, mask(&self.index.files[file as usize].member.name))).collect(),
            texts: spec.texts.iter().map(|text| mask(text)).collect(),
            notes: spec
                .notes
                .into_iter()
                .filter(is_taken)
                .map(|note| Note { text: mask(&note.text), ..note })
                .collect(),
            masked: redactor.as_ref().map(Redactor::report).unwrap_or_default(),
        }
    }
}

fn masked(redactor: Option<&mut Redactor>, text: &str) -> String {
    redactor.map_or_else(|| text.to_owned(), |redactor| redactor.remark(text))
}
