//! The default layout of `java.util.logging`: the time and the source on one line, the level and the message on the next.

use super::partial::{Ahead, follow_writer};
use super::spread::Spread;
use crate::parse::cursor::Cursor;
use crate::parse::layers::Layers;
use crate::parse::lines::NeedsMore;
use crate::parse::{Context, level, spelling};

/// `Mar 09, 2024 2:05:07 PM com.depot.Shelf fill` and `WARNING: bin low`, put in the order of other Java loggers.
pub(super) fn two_lines<'a>(
    first: &Layers<'a>,
    ahead: Ahead<'_, 'a>,
    context: &mut Context<'a>,
) -> Result<Option<Spread<'a>>, NeedsMore> {
    let mut cursor = Cursor(first.body());
    let stamp = spelling::any_stamp(&mut cursor).map(|_| &first.content[..first.content.len() - cursor.0.len()]);
    let mut source = cursor.columns();
    let (Some(stamp), Some(class), None) = (stamp, source.next(), source.nth(1)) else { return Ok(None) };
    let mut second = None;
    follow_writer(first, ahead, context, &mut |line, layers| {
        second = (!layers.partial && !ahead.lines.starts_record(&line)).then_some((line, layers.body()));
        false
    })?;
    Ok(second.and_then(|(line, text)| {
        let mut cursor = Cursor(text);
        let word = cursor.any(|byte| byte.is_ascii_uppercase());
        level::from_word(word).and(cursor.expect(b":"))?;
        let compact = context.join(&[stamp, b" ", word, b" ", class, b" -", cursor.0]);
        Some(Spread { compact, later_lines: vec![line], has_time: true })
    }))
}
