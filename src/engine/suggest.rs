//! Completions for the query box.

use std::cmp::Reverse;
use std::rc::Rc;

use super::styled::clipped;
use super::{Engine, Host};
use crate::api::{Failure, Suggestion};
use crate::index::records_of;
use crate::query::as_value;
use crate::query::names::{INDEXED, Indexed, Name};
use crate::scan::Census;
use crate::sorting::Arrange;

const MOST_SUGGESTIONS: usize = 30;
const SAMPLED_BLOCKS: usize = 16;

impl<H: Host> Engine<H> {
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

    /// Taken again once the log has doubled.
    async fn sample(&self) -> Result<Rc<Census>, Failure> {
        let (all, epoch) = (self.state().index.included(), self.state().epoch);
        if let Some((_, sample)) = self.state().sample.as_ref().filter(|(taken_at, _)| all.len() < 2 * taken_at) {
            return Ok(sample.clone());
        }
        let records = {
            let index = &self.state().index;
            let blocks = index.blocks_holding(&all);
            let stride =
                (all.len() as usize / (1000 * SAMPLED_BLOCKS)).clamp(1, blocks.len().div_ceil(SAMPLED_BLOCKS).max(1));
            records_of(blocks.into_iter().step_by(stride).map(|block| &index.blocks[block]))
        };
        let sample = Rc::new(self.census(&records).await?);
        self.state_at(epoch)?.sample = Some((all.len(), sample.clone()));
        Ok(sample)
    }
}
