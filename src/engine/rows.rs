//! The rows of the list.

use super::styled::{clipped, style};
use super::text::Reading;
use super::{Engine, Host, State};
use crate::api::{Anchor, Failure, Flag, MarkKind, Micros, Row, Rows, Severity, Styled};
use crate::index::{Entry, even_sample};
use crate::query::TextFinder;
use crate::query::names::{Indexed, Name};
use crate::time::{SECOND, format_utc};

const MOST_ROWS: u32 = 2000;
const MESSAGE_BYTES: usize = 2000;
const MOST_EXCERPTS: usize = 3;
const EXCERPT_LEAD: usize = 40;
const EXCERPT_BYTES: usize = 300;

impl<H: Host> Engine<H> {
    pub(super) async fn rows(&self, at: Anchor, before: u32, after: u32) -> Result<Rows, Failure> {
        self.until_current(async || {
            let (mut rows, records) = self.state().outline(at, before.min(MOST_ROWS), after.min(MOST_ROWS));
            let (finders, columns) = {
                let view = &self.state().view;
                (view.finders.clone(), view.spec.columns.iter().map(|name| Name::parse(name)).collect::<Vec<_>>())
            };
            let complete = |at: usize, reading: Reading| {
                let row = &mut rows.rows[at];
                if !reading.is_in_large_block() {
                    return fill(row, reading, &finders, &columns);
                }
                let (revision, known) = &mut *reading.memos.rows.borrow_mut();
                if std::mem::replace(revision, rows.revision) != rows.revision {
                    known.clear();
                }
                match known.iter().find(|known| known.place == row.place) {
                    Some(known) => *row = known.clone(),
                    None => {
                        fill(row, reading, &finders, &columns);
                        known.push(row.clone());
                    }
                }
            };
            self.read_records(&records, complete).await?;
            Ok(rows)
        })
        .await
    }
}

impl State {
    /// The rows without their text, and their records.
    #[inline(never)]
    fn outline(&self, at: Anchor, before: u32, after: u32) -> (Rows, Vec<u32>) {
        let (view, order, anchor) = (&self.view, self.view.order(), self.row_of(at));
        let start = anchor.saturating_sub(before);
        let first = view.shown.select(start).unwrap_or(0);
        let positions: Vec<u32> = view.shown.range(first..).take((anchor - start + after + 1) as usize).collect();
        let entry = |position| self.index.entry(order.record_at(position));
        let hidden = |from: Option<u32>, to: u32| {
            let between = from.map_or(0, |from| from + 1)..to;
            (order.all.range_cardinality(between.clone()) - view.passing.range_cardinality(between)) as u32
        };
        let mut previous = view.shown.range(..first).next_back();
        let rows = positions.iter().map(|&position| {
            let (this, revealed) = (entry(position), !view.passing.contains(position));
            let next = view.shown.range(position + 1..).next().unwrap_or(u32::MAX);
            let time = self.index.time(this);
            // Collapsed repeats fill the time between two rows.
            let earlier = view.passing.range(..position).next_back().max(previous).filter(|_| view.sorted.is_none());
            let earlier = earlier.map(|position| self.index.nearest_time(entry(position))).filter(|time| *time != 0);
            let gap = time.zip(earlier).map(|(time, earlier)| time - earlier);
            Row {
                place: this.place(),
                time,
                written_offset: 0,
                level: self.index.kinds.facts(this.kind()).level,
                caller: Styled::default(),
                message: Styled::default(),
                more_lines: 0,
                excerpts: Vec::new(),
                flag: self.flag(this),
                columns: Vec::new(),
                hidden_before: hidden(previous.replace(position), position),
                silence: gap.filter(|gap| *gap >= self.long_gap()),
                repeats: if revealed { 1 } else { view.passing.range_cardinality(position..next) as u32 },
                revealed,
            }
        });
        let rows = Rows {
            revision: self.revision,
            generation: view.status.generation,
            total: view.status.rows,
            anchor,
            start,
            rows: rows.collect(),
            hidden_at_end: hidden(view.shown.max(), u32::MAX),
        };
        (rows, positions.into_iter().map(|position| order.record_at(position)).collect())
    }

