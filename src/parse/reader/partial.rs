//! Lines that a container runtime cut into pieces.

use super::{JOIN_DISTANCE, Peeled};
use crate::parse::Context;
use crate::parse::layers::Layers;
use crate::parse::lines::{Lines, NeedsMore};

/// Joins a partial line with the later pieces of its lane, which lie in `ahead`.
#[inline(never)]
pub(super) fn join<'a>(
    peeled: &mut Peeled<'a>,
    mut ahead: Lines<'a>,
    context: &mut Context<'a>,
) -> Result<(), NeedsMore> {
    let first = peeled.layers;
    let is_same_writer = |layers: &Layers| layers.lane == first.lane && layers.envelopes == first.envelopes;
    let (mut contents, mut last_line) = (vec![first.content], peeled.line.extent.last_line);
    while let Some(line) = ahead.next(context)?.filter(|line| line.extent.first_line <= last_line + JOIN_DISTANCE) {
        let mut layers = Layers::default();
        layers.peel(line.text, context, is_same_writer);
        if is_same_writer(&layers) {
            contents.push(layers.content);
            peeled.later_extents.push(line.extent);
            last_line = line.extent.last_line;
            if !layers.partial {
                break;
            }
        }
    }
    let joined = context.join(&contents);
    peeled.line.text = context.join(&[peeled.line.text, &joined[first.content.len()..]]);
    peeled.layers.peel(joined, context, |_| false);
    peeled.joined = Some(joined);
    Ok(())
}
