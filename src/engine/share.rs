//! Records for someone else: masked, and with their line numbers.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use futures::future::try_join_all;

use super::export::{PARSED_BYTES, Pieces, end_line, share_of};
use super::rows::value_of;
use super::text::Reading;
use super::{Engine, Host, State};
use crate::api::{Failure, FailureKind, FileId, Masking, Note, ShareForm, SharePage, ShareSpec, Shared, Span};
use crate::export::mask::Masker;
use crate::export::redact::Redactor;
use crate::index::{RecordId, Records, bitmap_of, short_names};
use crate::parse::{ansi, extract};
use crate::query::names::Name;

/// A caller can give up between pages, so only the latest few are kept.
const MOST_WAITING: usize = 3;
/// How far before a record the start of a secret is looked for, in what is left out.
const LEAD_IN_BYTES: u64 = 16 << 10;
const LEAD_IN_RECORDS: usize = 120;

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
                let (field, mut hosts) = (Name::parse("host"), BTreeSet::new());
                self.read_records(&records, |_, mut reading| hosts.extend(value_of(&mut reading, &field))).await?;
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
        let mut lead_ins = if redactor.is_some() { self.lead_ins(records, taken).await? } else { BTreeMap::new() };
        let labels = self.state_at(sharing.epoch)?.labels(records, spec.form, redactor.as_mut());

        let mut pieces = Pieces::default();
        let write = |at: usize, reading: Reading| {
            let lines: Vec<_> = reading.parsed.physical(reading.record).collect();
            let masked = redactor.as_mut().map(|redactor| {
                if let Some(lead_in) = lead_ins.remove(&reading.entry.block.first_record) {
                    redactor.pass_over(&lead_in, reading.parsed.grammar());
                }
                pass_over_left_out(&reading, taken, redactor);
                redactor.record(&lines, reading.parsed.grammar())
            });
            let mut masked = masked.as_ref().map(|masked| masked.split_inclusive(|&byte| byte == b'\n'));
            for (nth, line) in lines.iter().enumerate() {
                let text = masked.as_mut().map_or(line.bytes, |masked| masked.next().unwrap_or_default());
                let number = reading.entry.block.first_line + line.number;
                if spec.form == ShareForm::Numbered {
                    let (name, width) = &labels[&reading.entry.block.file];
                    _ = write!(pieces.bytes, "{name}{number:>width$}  ");
                    pieces.bytes.extend(ansi::render(text).0.trim_ascii_end());
                    pieces.bytes.push(b'\n');
                    pieces.end(at as u32);
                    continue;
                }
                match nth {
                    0 => write_start(&reading, &mut pieces.bytes),
                    _ => extract::write_later(line, &mut pieces.bytes),
                }
                pieces.bytes.extend_from_slice(text);
                pieces.end(number);
            }
        };
        self.read_records(records, write).await?;
        sharing.done += records.len();

        let mut bytes = Vec::new();
        if spec.form == ShareForm::Numbered {
            pieces.by_key().for_each(|(_, line)| bytes.extend_from_slice(line));
        } else {
            let profile = self.state_at(sharing.epoch)?.index.files[file as usize].profile.clone().unwrap_or_default();
            let writer = sharing.writers.entry(file).or_insert_with(|| extract::Writer::start(&profile, &mut bytes));
            for (number, line) in pieces.by_key() {
                end_line(&mut bytes);
                writer.add(number, line, &mut bytes);
            }
        }
        Ok((file, bytes))
    }

    /// The text before each block of `records`, by the block's first record, where that text is left out.
    async fn lead_ins(&self, records: &[RecordId], taken: &Records) -> Result<BTreeMap<RecordId, Vec<u8>>, Failure> {
        let spans: Vec<_> = {
            let index = &self.state().index;
            let span = |block: usize| {
                let (this, file) = (&index.blocks[block], &index.files[index.blocks[block].file as usize]);
                let before = &index.blocks[file.blocks[file.blocks.binary_search(&block).ok()?.checked_sub(1)?]];
                let start = this.span.start.saturating_sub(LEAD_IN_BYTES).max(file.member.span.start);
                let span = Span { start, end: this.span.start, ..file.member.span };
                (!taken.contains(before.records().end - 1)).then_some((this.first_record, span))
            };
            index.blocks_holding(&records.iter().collect()).into_iter().filter_map(span).collect()
        };
        let read = spans.into_iter().map(async |(first, span)| Ok::<_, Failure>((first, self.host.read(span).await?)));
        Ok(try_join_all(read).await?.into_iter().collect())
    }
}

fn pass_over_left_out(reading: &Reading, taken: &Records, redactor: &mut Redactor) {
    let Reading { entry, parsed, .. } = reading;
    let earlier = (entry.block.first_record..entry.record()).rev().take(LEAD_IN_RECORDS);
    let left_out = earlier.take_while(|record| !taken.contains(*record)).count();
    parsed.records[entry.at - left_out..entry.at]
        .iter()
        .for_each(|record| redactor.pass_over(parsed.text(record), parsed.grammar()));
}

fn write_start(reading: &Reading, output: &mut Vec<u8>) {
    let written = reading.record.header.stamp.filter(|_| !reading.file().is_extract()).map(|stamp| stamp.micros);
    extract::write_start(reading.state.index.time(reading.entry), reading.written_offset(), written, output);
}

impl State {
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
            // Reading a block costs a little, even for one record.
            bytes += share_of(block, 1) + if is_same { 0 } else { block.span.len() / 8 };
            is_same || (block.file == before.file && bytes < PARSED_BYTES)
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
