//! .NET, which names all exceptions first, outermost first, and then gives their frames, innermost first.

use super::exceptions::{self, Line};
use super::{Frame, Inspection, Language, Origin, Relation, Stack, found, starts_with_any};

/// The word before a frame, in the languages that the runtime is translated to.
const AT: [&str; 11] = ["at", "bei", "à", "en", "em", "in", "w", "в", "在", "場所", "위치:"];
const LIBRARIES: &str = "Microsoft. Azure. Dapper. Grpc. MediatR. Newtonsoft. Npgsql. Polly. Serilog. Xunit.";
const INNER: &str = "---> ";

pub fn inspect(text: &str) -> Option<Inspection> {
    let read = exceptions::read(text, |line| classify(line.trim()));
    let mut stacks = Vec::new();
    // The exceptions whose frames are still to come, the innermost last.
    let mut open = Vec::new();
    for Stack { relation, heading, frames, .. } in read {
        // .NET Framework writes the whole chain on one line.
        for (index, heading) in heading.split(INNER).enumerate() {
            open.push(stacks.len());
            stacks.push(Stack::new(if index == 0 { relation } else { Relation::Cause }, heading));
        }
        for frame in frames {
            if frame.origin == Origin::Gap {
                open.truncate(open.len().saturating_sub(1).max(1));
            } else if let Some(&owner) = open.last() {
                stacks[owner].frames.push(frame);
            }
        }
    }
    found(Language::DotNet, stacks)
}

fn classify(line: &str) -> Line<'_> {
    if let Some(heading) = line.strip_prefix(INNER) {
        Line::Opens(Relation::Cause, heading)
    } else if line.starts_with("--- ") && line.ends_with(" ---") && ["inner", "intern"].iter().any(|s| line.contains(s))
    {
        // "End of inner exception stack trace"
        Line::Frame(Frame::gap(line))
    } else {
        frame(line).map_or(Line::Other, Line::Frame)
    }
}

/// `at Depot.Shelf.Fill(Int32 id) in Shelf.cs:line 52`
fn frame(line: &str) -> Option<Frame> {
    let (word, call) = line.split_once(' ')?;
    let (function, rest) = call.split_once('(').filter(|_| AT.contains(&word))?;
    let (parameters, source) = rest.split_once(')')?;
    // A parameter has a type and a name; Java has a file here.
    let are_parameters =
        parameters.is_empty() || parameters.contains(' ') && !starts_with_any(parameters, "Native Unknown");
    if !are_parameters || function.contains(' ') || !function.contains('.') {
        return None;
    }
    let location = source.trim().split_once(' ').and_then(|(_, source)| {
        let (path, line) = source.rsplit_once(':')?;
        Some(format!("{path}:{}", line.trim_matches(|c: char| !c.is_ascii_digit())))
    });
    let origin = Origin::of(function.starts_with("System."), starts_with_any(function, LIBRARIES));
    Some(Frame::new(function, &location.unwrap_or_default(), origin))
}
