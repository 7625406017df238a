//! The slice of rows that the list holds, where the screen is in it, and which rows to ask for next.

use std::ops::Range;
use std::rc::Rc;

use logpane::api::{Anchor, Micros, Place, Request, Row, Rows};

use super::geometry::{LINE, Layout, Position};

/// Rows drawn beyond each edge of the screen, so that they are measured before they show.
const OVERSCAN: u32 = 6;
/// Rows held beyond a screen's worth on each side. More are fetched when half of them are left.
const MARGIN: u32 = 48;

#[derive(Default)]
pub struct Window {
    pub layout: Layout,
    /// Always on a row of the slice.
    pub position: Position,
    pub hidden_at_end: u32,
    /// The revision and generation of the slice, once there is one.
    pub version: Option<(u32, u32)>,
    start: u32,
    rows: Vec<Rc<Row>>,
    /// Where the user went, while its rows are on their way. The screen stays as it is until then.
    target: Option<Position>,
    /// The record that the user last put on screen, and its `y`. Filters that hide it do not change this, so
    /// clearing them comes back to it.
    reading: Option<(Place, f64)>,
    /// Counts the user's moves.
    moves: u32,
    /// How far a row's slot lies from its number.
    slot_offset: u32,
}

#[derive(Clone, Copy)]
pub enum Purpose {
    Stay,
    Jump(Place),
    /// Sticks to the end.
    Follow,
}

/// A request for rows, with what is needed to place the answer.
pub struct Fetch {
    pub purpose: Purpose,
    target: Option<Position>,
    row: u32,
    moves: u32,
    is_new_view: bool,
}

impl Fetch {
    /// Whether its rows will take the place of all those on screen.
    pub fn brings_new_screen(&self) -> bool {
        self.is_new_view || self.target.is_some() || !matches!(self.purpose, Purpose::Stay)
    }
}

impl Window {
    pub fn get(&self, row: u32) -> Option<&Rc<Row>> {
        self.rows.get(row.checked_sub(self.start)? as usize)
    }

    /// Names the elements that show a row. They follow their record while the list scrolls, and pass to another where
    /// the screen is replaced: filling elements costs the browser less than making them.
    pub fn slot(&self, row: u32) -> u32 {
        row.wrapping_add(self.slot_offset)
    }

    /// The record in a slot.
    pub fn place_in(&self, slot: u32) -> Option<Place> {
        self.get(slot.wrapping_sub(self.slot_offset)).map(|row| row.place)
    }

    pub fn find(&self, place: Place) -> Option<u32> {
        self.rows.iter().position(|row| row.place == place).map(|index| self.start + index as u32)
    }

    /// As [`Self::find`], if it is on screen.
    pub fn find_visible(&self, place: Place) -> Option<u32> {
        self.find(place).filter(|row| self.layout.visible(self.position).contains(row))
    }

    pub fn times_on_screen(&self) -> Option<(Micros, Micros)> {
        let times = self.layout.visible(self.position).filter_map(|row| self.get(row)?.time);
        times.clone().min().zip(times.max())
    }

    pub fn reading(&self) -> Option<Place> {
        self.reading.map(|(place, _)| place)
    }

    /// Where the screen is, or is about to be.
    pub fn heading(&self) -> Position {
        self.target.unwrap_or(self.position)
    }

    pub fn has_arrived(&self) -> bool {
        self.target.is_none()
    }

    pub fn scroll_by(&mut self, pixels: f64) {
        let from = self.layout.settled(self.heading(), None);
        let to = Position { y: from.y - pixels, ..from };
        // A near move waits for the true heights of the rows that it passes.
        self.go(if pixels.abs() > 1.5 * self.layout.viewport { self.layout.settled(to, None) } else { to });
    }

    /// An empty list has nowhere to go, and keeps the place for when rows come back.
    pub fn go(&mut self, position: Position) {
        if self.rows.is_empty() {
            return;
        }
        self.moves += 1;
        let is_held = |row| self.get(row).is_some();
        if is_held(position.row) && is_held(self.layout.row_at(position, self.layout.viewport / 2.0)) {
            (self.position, self.target) = (position, None);
        } else {
            self.target = Some(position);
        }
    }

    /// Starts from the top again, as for another order of rows.
    pub fn rewind(&mut self) {
        (self.reading, self.target) = (None, Some(Position::default()));
    }

