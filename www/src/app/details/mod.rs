//! The pane under the list: all about the record at the cursor.

mod fields;
mod inspected;

use logpane::api::{Detail, Level, Place, Request, TextForm};
use yew::prelude::*;

use super::focus::focus_list;
use super::hooks::{Refresh, use_answer, use_app, use_watch};
use super::list::LINE;
use super::notes::use_mark_buttons;
use super::prefs::Prefs;
use super::text::RecordText;
use super::widgets::{Edge, Splitter, control, latch, paragraph, sets, tool};
use fields::Fields;
use inspected::Inspected;

/// A log of so few records, such as one pasted dump, leaves most of the page to the details.
pub const SHORT_LOG: u32 = 8;
/// The bars and the histogram together, in CSS pixels.
const AROUND_ROWS: i32 = 260;

#[component]
pub fn DetailsPane() -> Html {
    let app = use_app();
    let (place, height) =
        use_watch(|state| (state.cursor().filter(|_| state.details_open), state.prefs.details_height));
    let few_records = use_watch(|state| Some(state.status.records).filter(|records| *records <= SHORT_LOG));
    let Some(place) = place else { return html! {} };
    let close = app.on(|app, ()| {
        app.update(|state| state.details_open = false);
        focus_list();
    });
    let page = gloo::utils::body().client_height();
    let most = page * 7 / 10;
    let height = if height == Prefs::default().details_height {
        let below_rows = few_records.map_or(0, |records| page - AROUND_ROWS - LINE as i32 * records as i32);
        height.min(most / 2).max(below_rows)
    } else {
        height
    };
    let height = height.min(most);
    html! {
        <section class="details" aria-label="Details" style={format!("height: {height}px")}>
            <Splitter label="Details height" edge={Edge::Top} size={height} min=90 max={most.max(90)}
                on_resize={app.on(|app, height| app.update(|state| state.prefs.details_height = height))}
                on_collapse={&close} />
            <Record {place} on_close={close} />
        </section>
    }
}

#[derive(PartialEq, Properties)]
struct RecordProps {
    place: Place,
    on_close: Callback<()>,
}

#[component]
fn Record(props: &RecordProps) -> Html {
    let app = use_app();
    let answer = use_answer::<Detail>(Some(Request::Detail(props.place)), Refresh::Live);
    let (clock, several_files) = use_watch(|state| (state.clock(), state.status.files > 1));
    let file = props.place.file as usize;
    let short_name = use_watch(move |state| state.files.get(file).map(|file| file.short_name.clone()));
    let can_widen =
        use_watch(|state| state.suspended_view.is_none() && (state.is_filtered() || state.view.sort.is_some()));
    // `None` is the overview: the inspectors, and the message where there is room.
    let form = use_state(|| None);
    let form_button =
        |label: &str, value: Option<TextForm>| latch("", label.into(), "", *form == value, sets(&form, value));
    let mark_buttons = use_mark_buttons(props.place);
    let heading = answer.value.as_ref().map(|detail| html! {
        <>
            <h2>{lines(detail)}</h2>
            if detail.level != Level::None {
                <span class={format!("level level-{}", detail.level.name())}>{detail.level.name().to_uppercase()}</span>
            }
            <span class="about">
                {detail.time.map(|time| clock.in_full(time, detail.written_offset))}
                if several_files { <span title={detail.file.clone()}>{" · "}{short_name}</span> }
            </span>
        </>
    });
    html! {
        <>
            <header>
                {heading}
                <div class="switch" role="group" aria-label="What to show">
                    {form_button("Overview", None)}
                    {form_button("Message", Some(TextForm::Message))}
                    {form_button("Original lines", Some(TextForm::Original))}
                </div>
                <div class="details-actions">
                    {mark_buttons}
                    if can_widen {
                        {control("link", "Show in the full log", "Key: c", app.on(|app, _| app.toggle_full_log()))}
                    }
                    if several_files && answer.value.as_ref().is_some_and(|detail| detail.time.is_some()) {
                        {control("link", "All of this second", "What every file logged in this second (t)", app.on(|app, _| app.show_second()))}
                    }
                    {control("link", "Copy", "Copy the original lines", app.on(|app, _| app.copy_selection()))}
                    {tool("×", "Close the details", props.on_close.reform(drop))}
                </div>
            </header>
            if let Some(failure) = answer.failure { {paragraph("details-failure", &failure.message)} }
            if let Some(detail) = answer.value {
                <div class="details-body">
                    <Fields detail={detail.clone()} />
                    <section class="details-text" aria-label="Text" tabindex="0">
                        <RecordText place={detail.place} form={form.unwrap_or(TextForm::Message)} />
                    </section>
                    if form.is_none() { <Inspected {detail} /> }
                </div>
            }
        </>
    }
}

fn lines(detail: &Detail) -> String {
    match (detail.lines.first(), detail.lines.last()) {
        (Some((first, _)), Some((_, last))) if first != last => format!("Lines {first}–{last}"),
        _ => format!("Line {}", detail.place.line),
    }
}
