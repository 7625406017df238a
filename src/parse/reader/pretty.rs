//! A JSON record that is indented over several lines, as jq and `journalctl -o json-pretty` write it.

use super::partial::{Ahead, follow_writer};
use super::spread::Spread;
use crate::api::Level;
use crate::parse::Context;
use crate::parse::cursor::Cursor;
use crate::parse::layers::Layers;
use crate::parse::lines::NeedsMore;

const MOST_LINES: usize = 5000;
/// Enough for an array inside an object or two. Each level that is allowed looks through its lines once more.
const WIDEST_MARGIN: usize = 12;

/// The object whose `{` is the line of `first`, if it has two of a time, a level and a message.
pub(super) fn object<'a>(
    first: &Layers<'a>,
    ahead: Ahead<'_, 'a>,
    context: &mut Context<'a>,
) -> Result<Option<Spread<'a>>, NeedsMore> {
    if first.margin > WIDEST_MARGIN {
        return Ok(None);
    }
    let (mut parts, mut later_lines, mut is_closed) = (vec![first.content], Vec::new(), false);
    follow_writer(first, ahead, context, &mut |line, layers| {
        let mut cursor = Cursor(layers.body().trim_ascii_end());
        is_closed = layers.margin == first.margin && matches!(cursor.0, b"}" | b"},");
        let start = cursor.0;
        let key = cursor.quoted().map_or(&start[..0], |key| &start[..key.len() + 2]);
        cursor.spaces();
        parts.extend([key, if cursor.skip(b": ") { b":" } else { b"" }, cursor.0]);
        later_lines.push(line);
        let is_own_record = ahead.lines.starts_record(&line);
        is_closed &= !is_own_record;
        layers.margin > first.margin && !layers.partial && !is_own_record && later_lines.len() < MOST_LINES
    })?;
    Ok(context.attempt(|context| {
        let compact = is_closed.then(|| context.join(&parts))?;
        let layers = Layers::of(compact, context);
        let header = layers.header(context).map(|(_, header)| header);
        let header = header.or_else(|| layers.is_enveloped().then(|| layers.plain_header(context)))?;
        let has_message = layers.is_enveloped() || header.message != layers.body();
        let has_time = header.stamp.is_some();
        let evidence = u8::from(has_time) + u8::from(header.level != Level::None) + u8::from(has_message);
        (evidence >= 2).then_some(Spread { compact, later_lines, has_time })
    }))
}
