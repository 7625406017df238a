//! One record in the list, with what lies between it and the one before.

use std::rc::Rc;

use logpane::api::{FileId, Level, Place, Row, TextForm};
use yew::prelude::*;

use super::columns::{Columns, column_style};
use crate::app::format::{self, Clock};
use crate::app::hooks::use_watch;
use crate::app::notes::RowNote;
use crate::app::sidebar::severity_name;
use crate::app::text::{RecordText, hit_beyond, marked, painted, painted_within};
use crate::app::widgets::cut_in_the_middle;

/// What is the same for all rows.
#[derive(PartialEq)]
pub struct Look {
    pub clock: Clock,
    pub columns: Columns,
    /// How many characters of a message show, unless lines wrap.
    pub characters: Option<usize>,
    pub is_scrolled_sideways: bool,
    pub roomy: bool,
}

pub enum RowAction {
    Fold(Place),
    RevealBefore(Place),
    RevealAfter(Place),
}

#[derive(PartialEq, Properties)]
pub struct RowProps {
    pub row: Rc<Row>,
    pub index: u32,
    pub look: Rc<Look>,
    pub selected: bool,
    pub is_cursor: bool,
    pub unfolded: bool,
    pub on_action: Callback<RowAction>,
}

pub fn row_id(place: Place) -> String {
    format!("record-{}-{}", place.file, place.line)
}

#[component]
pub fn RowView(props: &RowProps) -> Html {
    let RowProps { row, look, index, selected, unfolded, .. } = props;
    let (place, columns) = (row.place, look.columns);
    // Colouring is most of a row's cost, so what is cut off stays plain.
    let in_sight = look.characters.filter(|_| !look.is_scrolled_sideways && !unfolded);
    let message = use_memo((row.message.clone(), in_sight), |(message, in_sight)| painted_within(message, *in_sight));
    let class = classes!(
        "record",
        format!("level-{}", row.level.name()),
        row.flag.as_ref().map(|flag| format!("flag-{}", severity_name(flag.severity))),
        row.revealed.then_some("revealed"),
        props.is_cursor.then_some("cursor"),
        unfolded.then_some("unfolded"),
    );
    let badges = badges(row);
    let fold = fold_label(row, *unfolded);
    let badge_characters: usize = badges.iter().map(|(_, text)| text).chain(&fold).map(|text| text.len() + 2).sum();
    let out_of_sight = look.characters.and_then(|room| hit_beyond(&row.message, room.saturating_sub(badge_characters)));
    let whole_below = *unfolded && row.message.clipped_end;
    html! {
        <div id={row_id(place)} role="row" aria-rowindex={(index + 1).to_string()} aria-selected={selected.to_string()}
            data-line={place.line.to_string()}>
            if let Some(silence) = row.silence {
                <div class="silence" role="gridcell">{format!("{} later", format::seconds(silence as f64 / 1e6))}</div>
            }
            if row.hidden_before > 0 {
                <Gap count={row.hidden_before} roomy={look.roomy || *index == 0}
                    onclick={props.on_action.reform(move |_| RowAction::RevealBefore(place))} />
            }
            <div {class}>
                <span class="number" role="gridcell">{place.line}</span>
                if columns.file { <FileCell file={place.file} /> }
                if columns.time {
                    <span class="time" role="gridcell" title={row.time.map(|time| look.clock.in_full(time, row.written_offset))}>
                        {row.time.map(|time| look.clock.of_record(time, row.written_offset))}
                    </span>
                }
                if columns.level {
                    <span class="level" role="gridcell">
                        if row.level != Level::None { {row.level.name().to_uppercase()} }
                    </span>
                }
                if columns.caller {
                    <span class="caller" role="gridcell" title={row.caller.text.clone()}><bdi>{marked(&row.caller)}</bdi></span>
                }
                for column in 0..columns.own {
                    <span class="own" role="gridcell" style={column_style(column)}>{row.columns.get(column).cloned().flatten()}</span>
                }
                <div class="message" role="gridcell">
                    <div class="first-line">
                        if !whole_below { <span class="line">{(*message).clone()}</span> }
                        for (class, text) in badges { <span class={classes!("badge", class)}>{text}</span> }
                        if let Some(label) = fold {
                            <button class="badge fold" tabindex="-1" aria-expanded={unfolded.to_string()}
                                onclick={props.on_action.reform(move |_| RowAction::Fold(place))}>{label}</button>
                        }
                    </div>
                    if *unfolded {
                        <RecordText {place} form={TextForm::Message} skip_first={!whole_below} />
                    } else {
                        for excerpt in out_of_sight.iter().chain(&row.excerpts) {
                            <div class="excerpt">{painted(excerpt)}</div>
                        }
                    }
                    <RowNote {place} />
                </div>
            </div>
        </div>
    }
}

fn badges(row: &Row) -> Vec<(&'static str, String)> {
    let flag = row.flag.iter().filter(|flag| !flag.label.is_empty());
    let flag = flag.map(|flag| (severity_name(flag.severity), flag.label.clone()));
    flag.chain((row.repeats > 1).then(|| ("repeats", format!("×{}", format::count(row.repeats))))).collect()
}

fn fold_label(row: &Row, unfolded: bool) -> Option<String> {
    match row.more_lines {
        0 if row.message.clipped_end => Some("whole line".into()),
        0 => unfolded.then(|| "fold".into()),
        lines => Some(format::counted(lines, "more line")),
    }
}

#[derive(PartialEq, Properties)]
struct FileCellProps {
    file: FileId,
}

#[component]
fn FileCell(&FileCellProps { file }: &FileCellProps) -> Html {
    let names =
        use_watch(move |state| state.files.get(file as usize).map(|info| (info.label.clone(), info.name.clone())));
    let (short, full) = names.unwrap_or_default();
    html! {
        <span class={classes!("file", format::file_hue(file))} role="gridcell" title={full}>
            {cut_in_the_middle(&short)}
        </span>
    }
}

#[derive(PartialEq, Properties)]
pub struct GapProps {
    pub count: u32,
    /// On a line of its own. Otherwise it is a mark that takes no height, and tells its count when pointed at.
    pub roomy: bool,
    pub onclick: Callback<MouseEvent>,
}

#[component]
pub fn Gap(props: &GapProps) -> Html {
    html! {
        <div class={classes!("gap", if props.roomy { "roomy" } else { "slim" })} role="gridcell">
            <button tabindex="-1" title="Show the nearest of them (x)" onclick={&props.onclick}>
                <span>{format::counted(props.count, "record")}{" hidden"}</span>
            </button>
        </div>
    }
}
