//! One record in full: its fields and its text.

use super::styled::{boundary, clipped, style};
use super::text::Reading;
use super::{Engine, Host};
use crate::api::{Counted, Detail, Failure, FieldValue, Place, TextForm, TextPage};
use crate::inspect;
use crate::parse::ansi;
use crate::query::names::{Indexed, Name, named_fields};
use crate::query::{self, quoted};

const MOST_FIELDS: usize = 500;
const VALUE_BYTES: usize = 2000;
const PAGE_BYTES: usize = 64 << 10;
const PAGE_LINES: usize = 500;

impl<H: Host> Engine<H> {
    pub(super) async fn detail(&self, place: Place) -> Result<Detail, Failure> {
        self.read_record(place, |mut reading| {
            let (state, entry) = (reading.state, reading.entry);
            let (kinds, kind) = (&state.index.kinds, entry.kind());
            let counts = state.index.count_by_kind(&state.index.included());
            let count = |is_alike: &dyn Fn(u32) -> bool| {
                kinds.ids().filter(|&other| is_alike(other)).map(|other| counts[other as usize]).sum()
            };
            let (of_kind, stack) = (&kinds.patterns().of_kind, kinds.get(kind).traits.stack);
            let (fields, more_fields) = shown_fields(&mut reading);
            Detail {
                place: entry.place(),
                file: reading.file().member.name.clone(),
                lines: reading.lines(),
                time: state.index.time(entry),
                written_offset: state.index.written_offset(entry),
                level: kinds.facts(kind).level,
                bytes: reading.parsed.message_lines(reading.record).map(|line| line.len() as u32).sum(),
                fields,
                more_fields,
                finding: state.finding_of(kind, &counts),
                pattern: Counted {
                    label: kinds.pattern(kind).1.clone(),
                    count: count(&|other| of_kind[other as usize] == of_kind[kind as usize]),
                    query: query::equals("pattern", &kinds.pattern(kind).0),
                },
                same_stack: kinds.value(kind, Indexed::StackId).map(|id| Counted {
                    label: String::new(),
                    count: count(&|other| kinds.get(other).traits.stack == stack),
                    query: query::equals("stack_id", &id),
                }),
            }
        })
        .await
    }

    pub(super) async fn message(&self, place: Place) -> Result<String, Failure> {
        let read = |reading: Reading| clipped(reading.parsed.message(reading.record), inspect::MAX_BYTES + 4);
        self.read_record(place, read).await
    }

    pub(super) async fn text_page(&self, place: Place, form: TextForm, from: u32) -> Result<TextPage, Failure> {
        self.read_record(place, |Reading { state, entry, parsed, record, .. }| {
            let lines: Vec<(Option<u32>, &[u8])> = match form {
                TextForm::Message => parsed.message_lines(record).map(|line| (None, line)).collect(),
                TextForm::Original => {
                    let without_end =
                        |line| <[u8]>::strip_suffix(line, b"\n").map_or(line, |line| line.trim_suffix(b"\r"));
                    parsed
                        .original(record)
                        .map(|(number, line)| (Some(entry.block.first_line + number), without_end(line)))
                        .collect()
                }
            };
            let total_bytes = lines.iter().map(|(_, line)| line.len() as u32 + 1).sum::<u32>() - 1;
            let (mut page, mut start, mut room) = (TextPage { total_bytes, ..TextPage::default() }, 0, PAGE_BYTES);
            for (number, line) in lines {
                let line_start = start;
                start += line.len() + 1;
                let skipped = (from as usize).saturating_sub(line_start);
                if skipped > line.len() {
                    continue;
                }
                if page.lines.len() == PAGE_LINES || (line.len() - skipped > room && !page.lines.is_empty()) {
                    page.next = Some(line_start as u32);
                    break;
                }
                let end = boundary(line, skipped + room);
                page.numbers.extend(number);
                page.lines.push(match form {
                    TextForm::Original if (skipped, end) == (0, line.len()) => {
                        let (visible, colours) = ansi::render(line);
                        style(&visible, 0..visible.len(), &state.view.finders, colours)
                    }
                    _ => style(line, skipped..end, &state.view.finders, parsed.colours(&line[..end])),
                });
                room -= end - skipped;
                if end < line.len() {
                    page.next = Some((line_start + end) as u32);
                    break;
                }
            }
            page
        })
        .await
    }
}

/// The fields for the details pane, and how many more there are.
fn shown_fields(reading: &mut Reading) -> (Vec<FieldValue>, u32) {
    let (record, memos) = (reading.entry.record(), &mut *reading.memos.fields.borrow_mut());
    if let Some((_, fields, more)) = memos.iter().find(|memo| memo.0 == record) {
        return (fields.clone(), *more);
    }
    let (mut fields, more) = named_fields(reading.candidate.fields(), MOST_FIELDS);
    fields.extend(reading.state.indexed_fields(reading.entry, &["caller", "format"]));
    let fields: Vec<_> = fields.iter().map(|(name, value)| clickable(name, value)).collect();
    memos.push((record, fields.clone(), more));
    (fields, more)
}

fn clickable(name: &Name, value: &str) -> FieldValue {
    let (name, shown) = (name.to_string(), clipped(value.as_bytes(), VALUE_BYTES));
    let query = match shown.strip_suffix('…').filter(|_| shown != value) {
        Some(start) => format!("{}:{}", query::exact_name(&name), quoted(start)),
        None => query::equals(&name, value),
    };
    FieldValue { name, value: shown, query }
}
