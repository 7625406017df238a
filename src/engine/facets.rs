//! The fields of the view with their values, and completions for the query box.

use std::cmp::Reverse;
use std::rc::Rc;

use super::indexing::changed;
use super::styled::clipped;
use super::{Activity, Engine, Host};
use crate::api::{Counted, Distribution, Facet, Failure, FileCounts, Suggestion, Unit};
use crate::index::{Index, Records};
use crate::parse::value::format_duration;
use crate::query::names::{COMMON, INDEXED, Indexed, Name};
use crate::query::{self, as_value};
use crate::scan::{BIN_EDGES, Census, MAX_FIELDS, MAX_VALUE_BYTES, MAX_VALUES, Numbers, Output, Task};
use crate::sorting::Arrange;

const TOP_VALUES: usize = 20;
const MOST_BINS: usize = 16;
const MOST_SUGGESTIONS: usize = 30;
const SAMPLED_BLOCKS: usize = 16;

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
        if indexed_only {
            return Ok(facets);
        }
        let mut census = self.only_latest(Activity::Faceting, self.census(&records)).await?;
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
        facets.extend(census.fields.into_iter().map(|field| {
            let name = field.name.to_string();
            let values = field.values.map(|values| values.labels.list.into_iter().zip(values.counts).collect());
            facet(&name, field.count, values, field.numbers.and_then(|numbers| distribution(&name, numbers)))
        }));
        Ok(facets)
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

    /// From a sample of the log, so that they come at once.
    pub(super) async fn suggest(&self, field: Option<&str>, typed: &str) -> Result<Vec<Suggestion>, Failure> {
        let (all, typed) = (self.state().index.included(), typed.to_lowercase());
        let plain = |text: String| Suggestion { text, note: String::new() };
        let Some(field) = field else {
            let sample = self.sample().await?;
            let known = INDEXED.iter().map(|(name, _)| name.to_string());
            let mut names: Vec<String> =
                known.chain(sample.fields.iter().map(|field| field.name.to_string())).collect();
            names.retain(|name| name.trim_start_matches('.').to_lowercase().starts_with(typed.trim_start_matches('.')));
            names.arrange_by_key(String::len);
            return Ok(names.into_iter().take(MOST_SUGGESTIONS).map(plain).collect());
        };
        let name = Name::parse(field);
        let mut values = match name.indexed() {
            _ if field == "is" => vec![("problem".to_owned(), 1)],
            Some(_) => self.indexed_values(&all, field),
            None => {
                let sample = self.sample().await?;
                let values = sample
                    .fields
                    .iter()
                    .find(|field| field.name.key == name.key)
                    .and_then(|field| field.values.as_ref());
                let mut values: Vec<_> = values
                    .iter()
                    .flat_map(|values| values.labels.list.iter().cloned().zip(values.counts.iter().copied()))
                    .collect();
                let state = self.state();
                let of_files: std::collections::BTreeSet<_> =
                    state.index.files.iter().filter_map(|file| file.field(&name)).collect();
                values.retain(|(value, _)| !of_files.contains(value.as_str()));
                values.extend(of_files.into_iter().map(|value| (value.to_owned(), u32::MAX)));
                values
            }
        };
        values.arrange_by_key(|(_, count)| Reverse(*count));
        let kinds = &self.state().index.kinds;
        let notes: std::collections::BTreeMap<&str, &str> = match name.indexed() {
            Some(Indexed::Pattern) => {
                kinds.patterns().list.iter().map(|(id, template)| (id.as_str(), template.as_str())).collect()
            }
            Some(Indexed::Finding) => kinds.rules.iter().map(|rule| (rule.id.as_str(), rule.title.as_str())).collect(),
            _ => Default::default(),
        };
        let described = values.iter().map(|(value, _)| (value, notes.get(value.as_str()).copied().unwrap_or_default()));
        let fitting = described
            .filter(|(value, note)| value.len() <= 200 && format!("{value} {note}").to_lowercase().contains(&typed));
        Ok(fitting
            .take(MOST_SUGGESTIONS)
            .map(|(value, note)| Suggestion { text: as_value(value), note: clipped(note.as_bytes(), 120) })
            .collect())
    }

    /// None for `time` and `line`, whose values are all different.
    fn indexed_values(&self, records: &Records, name: &str) -> Vec<(String, u32)> {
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

    async fn census(&self, records: &Records) -> Result<Census, Failure> {
        let mut census = Census::default();
        self.analyse(records, "Reading fields", Task::Census, |_, _, output| {
            let Output::Census(part) = output else { return Err(changed()) };
            census.merge(part);
            Ok(())
        })
        .await?;
        Ok(census)
    }

    /// Taken again once the log has doubled.
    async fn sample(&self) -> Result<Rc<Census>, Failure> {
        let (all, epoch) = (self.state().index.included(), self.state().epoch);
        if let Some((_, sample)) = self.state().sample.as_ref().filter(|(taken_at, _)| all.len() < 2 * taken_at) {
            return Ok(sample.clone());
        }
        let mut records = Records::new();
        {
            let index = &self.state().index;
            let blocks = index.blocks_holding(&all);
            let stride =
                (all.len() as usize / (1000 * SAMPLED_BLOCKS)).clamp(1, blocks.len().div_ceil(SAMPLED_BLOCKS).max(1));
            blocks
                .into_iter()
                .step_by(stride)
                .for_each(|block| _ = records.insert_range(index.blocks[block].records()));
        }
        let sample = Rc::new(self.census(&records).await?);
        self.state_at(epoch)?.sample = Some((all.len(), sample.clone()));
        Ok(sample)
    }
}

fn count_by_file(index: &Index, records: &Records) -> Vec<u32> {
    let mut counts = vec![0; index.files.len()];
    for block in &index.blocks {
        counts[block.file as usize] += records.range_cardinality(block.records()) as u32;
    }
    counts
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
