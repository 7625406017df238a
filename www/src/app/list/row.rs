//! One record in the list, with what lies between it and the one before.

use std::rc::Rc;

use logpane::api::{Level, Micros, Place, Row, Styled, TextForm};
use yew::prelude::*;

use super::columns::{Columns, WIDEST_CALLER, column_style};
use crate::app::format::{self, Clock};
use crate::app::hooks::use_watch;
use crate::app::notes::use_row_note;
use crate::app::sidebar::severity_name;
use crate::app::text::{RecordText, hit_beyond, marked, painted, painted_within};
use crate::app::widgets::{cut_in_the_middle, span};

/// In a message column narrower than this, a fold tells only its number of lines.
const NARROW_CHARACTERS: usize = 64;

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
    /// The row above has the same badge, which then takes only the room that the message leaves.
    pub same_flag: bool,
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
        props.same_flag.then_some("same-flag"),
    );
    let note = use_row_note(place);
    let (label, path) = use_watch(move |state| {
        let file = state.files.get(place.file as usize).filter(|_| columns.file);
        file.map(|file| (file.label.clone(), Some(file.name.clone()))).unwrap_or_default()
    });
    let time =
        |write: fn(Clock, Micros, i32) -> String| row.time.map(|time| write(look.clock, time, row.written_offset));
    let level = if row.level == Level::None { "" } else { row.level.name() };
    let badges = badges(row);
    let fold = fold_label(row, *unfolded, look.characters.is_some_and(|room| room < NARROW_CHARACTERS));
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
                {gap(row.hidden_before, look.roomy || *index == 0, props.on_action.reform(move |_| RowAction::RevealBefore(place)))}
            }
            <div {class}>
                {cell("number".into(), None, place.line.into())}
                if columns.file { {cell(classes!("file", format::file_hue(place.file)), path, cut_in_the_middle(&label))} }
                if columns.time {
                    {cell("time".into(), time(Clock::in_full), time(Clock::of_record).unwrap_or_default().into())}
                }
                if columns.level { {cell("level".into(), None, level.to_uppercase().into())} }
                if columns.caller { {caller(&row.caller)} }
                for column in 0..columns.own {
                    <span class="own" role="gridcell" style={column_style(column)}>{row.columns.get(column).cloned().flatten()}</span>
                }
                <div class="message" role="gridcell">
                    <div class="first-line">
                        if !whole_below { <span class="line">{(*message).clone()}</span> }
                        for (class, text) in badges { {span(class, &text)} }
                        if let Some(label) = fold {
                            <button class="badge fold" tabindex="-1" aria-expanded={unfolded.to_string()}
                                onclick={props.on_action.reform(move |_| RowAction::Fold(place))}>{label}</button>
                        }
                    </div>
                    if *unfolded {
                        <RecordText key={row_id(place)} {place} form={TextForm::Message} skip_first={!whole_below} />
                    } else {
                        for excerpt in out_of_sight.iter().chain(&row.excerpts) {
                            <div class="excerpt">{painted(excerpt)}</div>
                        }
                    }
                    {note}
                </div>
            </div>
        </div>
    }
}

fn caller(caller: &Styled) -> Html {
    if caller.text.len() <= WIDEST_CALLER {
        return cell("caller".into(), None, marked(caller));
    }
    cell("caller long".into(), Some(caller.text.clone()), html! { <bdi>{marked(caller)}</bdi> })
}

fn badges(row: &Row) -> Vec<(&'static str, String)> {
    let flag = row.flag.iter().filter(|flag| !flag.label.is_empty());
    let flag = flag.map(|flag| {
        (["badge flag problem", "badge flag notice", "badge flag"][flag.severity as usize], flag.label.clone())
    });
    flag.chain((row.repeats > 1).then(|| ("badge repeats", format!("×{}", format::count(row.repeats))))).collect()
}

fn fold_label(row: &Row, unfolded: bool, is_narrow: bool) -> Option<String> {
    match row.more_lines {
        0 if row.message.clipped_end => Some("whole line".into()),
        0 => unfolded.then(|| "fold".into()),
        lines if is_narrow => Some(format!("+{}", format::count(lines))),
        lines => Some(format::counted(lines, "more line")),
    }
}

/// A roomy gap has a line of its own. Any other is a mark that takes no height, and tells its count when pointed at.
pub fn gap(count: u32, roomy: bool, onclick: Callback<MouseEvent>) -> Html {
    let label = format::counted(count, "record") + " hidden";
    html! {
        <div class={if roomy { "gap roomy" } else { "gap slim" }} role="gridcell">
            <button tabindex="-1" title="Show the nearest of them (x)" aria-label={label} {onclick} />
        </div>
    }
}

fn cell(class: Classes, title: Option<String>, content: Html) -> Html {
    html! { <span {class} role="gridcell" {title}>{content}</span> }
}
