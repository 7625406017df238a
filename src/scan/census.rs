//! Counts the values of all fields of some records.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::columns::Labels;
use super::quantities::Quantities;
use crate::api::Unit;
use crate::hash::{HashedMap, hash_bytes};
use crate::parse::Field;
use crate::parse::value::parse_with_unit;
use crate::query::names::Name;

pub const MAX_FIELDS: usize = 2000;
/// A field with more different values, or more text in them, has no list of values.
pub const MAX_VALUES: usize = 20_000;
pub const MAX_VALUE_BYTES: usize = 2 << 20;

/// Where the bins of a distribution meet: 1, 2 and 5 times each power of ten.
pub static BIN_EDGES: LazyLock<Vec<f64>> = LazyLock::new(|| {
    let edge = |power: i32, digit: f64| if power < 0 { digit / 10f64.powi(-power) } else { digit * 10f64.powi(power) };
    (-9..19).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| edge(power, digit))).collect()
});

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Census {
    pub fields: Vec<FieldCensus>,
    pub has_more_fields: bool,
    #[serde(skip)]
    places: HashedMap<Option<usize>>,
    #[serde(skip)]
    records: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct FieldCensus {
    pub name: Name,
    pub count: u32,
    /// `None` once there are too many.
    pub values: Option<Values>,
    /// `None` once a value is neither a number nor a duration.
    pub numbers: Option<Numbers>,
    #[serde(skip)]
    last_record: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Values {
    pub labels: Labels,
    /// One for each label.
    pub counts: Vec<u32>,
    bytes: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Numbers {
    pub all: Quantities,
    pub has_durations: bool,
    /// Bin `n` ends at edge `n`.
    pub bins: Vec<u32>,
}

impl Census {
    pub fn add(&mut self, fields: &[Field]) {
        self.records += 1;
        let all_shared: Vec<Field> = fields.iter().filter(|field| !field.own).copied().collect();
        // In the order in which a query looks, so that the value counted is the one that it finds.
        for field in [false, true].into_iter().flat_map(|own| fields.iter().rev().filter(move |field| field.own == own))
        {
            let is_shadowed = field.own && all_shared.iter().any(|shared| shared.name == field.name);
            let key = hash_bytes(u64::from(is_shadowed) << 32, field.name);
            let place = match self.places.get(&key) {
                Some(&place) => place,
                None if self.has_more_fields => None,
                None => {
                    let place = self.place_of(Name::of(field, &all_shared));
                    *self.places.entry(key).or_insert(place)
                }
            };
            if let Some(census) =
                place.map(|place| &mut self.fields[place]).filter(|census| census.last_record != self.records)
            {
                census.last_record = self.records;
                census.add(field.value);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        for more in other.fields {
            let Some(census) = self.place_of(more.name).map(|place| &mut self.fields[place]) else { continue };
            census.count += more.count;
            census.values = census.values.take().zip(more.values).and_then(|(mut values, more)| {
                let all_fit =
                    more.labels.list.iter().zip(more.counts).all(|(label, count)| values.add(label.as_bytes(), count));
                all_fit.then_some(values)
            });
            census.numbers = census.numbers.take().zip(more.numbers).map(|(mut numbers, more)| {
                numbers.all.merge(more.all);
                numbers.has_durations |= more.has_durations;
                numbers.bins.iter_mut().zip(more.bins).for_each(|(bin, more)| *bin += more);
                numbers
            });
        }
        self.has_more_fields |= other.has_more_fields;
    }

    fn place_of(&mut self, name: Name) -> Option<usize> {
        let known = self.fields.iter().position(|census| census.name == name);
        self.has_more_fields |= known.is_none() && self.fields.len() == MAX_FIELDS;
        if known.is_some() || self.fields.len() == MAX_FIELDS {
            return known;
        }
        let numbers = Numbers { all: Quantities::default(), has_durations: false, bins: vec![0; BIN_EDGES.len() + 1] };
        self.fields.push(FieldCensus {
            name,
            count: 0,
            values: Some(Values::default()),
            numbers: Some(numbers),
            last_record: 0,
        });
        Some(self.fields.len() - 1)
    }
}

impl FieldCensus {
    fn add(&mut self, value: &[u8]) {
        self.count += 1;
        self.values.take_if(|values| !values.add(value, 1));
        self.numbers.take_if(|numbers| {
            let Some((quantity, unit)) = parse_with_unit(value) else { return true };
            numbers.all.add(quantity);
            numbers.has_durations |= unit == Unit::Seconds;
            numbers.bins[BIN_EDGES.partition_point(|&edge| edge <= quantity)] += 1;
            false
        });
    }
}

impl Values {
    /// Returns whether they still fit.
    fn add(&mut self, value: &[u8], count: u32) -> bool {
        match self.counts.get_mut(self.labels.code(value) as usize - 1) {
            Some(known) => *known += count,
            None => {
                self.counts.push(count);
                self.bytes += value.len();
            }
        }
        self.counts.len() <= MAX_VALUES && self.bytes <= MAX_VALUE_BYTES
    }
}
