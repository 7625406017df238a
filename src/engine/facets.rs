//! The fields of the view with their values.

use super::indexing::changed;
use super::styled::clipped;
use super::{Activity, Engine, Host};
use crate::api::{Counted, Distribution, Facet, Failure, FileCounts, Unit};
use crate::index::{Index, Records};
use crate::parse::value::format_duration;
use crate::query;
use crate::query::names::{COMMON, Indexed, Name};
use crate::scan::{BIN_EDGES, Census, MAX_FIELDS, MAX_VALUE_BYTES, MAX_VALUES, Numbers, Output, Task};
use crate::sorting::Arrange;

const TOP_VALUES: usize = 20;
const MOST_BINS: usize = 16;

impl<H: Host> Engine<H> {
    pub(super) async fn facets(&self, indexed_only: bool) -> Result<Vec<Facet>, Failure> {
        let records = self.state().view.matched.clone();
        let mut facets = Vec::new();
        for name in ["level", "caller", "file", "format"] {
            let values = self.indexed_values(&records, name);
            if values.len() > usize::from(name == "file") {
                facets.push(facet(name, values.iter().map(|value| value.1).sum(), Some(values), None));
            }
        }
        if !indexed_only {
            let read = self.recall(|state| &mut state.recent_facets, "", &records, self.read_facets(&records));
            facets.extend_from_slice(&self.only_latest(Activity::Faceting, read).await?);
        }
        Ok(facets)
    }

    async fn read_facets(&self, records: &Records) -> Result<Vec<Facet>, Failure> {
        let mut census = self.census(records).await?;
        if census.has_more_fields {
            self.warn_of_limit(format!(
                "The log has more different fields than the limit of {MAX_FIELDS} for the Fields tab. Queries find them all."
            ));
        }
        if census.fields.iter().any(|field| field.values.is_none()) {
            self.warn_of_limit(format!(
                "The Fields tab lists no values for a field with more than {},000 different ones, or {} MiB. Queries find them all.",
                MAX_VALUES / 1000,
                MAX_VALUE_BYTES >> 20
            ));
        }
        let rank =
            |name: &Name| COMMON.iter().position(|common| !name.own && *common == name.key).unwrap_or(COMMON.len());
        census.fields.arrange_by(|a, b| (rank(&a.name), b.count, &a.name).cmp(&(rank(&b.name), a.count, &b.name)));
        let facets = census.fields.into_iter().map(|field| {
            let name = field.name.to_string();
            let values = field.values.map(|values| values.labels.list.into_iter().zip(values.counts).collect());
            facet(&name, field.count, values, field.numbers.and_then(|numbers| distribution(&name, numbers)))
        });
        Ok(facets.collect())
    }

    pub(super) async fn file_counts(&self, query: &str) -> Result<FileCounts, Failure> {
        let records = self.select(query).await?;
        let mut state = self.state_mut();
        let problems = state.indexed("is:problem", &records);
        Ok(FileCounts {
            records: count_by_file(&state.index, &records),
            problems: count_by_file(&state.index, &problems),
        })
    }

    /// None for `time` and `line`, whose values are all different.
    pub(super) fn indexed_values(&self, records: &Records, name: &str) -> Vec<(String, u32)> {
        let (index, mut counts) = (&self.state().index, std::collections::BTreeMap::<String, u32>::new());
        match Name::parse(name).indexed() {
            Some(Indexed::File) => {
                let files = index.files.iter().zip(count_by_file(index, records)).filter(|(_, count)| *count > 0);
                files.for_each(|(file, count)| *counts.entry(file.member.name.clone()).or_default() += count);
            }
            Some(field) => {
                (0..).zip(index.count_by_kind(records)).filter(|(_, count)| *count > 0).for_each(|(kind, count)| {
                    index
                        .kinds
                        .value(kind, field)
                        .into_iter()
                        .for_each(|value| *counts.entry(value).or_default() += count);
                })
            }
            None => {}
        }
        counts.into_iter().collect()
    }

    pub(super) async fn census(&self, records: &Records) -> Result<Census, Failure> {
        let mut census = Census::default();
        self.analyse(records, "Reading fields", Task::Census, |_, _, output| {
            let Output::Census(part) = output else { return Err(changed()) };
            census.merge(part);
            Ok(())
        })
        .await?;
        Ok(census)
    }
}

fn facet(name: &str, count: u32, values: Option<Vec<(String, u32)>>, distribution: Option<Distribution>) -> Facet {
    let distinct = values.as_ref().map(|values| values.len() as u32);
    let mut values = values.unwrap_or_default();
    values.arrange_by(|a, b| (b.1, &a.0).cmp(&(a.1, &b.0)));
    let counted = |(value, count): (String, u32)| Counted {
        label: clipped(value.as_bytes(), 200),
        count,
        query: query::equals(name, &value),
    };
    Facet {
        name: name.to_owned(),
        count,
        distinct,
        top: values.into_iter().take(TOP_VALUES).map(counted).collect(),
        distribution,
    }
}

fn distribution(name: &str, mut numbers: Numbers) -> Option<Distribution> {
    let (first, last) =
        (numbers.bins.iter().position(|count| *count > 0)?, numbers.bins.iter().rposition(|count| *count > 0)?);
    let written = |edge: usize| {
        BIN_EDGES.get(edge).map(|&edge| if numbers.has_durations { format_duration(edge) } else { edge.to_string() })
    };
    // Zero and below have a bin of their own, which would otherwise drag all the tiny ones in.
    let lowest = numbers.bins.iter().skip(1).position(|count| *count > 0).map_or(last + 1, |at| at + 1);
    let width = (last + 1 - lowest).div_ceil(MOST_BINS).max(1);
    let ranges = (first == 0)
        .then_some(0..lowest)
        .into_iter()
        .chain((lowest..=last).step_by(width).map(|start| start..(start + width).min(last + 1)));
    let bins = ranges.map(|bins| {
        let (label, query) = match (bins.start.checked_sub(1).and_then(written), written(bins.end - 1)) {
            (Some(low), Some(high)) => (format!("{low} – {high}"), format!("{name}>={low} {name}<{high}")),
            (Some(low), None) => (format!("{low} and more"), format!("{name}>={low}")),
            (None, high) => high.map(|high| (format!("under {high}"), format!("{name}<{high}"))).unwrap_or_default(),
        };
        Counted { label, count: numbers.bins[bins].iter().sum(), query }
    });
    let (bins, (_, max)) = (bins.collect(), numbers.all.range?);
    let unit = if numbers.has_durations { Unit::Seconds } else { Unit::Number };
    Some(Distribution { unit, p50: numbers.all.quantile(0.5)?, p99: numbers.all.quantile(0.99)?, max, bins })
}

fn count_by_file(index: &Index, records: &Records) -> Vec<u32> {
    let mut counts = vec![0; index.files.len()];
    for block in &index.blocks {
        counts[block.file as usize] += records.range_cardinality(block.records()) as u32;
    }
    counts
}
