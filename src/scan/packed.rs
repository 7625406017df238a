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
    pub fn new(values: &[i64]) -> Self {
        let first = values.first().copied().unwrap_or_default();
        let (min, max) = values.iter().fold((first, first), |(min, max), &value| (min.min(value), max.max(value)));
        fn pack<const WIDTH: usize>(values: &[i64], min: i64) -> (u8, Box<[u8]>) {
            let narrow = |value: &i64| *(value - min).to_le_bytes().first_chunk::<WIDTH>().unwrap_or(&[0; WIDTH]);
            (WIDTH as u8, values.iter().map(narrow).collect::<Vec<_>>().into_flattened().into())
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

    pub fn unpack(&self, values: &mut Vec<i64>) {
        fn extend<const WIDTH: usize>(packed: &Packed, values: &mut Vec<i64>) {
            values.extend(packed.bytes.as_chunks::<WIDTH>().0.iter().map(|bytes| packed.min + widen(bytes)));
        }
        values.clear();
        match self.width {
            0 => values.resize(self.count(), self.min),
            1 => extend::<1>(self, values),
            2 => extend::<2>(self, values),
            4 => extend::<4>(self, values),
            _ => extend::<8>(self, values),
        }
    }
}

#[inline(always)]
fn widen<const WIDTH: usize>(bytes: &[u8; WIDTH]) -> i64 {
    let mut wide = [0; 8];
    wide[..WIDTH].copy_from_slice(bytes);
    i64::from_le_bytes(wide)
}
