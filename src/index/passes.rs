//! Passes over millions of records, a block at a time.
//!
//! Browsers optimise a function between calls, never in the middle of a loop, so each block is a call of its own.

use super::{Block, Index, Records};
use crate::scan::Packed;

/// Some records of one block.
pub struct Picked<'a> {
    pub block: &'a Block,
    /// Their places in the block, in order.
    pub places: &'a [u32],
    pub kinds: &'a [u32],
}

#[derive(Default)]
struct Picker {
    /// 0, 1, 2 and so on.
    every_place: Vec<u32>,
    places: Vec<u32>,
    kinds: Vec<u32>,
}

impl Index {
    pub fn for_each_block(&self, records: &Records, visit: &mut dyn FnMut(Picked)) {
        let mut picker = Picker::default();
        for block in self.blocks_holding(records) {
            visit(picker.pick(&self.blocks[block], records));
        }
    }

    /// How many of `records` there are of each kind.
    #[inline(never)]
    pub fn count_by_kind(&self, records: &Records) -> Vec<u32> {
        let all = self.kinds.counts();
        let rest = (records.len() > self.all.len() / 2 && records.is_subset(&self.all)).then(|| &self.all - records);
        let mut counts = vec![0; all.len()];
        self.for_each_block(rest.as_ref().unwrap_or(records), &mut |picked| {
            let counts = counts.as_mut_slice();
            picked.kinds.iter().for_each(|&kind| counts[kind as usize] += 1);
        });
        if rest.is_some() {
            counts.iter_mut().zip(all).for_each(|(count, all)| *count = all - *count);
        }
        counts
    }

    /// The records of `among` whose kind `passes`.
    pub fn of_kinds(&self, among: &Records, passes: &[bool]) -> Records {
        match passes.iter().filter(|passes| **passes).count() {
            0 => Records::new(),
            all if all == passes.len() => among.clone(),
            _ => {
                let table = [passes, &vec![false; Packed::TABLE_PADDING]].concat();
                self.filter(among, &mut |block, bits| block.kinds.look_up(&table, bits))
            }
        }
    }

    /// The records of `among` whose bit `test` sets, counting from the lowest of the block's first byte. It goes through
    /// whole blocks, which is quicker than picking.
    #[inline(never)]
    pub fn filter(&self, among: &Records, test: &mut dyn FnMut(&Block, &mut [u8])) -> Records {
        let blocks = self.blocks_holding(among);
        let Some((&first, &last)) = blocks.first().zip(blocks.last()) else { return Records::new() };
        let base = self.blocks[first].first_record / 64;
        let mut words = vec![[0; 8]; (self.blocks[last].records().end.div_ceil(64) + 1 - base) as usize];
        let mut of_block = Vec::new();
        for block in blocks.into_iter().map(|block| &self.blocks[block]) {
            of_block.clear();
            of_block.resize(block.kinds.count().div_ceil(64), [0; 8]);
            test(block, of_block.as_flattened_mut());
            append_bits(&mut words[(block.first_record / 64 - base) as usize..], block.first_record % 64, &of_block);
        }
        Records::from_lsb0_bytes(64 * base, words.as_flattened()) & among
    }
}

/// At most `count` of `numbers`, at equal steps.
pub fn even_sample(numbers: &Records, count: u64) -> impl Iterator<Item = u32> {
    let stride = (numbers.len() / count) as u32;
    (stride..).step_by(stride as usize + 1).map_while(|rank| numbers.select(rank))
}

/// Puts `bits` after the `kept` lowest of `words`, which has no others set.
#[inline(never)]
fn append_bits(words: &mut [[u8; 8]], kept: u32, bits: &[[u8; 8]]) {
    let mut carried = u64::from_le_bytes(words[0]);
    for (word, bits) in words.iter_mut().zip(bits.iter().map(|bits| u64::from_le_bytes(*bits))) {
        (*word, carried) = ((carried | bits << kept).to_le_bytes(), bits.unbounded_shr(64 - kept));
    }
    words[bits.len()] = carried.to_le_bytes();
}

impl Picker {
    #[inline(never)]
    fn pick<'a>(&'a mut self, block: &'a Block, records: &Records) -> Picked<'a> {
        let count = block.kinds.count();
        if self.every_place.len() < count {
            self.every_place = (0..count as u32).collect();
            (self.places, self.kinds) = (vec![0; count], vec![0; count]);
        }
        if records.contains_range(block.records()) {
            block.kinds.zip(self.kinds.iter_mut(), |kind, place| *place = kind as u32);
            return Picked { block, places: &self.every_place[..count], kinds: &self.kinds[..count] };
        }
        // In roaring 0.12 this skips a run of 65,536, which no block is long enough to hold.
        const { assert!(crate::parse::MAX_OPEN_RECORDS < 1 << 16) };
        let places = records.range(block.records()).next_many(&mut self.places);
        for (place, kind) in places.iter_mut().zip(&mut self.kinds) {
            *place -= block.first_record;
            *kind = block.kinds.get(*place as usize) as u32;
        }
        Picked { block, kinds: &self.kinds[..places.len()], places }
    }
}
