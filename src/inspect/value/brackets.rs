//! Pairs the brackets and quotes of a text in one pass, so that a reader can step over what they enclose.

use std::ops::Range;

use crate::inspect::quoted::closing_quote;

/// A type name has at most this many characters and bracketed parts.
const MAX_TYPE_STEPS: usize = 200;

pub struct Brackets<'a> {
    pub text: &'a str,
    /// For each paired bracket or quote, the position of its partner plus one; otherwise 0.
    partners: Vec<u32>,
}

impl<'a> Brackets<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let mut this = Self { text, partners: vec![0; bytes.len()] };
        let mut open: Vec<usize> = Vec::new();
        let mut open_braces = 0;
        // The last outermost pair of braces on this line.
        let mut last_closed = None;
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' => {
                    if let Some(close) = closing_quote(bytes, at) {
                        this.pair(at, close);
                        at = close;
                    }
                }
                b'{' | b'[' | b'(' => {
                    open_braces += usize::from(byte == b'{');
                    open.push(at);
                }
                b')' | b']' => {
                    let opener = if byte == b')' { b'(' } else { b'[' };
                    if let Some(start) = open.pop_if(|start| bytes[*start] == opener) {
                        this.pair(start, at);
                    }
                }
                // Braces outrank the other brackets, which unquoted strings often leave open.
                b'}' if open_braces > 0 => {
                    open_braces -= 1;
                    if let Some(start) = std::iter::from_fn(|| open.pop()).find(|&start| bytes[start] == b'{') {
                        this.pair(start, at);
                        last_closed = Some((start, at));
                    }
                }
                // One brace too many: an unquoted string held one, so the pair before ended too early.
                b'}' => {
                    if let Some((start, end)) = last_closed.take() {
                        this.partners[start] = 0;
                        this.partners[end] = 0;
                    }
                }
                b'\n' => last_closed = None,
                _ => {}
            }
            at += 1;
        }
        this
    }

    fn pair(&mut self, open: usize, close: usize) {
        self.partners[open] = close as u32 + 1;
        self.partners[close] = open as u32 + 1;
    }

    /// Where the pair that opens at `at` closes.
    pub fn close(&self, at: usize) -> Option<usize> {
        (*self.partners.get(at)? as usize).checked_sub(1).filter(|&close| close > at)
    }

    /// Where the pair that ends `range` opens, if that is within it.
    pub fn last_open(&self, range: &Range<usize>) -> Option<usize> {
        let last = range.clone().next_back()?;
        (self.partners[last] as usize).checked_sub(1).filter(|open| (range.start..last).contains(open))
    }

    /// The positions of `separator` in `range`, outside all pairs.
    pub fn separators(&self, range: Range<usize>, separator: u8) -> impl Iterator<Item = usize> {
        let step = |&at: &usize| Some(self.close(at).unwrap_or(at) + 1);
        let outside = std::iter::successors(Some(range.start), step).take_while(move |&at| at < range.end);
        outside.filter(move |&at| self.text.as_bytes()[at] == separator)
    }

    /// The pieces of `range` between those separators.
    pub fn split(&self, range: Range<usize>, separator: u8) -> impl Iterator<Item = Range<usize>> {
        let mut start = range.start;
        let ends = self.separators(range.clone(), separator).chain([range.end]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
    }

    pub fn trim(&self, range: Range<usize>) -> Range<usize> {
        let text = &self.text[range.clone()];
        let start = range.end - text.trim_start().len();
        start..start + text.trim().len()
    }

    /// Where the Go type before the bracket at `open` starts: `&v1.Pod`, `map[string]interface {}`, `struct { A int }`.
    pub fn type_start(&self, open: usize) -> usize {
        let bytes = self.text.as_bytes();
        let step_back = |&at: &usize| match *bytes[..at].last()? {
            b']' => self.last_open(&(0..at)),
            b'}' => {
                let before = &self.text[..self.last_open(&(0..at))?];
                ["interface ", "struct "].iter().find_map(|word| before.strip_suffix(word)).map(str::len)
            }
            byte => (byte.is_ascii_alphanumeric() || b"_.*&".contains(&byte)).then(|| at - 1),
        };
        std::iter::successors(Some(open), step_back).take(MAX_TYPE_STEPS).last().unwrap_or(open)
    }
}
