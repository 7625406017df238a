//! `| stats … by …`.

use std::rc::Rc;

use super::{Engine, Host};
use crate::api::{Failure, Table, TableRow, Unit};
use crate::hash::{HashedMap, mix};
use crate::index::Records;
use crate::query::names::Name;
use crate::query::{self, Aggregate, Measure, Stats};
use crate::scan::{Column, Labels, Quantities, Wanted};
use crate::sorting::Arrange;

const MAX_GROUPS: usize = 200_000;

impl<H: Host> Engine<H> {
    pub(super) async fn stats(&self, query: &str) -> Result<Rc<Table>, Failure> {
        self.until_current(async || {
            let (plan, stats) = self.state_mut().plan_with_stats(query)?;
            let stats = stats
                .ok_or_else(|| Failure::invalid("The query has no “| stats”, such as “| stats count by level”."))?;
            let records = self.select_planned(&plan).await?;
            self.recall(|state| &mut state.recent_tables, query, &records, self.tabulate(&records, stats)).await
        })
        .await
    }

    async fn tabulate(&self, records: &Records, stats: Stats) -> Result<Table, Failure> {
        let mut groups = Groups::new(stats);
        let of_kind: Option<Vec<_>> =
            groups.stats.by.iter().map(|name| name.indexed().filter(|field| field.is_of_kind())).collect();
        if let Some(fields) = of_kind.filter(|_| groups.measured.is_empty()) {
            let index = &self.state().index;
            let (kinds, counts): (Vec<u32>, Vec<u32>) =
                (0..).zip(index.count_by_kind(records)).filter(|(_, count)| *count > 0).unzip();
            let columns = fields.iter().map(|&field| {
                let mut column = Column::default();
                kinds.iter().for_each(|&kind| {
                    column.push(index.kinds.value(kind, field).as_ref().map(String::as_bytes), false)
                });
                column
            });
            groups.add(counts.into_iter(), columns.collect())?;
        } else {
            let wanted = |as_quantity| move |name: &Name| Wanted { name: name.clone(), as_quantity };
            let wanted: Vec<_> =
                groups.stats.by.iter().map(wanted(false)).chain(groups.measured.iter().map(wanted(true))).collect();
            self.gather(records, &wanted, "Counting", |these, columns| groups.add(these.iter().map(|_| 1), columns))
                .await?;
        }
        Ok(groups.into_table())
    }
}

struct Groups {
    stats: Stats,
    /// The different fields of the measures, and whether each has durations.
    measured: Vec<Name>,
    has_durations: Vec<bool>,
    labels: Labels,
    places: HashedMap<usize>,
    groups: Vec<Group>,
}

struct Group {
    keys: Vec<u32>,
    count: u32,
    /// For each measured field: the records that have it, and its numbers.
    values: Vec<(u32, Quantities)>,
}

impl Groups {
    fn new(stats: Stats) -> Self {
        let mut measured: Vec<Name> =
            stats.measures.iter().filter_map(|(_, measure)| measure.field().cloned()).collect();
        measured.sort();
        measured.dedup();
        let (labels, places, groups) = Default::default();
        Self { has_durations: vec![false; measured.len()], stats, measured, labels, places, groups }
    }

    /// `columns` has the keys, then the measured fields.
    fn add(&mut self, weights: impl Iterator<Item = u32>, columns: Vec<Column>) -> Result<(), Failure> {
        let (keys, measured) = columns.split_at(self.stats.by.len());
        let recoded: Vec<Vec<u32>> = keys.iter().map(|column| self.labels.absorb(&column.labels)).collect();
        self.has_durations.iter_mut().zip(measured).for_each(|(has, column)| *has |= column.has_durations);
        for (at, weight) in weights.enumerate() {
            let codes = keys.iter().zip(&recoded).map(|(column, recoded)| recoded[column.codes[at] as usize]);
            let place = *self
                .places
                .entry(codes.clone().fold(1, |hash, code| mix(hash, code.into())))
                .or_insert(self.groups.len());
            if place == MAX_GROUPS {
                return Err(Failure::invalid(
                    "The table would have more rows than the limit of 200,000. Filter first, or group by less.",
                ));
            } else if place == self.groups.len() {
                self.groups.push(Group {
                    keys: codes.collect(),
                    count: 0,
                    values: vec![Default::default(); measured.len()],
                });
            }
            let group = &mut self.groups[place];
            group.count += weight;
            for ((present, numbers), quantity) in
                group.values.iter_mut().zip(measured.iter().map(|column| column.quantities[at]))
            {
                *present += u32::from(!quantity.is_infinite());
                if quantity.is_finite() {
                    numbers.add(quantity);
                }
            }
        }
        Ok(())
    }

    fn into_table(mut self) -> Table {
        if self.stats.by.is_empty() && self.groups.is_empty() {
            self.groups.push(Group {
                keys: Vec::new(),
                count: 0,
                values: vec![Default::default(); self.measured.len()],
            });
        }
        let place = |measure: &Measure| self.measured.iter().position(|name| Some(name) == measure.field());
        let keys: Vec<String> = self.stats.by.iter().map(Name::to_string).collect();
        let rows = self.groups.iter_mut().map(|group| {
            let labels = || group.keys.iter().map(|&code| self.labels.get(code));
            let term = |(name, label): (&String, Option<&str>)| {
                label.map_or_else(|| format!("-{name}:*"), |label| query::equals(name, label))
            };
            let measures = self.stats.measures.iter().map(|(_, measure)| match (measure, place(measure)) {
                (Measure::Of(aggregate, _), Some(place)) => aggregated(*aggregate, &mut group.values[place]),
                _ => Some(group.count.into()),
            });
            TableRow {
                measures: measures.collect(),
                keys: labels().map(|label| label.unwrap_or_default().to_owned()).collect(),
                query: keys.iter().zip(labels()).map(term).collect::<Vec<_>>().join(" "),
            }
        });
        let mut rows: Vec<TableRow> = rows.collect();
        let first = |row: &TableRow| row.measures[0].unwrap_or(f64::NEG_INFINITY);
        rows.arrange_by(|a, b| first(b).total_cmp(&first(a)).then_with(|| a.query.cmp(&b.query)));
        let measures = self.stats.measures.iter().map(|(written, measure)| {
            let is_duration = !matches!(measure, Measure::Of(Aggregate::Count, _))
                && place(measure).is_some_and(|at| self.has_durations[at]);
            (written.clone(), if is_duration { Unit::Seconds } else { Unit::Number })
        });
        Table { keys, measures: measures.collect(), rows }
    }
}

fn aggregated(aggregate: Aggregate, (present, numbers): &mut (u32, Quantities)) -> Option<f64> {
    match aggregate {
        Aggregate::Count => Some((*present).into()),
        Aggregate::Min => numbers.range.map(|range| range.0),
        Aggregate::Max => numbers.range.map(|range| range.1),
        Aggregate::Sum => numbers.range.map(|_| numbers.sum),
        Aggregate::Average => numbers.range.map(|_| numbers.sum / f64::from(numbers.count)),
        Aggregate::Quantile(share) => numbers.quantile(share),
    }
}
