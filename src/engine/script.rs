//! The script API's summary and records.

use super::{Engine, Host, State};
use crate::api::{Failure, FileSummary, Level, LogRecord, Records, Summary};
use crate::index::{Entry, Index};
use crate::scan::{Fetch, Fetched};
use crate::time::format_utc;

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
            let mut read = vec![None; records.len()];
            let mut take =
                |state: &State, at: usize, entry: Entry, fetched| read[at] = Some(state.log_record(entry, fetched));
            self.fetch(&records, Fetch::Record, &mut take).await?;
            Ok(Records { total, records: read.into_iter().flatten().collect() })
        })
        .await
    }
}

impl State {
    pub(super) fn log_record(&self, entry: Entry, fetched: Fetched) -> LogRecord {
        let (index, kind, first) = (&self.index, entry.kind(), entry.block.first_line);
        let lines: Vec<_> = fetched.line_ranges.iter().map(|(from, to)| (first + from, first + to)).collect();
        let fields = fetched.fields.into_iter().chain(self.indexed_fields(entry, &["caller", "format", "finding"]));
        LogRecord {
            file: index.files[entry.block.file as usize].member.name.clone(),
            line: entry.place().line,
            last_line: lines.last().map_or(0, |last| last.1),
            lines,
            time: index.time(entry).map(format_utc),
            level: Some(index.kinds.facts(kind).level).filter(|level| *level != Level::None),
            message: String::from_utf8_lossy(&fetched.text).into_owned(),
            fields: fields.map(|(name, value)| (name.spelled_plainly(), value)).collect(),
            pattern: index.kinds.pattern(kind).0.clone(),
        }
    }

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
            warnings: self.all_warnings().into_iter().chain(self.refusal.clone()).collect(),
        }
    }
}
