//! A record's whole text, a page at a time.

use logpane::api::{Place, Request, TextForm, TextPage};
use yew::prelude::*;

use super::{marked, painted};
use crate::app::format;
use crate::app::hooks::{Refresh, use_answer};
use crate::app::widgets::{control, paragraph};

/// Lines of a page whose tokens are coloured: more would make drawing it slow.
const COLOURED_LINES: usize = 150;

#[derive(PartialEq, Properties)]
pub struct RecordTextProps {
    pub place: Place,
    pub form: TextForm,
    /// Leaves out the line that the row shows already.
    #[prop_or_default]
    pub skip_first: bool,
}

#[component]
pub fn RecordText(&RecordTextProps { place, form, skip_first }: &RecordTextProps) -> Html {
    let opened = use_state(|| (place, form, Vec::new()));
    let later = if (opened.0, opened.1) == (place, form) { opened.2.clone() } else { Vec::new() };
    let last = later.last().copied().unwrap_or(0);
    let more = {
        let later = later.clone();
        Callback::from(move |from| opened.set((place, form, [&later[..], &[from]].concat())))
    };
    html! {
        <div class="record-text">
            for from in [0].into_iter().chain(later) {
                <Page {place} {form} {from} skip_first={skip_first && from == 0} on_more={(from == last).then(|| more.clone())} />
            }
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct PageProps {
    place: Place,
    form: TextForm,
    from: u32,
    skip_first: bool,
    /// Set on the last page that shows.
    on_more: Option<Callback<u32>>,
}

#[component]
fn Page(props: &PageProps) -> Html {
    let &PageProps { place, form, from, skip_first, .. } = props;
    let answer = use_answer::<TextPage>(Some(Request::Text { place, form, from }), Refresh::Live);
    let lines = use_memo((answer.value.clone(), skip_first), |(page, skip_first)| {
        let Some(page) = page else { return html! {} };
        let lines = page.lines.iter().enumerate().skip((*skip_first).into());
        html! {
            for (index, line) in lines {
                <div class="text-line" data-number={page.numbers.get(index).map(u32::to_string)}>
                    <span>{if index < COLOURED_LINES { painted(line) } else { marked(line) }}</span>
                </div>
            }
        }
    });
    let more = answer.value.as_ref().zip(props.on_more.as_ref()).and_then(|(page, on_more)| {
        let next = page.next?;
        let left = format::bytes(page.total_bytes.saturating_sub(next).into());
        Some(control("link more", &format!("Show more ({left} left)"), "", on_more.reform(move |_| next)))
    });
    html! { <>{(*lines).clone()}{more}{answer.failure.map(|failure| paragraph("muted", &failure.message))}</> }
}
