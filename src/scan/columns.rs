//! The values of some fields for some records, for stats and sorting.

use serde::{Deserialize, Serialize};

use crate::api::Unit;
use crate::hash::{HashedMap, hash_bytes};
use crate::parse::value::parse_with_unit;
use crate::query::names::Name;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wanted {
    pub name: Name,
    pub as_quantity: bool,
}

/// One entry for each record, in `codes` or in `quantities`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Column {
    pub labels: Labels,
    pub codes: Vec<u32>,
    /// NaN for a value that is no number or duration, and infinity for none.
    pub quantities: Vec<f64>,
    pub has_durations: bool,
}

/// Different values, each with a code from 1. Code 0 means no value.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Labels {
    pub list: Vec<String>,
    #[serde(skip)]
    codes: HashedMap<u32>,
}

impl Column {
    pub fn push(&mut self, value: Option<&[u8]>, as_quantity: bool) {
        if as_quantity {
            let quantity = value.map(parse_with_unit);
            self.has_durations |= matches!(quantity, Some(Some((_, Unit::Seconds))));
            self.quantities
                .push(quantity.map_or(f64::INFINITY, |quantity| quantity.map_or(f64::NAN, |(value, _)| value)));
        } else {
            self.codes.push(value.map_or(0, |value| self.labels.code(value)));
        }
    }
}

impl Labels {
    pub fn code(&mut self, value: &[u8]) -> u32 {
        *self.codes.entry(hash_bytes(0, value)).or_insert_with(|| {
            self.list.push(String::from_utf8_lossy(value).into_owned());
            self.list.len() as u32
        })
    }

    pub fn get(&self, code: u32) -> Option<&str> {
        self.list.get(code.checked_sub(1)? as usize).map(String::as_str)
    }

    /// Takes in another's values, and returns the new code for each of its codes.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        std::iter::once(0).chain(other.list.iter().map(|label| self.code(label.as_bytes()))).collect()
    }
}
