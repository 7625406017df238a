//! Draws the rows around the position, measures them, and puts them in place.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::html::Scope;
use yew::prelude::*;

use super::columns::column_heads;
use super::commands::Intent;
use super::empty::Empty;
use super::geometry::LINE;
use super::gestures::{AT_END, AT_START};
use super::row::{Look, RowAction, RowView, gap, row_id};
use super::scrollbar::{Scrollbar, TrackMarks};
use super::{List, Message};

/// The width of a character of the rows' font, near enough.
const CHARACTER: f64 = 7.23;
/// A list this short has room to spell out each gap on a line of its own.
const ROOMY_ROWS: u32 = 20;

/// How far the messages are scrolled to the left, in pixels. The other columns stay.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sideways {
    offset: f64,
    most: f64,
    /// The width of the message column.
    room: f64,
}

impl Sideways {
    pub fn scroll_by(&mut self, pixels: f64) {
        self.offset = (self.offset + pixels).clamp(0.0, self.most);
    }

    pub fn seek(&mut self, fraction: f64) {
        self.offset = fraction.clamp(0.0, 1.0) * self.most;
    }
}

impl List {
    pub(super) fn draw(&self, link: &Scope<Self>) -> Html {
        let (inputs, total) = (&self.inputs, self.window.layout.total);
        let look = Rc::new(Look {
            clock: inputs.clock,
            columns: self.widths.shown(&inputs.status, inputs.show_caller, inputs.columns.len()),
            characters: (!inputs.wrap && self.sideways.room > 0.0).then_some((self.sideways.room / CHARACTER) as usize),
            is_scrolled_sideways: self.sideways.offset > 0.0,
            roomy: total <= ROOMY_ROWS,
        });
        let rows = self.drawn.clone().filter_map(|index| Some((index, self.window.get(index)?.clone())));
        let last = rows.clone().next_back().filter(|(index, _)| index + 1 == total && self.window.hidden_at_end > 0);
        let cursor = inputs.cursor().filter(|place| rows.clone().any(|(_, row)| row.place == *place));
        let Sideways { offset, most, room } = self.sideways;
        let (fraction, share) = self.window.layout.thumb(self.window.heading());
        let widths = self.widths.style(&inputs.status, &inputs.columns);
        let style = format!("{widths} --file-width: {}ch; --sideways: {}px", inputs.file_width, offset.round());
        html! {
            <section class={classes!("list", inputs.wrap.then_some("wrap"))} aria-label="Records" {style}>
                if !inputs.columns.is_empty() { {column_heads(&self.app, look.columns, &inputs.columns, inputs.sort.as_ref())} }
                <div class="list-body">
                    <div ref={&self.viewport} id="records" class="viewport" tabindex="0" role="grid" aria-label="Records"
                        aria-rowcount={total.to_string()} aria-multiselectable="true"
                        aria-activedescendant={cursor.map(row_id)}>
                        <div ref={&self.content} class="rows" role="rowgroup">
                            <>
                                for (index, row) in rows {
                                    <RowView key={self.window.slot(index)} {index} look={look.clone()}
                                        selected={self.span.contains(index)} is_cursor={cursor == Some(row.place)}
                                        unfolded={self.unfolded.contains(&row.place)} on_action={&self.on_action}
                                        same_flag={self.window.get(index.wrapping_sub(1)).is_some_and(|above| above.flag == row.flag)}
                                        row={row.clone()} />
                                }
                            </>
                            if let Some((_, row)) = last {
                                <div role="row">
                                    {gap(self.window.hidden_at_end, true, self.on_action.reform(move |_| RowAction::RevealAfter(row.place)))}
                                </div>
                            }
                        </div>
                    </div>
                    <Scrollbar vertical=true {fraction} {share} on_seek={link.callback(Message::Seek)}>
                        <TrackMarks />
                    </Scrollbar>
                    if most > 0.0 {
                        <Scrollbar vertical=false fraction={offset / most} share={room / (room + most)}
                            on_seek={link.callback(Message::SeekSideways)} />
                    }
                    if total == 0 { <Empty /> }
                </div>
            </section>
        }
    }

    /// Finishes the user's move on the true heights. Says whether what is drawn is now out of date.
    pub(super) fn settle(&mut self) -> bool {
        let (Some(viewport), Some(content)) = (self.viewport.cast::<Element>(), self.content.cast::<HtmlElement>())
        else {
            return false;
        };
        let before = (self.window.layout.thumb(self.window.heading()), self.sideways, self.inputs.selection);
        let cursor_was_visible = self.inputs.cursor().and_then(|place| self.window.find_visible(place));
        let height = viewport.get_bounding_client_rect().height();
        let layout = &self.window.layout;
        let is_covered =
            |row: &u32| height < layout.viewport && layout.held_by(self.window.position, *row).y + LINE > height;
        if let Some(row) = cursor_was_visible.filter(is_covered) {
            self.intent.get_or_insert(Intent::Reveal(row));
        }
        self.window.layout.viewport = height;
        self.measure(&content);

        let intent = self.intent.take_if(|_| self.window.has_arrived());
        match intent {
            Some(Intent::Reveal(row)) => self.window.position = self.window.layout.revealing(self.window.position, row),
            Some(Intent::Select { y, extend }) => {
                self.select(self.window.layout.row_at(self.window.position, y), extend)
            }
            Some(Intent::Stay) | None => {}
        }
        let cursor = self.inputs.cursor();
        self.window.settle(cursor);
        if intent.is_some() {
            self.window.remember(cursor);
        }
        let scroll = self.window.layout.scroll(self.window.position).round();
        _ = content.style().set_property("transform", &format!("translateY({}px)", -scroll));
        _ = viewport.toggle_attribute_with_force(AT_START, self.window.layout.is_at_start(self.window.position));
        _ = viewport.toggle_attribute_with_force(AT_END, self.window.layout.is_at_end(self.window.position));

        let (thumb, old_thumb) = (self.window.layout.thumb(self.window.heading()), before.0);
        let thumb_moved = ((thumb.0 - old_thumb.0).abs() + (thumb.1 - old_thumb.1).abs()) * height > 1.0;
        thumb_moved
            || (self.sideways, self.inputs.selection) != (before.1, before.2)
            || !self.window.is_covered_by(&self.drawn)
    }

    /// A row reaches from the top of its record to that of the next, so a gap's mark never moves its record.
    fn measure(&mut self, content: &Element) {
        let frame = content.get_bounding_client_rect();
        let tops = all(content, ".record").skip(1).map(|record| record.get_bounding_client_rect().top() - frame.top());
        self.window.layout.first = self.drawn.start;
        self.window.layout.bottoms = tops.chain([frame.height()]).take(self.drawn.len()).collect();

        // This counts what is scrolled out to the left too.
        let hidden = all(content, ".line").map(|line| line.scroll_width() - line.client_width()).max().unwrap_or(0);
        let room = all(content, ".message").next().map(|message| message.client_width().into());
        self.sideways.most = self.sideways.offset.max(hidden.into());
        self.sideways.room = room.unwrap_or(self.sideways.room);
    }
}

fn all(within: &Element, selector: &str) -> impl Iterator<Item = Element> {
    let found = within.query_selector_all(selector).expect("the selector is valid");
    (0..found.length()).filter_map(move |index| found.get(index)).map(JsCast::unchecked_into)
}
