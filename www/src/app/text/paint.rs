//! Merges token colours with the engine's marks, and draws the result.

use std::fmt::Write;
use std::ops::Range;

use logpane::api::{AnsiColour, AnsiStyle, Mark, MarkKind, Styled};
use yew::prelude::*;

use super::tokens::{MOST_BYTES, Token, tokens, value_token};
use crate::app::widgets::span;

/// A search for one letter would otherwise make thousands of elements a screen.
const MOST_MARKS: usize = 64;
/// Characters of an excerpt before its hit, and in all.
const LEAD: usize = 40;
const EXCERPT: usize = 240;

/// A line with its tokens coloured and its marks.
pub fn painted(line: &Styled) -> Html {
    painted_within(line, None)
}

/// As [`painted`], with only the tokens that start within so many characters.
pub fn painted_within(line: &Styled, characters: Option<usize>) -> Html {
    let edge = characters.and_then(|characters| line.text.char_indices().nth(characters + characters / 8));
    let mut tokens = tokens(&line.text, edge.map_or(MOST_BYTES, |(at, _)| at.min(MOST_BYTES)));
    // A token takes the `=` or space before the next one along, which halves the nodes that `a=1 b=2` needs.
    for at in 1..tokens.len() {
        let (end, next) = (tokens[at - 1].0.end, tokens[at].0.start);
        if matches!(&line.text[end..next], "=" | " ") {
            tokens[at - 1].0.end = next;
        }
    }
    draw(line, &tokens)
}

/// A line with its marks only.
pub fn marked(line: &Styled) -> Html {
    draw(line, &[])
}

/// A field's value, in the colour that it has in a message.
pub fn coloured(name: &str, value: &str) -> Html {
    html! { <span class={value_token(name, value).map(Token::class)}>{value}</span> }
}

/// An excerpt around the first hit that lies beyond so many characters, and whose like does not show before them.
pub fn hit_beyond(line: &Styled, characters: usize) -> Option<Styled> {
    let edge = line.text.char_indices().nth(characters)?.0 as u32;
    let hits = line.marks.iter().filter(|mark| mark.kind == MarkKind::Hit).take(MOST_MARKS);
    // The start of a long hit is enough.
    let (shown, beyond): (Vec<&Mark>, _) = hits.partition(|hit| hit.to.min(hit.from + edge / 2) < edge);
    let text_of = |hit: &Mark| line.text.get(hit.from as usize..hit.to as usize).unwrap_or_default();
    let hit = beyond.iter().find(|hit| !shown.iter().any(|other| text_of(other).eq_ignore_ascii_case(text_of(hit))))?;
    let start = line.text.get(..hit.from as usize)?.char_indices().rev().nth(LEAD.min(characters / 4))?.0;
    let text: String = line.text[start..].chars().take(EXCERPT).collect();
    let inside = |offset: u32| offset.saturating_sub(start as u32).min(text.len() as u32);
    let marks = line.marks.iter().map(|mark| Mark { from: inside(mark.from), to: inside(mark.to), ..*mark });
    let marks = marks.filter(|mark| mark.from < mark.to).collect();
    Some(Styled { clipped_start: true, clipped_end: start + text.len() < line.text.len(), text, marks })
}

/// The parts that `text` falls into when it is cut at these offsets, given in any order.
pub fn stretches(text: &str, mut cuts: Vec<usize>) -> impl Iterator<Item = Range<usize>> {
    cuts.extend([0, text.len()]);
    cuts.retain(|cut| text.is_char_boundary(*cut));
    cuts.sort_unstable();
    cuts.dedup();
    (1..cuts.len()).map(move |index| cuts[index - 1]..cuts[index])
}

fn draw(line: &Styled, tokens: &[(Range<usize>, Token)]) -> Html {
    let is_ansi = |mark: &&Mark| matches!(mark.kind, MarkKind::Ansi(_));
    let ansi = line.marks.iter().filter(is_ansi).take(MOST_MARKS);
    let marks: Vec<_> = ansi.chain(line.marks.iter().filter(|mark| !is_ansi(mark)).take(MOST_MARKS)).collect();
    let mut cuts: Vec<_> = tokens.iter().flat_map(|(at, _)| [at.start, at.end]).collect();
    cuts.extend(marks.iter().flat_map(|mark| [mark.from as usize, mark.to as usize]));
    let pieces = stretches(&line.text, cuts).map(|stretch| {
        let token = tokens.iter().find(|(at, _)| at.contains(&stretch.start)).map(|(_, token)| *token);
        let kinds =
            marks.iter().filter(|mark| (mark.from..mark.to).contains(&(stretch.start as u32))).map(|mark| mark.kind);
        piece(&line.text[stretch.clone()], token, kinds)
    });
    let ellipsis = |clipped: bool| clipped.then(|| span("ellipsis", "…"));
    ellipsis(line.clipped_start).into_iter().chain(pieces).chain(ellipsis(line.clipped_end)).collect()
}

fn piece(text: &str, token: Option<Token>, marks: impl Iterator<Item = MarkKind>) -> Html {
    let (mut class, mut style, mut is_hit) = (classes!(token.map(Token::class)), None, false);
    for mark in marks {
        match mark {
            MarkKind::Hit => is_hit = true,
            MarkKind::Pinned(index) => class.push(format!("pinned hue-{}", index % 8)),
            MarkKind::Ansi(ansi) => style = Some(ansi_style(ansi)),
        }
    }
    if is_hit {
        html! { <mark>{text}</mark> }
    } else if class.is_empty() && style.is_none() {
        html! { {text} }
    } else {
        html! { <span {class} {style}>{text}</span> }
    }
}

/// A log's own colours are pulled towards the theme's, so that they can be read on either background.
fn ansi_style(ansi: AnsiStyle) -> String {
    let css = |colour| match colour {
        AnsiColour::Named(index) => format!("var(--ansi-{})", index % 8),
        AnsiColour::Rgb(red, green, blue) => format!("color-mix(in oklab, rgb({red} {green} {blue}) 55%, var(--text))"),
    };
    let mut style = String::new();
    if let Some(colour) = ansi.foreground {
        _ = write!(style, "color: {};", css(colour));
    }
    if let Some(colour) = ansi.background {
        _ = write!(style, "background: color-mix(in srgb, {} 16%, transparent);", css(colour));
    }
    let switches = [
        (ansi.bold, "font-weight: 700;"),
        (ansi.dim && ansi.foreground.is_none(), "color: var(--muted);"),
        (ansi.italic, "font-style: italic;"),
        (ansi.underline, "text-decoration: underline;"),
    ];
    style.extend(switches.into_iter().filter_map(|(on, rule)| on.then_some(rule)));
    style
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_beyond_the_edge_gets_an_excerpt() {
        let text = format!("{}needle tail", "é".repeat(100));
        let line = Styled { text, marks: vec![Mark { from: 200, to: 206, kind: MarkKind::Hit }], ..Styled::default() };
        assert_eq!(hit_beyond(&line, 120), None);
        let excerpt = hit_beyond(&line, 80).unwrap();
        assert_eq!(&excerpt.text[excerpt.marks[0].from as usize..excerpt.marks[0].to as usize], "needle");
        assert!(excerpt.clipped_start && !excerpt.clipped_end);
    }
}
