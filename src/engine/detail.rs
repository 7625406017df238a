//! One record in full: its fields and its text.

use super::rows::value_of;
use super::styled::{boundary, clipped, style};
use super::text::Reading;
use super::{Engine, Host};
use crate::api::{Counted, Detail, Failure, FieldValue, Place, TextForm, TextPage};
use crate::inspect;
use crate::parse::ansi;
use crate::query::names::{COMMON, Indexed, Name};
use crate::query::{self, quoted};
use crate::sorting::Arrange;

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
            let fields = fields_of(&mut reading);
            Detail {
                place: entry.place(),
                file: reading.file().member.name.clone(),
                lines: reading.lines(),
                time: state.index.time(entry),
                written_offset: reading.written_offset(),
                level: kinds.facts(kind).level,
                fields: fields.iter().take(MOST_FIELDS).map(|(name, value)| clickable(name, value)).collect(),
                more_fields: fields.len().saturating_sub(MOST_FIELDS) as u32,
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
        self.read_record(place, |reading| clipped(reading.parsed.message(reading.record), inspect::MAX_BYTES + 4)).await
    }

    pub(super) async fn text_page(&self, place: Place, form: TextForm, from: u32) -> Result<TextPage, Failure> {
        self.read_record(place, |Reading { state, entry, parsed, record, .. }| {
            let lines: Vec<(Option<u32>, &[u8])> = match form {
                TextForm::Message => parsed.message_lines(record).map(|line| (None, line)).collect(),
                TextForm::Original => {
                    let without_end = |line| {
                        <[u8]>::strip_suffix(line, b"\n").map_or(line, |line| line.strip_suffix(b"\r").unwrap_or(line))
                    };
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
                    _ => style(line, skipped..end, &state.view.finders, parsed.colours(line)),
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

/// The shared names first, then the record's own keys as written, then where it comes from.
pub fn fields_of(reading: &mut Reading) -> Vec<(Name, String)> {
    let fields = reading.candidate.fields();
    let mut named: Vec<(Name, String)> = Vec::new();
    let mut places = std::collections::BTreeMap::new();
    let common: Vec<_> = fields.iter().filter(|field| !field.own).copied().collect();
    for field in fields {
        let (name, value) = (Name::of(field, &common), String::from_utf8_lossy(field.value).into_owned());
        // An own key that only repeats the shared field of its name.
        if name.own && common.iter().any(|other| (other.name, other.value) == (field.name, field.value)) {
            continue;
        }
        match places.insert(name.clone(), named.len()) {
            Some(earlier) => {
                places.insert(name, earlier);
                named[earlier].1 = value;
            }
            None => named.push((name, value)),
        }
    }
    const ABOUT_THE_WRITER: usize = 6;
    named.arrange_by_key(|(name, _)| match COMMON.iter().position(|common| !name.own && *common == name.key) {
        Some(rank) if rank >= ABOUT_THE_WRITER => rank + 1,
        rank => rank.unwrap_or(ABOUT_THE_WRITER),
    });
    named.extend(
        ["caller", "format"]
            .map(Name::parse)
            .into_iter()
            .filter_map(|name| Some((name.clone(), value_of(reading, &name)?))),
    );
    named
}

fn clickable(name: &Name, value: &str) -> FieldValue {
    let (name, shown) = (name.to_string(), clipped(value.as_bytes(), VALUE_BYTES));
    let query = match shown.strip_suffix('…').filter(|_| shown != value) {
        Some(start) => format!("{}:{}", query::exact_name(&name), quoted(start)),
        None => query::equals(&name, value),
    };
    FieldValue { name, value: shown, query }
}
