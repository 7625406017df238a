//! A header that is spread over several lines, and reads as if it stood on one.

use super::partial::Ahead;
use super::{Peeled, java_util, pretty};
use crate::parse::Context;
use crate::parse::layers::Layers;
use crate::parse::lines::{Line, NeedsMore};

pub(super) struct Spread<'a> {
    /// The same on one line, with the margin.
    pub compact: &'a [u8],
    pub later_lines: Vec<Line<'a>>,
    pub has_time: bool,
}

impl<'a> Spread<'a> {
    /// The one that starts on the line of `first`.
    pub fn at(first: &Layers<'a>, ahead: Ahead<'_, 'a>, context: &mut Context<'a>) -> Result<Option<Self>, NeedsMore> {
        match first.body() {
            b"{" => pretty::object(first, ahead, context),
            [b'A'..=b'S', _, _, b' ', _, _, b',', ..] => java_util::two_lines(first, ahead, context),
            _ => Ok(None),
        }
    }

    /// Searches still see the lines as they were written.
    pub fn replace(self, peeled: &mut Peeled<'a>, context: &mut Context<'a>) {
        let mut written = vec![peeled.line.text];
        for line in self.later_lines {
            written.extend([b"\n", line.text]);
            peeled.later_extents.push(line.extent);
        }
        (peeled.line.text, peeled.joined) = (context.join(&written), Some(self.compact));
        peeled.layers.peel_joined(self.compact, context);
        let found = peeled.layers.header(context);
        (peeled.format, peeled.header) = (found.map_or(0, |found| found.0), found.map(|found| found.1));
    }
}
