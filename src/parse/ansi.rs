//! Terminal escape codes: colour is kept apart from the text, and the rest is dropped.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

use crate::api::{AnsiColour, AnsiStyle, Mark, MarkKind};

pub const ESCAPE: u8 = 0x1b;

/// The visible text and its styled ranges.
pub fn render(raw: &[u8]) -> (Vec<u8>, Vec<Mark>) {
    render_start(raw, usize::MAX)
}

/// The same, until there are `enough` visible bytes.
pub fn render_start(raw: &[u8], enough: usize) -> (Vec<u8>, Vec<Mark>) {
    let (mut visible, mut marks) = (Vec::with_capacity(raw.len().min(enough)), Vec::new());
    let mut pen = Pen::default();
    let mut rest = raw;
    while !rest.is_empty() && visible.len() < enough {
        let (text, code) = rest.split_at(memchr::memchr(ESCAPE, rest).unwrap_or(rest.len()));
        let from = visible.len() as u32;
        visible.extend_from_slice(text);
        if !text.is_empty() && pen.style != AnsiStyle::default() {
            marks.push(Mark { from, to: visible.len() as u32, kind: MarkKind::Ansi(pen.style) });
        }
        rest = &code[pen.read_code(code).min(code.len())..];
    }
    (visible, marks)
}

/// Only the text, which for a huge line takes far less memory.
pub fn visible(mut raw: &[u8]) -> Vec<u8> {
    let mut visible = Vec::with_capacity(raw.len());
    while let Some(at) = memchr::memchr(ESCAPE, raw) {
        visible.extend_from_slice(&raw[..at]);
        raw = &raw[at + code_length(&raw[at..])..];
    }
    visible.extend_from_slice(raw);
    visible
}

/// The length of the code that `code` starts with.
pub fn code_length(code: &[u8]) -> usize {
    Pen::default().read_code(code).min(code.len())
}

#[derive(Default)]
struct Pen {
    style: AnsiStyle,
    code_ended: bool,
}

impl Pen {
    /// Returns the code's length. A code that never ends is only its first byte, so that it hides no text.
    fn read_code(&mut self, code: &[u8]) -> usize {
        const LONGEST_LINK: usize = 2048;
        let mut parser = Parser::<DefaultCharAccumulator>::new();
        self.code_ended = false;
        for (at, &byte) in code.iter().enumerate().take(LONGEST_LINK) {
            parser.advance(self, byte);
            if at > 0 && byte == ESCAPE {
                return if self.code_ended { at } else { 1 };
            } else if self.code_ended {
                return at + 1;
            }
        }
        1
    }
}

impl Perform for Pen {
    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        self.code_ended = true;
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, _: u8) {
        self.code_ended = true;
    }

    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: u8) {
        self.code_ended = true;
        if action != b'm' {
            return;
        }
        let style = &mut self.style;
        let mut codes = params.iter().flatten().map(|&code| code as u8);
        while let Some(code) = codes.next() {
            match code {
                0 => *style = AnsiStyle::default(),
                1 => style.bold = true,
                2 => style.dim = true,
                3 | 23 => style.italic = code == 3,
                4 | 24 => style.underline = code == 4,
                22 => (style.bold, style.dim) = (false, false),
                30..=37 => style.foreground = Some(AnsiColour::Named(code - 30)),
                90..=97 => style.foreground = Some(AnsiColour::Named(code - 82)),
                40..=47 => style.background = Some(AnsiColour::Named(code - 40)),
                100..=107 => style.background = Some(AnsiColour::Named(code - 92)),
                38 => style.foreground = extended_colour(&mut codes),
                48 => style.background = extended_colour(&mut codes),
                39 => style.foreground = None,
                49 => style.background = None,
                _ => {}
            }
        }
    }
}

fn extended_colour(codes: &mut impl Iterator<Item = u8>) -> Option<AnsiColour> {
    if codes.next()? == 2 {
        return Some(AnsiColour::Rgb(codes.next()?, codes.next()?, codes.next()?));
    }
    Some(match codes.next()? {
        named @ 0..16 => AnsiColour::Named(named),
        cube @ 16..232 => {
            let channel = |step: u8| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / step % 6)];
            AnsiColour::Rgb(channel(36), channel(6), channel(1))
        }
        grey => {
            let shade = 8 + 10 * (grey - 232);
            AnsiColour::Rgb(shade, shade, shade)
        }
    })
}
