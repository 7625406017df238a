//! Sums up numbers and durations, in pieces that can be merged.

use serde::{Deserialize, Serialize};
use sketches_ddsketch::{Config, DDSketch};

/// Percentiles are exact up to this many values, and within half a percent above.
const EXACT_VALUES: usize = 10_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Quantities {
    pub count: u32,
    pub sum: f64,
    pub range: Option<(f64, f64)>,
    few: Vec<f64>,
    many: Option<Box<DDSketch>>,
}

impl Quantities {
    pub fn add(&mut self, value: f64) {
        self.widen(1, value, (value, value));
        self.few.push(value);
        self.spill_if_many();
    }

    pub fn merge(&mut self, other: Self) {
        let Some(range) = other.range else { return };
        self.widen(other.count, other.sum, range);
        self.few.extend(other.few);
        match (&mut self.many, other.many) {
            (Some(many), Some(more)) => many.merge(&more).expect("all sketches have one configuration"),
            (many, more) => *many = many.take().or(more),
        }
        self.spill_if_many();
    }

    /// The least value that at least this share of the values do not exceed.
    pub fn quantile(&mut self, share: f64) -> Option<f64> {
        let (min, max) = self.range?;
        let rank = ((share * f64::from(self.count) - 1e-9).ceil() as usize).max(1) - 1;
        let Some(many) = &self.many else { return Some(*self.few.select_nth_unstable_by(rank, f64::total_cmp).1) };
        let estimate = many.quantile(((rank as f64 + 0.5) / f64::from(self.count - 1)).min(1.0));
        Some(estimate.ok()??.clamp(min, max))
    }

    fn widen(&mut self, count: u32, sum: f64, (low, high): (f64, f64)) {
        (self.count, self.sum) = (self.count + count, self.sum + sum);
        self.range = Some(self.range.map_or((low, high), |(min, max)| (min.min(low), max.max(high))));
    }

    fn spill_if_many(&mut self) {
        if self.count as usize > EXACT_VALUES {
            let many = self.many.get_or_insert_with(|| Box::new(DDSketch::new(Config::new(0.005, 1 << 15, 1e-12))));
            self.few.drain(..).for_each(|value| many.add(value));
        }
    }
}

impl std::fmt::Debug for Quantities {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} values", self.count)
    }
}
