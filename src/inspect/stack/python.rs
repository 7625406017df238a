//! Python, which writes the innermost frame last, and the cause before the exception that it led to.

use super::{Frame, Inspection, Language, Origin, Relation, Stack, found, indent, is_number};

pub fn inspect(text: &str) -> Option<Inspection> {
    let mut stacks: Vec<Stack> = Vec::new();
    // Where the chain that is being read starts in `stacks`.
    let mut chain = 0;
    // The frames that wait for their exception, and their indent.
    let (mut frames, mut margin) = (Vec::new(), 0);
    let (mut linked, mut in_group) = (false, false);
    for line in text.lines().map(without_group_margin) {
        let trimmed = line.trim();
        if let Some(frame) = frame(trimmed) {
            frames.push(frame);
            margin = indent(line);
        } else if trimmed.starts_with("[Previous line repeated ") {
            frames.push(Frame::gap(trimmed));
        } else if let Some((relation, last)) = link(trimmed).zip(stacks.last_mut()) {
            linked = true;
            if !in_group {
                last.relation = relation;
            }
        } else if trimmed.starts_with("+-") {
            // A rule with a number opens a member; a plain one closes the group.
            in_group = trimmed.contains(' ');
        } else if (!frames.is_empty() || in_group && names_exception(line)) && ends_frames(line, margin) {
            if !linked && !in_group {
                outermost_first(&mut stacks[chain..]);
                chain = stacks.len();
            }
            linked = false;
            let relation = if in_group { Relation::Attached } else { Relation::None };
            stacks.push(Stack { frames: frames.drain(..).rev().collect(), ..Stack::new(relation, trimmed) });
        }
    }
    outermost_first(&mut stacks[chain..]);
    if !frames.is_empty() {
        stacks.push(Stack { frames: frames.into_iter().rev().collect(), ..Stack::new(Relation::None, "") });
    }
    found(Language::Python, stacks)
}

/// Reverses a chain, keeping each group's members behind it.
fn outermost_first(chain: &mut [Stack]) {
    chain.chunk_by_mut(|_, next| next.relation == Relation::Attached).for_each(<[Stack]>::reverse);
    chain.reverse();
}

fn without_group_margin(line: &str) -> &str {
    line.trim_start().strip_prefix("| ").unwrap_or(line)
}

fn link(line: &str) -> Option<Relation> {
    let sentences = [
        ("The above exception was the direct cause", Relation::Cause),
        ("During handling of the above exception", Relation::Context),
    ];
    sentences.into_iter().find(|(start, _)| line.starts_with(start)).map(|(_, relation)| relation)
}

/// Source lines are indented beyond their frame, and the exception less, unless a paste lost all indents.
fn ends_frames(line: &str, margin: usize) -> bool {
    !line.trim().is_empty() && indent(line) < margin || names_exception(line)
}

fn names_exception(line: &str) -> bool {
    let name = line.split_once(": ").map_or(line, |(name, _)| name);
    name.chars().all(|c| c.is_alphanumeric() || c == '.' || c == '_')
        && name.rsplit('.').next().is_some_and(|class| class.starts_with(char::is_uppercase))
}

/// `File "shelf.py", line 5, in fill`
fn frame(line: &str) -> Option<Frame> {
    let (path, rest) = line.strip_prefix("File \"")?.split_once("\", line ")?;
    let (number, function) = rest.split_once(", in ").unwrap_or((rest, "<module>"));
    let is_library = path.contains("-packages");
    let is_runtime =
        !is_library && (path.starts_with("<frozen ") || path.contains("/python3") || path.contains("\\Lib\\"));
    is_number(number).then(|| Frame::new(function, &format!("{path}:{number}"), Origin::of(is_runtime, is_library)))
}
