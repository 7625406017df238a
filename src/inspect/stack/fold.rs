//! Chooses the frames that meet the eye first.

use std::ops::Range;

use super::{Frame, Origin, Stack};

const MAX_SHOWN: usize = 6;
/// Shown of a stack that never enters the program's own code.
const FOREIGN_SHOWN: usize = 3;

/// Neighbouring frames that are shown or folded together.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub frames: Range<usize>,
    pub folded: bool,
}

impl Stack {
    /// The program's innermost frame; failing that a library's, or the runtime's.
    pub fn telling_frame(&self) -> Option<&Frame> {
        let first = |origin| self.frames.iter().find(|frame| frame.origin == origin && !frame.creator);
        first(Origin::Own).or_else(|| first(Origin::Library)).or_else(|| self.frames.first())
    }

    /// All frames in order. The program's own stay in view, as does the place where the stack leaves the runtime.
    pub fn runs(&self) -> Vec<Run> {
        let has_own = self.frames.iter().any(|frame| frame.origin == Origin::Own);
        let top = self.frames.iter().position(|frame| matches!(frame.origin, Origin::Own | Origin::Library));
        let top = top.unwrap_or(0);
        let top = top..top + if has_own { 1 } else { FOREIGN_SHOWN };
        let mut runs: Vec<Run> = Vec::new();
        let mut shown = 0;
        for (index, frame) in self.frames.iter().enumerate() {
            let folded = shown == MAX_SHOWN || !(frame.origin == Origin::Own || top.contains(&index));
            shown += usize::from(!folded);
            match runs.last_mut() {
                Some(run) if run.folded == folded => run.frames.end += 1,
                _ => runs.push(Run { frames: index..index + 1, folded }),
            }
        }
        // A fold takes a line too.
        runs.iter_mut().for_each(|run| run.folded &= run.frames.len() > 1);
        runs
    }
}
