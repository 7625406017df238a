//! Node and other users of V8.

use super::exceptions::{self, Line};
use super::{Frame, Inspection, Language, Origin, Relation, found, path_of, starts_with_any};

pub fn inspect(text: &str) -> Option<Inspection> {
    found(Language::Node, exceptions::read(text, |line| classify(line.trim())))
}

fn classify(line: &str) -> Line<'_> {
    if let Some(heading) = ["[cause]: ", "caused by: ", "Caused by: "].iter().find_map(|s| line.strip_prefix(s)) {
        Line::Opens(Relation::Cause, heading)
    } else if line.starts_with("... ") && line.ends_with(" matching cause stack trace ...") {
        Line::Frame(Frame::gap(line))
    } else {
        frame(line).map_or(Line::Other, Line::Frame)
    }
}

/// `at async fill (shelf.js:5:9)` or `at shelf.js:5:9`. The last one can open the error's properties.
fn frame(line: &str) -> Option<Frame> {
    let call = line.strip_prefix("at ")?.trim_end_matches([' ', '{', ',']);
    let call = call.trim_prefix("async ");
    let (function, location) =
        call.strip_suffix(')').and_then(|call| call.split_once(" (")).unwrap_or(("<anonymous>", call));
    let is_built_in = matches!(location, "<anonymous>" | "native") || location.starts_with("index ");
    let has_column = |path: &str| location[path.len()..].matches(':').count() == 2;
    // Rust writes its locations the same way, and a clock has two colons too.
    let is_script = |path: &str| !path.ends_with(".rs") && !path.ends_with(|c: char| c.is_ascii_digit());
    if !is_built_in && !path_of(location).is_some_and(|path| has_column(path) && is_script(path)) {
        return None;
    }
    let is_runtime = is_built_in || starts_with_any(location, "node: internal/");
    Some(Frame::new(function, location, Origin::of(is_runtime, location.contains("node_modules"))))
}
