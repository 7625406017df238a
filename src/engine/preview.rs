//! How a format that the user is writing would read some lines.

use bumpalo::Bump;

use super::styled::clipped;
use super::{Engine, Host};
use crate::api::{CustomFormat, Failure, Micros, PreviewLine};
use crate::parse::stamp::Stamp;
use crate::parse::{self, Ending, Grammar};
use crate::time::{MINUTE, format_utc};

const MOST_LINES: usize = 20;
const SHOWN_BYTES: usize = 2000;

impl<H: Host> Engine<H> {
    pub(super) async fn preview(
        &self,
        format: CustomFormat,
        text: Option<String>,
    ) -> Result<Vec<PreviewLine>, Failure> {
        let grammar = Grammar::new(&[format])?;
        let lines = match text {
            Some(text) => text.lines().take(MOST_LINES).map(|line| line.as_bytes().to_vec()).collect(),
            None => self.until_current(async || self.first_lines().await).await?,
        };
        let grammar = grammar.fitted_to(&lines.join(&b'\n'));
        Ok(lines.iter().map(|line| preview(line, &grammar)).collect())
    }

    /// The first line of each of the view's first records.
    async fn first_lines(&self) -> Result<Vec<Vec<u8>>, Failure> {
        let records: Vec<_> = {
            let view = &self.state().view;
            view.shown.iter().take(MOST_LINES).map(|position| view.order().record_at(position)).collect()
        };
        self.read_records(&records, |_, reading| reading.record.written_line().to_vec()).await
    }
}

fn preview(line: &[u8], grammar: &Grammar) -> PreviewLine {
    let arena = Bump::new();
    let parsed = parse::read(line, Ending::File, grammar, &arena);
    let unmatched = PreviewLine { text: clipped(line, SHOWN_BYTES), ..PreviewLine::default() };
    let Some(record) = parsed.records.first().filter(|record| record.format_name() == "custom") else {
        return unmatched;
    };
    let mut fields = Vec::new();
    parsed.read_fields(record, &mut fields);
    let caller = Some((&b"caller"[..], record.header.caller)).filter(|(_, caller)| !caller.is_empty());
    let fields = caller.into_iter().chain(fields.iter().map(|field| (field.name, field.value)));
    PreviewLine {
        matched: true,
        time: record.header.stamp.map(describe),
        level: record.header.level,
        message: clipped(parsed.first_line(record), SHOWN_BYTES),
        fields: fields.map(|(name, value)| (clipped(name, SHOWN_BYTES), clipped(value, SHOWN_BYTES))).collect(),
        ..unmatched
    }
}

/// RFC 3339, less the year, date or zone that the line does not give.
fn describe(stamp: Stamp) -> String {
    let offset = if stamp.is_zoned() { Micros::from(stamp.offset()) * MINUTE } else { 0 };
    let full = format_utc(stamp.wall() - offset);
    let start = if stamp.month() == 0 {
        11
    } else if stamp.year() == 0 {
        5
    } else {
        0
    };
    full[start..full.len() - usize::from(!stamp.is_zoned())].to_owned()
}
