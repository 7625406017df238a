//! Where rows are, without a browser. Only the drawn rows have known heights; all others count as one line, so no
//! element is ever taller than a few screens, whatever the number of rows.

use std::ops::Range;

/// The height of a row of one line, in CSS pixels, as in the style sheet.
pub const LINE: f64 = 20.0;

/// Holds the top of `row` at `y` pixels below the top of the viewport, whatever other rows do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub row: u32,
    pub y: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub total: u32,
    pub viewport: f64,
    /// The first drawn row, whose top is at 0.
    pub first: u32,
    /// The bottom of each drawn row.
    pub bottoms: Vec<f64>,
}

impl Layout {
    pub fn top(&self, row: u32) -> f64 {
        let below_first = i64::from(row) - i64::from(self.first);
        let measured = below_first.clamp(0, self.bottoms.len() as i64);
        self.bottoms[..measured as usize].last().unwrap_or(&0.0) + (below_first - measured) as f64 * LINE
    }

    pub fn height(&self, row: u32) -> f64 {
        self.top(row + 1) - self.top(row)
    }

    /// How far the top of the viewport is below the first drawn row. It never leaves the list.
    pub fn scroll(&self, position: Position) -> f64 {
        (self.top(position.row) - position.y).min(self.top(self.total) - self.viewport).max(self.top(0))
    }

    /// The row at `y` in the viewport, or the nearest.
    pub fn row_at(&self, position: Position, y: f64) -> u32 {
        let offset = self.scroll(position) + y;
        let measured = self.bottoms.partition_point(|bottom| *bottom <= offset);
        let start = self.first + measured as u32;
        let is_measured = offset >= 0.0 && measured < self.bottoms.len();
        let further = if is_measured { 0.0 } else { ((offset - self.top(start)) / LINE).floor() };
        ((f64::from(start) + further) as u32).min(self.total.saturating_sub(1))
    }

    /// The rows that are at least partly on screen.
    pub fn visible(&self, position: Position) -> Range<u32> {
        self.row_at(position, 0.5)..self.total.min(self.row_at(position, self.viewport - 0.5) + 1)
    }

    /// The same screen, held by another row.
    pub fn held_by(&self, position: Position, row: u32) -> Position {
        Position { row, y: self.top(row) - self.scroll(position) }
    }

    /// The same screen, held by `preferred` if that is on it, or else by the first row that starts on it.
    pub fn settled(&self, position: Position, preferred: Option<u32>) -> Position {
        let visible = self.visible(position);
        let starts_on_screen = |row: &u32| self.held_by(position, *row).y > -1.0;
        let row = preferred.filter(|row| visible.contains(row)).or_else(|| visible.clone().find(starts_on_screen));
        self.held_by(position, row.unwrap_or(visible.start))
    }

    /// Scrolls as little as it takes to show all of `row`, or its start if it is taller than the screen.
    pub fn revealing(&self, position: Position, row: u32) -> Position {
        Position { row, y: self.held_by(position, row).y.min(self.viewport - self.height(row)).max(0.0) }
    }

    pub fn end(&self) -> Position {
        Position { row: self.total.saturating_sub(1), y: f64::NEG_INFINITY }
    }

    pub fn is_at_start(&self, position: Position) -> bool {
        self.scroll(position) < self.top(0) + 1.0
    }

    pub fn is_at_end(&self, position: Position) -> bool {
        self.scroll(position) + self.viewport > self.top(self.total) - 1.0
    }

    /// How far through the list the screen is, and the share of the list that it shows; both from 0 to 1.
    pub fn thumb(&self, position: Position) -> (f64, f64) {
        let rows_above = |y: f64| {
            let row = self.row_at(position, y);
            f64::from(row) + ((y - self.held_by(position, row).y) / self.height(row)).clamp(0.0, 1.0)
        };
        let total = f64::from(self.total);
        let (above, below) = (rows_above(0.0), total - rows_above(self.viewport));
        if above + below > 0.0 { (above / (above + below), 1.0 - (above + below) / total) } else { (0.0, 1.0) }
    }

    /// The inverse of [`Self::thumb`].
    pub fn at_fraction(&self, fraction: f64) -> Position {
        if fraction >= 1.0 {
            return self.end();
        }
        let rows = fraction.max(0.0) * f64::from(self.total);
        Position { row: rows as u32, y: fraction.max(0.0) * self.viewport - rows.fract() * self.height(rows as u32) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(total: u32, first: u32, heights: &[f64]) -> Layout {
        let bottoms = heights.iter().scan(0.0, |sum, height| {
            *sum += height;
            Some(*sum)
        });
        Layout { total, viewport: 100.0, first, bottoms: bottoms.collect() }
    }

    fn at(row: u32, y: f64) -> Position {
        Position { row, y }
    }

    #[test]
    fn scrolling_passes_through_rows_of_any_height() {
        let layout = layout(1000, 10, &[20.0, 300.0, 40.0, 20.0]);
        assert_eq!(layout.settled(at(10, -50.0), None), at(11, -30.0));
        assert_eq!(layout.settled(at(10, -290.0), None), at(12, 30.0));
        assert_eq!(layout.settled(at(10, 45.0), None), at(8, 5.0));
        assert_eq!(layout.visible(at(10, -290.0)), 11..15);
    }

    #[test]
    fn the_held_row_stays_still_when_others_grow() {
        let position = layout(1000, 10, &[20.0; 8]).settled(at(10, 0.0), Some(13));
        assert_eq!(layout(1000, 10, &[80.0; 8]).held_by(position, 13).y, 60.0);
    }

    #[test]
    fn the_screen_never_leaves_the_list() {
        assert_eq!(layout(1000, 0, &[20.0; 8]).settled(at(2, 500.0), None), at(0, 0.0));
        assert_eq!(layout(2, 0, &[20.0; 2]).settled(at(1, -500.0), None), at(0, 0.0));
        assert_eq!(layout(0, 0, &[]).visible(at(7, 0.0)), 0..0);
        let tall_last = layout(12, 10, &[20.0, 250.0]);
        assert_eq!(tall_last.settled(tall_last.end(), None), at(11, -150.0));
    }

    #[test]
    fn revealing_moves_as_little_as_it_can() {
        let layout = layout(1000, 10, &[20.0, 20.0, 70.0, 300.0]);
        assert_eq!([9, 11, 12, 13].map(|row| layout.revealing(at(10, 0.0), row).y), [0.0, 20.0, 30.0, 0.0]);
    }

    #[test]
    fn every_row_of_fifty_million_is_reachable() {
        let layout = layout(50_000_000, 0, &[20.0; 8]);
        assert_eq!(layout.visible(layout.at_fraction(1.0)), 49_999_995..50_000_000);
        assert_eq!(layout.visible(layout.at_fraction(0.0)), 0..5);
        assert_eq!(layout.settled(at(49_999_000, -20.0), None), at(49_999_001, 0.0));
        for fraction in [0.0, 0.25, 0.999, 1.0] {
            assert!((layout.thumb(layout.at_fraction(fraction)).0 - fraction).abs() < 1e-9);
        }
    }
}
