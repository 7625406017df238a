//! Lines that a container runtime cut into pieces.

use super::{JOIN_DISTANCE, Peeled};
use crate::parse::Context;
use crate::parse::layers::Layers;
use crate::parse::lines::{Line, Lines, NeedsMore};

/// The lines after the one being read.
#[derive(Clone, Copy)]
pub(super) struct Ahead<'r, 'a> {
    pub lines: Lines<'a>,
    /// Starts of those that an earlier record has joined, last first.
    pub taken: &'r [u32],
}

/// Joins a partial line with the later pieces of its lane, which lie in `ahead`.
#[inline(never)]
pub(super) fn join<'a>(
    peeled: &mut Peeled<'a>,
    ahead: Ahead<'_, 'a>,
    context: &mut Context<'a>,
) -> Result<(), NeedsMore> {
    let first = peeled.layers;
    let mut contents = vec![first.content];
    follow_writer(&first, ahead, context, &mut |line, layers| {
        contents.push(layers.content);
        peeled.later_extents.push(line.extent);
        layers.partial
    })?;
    let joined = context.join(&contents);
    peeled.line.text = context.join(&[peeled.line.text, &joined[first.content.len()..]]);
    peeled.layers.peel_joined(joined, context);
    peeled.joined = Some(joined);
    Ok(())
}

/// Hands `take` the next lines of the writer of `first`, peeled as far as that, until it returns false.
#[inline(never)]
pub(super) fn follow_writer<'a>(
    first: &Layers<'a>,
    Ahead { mut lines, taken }: Ahead<'_, 'a>,
    context: &mut Context<'a>,
    take: &mut dyn FnMut(Line<'a>, &Layers<'a>) -> bool,
) -> Result<(), NeedsMore> {
    let mut last_line = lines.count - 1;
    while let Some(line) = lines.next(context)?.filter(|line| line.extent.first_line <= last_line + JOIN_DISTANCE) {
        let layers = first.peel_alike(line.text, context);
        if layers.is_of_writer(first) && taken.binary_search_by(|start| line.extent.start.cmp(start)).is_err() {
            last_line = line.extent.last_line;
            if !take(line, &layers) {
                break;
            }
        }
    }
    Ok(())
}
