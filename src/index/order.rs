//! The order in which records are listed.

use roaring::RoaringBitmap;

use super::{Index, RecordId, Records};

/// Maps records to positions, which rise in the order of listing but can have gaps.
#[derive(Default)]
pub struct Order {
    /// The positions of all its records.
    pub all: RoaringBitmap,
    /// `None` where each record's position is its number.
    shuffle: Option<Shuffle>,
}

struct Shuffle {
    records: Vec<RecordId>,
    positions: Vec<u32>,
}

impl Order {
    /// One file as it was written; several by time, and for equal times by file and line.
    pub fn of(index: &Index) -> Self {
        let files: Vec<_> = index.files.iter().filter(|file| file.included && file.records > 0).collect();
        if files.len() < 2 {
            return Self { all: index.included(), shuffle: None };
        }
        let mut times = vec![0; index.blocks.last().map_or(0, |block| block.records().end as usize)];
        let mut records = Vec::with_capacity(files.iter().map(|file| file.records as usize).sum());
        for block in files.into_iter().flat_map(|file| index.blocks_of(file)) {
            records.extend(block.records());
            block.entries().for_each(|entry| times[entry.record() as usize] = index.nearest_time(entry));
        }
        records.sort_by_key(|&record| times[record as usize]);
        drop(times);
        Self::listing(records)
    }

    pub fn listing(records: Vec<RecordId>) -> Self {
        let mut positions = vec![u32::MAX; records.iter().max().map_or(0, |&last| last as usize + 1)];
        (0..).zip(&records).for_each(|(position, &record)| positions[record as usize] = position);
        let mut all = RoaringBitmap::new();
        all.insert_range(0..records.len() as u32);
        Self { all, shuffle: Some(Shuffle { records, positions }) }
    }

    pub fn is_as_written(&self) -> bool {
        self.shuffle.is_none()
    }

    #[inline]
    pub fn record_at(&self, position: u32) -> RecordId {
        self.shuffle.as_ref().map_or(position, |shuffle| shuffle.records[position as usize])
    }

    #[inline]
    pub fn position_of(&self, record: RecordId) -> Option<u32> {
        match &self.shuffle {
            Some(shuffle) => shuffle.positions.get(record as usize).copied().filter(|&position| position != u32::MAX),
            None => self.all.contains(record).then_some(record),
        }
    }

    pub fn positions(&self, records: &Records) -> RoaringBitmap {
        match &self.shuffle {
            Some(_) => bitmap_of(
                0..self.all.len() as u32,
                records.iter().filter_map(|record| Some((self.position_of(record)?, true))),
            ),
            None => records & &self.all,
        }
    }
}

/// From numbers in any order, all within `range`, each with whether it belongs. Much faster than inserting them.
#[inline]
pub fn bitmap_of(range: std::ops::Range<u32>, numbers: impl Iterator<Item = (u32, bool)>) -> RoaringBitmap {
    let start = range.start & !7;
    let mut bytes = vec![0u8; (range.end - start).div_ceil(8) as usize];
    numbers.for_each(|(number, belongs)| bytes[((number - start) / 8) as usize] |= u8::from(belongs) << (number % 8));
    RoaringBitmap::from_lsb0_bytes(start, &bytes)
}