    fn flag(&self, entry: Entry) -> Option<Flag> {
        let kinds = &self.index.kinds;
        let (rule, subject) = (kinds.rule(entry.kind()), &kinds.get(entry.kind()).subject);
        let severity = if kinds.facts(entry.kind()).is_problem { Severity::Problem } else { rule?.severity };
        let label = rule.map(|rule| super::wording::badge(&rule.title, subject));
        Some(Flag { severity, label: label.unwrap_or_default() })
    }

    /// Several times what nine in ten gaps of the view stay below, by an even sample.
    fn long_gap(&self) -> Micros {
        const SAMPLES: u64 = 200;
        *self.view.long_gap.get_or_init(|| {
            let (passing, order) = (&self.view.passing, self.view.order());
            let time = |position| self.index.nearest_time(self.index.entry(order.record_at(position)));
            let samples = even_sample(passing, SAMPLES);
            let mut gaps: Vec<Micros> =
                samples.filter_map(|at| Some(time(passing.range(at + 1..).next()?) - time(at))).collect();
            gaps.sort_unstable();
            (5 * gaps.get(gaps.len().saturating_sub(1) * 9 / 10).unwrap_or(&0)).max(20 * SECOND)
        })
    }
}

fn fill(row: &mut Row, mut reading: Reading, finders: &[(TextFinder, MarkKind)], columns: &[Name]) {
    let Reading { parsed, record, .. } = reading;
    let (caller, message) = (record.header.caller, parsed.first_line(record));
    let shown = parsed.row_text(record, MESSAGE_BYTES);
    row.written_offset = reading.state.index.written_offset(reading.entry);
    row.caller = style(caller, 0..MESSAGE_BYTES, finders, Vec::new());
    row.message =
        style(&shown, 0..MESSAGE_BYTES, finders, parsed.colours(&message[..message.len().min(MESSAGE_BYTES)]));
    row.more_lines = parsed.message_lines(record).count() as u32 - 1;
    row.columns =
        columns.iter().map(|name| value_of(&mut reading, name).map(|value| clipped(value.as_bytes(), 200))).collect();

    let is_shown = |finder: &TextFinder| {
        finder.is_in(caller, &mut Vec::new())
            || finder.hits(&shown, 1).first().is_some_and(|hit| hit.end <= MESSAGE_BYTES)
    };
    for (finder, _) in finders.iter().filter(|(finder, kind)| *kind == MarkKind::Hit && !is_shown(finder)) {
        // The message's own lines read best; a hit can also lie in a header, or run over several lines.
        let first_hit = |line| Some((line, finder.hits(line, 1).pop()?.start));
        let mut hits: Vec<_> = parsed.message_lines(record).filter_map(first_hit).take(MOST_EXCERPTS).collect();
        let text = if hits.is_empty() { parsed.text(record) } else { b"" };
        if let Some((_, at)) = first_hit(text) {
            let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |end| end + 1);
            hits.push((
                &text[start..memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |end| at + end)],
                at - start,
            ));
        }
        for (line, at) in hits {
            let start = if at < 2 * EXCERPT_LEAD { 0 } else { at - EXCERPT_LEAD };
            let excerpt = style(
                line,
                start..start + EXCERPT_BYTES,
                finders,
                parsed.colours(&line[..line.len().min(start + EXCERPT_BYTES)]),
            );
            if row.excerpts.len() < MOST_EXCERPTS && !row.excerpts.contains(&excerpt) {
                row.excerpts.push(excerpt);
            }
        }
    }
}

/// Any field of a record, indexed or not.
fn value_of(reading: &mut Reading, name: &Name) -> Option<String> {
    match name.indexed() {
        Some(field) => reading.state.indexed_value(reading.entry, field),
        None => reading.candidate.value(name).map(|value| String::from_utf8_lossy(value).into_owned()),
    }
}

impl State {
    /// Those of `names` that the record has.
    pub(super) fn indexed_fields(&self, entry: Entry, names: &[&str]) -> Vec<(Name, String)> {
        let field = |name: Name| Some((name.clone(), self.indexed_value(entry, name.indexed()?)?));
        names.iter().map(|name| Name::parse(name)).filter_map(field).collect()
    }

    pub(super) fn indexed_value(&self, entry: Entry, field: Indexed) -> Option<String> {
        match field {
            Indexed::Time => self.index.time(entry).map(format_utc),
            Indexed::Line => Some(entry.place().line.to_string()),
            Indexed::File => Some(self.index.files[entry.block.file as usize].member.name.clone()),
            _ => self.index.kinds.value(entry.kind(), field),
        }
    }
}