    /// Keeps the screen as it is, held by the cursor's row if that shows.
    pub fn settle(&mut self, cursor: Option<Place>) {
        self.position = self.layout.settled(self.position, cursor.and_then(|place| self.find(place)));
    }

    /// Notes the held row as the one being read. At the very top there is none, so the top stays the top.
    pub fn remember(&mut self, cursor: Option<Place>) {
        let Some(place) = self.get(self.position.row).map(|row| row.place) else { return };
        let is_chosen = Some(place) == cursor || !self.layout.is_at_start(self.position);
        self.reading = is_chosen.then_some((place, self.position.y));
    }

    /// The rows to draw: those on screen, the held one, and a few more.
    pub fn to_draw(&self) -> Range<u32> {
        let visible = self.layout.visible(self.position);
        let (first, end) = (visible.start.min(self.position.row), visible.end.max(self.position.row + 1));
        self.within_slice(first.saturating_sub(OVERSCAN)..end + OVERSCAN)
    }

    pub fn is_covered_by(&self, drawn: &Range<u32>) -> bool {
        let needed = self.within_slice(self.layout.visible(self.position));
        needed.is_empty() || (drawn.start <= needed.start && needed.end <= drawn.end)
    }

    pub fn needs_rows(&self) -> bool {
        let visible = self.layout.visible(self.position);
        let wanted = visible.start.saturating_sub(MARGIN / 2)..self.layout.total.min(visible.end + MARGIN / 2);
        self.target.is_some() || self.within_slice(wanted.clone()) != wanted
    }

    /// Each row of a new view can cost a read, so its margins wait until the screen is drawn.
    pub fn fetch(&self, purpose: Purpose, generation: u32) -> (Request, Fetch) {
        let at = match (purpose, self.target, self.reading) {
            (Purpose::Jump(place), ..) => Anchor::Place(place),
            (Purpose::Follow, ..) => Anchor::Row(u32::MAX),
            (Purpose::Stay, None, Some((place, _))) => Anchor::Place(place),
            (Purpose::Stay, ..) => Anchor::Row(self.heading().row),
        };
        let is_new_view = self.rows.is_empty() || self.version.is_none_or(|version| version.1 != generation);
        let around = (self.layout.viewport / LINE) as u32 + if is_new_view { 1 } else { MARGIN };
        let fetch = Fetch { purpose, target: self.target, row: self.position.row, moves: self.moves, is_new_view };
        (Request::Rows { at, before: around, after: around }, fetch)
    }

    pub fn arrive(&mut self, fetch: Fetch, answer: Rows) {
        let undisturbed = fetch.moves == self.moves;
        let held = (self.get(self.position.row).map(|row| row.place), self.slot(self.position.row));
        let first_slot = self.slot(self.to_draw().start);
        let kept_y = match fetch.purpose {
            Purpose::Jump(place) => self.find_visible(place).map(|row| self.layout.revealing(self.position, row).y),
            _ => None,
        };
        // The same record can have another row number now.
        let shift = i64::from(answer.anchor) - i64::from(fetch.row);
        let shifted = |row: u32| (i64::from(row) + shift).clamp(0, answer.total.saturating_sub(1).into()) as u32;
        let heading = self.heading();
        let anchored = |y| Position { row: answer.anchor, y };

        self.layout.total = answer.total;
        (self.position, self.target) = match (fetch.purpose, fetch.target) {
            (Purpose::Jump(_), _) => (anchored(kept_y.unwrap_or((self.layout.viewport / 3.0).round())), None),
            (Purpose::Follow, _) if undisturbed => (self.layout.end(), None),
            (Purpose::Follow, _) => return,
            (Purpose::Stay, Some(target)) => (anchored(target.y), (!undisturbed).then_some(heading)),
            (Purpose::Stay, None) => {
                self.layout.first = shifted(self.layout.first);
                match self.reading {
                    Some((_, y)) if undisturbed => (anchored(y), None),
                    _ => (Position { row: shifted(self.position.row), ..self.position }, self.target),
                }
            }
        };
        self.version = Some((answer.revision, answer.generation));
        (self.start, self.hidden_at_end) = (answer.start, answer.hidden_at_end);
        self.rows = answer.rows.into_iter().map(Rc::new).collect();

        let heading = self.heading();
        if self.get(heading.row).is_some() || self.rows.is_empty() {
            (self.position, self.target) = (heading, None);
        } else if self.get(self.position.row).is_none() {
            (self.position, self.target) = (anchored(0.0), Some(heading));
        }
        let still_drawn = held.0.and_then(|place| self.find(place)).filter(|row| self.to_draw().contains(row));
        let (row, slot) = still_drawn.map_or((self.to_draw().start, first_slot), |row| (row, held.1));
        self.slot_offset = slot.wrapping_sub(row);
    }

