//! The view, or part of it, as a file's worth of text, a page at a time.

use std::ops::Range;

use roaring::RoaringBitmap;

use super::fetch::{FETCHED_BYTES, cost_of, share_of};
use super::{Engine, Host, State};
use crate::api::{ExportForm, ExportPage, Failure, Level, Part, Span};
use crate::export::csv;
use crate::index::{Entry, Order, RecordId};
use crate::query::names::{Indexed, Name};
use crate::scan::{Fetch, Fetched};
use crate::sorting::Arrange;

/// Out of order, each page reads much of the log again, so there must be few.
const SHUFFLED_BYTES: u64 = 32 << 20;
const CSV_COLUMNS: [&str; 5] = ["file", "line", "time", "level", "caller"];

/// What a page holds.
#[derive(Default)]
struct Portion {
    /// Runs of whole blocks that are only copied, each with its first record.
    copied: Vec<(RecordId, Span)>,
    fetched: Vec<RecordId>,
    /// How many records that is.
    count: u32,
}

/// Pieces of text that are written in one order and wanted in another, with a key that each carries along.
#[derive(Default)]
pub(super) struct Pieces {
    pub bytes: Vec<u8>,
    keys: Vec<(Key, Range<usize>)>,
}

/// A place among records, then among lines.
type Key = (u32, u32);

impl Pieces {
    /// Ends a piece with what was added to `bytes` since the last.
    pub fn end(&mut self, key: Key) {
        self.keys.push((key, self.keys.last().map_or(0, |last| last.1.end)..self.bytes.len()));
    }

    pub fn by_key(&mut self) -> impl Iterator<Item = (Key, &[u8])> {
        self.keys.arrange_by_key(|(key, _)| *key);
        self.keys.iter().map(|(key, range)| (*key, &self.bytes[range.clone()]))
    }
}

impl<H: Host> Engine<H> {
    pub(super) async fn export(&self, part: Part, form: ExportForm, skip: u32) -> Result<ExportPage, Failure> {
        self.until_current(async || {
            let (Portion { copied, fetched, count }, total, is_as_written) = self.state().export_page(part, form, skip);
            let (mut bytes, mut pieces, columns) = (Vec::new(), Pieces::default(), self.state().csv_columns());
            if form == ExportForm::Csv && skip == 0 {
                csv::write_row(columns.iter().map(String::as_str).chain(["message"]), &mut bytes);
            }
            let columns: Vec<_> = columns.iter().map(|column| Name::parse(column)).collect();
            let what = match form {
                ExportForm::Original => Fetch::Lines,
                ExportForm::JsonLines => Fetch::Record,
                ExportForm::Csv => {
                    Fetch::Cells(columns.iter().filter(|name| name.indexed().is_none()).cloned().collect())
                }
            };
            let mut write = |state: &State, at: usize, entry: Entry, fetched: Fetched| {
                match form {
                    // The lines keep their order in the file, also where records interleave.
                    ExportForm::Original if is_as_written => {
                        return fetched.physical().for_each(|line| {
                            pieces.bytes.extend_from_slice(line.bytes);
                            pieces.end((entry.block.first_record, line.number));
                        });
                    }
                    ExportForm::Original => pieces.bytes.extend(fetched.text),
                    ExportForm::JsonLines => {
                        serde_json::to_writer(&mut pieces.bytes, &state.log_record(entry, fetched))
                            .map(|()| pieces.bytes.push(b'\n'))
                            .expect("a record is plain data")
                    }
                    ExportForm::Csv => state.write_csv(entry, &fetched, &columns, &mut pieces.bytes),
                }
                pieces.end((at as u32, 0));
            };
            self.fetch(&fetched, what, &mut write).await?;
            for (first, span) in copied {
                append(&mut pieces.bytes, self.host.read(span).await?);
                pieces.end((first, 0));
            }
            if pieces.keys.len() == 1 {
                append(&mut bytes, pieces.bytes);
            } else {
                for (_, piece) in pieces.by_key() {
                    end_line(&mut bytes);
                    bytes.extend_from_slice(piece);
                }
            }
            let next = Some(skip + count).filter(|end| *end < total);
            if next.is_some() {
                end_line(&mut bytes);
            }
            Ok(ExportPage { bytes, next, total })
        })
        .await
    }
}

/// A page of the whole log is one piece, which this does not copy.
fn append(bytes: &mut Vec<u8>, more: Vec<u8>) {
    if bytes.is_empty() { *bytes = more } else { bytes.extend(more) }
}

/// A file's last line may have no end, and another file's can follow it.
pub(super) fn end_line(bytes: &mut Vec<u8>) {
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
}

impl State {
    /// The order of a part's records, and their positions in it.
    pub(super) fn wanted(&self, part: Part) -> (&Order, RoaringBitmap) {
        let view = &self.view;
        if part == Part::Log {
            return (&view.timeline, view.timeline.all.clone());
        }
        let mut positions = &*view.passing | &*view.shown;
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

    fn write_csv(&self, entry: Entry, fetched: &Fetched, columns: &[Name], output: &mut Vec<u8>) {
        let cell = |name: &Name| match name.indexed() {
            Some(Indexed::Level) if self.index.kinds.facts(entry.kind()).level == Level::None => None,
            Some(field) => self.indexed_value(entry, field),
            None => fetched.fields.iter().find(|field| field.0 == *name).map(|field| field.1.clone()),
        };
        let (cells, message): (Vec<_>, _) =
            (columns.iter().map(cell).collect(), String::from_utf8_lossy(&fetched.text));
        csv::write_row(cells.iter().map(|cell| cell.as_deref().unwrap_or_default()).chain([&*message]), output);
    }

    /// The page after `skip` records, how many there are in all, and whether they are in the order of writing.
    fn export_page(&self, part: Part, form: ExportForm, skip: u32) -> (Portion, u32, bool) {
        let (order, positions) = self.wanted(part);
        let (mut page, mut cost, mut next) = (Portion::default(), 0, positions.select(skip));
        if let Some(first) = next.take_if(|_| !order.is_as_written()) {
            let mut entry_of = self.index.cursor();
            let fits = |record: &RecordId| {
                let before = cost;
                cost += share_of(entry_of(*record).block, 1);
                before < SHUFFLED_BYTES
            };
            page.fetched =
                positions.range(first..).map(|position| order.record_at(position)).take_while(fits).collect();
            page.count = page.fetched.len() as u32;
        }
        // A page ends with a block, since the lines of a block's records can interleave.
        while let Some(first) = next.filter(|_| cost < FETCHED_BYTES) {
            let block = &self.index.blocks[self.index.block_of(first)];
            let records = first..block.records().end;
            let count = positions.range_cardinality(records.clone());
            let is_copied = form == ExportForm::Original
                && count == block.records().len() as u64
                && !self.index.files[block.file as usize].is_extract();
            match page.copied.last_mut() {
                Some((_, span)) if is_copied && span.end == block.span.start => span.end = block.span.end,
                _ if is_copied => page.copied.push((first, self.index.span_of(block))),
                _ => page.fetched.extend(positions.range(records.clone())),
            }
            cost += cost_of(block, count);
            page.count += count as u32;
            next = positions.range(records.end..).next();
        }
        (page, positions.len() as u32, order.is_as_written())
    }
}
