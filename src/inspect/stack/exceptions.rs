//! The shape that Java, Node and .NET share: an exception's text, a frame a line, then the same for each cause.

use super::{Frame, Relation, Stack};

/// How far above the first frame the exception's name is looked for.
const MAX_MESSAGE_LINES: usize = 20;

pub enum Line<'a> {
    Frame(Frame),
    /// Opens another exception, with the start of its text.
    Opens(Relation, &'a str),
    Other,
}

/// Reads the exceptions of `text`, given what each line is. Gives none if there is no frame.
pub fn read<'a>(text: &'a str, mut classify: impl FnMut(&'a str) -> Line<'a>) -> Vec<Stack> {
    let mut stacks: Vec<Stack> = Vec::new();
    // The lines since the last frame or opener.
    let mut pending: Vec<&str> = Vec::new();
    for line in text.lines() {
        let (frame, opened) = match classify(line) {
            Line::Frame(frame) => (Some(frame), None),
            Line::Opens(relation, heading) => (None, Some(Stack::new(relation, heading))),
            Line::Other => {
                pending.extend(Some(line.trim()).filter(|line| !line.is_empty()));
                continue;
            }
        };
        let recent = &pending[pending.len().saturating_sub(MAX_MESSAGE_LINES)..];
        let named = recent.iter().rposition(|line| names_exception(line));
        match (stacks.last_mut(), named) {
            (Some(stack), _) if stack.frames.is_empty() => {
                recent.iter().for_each(|line| stack.heading.extend(["\n", line]));
            }
            (Some(_), None) => {}
            (_, from) => {
                let from = from.unwrap_or(recent.len().saturating_sub(1));
                stacks.push(Stack::new(Relation::None, &recent[from..].join("\n")));
            }
        }
        pending.clear();
        stacks.extend(opened);
        if let Some(stack) = stacks.last_mut() {
            stack.frames.extend(frame);
        }
    }
    if stacks.iter().flat_map(|stack| &stack.frames).all(|frame| frame.origin == super::Origin::Gap) {
        stacks.clear();
    }
    stacks
}

/// Whether a line starts like `com.depot.BinError: text`, `Error [ERR_X]: text` or `Exception in thread`.
fn names_exception(line: &str) -> bool {
    let first = line.split([' ', ':']).next().unwrap_or(line);
    line.starts_with("Unhandled exception")
        || ["Error", "Exception", "Throwable"].iter().any(|end| first.ends_with(end))
}
