//! A scrollbar for any length, and the marks on its track.

use logpane::api::{Request, Timeline, TrackCell};
use web_sys::Element;
use yew::prelude::*;

use crate::app::hooks::{Refresh, use_answer, use_watch};

const TRACK_CELLS: u32 = 240;

#[derive(PartialEq, Properties)]
pub struct ScrollbarProps {
    pub vertical: bool,
    /// How far along the thumb is, and the share of the track that it takes; both from 0 to 1.
    pub fraction: f64,
    pub share: f64,
    pub on_seek: Callback<f64>,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Scrollbar(props: &ScrollbarProps) -> Html {
    let vertical = props.vertical;
    let (track, thumb) = (use_node_ref(), use_node_ref());
    // How far into the thumb it was taken, while it is held.
    let grip = use_mut_ref(|| None);
    let on_pointer = {
        let (track, thumb, seek) = (track.clone(), thumb.clone(), props.on_seek.clone());
        Callback::from(move |event: PointerEvent| {
            let (Some(track), Some(thumb)) = (track.cast::<Element>(), thumb.cast::<Element>()) else { return };
            let pressed = event.type_() == "pointerdown" && event.button() == 0;
            if !pressed && !track.has_pointer_capture(event.pointer_id()) {
                return;
            }
            let extent = |element: &Element| {
                let frame = element.get_bounding_client_rect();
                if vertical { (frame.top(), frame.height()) } else { (frame.left(), frame.width()) }
            };
            let ((start, length), (thumb_start, thumb_length)) = (extent(&track), extent(&thumb));
            let at = f64::from(if vertical { event.client_y() } else { event.client_x() });
            if pressed {
                event.prevent_default();
                _ = track.set_pointer_capture(event.pointer_id());
                let on_thumb = (0.0..=thumb_length).contains(&(at - thumb_start));
                // On the track, the thumb comes to cover the marks that were pointed at.
                grip.replace(Some(if on_thumb { at - thumb_start } else { thumb_length * (at - start) / length }));
                if on_thumb {
                    return;
                }
            }
            seek.emit((at - start - grip.borrow().unwrap_or(0.0)) / (length - thumb_length).max(1.0));
        })
    };
    html! {
        <div ref={track} class="scrollbar" role="scrollbar" aria-controls="records"
            aria-orientation={if vertical { "vertical" } else { "horizontal" }}
            aria-valuenow={format!("{:.0}", props.fraction * 100.0)}
            onpointerdown={&on_pointer} onpointermove={on_pointer}>
            <div ref={thumb} class="thumb" hidden={props.share >= 1.0}
                style={format!("--at: {:.5}; --share: {:.5}", props.fraction, props.share)} />
            if props.share < 1.0 { {props.children.clone()} }
        </div>
    }
}

/// Where the problems and the hits are.
#[component]
pub fn TrackMarks() -> Html {
    // Under a filter every row is a hit, and marks would say nothing.
    let shows_hits = use_watch(|state| state.view.search_only);
    let request = Request::Timeline { buckets: 0, track_cells: TRACK_CELLS };
    let Some(timeline) = use_answer::<Timeline>(Some(request), Refresh::Paced).value else { return html! {} };
    let path = |x: u8, is_marked: fn(&TrackCell) -> bool| -> String {
        let cells = timeline.track.iter().enumerate().filter(|(_, cell)| is_marked(cell));
        cells.map(|(index, _)| format!("M{x} {index}h1v1h-1z")).collect()
    };
    let hits = shows_hits.then(|| path(0, |cell| cell.hit));
    html! {
        <svg class="track-marks" viewBox={format!("0 0 2 {}", timeline.track.len().max(1))} preserveAspectRatio="none"
            aria-hidden="true">
            <path class="hits" d={hits} />
            <path class="problems" d={path(1, |cell| cell.problem)} />
        </svg>
    }
}