    fn within_slice(&self, rows: Range<u32>) -> Range<u32> {
        let within = |row: u32| row.clamp(self.start, self.start + self.rows.len() as u32);
        within(rows.start)..within(rows.end)
    }
}

#[cfg(test)]
mod tests {
    use logpane::api::{Level, Styled};

    use super::*;

    /// Answers as the engine would for a view of these lines, and settles as the list does after drawing.
    fn serve(window: &mut Window, purpose: Purpose, lines: &[u32], meanwhile: impl FnOnce(&mut Window)) {
        let (Request::Rows { at, before, after }, fetch) = window.fetch(purpose, 0) else { unreachable!() };
        let anchor = match at {
            Anchor::Row(row) => row,
            Anchor::Place(place) => lines.partition_point(|line| *line < place.line) as u32,
        };
        let total = lines.len() as u32;
        let anchor = anchor.min(total.saturating_sub(1));
        let start = anchor.saturating_sub(before);
        let rows =
            lines[start as usize..total.min(anchor + after + 1) as usize].iter().map(|line| row(*line)).collect();
        meanwhile(window);
        window.arrive(fetch, Rows { total, anchor, start, rows, ..Rows::default() });
        window.settle(None);
    }

    fn row(line: u32) -> Row {
        Row {
            place: Place { file: 0, line },
            time: None,
            written_offset: 0,
            level: Level::None,
            caller: Styled::default(),
            message: Styled::default(),
            more_lines: 0,
            excerpts: Vec::new(),
            flag: None,
            columns: Vec::new(),
            hidden_before: 0,
            silence: None,
            repeats: 1,
            revealed: false,
        }
    }

    fn reading_line_501(all: &[u32]) -> Window {
        let mut window = Window::default();
        window.layout.viewport = 200.0;
        serve(&mut window, Purpose::Stay, all, |_| {});
        window.scroll_by(500.0 * LINE);
        serve(&mut window, Purpose::Stay, all, |_| {});
        window.remember(None);
        window
    }

    fn top_line(window: &Window) -> u32 {
        window.get(window.layout.visible(window.position).start).unwrap().place.line
    }

    #[test]
    fn clearing_a_filter_comes_back_to_the_record_that_it_hid() {
        let all: Vec<u32> = (1..=1000).collect();
        let mut window = reading_line_501(&all);
        serve(&mut window, Purpose::Stay, &[3, 7], |_| {});
        assert_eq!(top_line(&window), 3);
        serve(&mut window, Purpose::Stay, &[], |_| {});
        window.scroll_by(LINE);
        window.remember(None);
        serve(&mut window, Purpose::Stay, &all, |_| {});
        assert_eq!(top_line(&window), 501);
    }

    #[test]
    fn a_scroll_counts_though_rows_were_renumbered_meanwhile() {
        let all: Vec<u32> = (1..=1000).collect();
        let mut window = reading_line_501(&all);
        serve(&mut window, Purpose::Stay, &all[300..], |window| window.scroll_by(3.0 * LINE));
        assert_eq!(top_line(&window), 504);
    }

    #[test]
    fn a_record_keeps_its_slot_when_rows_are_renumbered_and_else_passes_it_on() {
        let all: Vec<u32> = (1..=1000).collect();
        let mut window = reading_line_501(&all);
        let slot = window.slot(500);
        serve(&mut window, Purpose::Stay, &all[300..], |_| {});
        assert_eq!(window.place_in(slot).map(|place| place.line), Some(501));
        serve(&mut window, Purpose::Stay, &all[700..], |_| {});
        assert!(window.to_draw().any(|row| window.slot(row) == slot));
    }

    #[test]
    fn following_gives_way_to_a_scroll() {
        let all: Vec<u32> = (1..=1000).collect();
        let mut window = reading_line_501(&all);
        serve(&mut window, Purpose::Follow, &all, |window| window.scroll_by(-LINE));
        assert_eq!(top_line(&window), 500);
        serve(&mut window, Purpose::Follow, &all, |_| {});
        assert_eq!(top_line(&window), 991);
    }
}
