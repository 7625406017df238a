//! The script API's summary and records.

use super::detail::fields_of;
use super::rows::value_of;
use super::text::Reading;
use super::{Engine, Host, State};
use crate::api::{Failure, FileSummary, Level, LogRecord, Records, Summary};
use crate::index::Index;
use crate::parse::stamp::format_utc;
use crate::query::names::Name;

impl<H: Host> Engine<H> {
    pub(super) async fn records(&self, query: &str, offset: u32, limit: u32) -> Result<Records, Failure> {
        self.until_current(async || {
            let selected = self.select(query).await?;
            let (total, records) = {
                let order = &self.state().view.timeline;
                let positions = order.positions(&selected);
                let page = positions
                    .select(offset)
                    .into_iter()
                    .flat_map(|first| positions.range(first..))
                    .take(limit as usize);
                (positions.len() as u32, page.map(|position| order.record_at(position)).collect::<Vec<_>>())
            };
            Ok(Records { total, records: self.read_records(&records, |_, reading| log_record(reading)).await? })
        })
        .await
    }
}

pub fn log_record(mut reading: Reading) -> LogRecord {
    let (index, kind, lines) = (&reading.state.index, reading.entry.kind(), reading.lines());
    let mut fields: std::collections::BTreeMap<_, _> = fields_of(&mut reading, usize::MAX)
        .0
        .into_iter()
        .map(|(name, value)| (name.spelled_plainly(), value))
        .collect();
    fields.extend(value_of(&mut reading, &Name::parse("finding")).map(|id| ("finding".to_owned(), id)));
    LogRecord {
        file: reading.file().member.name.clone(),
        line: reading.entry.place().line,
        last_line: lines.last().map_or(0, |last| last.1),
        lines,
        time: index.time(reading.entry).map(format_utc),
        level: Some(index.kinds.facts(kind).level).filter(|level| *level != Level::None),
        message: String::from_utf8_lossy(reading.parsed.message(reading.record)).into_owned(),
        fields,
        pattern: index.kinds.pattern(kind).0.clone(),
    }
}

impl State {
    pub(super) fn summary(&self) -> Summary {
        let (index, included) = (&self.index, self.index.included());
        let mut levels = Level::ALL.map(|level| (level, 0));
        (0..)
            .zip(index.count_by_kind(&included))
            .for_each(|(kind, count)| levels[index.kinds.facts(kind).level as usize].1 += count);
        let span =
            Index::time_span(index.files.iter().filter(|file| file.included).flat_map(|file| index.blocks_of(file)));
        let files = index.files.iter().map(|file| FileSummary {
            name: file.member.name.clone(),
            bytes: file.member.span.len(),
            lines: file.lines,
        });
        Summary {
            files: files.collect(),
            records: included.len() as u32,
            levels: levels.into(),
            first: span.map(|span| format_utc(span.0)),
            last: span.map(|span| format_utc(span.1)),
            warnings: self.all_warnings(),
        }
    }
}
