//! The view, or part of it, as text.

use super::{Engine, Host, State};
use crate::api::{ExportPage, Failure, Place};
use crate::index::RecordId;

const PAGE_RECORDS: usize = 20_000;
/// Of blocks read for one page, which bounds it where records are long.
const PAGE_BYTES: u64 = 16 << 20;

impl<H: Host> Engine<H> {
    pub(super) async fn export(&self, between: Option<(Place, Place)>, skip: u32) -> Result<ExportPage, Failure> {
        let (records, total) = self.state().export_page(between, skip);
        let lines = self.read_records(&records, |_, reading| {
            let first = reading.entry.block.first_line;
            reading
                .parsed
                .original(reading.record)
                .map(|(number, line)| (first + number, line.to_vec()))
                .collect::<Vec<_>>()
        });
        let mut lines: Vec<_> = lines.await?.into_iter().flatten().collect();
        if self.state().view.order().is_as_written() {
            lines.sort_by_key(|(number, _)| *number);
        }
        let next = Some(skip + records.len() as u32).filter(|next| *next < total);
        let (mut bytes, count) = (Vec::new(), lines.len());
        for (at, (_, line)) in lines.into_iter().enumerate() {
            bytes.extend(&line);
            // A file's last line may have no end, and another file's can follow it.
            if !line.ends_with(b"\n") && (at + 1 < count || next.is_some()) {
                bytes.push(b'\n');
            }
        }
        Ok(ExportPage { bytes, next, total })
    }
}

impl State {
    /// The next records of an export, and how many it has in all. Collapsed repeats are part of it.
    fn export_page(&self, between: Option<(Place, Place)>, skip: u32) -> (Vec<RecordId>, u32) {
        let (view, order) = (&self.view, self.view.order());
        let mut positions = &view.passing | &view.shown;
        if let Some((one, other)) = between {
            let [one, other] = [one, other].map(|place| self.position_of(place).unwrap_or(0));
            positions.remove_range(..one.min(other));
            positions.remove_range(view.shown.range(one.max(other) + 1..).next().unwrap_or(u32::MAX)..);
        }
        let (mut records, mut bytes) = (Vec::new(), 0);
        let mut blocks = std::collections::BTreeSet::new();
        for position in positions.select(skip).into_iter().flat_map(|first| positions.range(first..)) {
            let record = order.record_at(position);
            let block = self.index.block_of(record);
            // A page of one file ends with a block, since the lines of a block's records can interleave.
            let is_new = blocks.insert(block);
            if (is_new || !order.is_as_written()) && (records.len() >= PAGE_RECORDS || bytes >= PAGE_BYTES) {
                break;
            }
            bytes += if is_new { self.index.blocks[block].span.len() } else { 0 };
            records.push(record);
        }
        (records, positions.len() as u32)
    }
}
