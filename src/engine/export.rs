//! The view, or part of it, as a file's worth of text, a page at a time.

use std::ops::Range;

use roaring::RoaringBitmap;

use super::rows::value_of;
use super::script::log_record;
use super::text::Reading;
use super::{Engine, Host, State};
use crate::api::{ExportForm, ExportPage, Failure, Level, Part, Span};
use crate::export::csv;
use crate::index::{Block, Order, RecordId};
use crate::parse::stamp::format_utc;
use crate::query::names::Name;
use crate::sorting::Arrange;

/// Roughly how much of the log goes into a page: where it is only copied, and where it must be parsed.
const COPIED_BYTES: u64 = 16 << 20;
pub(super) const PARSED_BYTES: u64 = 2 << 20;
/// Out of order, each page reads much of the log again, so there must be few.
const SHUFFLED_BYTES: u64 = 16 << 20;
const CSV_COLUMNS: [&str; 5] = ["file", "line", "time", "level", "caller"];

enum Portion {
    /// Whole blocks.
    Bytes(Span),
    Records(Vec<RecordId>),
}

/// Pieces of text that are written in one order and wanted in another, with a number that each carries along.
#[derive(Default)]
pub(super) struct Pieces {
    pub bytes: Vec<u8>,
    keys: Vec<(u32, Range<usize>)>,
}

impl Pieces {
    /// Ends a piece with what was added to `bytes` since the last.
    pub fn end(&mut self, key: u32) {
        self.keys.push((key, self.keys.last().map_or(0, |last| last.1.end)..self.bytes.len()));
    }

    pub fn by_key(&mut self) -> impl Iterator<Item = (u32, &[u8])> {
        self.keys.arrange_by_key(|(key, _)| *key);
        self.keys.iter().map(|(key, range)| (*key, &self.bytes[range.clone()]))
    }
}

impl<H: Host> Engine<H> {
    pub(super) async fn export(&self, part: Part, form: ExportForm, skip: u32) -> Result<ExportPage, Failure> {
        self.until_current(async || {
            let (portions, end, total) = self.state().export_page(part, form, skip);
            let is_as_written = self.state().wanted(part).0.is_as_written();
            let mut bytes = Vec::new();
            let columns = self.state().csv_columns();
            if form == ExportForm::Csv && skip == 0 {
                csv::write_row(columns.iter().map(String::as_str).chain(["message"]), &mut bytes);
            }
            let columns: Vec<_> = columns.iter().map(|column| Name::parse(column)).collect();
            for portion in portions {
                match portion {
                    Portion::Bytes(span) if bytes.is_empty() => bytes = self.host.read(span).await?,
                    Portion::Bytes(span) => bytes.extend(self.host.read(span).await?),
                    Portion::Records(records) => {
                        let mut pieces = Pieces::default();
                        let write = |at, reading: Reading| match form {
                            ExportForm::Original => {
                                write_original(&reading, (!is_as_written).then_some(at as u32), &mut pieces)
                            }
                            ExportForm::JsonLines => write_json(reading, at as u32, &mut pieces),
                            ExportForm::Csv => write_csv(reading, &columns, at as u32, &mut pieces),
                        };
                        self.read_records(&records, write).await?;
                        for (_, piece) in pieces.by_key() {
                            end_line(&mut bytes);
                            bytes.extend_from_slice(piece);
                        }
                    }
                }
            }
            let next = Some(end).filter(|end| *end < total);
            if next.is_some() {
                end_line(&mut bytes);
            }
            Ok(ExportPage { bytes, next, total })
        })
        .await
    }
}

/// A file's last line may have no end, and another file's can follow it.
pub(super) fn end_line(bytes: &mut Vec<u8>) {
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
}

/// Without a `key`, the lines keep their order in the file, also where records interleave.
fn write_original(reading: &Reading, key: Option<u32>, pieces: &mut Pieces) {
    for (number, line) in reading.parsed.original(reading.record) {
        pieces.bytes.extend_from_slice(line);
        pieces.end(key.unwrap_or(reading.entry.block.first_line + number));
    }
}

