use web_sys::Element;
use yew::prelude::*;

const KEY_STEP: i32 = 24;

/// The side of its pane that a splitter is on.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Right,
    Top,
}

#[derive(PartialEq, Properties)]
pub struct SplitterProps {
    pub label: AttrValue,
    pub edge: Edge,
    /// The pane's size and its bounds, in CSS pixels.
    pub size: i32,
    pub min: i32,
    pub max: i32,
    pub on_resize: Callback<i32>,
    /// For a double click or Enter.
    pub on_collapse: Callback<()>,
}

/// Resizes a pane by pointer or arrow keys.
#[component]
pub fn Splitter(props: &SplitterProps) -> Html {
    let &SplitterProps { edge, size, min, max, .. } = props;
    let resize = props.on_resize.reform(move |size: i32| size.clamp(min, max));
    let along = move |event: &PointerEvent| if edge == Edge::Right { event.client_x() } else { -event.client_y() };
    // The size less the pointer's position, which stays the same throughout a drag.
    let grip = use_mut_ref(|| 0);
    let onpointerdown = {
        let grip = grip.clone();
        move |event: PointerEvent| {
            event.prevent_default();
            _ = event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id());
            grip.replace(size - along(&event));
        }
    };
    let dragged = resize.filter_reform(move |event: PointerEvent| {
        let dragging = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        dragging.then(|| *grip.borrow() + along(&event))
    });
    let collapse = props.on_collapse.clone();
    let onkeydown = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowRight" | "ArrowUp" => resize.emit(size + KEY_STEP),
            "ArrowLeft" | "ArrowDown" => resize.emit(size - KEY_STEP),
            "Enter" => collapse.emit(()),
            _ => return,
        }
        event.prevent_default();
    };
    html! {
        <div class="splitter" role="separator" tabindex="0" aria-label={&props.label}
            aria-orientation={if edge == Edge::Right { "vertical" } else { "horizontal" }}
            aria-valuenow={size.to_string()} aria-valuemin={min.to_string()} aria-valuemax={max.to_string()}
            {onpointerdown} onpointermove={move |event| _ = dragged.emit(event)} {onkeydown}
            ondblclick={props.on_collapse.reform(|_| ())} />
    }
}
