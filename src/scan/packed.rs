//! A column of numbers in as few bytes each as their range needs.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Packed {
    min: i64,
    max: i64,
    length: u32,
    width: u8,
    #[serde(with = "serde_bytes")]
    bytes: Box<[u8]>,
}

impl Packed {
    pub const TABLE_PADDING: usize = 1 << 16;

    pub fn new(values: &[i64]) -> Self {
        let first = values.first().copied().unwrap_or_default();
        let (min, max) = values.iter().fold((first, first), |(min, max), &value| (min.min(value), max.max(value)));
        fn pack<const WIDTH: usize>(values: &[i64], min: i64) -> (u8, Box<[u8]>) {
            let mut bytes = vec![0; WIDTH * values.len()];
            for (place, value) in bytes.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
                place.copy_from_slice(&(value - min).to_le_bytes()[..WIDTH]);
            }
            (WIDTH as u8, bytes.into())
        }
        let (width, bytes) = match max - min {
            0 => (0, Box::default()),
            1..0x100 => pack::<1>(values, min),
            0x100..0x1_0000 => pack::<2>(values, min),
            0x1_0000..0x1_0000_0000 => pack::<4>(values, min),
            _ => pack::<8>(values, min),
        };
        Self { min, max, length: values.len() as u32, width, bytes }
    }

    pub fn count(&self) -> usize {
        self.length as usize
    }

    /// The least and the greatest.
    pub fn bounds(&self) -> (i64, i64) {
        (self.min, self.max)
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> i64 {
        self.min
            + match self.width {
                0 => 0,
                1 => widen::<1>(&self.bytes.as_chunks().0[at]),
                2 => widen::<2>(&self.bytes.as_chunks().0[at]),
                4 => widen::<4>(&self.bytes.as_chunks().0[at]),
                _ => widen::<8>(&self.bytes.as_chunks().0[at]),
            }
    }

    /// The same numbers, each with `step` added.
    pub fn shifted(self, step: i64) -> Self {
        Self { min: self.min + step, max: self.max + step, ..self }
    }

    /// Hands `take` each number with its item of `others`. The width is settled once, outside the loop.
    #[inline(always)]
    pub fn zip<T>(&self, others: impl Iterator<Item = T>, mut take: impl FnMut(i64, T)) {
        #[inline(always)]
        fn of_width<const WIDTH: usize>(packed: &Packed) -> impl Iterator<Item = i64> {
            let min = packed.min;
            packed.bytes.as_chunks::<WIDTH>().0.iter().map(move |bytes| min + widen(bytes))
        }
        let take = |(value, other)| take(value, other);
        match self.width {
            0 => std::iter::repeat_n(self.min, self.count()).zip(others).for_each(take),
            1 => of_width::<1>(self).zip(others).for_each(take),
            2 => of_width::<2>(self).zip(others).for_each(take),
            4 => of_width::<4>(self).zip(others).for_each(take),
            _ => of_width::<8>(self).zip(others).for_each(take),
        }
    }

    /// Sets the bit in each number's place to the table's entry for it. The table goes on for [`Self::TABLE_PADDING`]
    /// entries past the greatest number.
    #[inline(never)]
    pub fn look_up(&self, table: &[bool], bits: &mut [u8]) {
        /// Eight at a time and with no check of bounds. Returns how many it did.
        fn by_eights<const WIDTH: usize>(packed: &Packed, table: &[bool], bits: &mut [u8]) -> usize {
            let table = &table[packed.min as usize..][..Packed::TABLE_PADDING];
            let eights = packed.bytes.as_chunks::<WIDTH>().0.as_chunks::<8>().0;
            for (eight, byte) in eights.iter().zip(bits) {
                *byte = (0..8).fold(0, |byte, at| byte | u32::from(table[widen(&eight[at]) as usize]) << at) as u8;
            }
            8 * eights.len()
        }
        let done = match self.width {
            1 => by_eights::<1>(self, table, bits),
            2 => by_eights::<2>(self, table, bits),
            _ => 0,
        };
        (done..self.count()).for_each(|at| bits[at / 8] |= u8::from(table[self.get(at) as usize]) << (at % 8));
    }

    #[inline(never)]
    pub fn unpack(&self, values: &mut Vec<i64>) {
        values.resize(self.count(), 0);
        self.zip(values.iter_mut(), |value, place| *place = value);
    }
}

#[inline(always)]
fn widen<const WIDTH: usize>(bytes: &[u8; WIDTH]) -> i64 {
    let mut wide = [0; 8];
    wide[..WIDTH].copy_from_slice(bytes);
    i64::from_le_bytes(wide)
}

/// Each record's first line, counted from 0 in its block. It is kept less the record's own number, which leaves 0 until
/// a record has several lines.
#[derive(Debug, Serialize, Deserialize)]
pub struct FirstLines(Packed);

impl FirstLines {
    pub fn new(lines: impl Iterator<Item = u32>) -> Self {
        Self(Packed::new(&Vec::from_iter((0..).zip(lines).map(|(at, line)| i64::from(line) - at))))
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> u32 {
        (self.0.get(at) + at as i64) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looking_up_agrees_with_the_table_at_every_width() {
        let mut random = fastrand::Rng::with_seed(1);
        let table: Vec<bool> = (0..100_000 + Packed::TABLE_PADDING).map(|_| random.bool()).collect();
        for (range, count) in [1, 200, 60_000, 90_000].into_iter().flat_map(|range| [(range, 5), (range, 77)]) {
            let values: Vec<i64> = (0..count).map(|_| 9000 + random.i64(0..range)).collect();
            let mut bits = [0; 10];
            Packed::new(&values).look_up(&table, &mut bits);
            let expected = values.iter().map(|&value| table[value as usize]).chain(std::iter::repeat(false));
            assert!((0..80).map(|at| bits[at / 8] >> (at % 8) & 1 == 1).eq(expected.take(80)));
        }
    }
}