fn write_json(reading: Reading, key: u32, pieces: &mut Pieces) {
    serde_json::to_writer(&mut pieces.bytes, &log_record(reading)).expect("a record is plain data");
    pieces.bytes.push(b'\n');
    pieces.end(key);
}

fn write_csv(mut reading: Reading, columns: &[Name], key: u32, pieces: &mut Pieces) {
    let level = reading.state.index.kinds.facts(reading.entry.kind()).level;
    let cell = |name: &Name| match name.key.as_str() {
        "level" if !name.own && level == Level::None => None,
        "time" if !name.own => reading.state.index.time(reading.entry).map(format_utc),
        _ => value_of(&mut reading, name),
    };
    let cells: Vec<_> = columns.iter().map(cell).collect();
    let message = String::from_utf8_lossy(reading.parsed.message(reading.record));
    csv::write_row(cells.iter().map(|cell| cell.as_deref().unwrap_or_default()).chain([&*message]), &mut pieces.bytes);
    pieces.end(key);
}

/// What `count` of a block's records take up, on average.
pub(super) fn share_of(block: &Block, count: u64) -> u64 {
    (block.span.len() * count).div_ceil(block.records().len() as u64)
}

impl State {
    /// The order of a part's records, and their positions in it.
    pub(super) fn wanted(&self, part: Part) -> (&Order, RoaringBitmap) {
        let view = &self.view;
        if part == Part::Log {
            return (&view.timeline, view.timeline.all.clone());
        }
        let mut positions = &view.passing | &view.shown;
        if let Part::Between(one, other) = part {
            let [one, other] = [one, other].map(|place| self.position_of(place).unwrap_or(0));
            positions.remove_range(..one.min(other));
            positions.remove_range(view.shown.range(one.max(other) + 1..).next().unwrap_or(u32::MAX)..);
        }
        (view.order(), positions)
    }

    fn csv_columns(&self) -> Vec<String> {
        let own = self.view.spec.columns.iter().map(String::as_str).filter(|column| !CSV_COLUMNS.contains(column));
        CSV_COLUMNS.into_iter().chain(own).map(str::to_owned).collect()
    }

    /// What the page holds, how many records are done after it, and how many there are in all.
    fn export_page(&self, part: Part, form: ExportForm, skip: u32) -> (Vec<Portion>, u32, u32) {
        let (order, positions) = self.wanted(part);
        let total = positions.len() as u32;
        let Some(first) = positions.select(skip) else { return (Vec::new(), total, total) };
        if !order.is_as_written() {
            let (mut entry_of, mut bytes) = (self.index.cursor(), 0);
            let records = positions.range(first..).map(|position| order.record_at(position));
            let fits = |record: &RecordId| {
                let before = bytes;
                bytes += share_of(entry_of(*record).block, 1);
                before < SHUFFLED_BYTES
            };
            let records: Vec<_> = records.take_while(fits).collect();
            let end = skip + records.len() as u32;
            return (vec![Portion::Records(records)], end, total);
        }

        // A page ends with a block, since the lines of a block's records can interleave.
        let (mut portions, mut end, mut cost, mut next) = (Vec::new(), skip, 0, Some(first));
        while let Some(first) = next.filter(|_| cost < COPIED_BYTES) {
            let block = &self.index.blocks[self.index.block_of(first)];
            let records = first..block.records().end;
            let count = positions.range_cardinality(records.clone());
            let is_copied = form == ExportForm::Original
                && count == block.records().len() as u64
                && !self.index.files[block.file as usize].is_extract();
            match portions.last_mut() {
                Some(Portion::Bytes(span)) if is_copied && span.end == block.span.start => span.end = block.span.end,
                _ if is_copied => portions.push(Portion::Bytes(self.index.span_of(block))),
                Some(Portion::Records(earlier)) => earlier.extend(positions.range(records.clone())),
                _ => portions.push(Portion::Records(positions.range(records.clone()).collect())),
            }
            cost +=
                block.span.len() + if is_copied { 0 } else { share_of(block, count) * (COPIED_BYTES / PARSED_BYTES) };
            end += count as u32;
            next = positions.range(records.end..).next();
        }
        (portions, end, total)
    }
}
