//! Kubernetes `Trace[…]` records, in the form used until 2020 and in the nested one that followed.

use super::{Inspection, is_number};
use crate::parse::value::parse_duration;

/// The new form rounds its clocks and durations to milliseconds.
const ROUNDING: f64 = 0.003;
const DAY: f64 = 86_400.0;

/// All lengths of time are seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub name: String,
    /// As written: their values are not escaped, so they cannot be split with certainty.
    pub fields: String,
    pub total: f64,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub name: String,
    pub fields: String,
    /// How many nested traces enclose it.
    pub depth: usize,
    /// Since the start of the trace.
    pub start: f64,
    pub duration: f64,
    /// A trace of its own. Its duration is taken when the root is printed, and so can overstate.
    pub nested: bool,
}

impl Trace {
    /// The time that no listed step covers. Fast steps are not logged.
    pub fn unlisted(&self) -> f64 {
        let listed: f64 = self.steps.iter().filter(|step| step.depth == 0).map(|step| step.duration).sum();
        (self.total - listed).max(0.0)
    }
}

pub(super) fn inspect(text: &str) -> Option<Inspection> {
    let mut lines = text.lines().filter_map(after_trace_id);
    let (header, total) = lines.next()?.rsplit_once(" (total time: ")?;
    let mut total = seconds(total.split_once(')')?.0)?;
    let (title, started) = header.rsplit_once(" (")?;
    let (name, fields) = name_and_fields(title)?;
    let steps = if started.starts_with("started: ") {
        lines.filter_map(old_step).collect()
    } else {
        // END repeats the total, with all its digits.
        total = lines.clone().find_map(old_step).map_or(total, |end| end.duration);
        let started = started.rsplit(' ').next().and_then(|clock| time_of_day(clock.trim_end_matches(')')));
        place(lines.filter_map(new_step).collect(), started, total)
    };
    Some(Inspection::Trace(Trace { name, fields, total, steps }))
}

fn after_trace_id(line: &str) -> Option<&str> {
    let (id, rest) = line.split_once("Trace[")?.1.split_once("]: ")?;
    is_number(id).then_some(rest.trim_end())
}

fn seconds(text: &str) -> Option<f64> {
    parse_duration(text.as_bytes())
}

fn name_and_fields(title: &str) -> Option<(String, String)> {
    let title = title.strip_prefix('"')?;
    let (name, fields) = title.split_once("\" ").or_else(|| Some((title.strip_suffix('"')?, "")))?;
    Some((name.into(), fields.trim().into()))
}

/// `[since the start] [own duration] name`
fn old_step(line: &str) -> Option<Step> {
    let (end, rest) = line.strip_prefix('[')?.split_once("] [")?;
    let (duration, name) = rest.split_once("] ")?;
    let duration = seconds(duration)?;
    Some(Step { name: name.into(), start: (seconds(end)? - duration).max(0.0), duration, ..Step::default() })
}

/// `---"name" fields 90ms (end clock)` or `["name" fields 90ms (start clock)`, with that clock.
fn new_step(line: &str) -> Option<(Step, f64)> {
    let body = line.trim_start();
    let (rest, clock) = body.trim_end_matches(']').strip_suffix(')')?.rsplit_once(" (")?;
    let (title, duration) = rest.rsplit_once(' ')?;
    let (name, fields) = name_and_fields(title.strip_prefix("---").or_else(|| title.strip_prefix('['))?)?;
    let (depth, nested) = (line.len() - body.len(), body.starts_with('['));
    Some((Step { name, fields, depth, start: 0.0, duration: seconds(duration)?, nested }, time_of_day(clock)?))
}

fn time_of_day(clock: &str) -> Option<f64> {
    clock.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
}

/// Gives each step its start: by its clock where the clocks are sound, else end to end.
fn place(steps: Vec<(Step, f64)>, started: Option<f64>, total: f64) -> Vec<Step> {
    // Releases of 2020 and 2021 print every clock's seconds as 00.
    let has_seconds = steps.iter().any(|(_, clock)| clock % 60.0 >= 1.0);
    let by_clock = |(step, clock): &(Step, f64)| {
        let since = (clock - started?).rem_euclid(DAY);
        let start = if step.nested { since } else { since - step.duration };
        (has_seconds && start > -ROUNDING && since < total + ROUNDING).then_some(start.max(0.0))
    };
    let starts: Option<Vec<f64>> = steps.iter().map(by_clock).collect();
    // Where the next step of each open depth starts.
    let mut next = vec![0.0];
    let placed = steps.into_iter().enumerate().map(|(index, (mut step, _))| {
        next.truncate(step.depth + 1);
        step.depth = next.len() - 1;
        step.start = starts.as_ref().map_or(next[step.depth], |starts| starts[index]);
        next[step.depth] = step.start + step.duration;
        next.push(step.start);
        step
    });
    placed.collect()
}
