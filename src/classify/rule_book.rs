//! Finds the rule that knows a record.
//!
//! A line's shape selects the few rules whose phrases it holds, once per shape. Only these run on the record.

use super::phrase_finder::PhraseFinder;
use super::shape::{self, Placeholder};
use super::{built_in_rules, subject};
use crate::api::{Failure, Level, Rule, Settings, Severity, Subject};
use crate::hash::{HashedMap, hash_bytes};
use crate::parse::value::parse_duration;
use crate::parse::{Parsed, Record, is_frame};
use crate::query::names::Name;
use crate::query::{self, Candidate, Expr, Matcher, TextFinder};
use crate::sorting::Arrange;

const MAX_SUBJECT_BYTES: usize = 200;
/// Few enough to stay in the processor's cache.
const REMEMBERED_SHAPES: usize = 1 << 15;
const MAX_GATES: usize = 100_000;
const MAX_WILDCARDS: usize = 3;
/// Read as one more line of a crash report, since those of some runtimes have no words in common.
const CRASH_PHRASE: &[u8] = b"{crash}";
/// Likewise, for a request whose status and duration are not in its message.
const REQUEST_PHRASE: &[u8] = b"{request}";

/// The rules that are switched on, in the order in which they are tried.
pub fn active_rules(settings: &Settings) -> Vec<Rule> {
    let mut rules = settings.rules.clone();
    rules.extend(built_in_rules().into_iter().filter(|rule| settings.rules.iter().all(|own| own.id != rule.id)));
    rules.retain(|rule| !settings.disabled_rules.contains(&rule.id));
    rules.arrange_by_key(|rule| rule.severity);
    rules
}

pub struct RuleBook {
    rules: Vec<Compiled>,
    /// In the order of their rules.
    phrases: Vec<Phrase>,
    /// Finds the shapes of the phrases.
    finder: PhraseFinder,
    phrase_of_shape: Vec<u32>,
    /// A shape's hash picks its place, and takes it over.
    recent: Vec<(u64, Gate)>,
    gate_of_phrases: HashedMap<Gate>,
    /// The phrases of each gate, in order.
    gates: Vec<Vec<u32>>,
    candidates: Vec<u32>,
    shape: Vec<u8>,
}

/// The phrases that one shape holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gate(u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict<'a> {
    /// Its place in [`active_rules`].
    pub rule: u16,
    pub subject: &'a [u8],
    /// The duration that the rule measures, or 0.
    pub seconds: f64,
}

struct Compiled {
    severity: Severity,
    when: Expr<Matcher>,
    subject: Vec<(Subject, Name)>,
    longest: Option<Name>,
}

struct Phrase {
    rule: u16,
    /// Its parts that a shape cannot vouch for, as they have digits or slashes.
    literals: Vec<TextFinder>,
}

impl RuleBook {
    pub fn new(rules: &[Rule]) -> Result<Self, Failure> {
        let (mut compiled, mut phrases) = (Vec::new(), Vec::new());
        let (mut shapes, mut phrase_of_shape, mut always) = (Vec::new(), Vec::new(), Vec::new());
        for (rule, source) in (0..=u16::MAX).zip(rules) {
            let invalid = |message: String| Failure::invalid(format!("Rule “{}”: {message}", source.title));
            compiled.push(Compiled::new(source).map_err(invalid)?);
            if source.phrases.is_empty() {
                always.push(phrases.len() as u32);
                phrases.push(Phrase { rule, literals: Vec::new() });
            }
            for phrase in &source.phrases {
                let (variants, literals) = phrase_shapes(phrase).map_err(invalid)?;
                phrase_of_shape.extend(variants.iter().map(|_| phrases.len() as u32));
                shapes.extend(variants);
                phrases.push(Phrase { rule, literals });
            }
        }
        Ok(Self {
            rules: compiled,
            phrases,
            finder: PhraseFinder::new(&shapes),
            phrase_of_shape,
            recent: vec![Default::default(); REMEMBERED_SHAPES],
            gate_of_phrases: HashedMap::default(),
            gates: vec![always],
            candidates: Vec::new(),
            shape: Vec::new(),
        })
    }

    /// Makes all gates void.
    pub fn forget_gates_if_many(&mut self) {
        if self.gates.len() > MAX_GATES {
            self.recent.fill(Default::default());
            self.gate_of_phrases.clear();
            self.gates.truncate(1);
        }
    }

    #[inline(never)]
    pub fn gate(&mut self, line: &[u8], shape_hash: u64, shapes: &mut shape::Hasher) -> Gate {
        let place = shape_hash as usize % REMEMBERED_SHAPES;
        if self.recent[place].0 != shape_hash {
            self.recent[place] = (shape_hash, self.find_gate(line, shapes));
        }
        self.recent[place].1
    }

    fn find_gate(&mut self, line: &[u8], shapes: &mut shape::Hasher) -> Gate {
        // A phrase that starts with a space is meant to start a word.
        self.shape.clear();
        self.shape.push(b' ');
        shapes.append_text(line, &mut self.shape);
        let mut phrases = Vec::new();
        self.finder.find(&self.shape, &mut |shape| {
            let phrase = self.phrase_of_shape[shape];
            if let Err(at) = phrases.binary_search(&phrase) {
                phrases.insert(at, phrase);
            }
        });
        if phrases.is_empty() {
            return Gate::default();
        }
        *self.gate_of_phrases.entry(hash_bytes(0, bytemuck::cast_slice(&phrases))).or_insert_with(|| {
            phrases.extend(&self.gates[0]);
            phrases.sort_unstable();
            self.gates.push(phrases);
            Gate(self.gates.len() as u32 - 1)
        })
    }

    /// Whether no rule can match a record that is only a line with this gate.
    pub fn is_shut(&self, gate: Gate) -> bool {
        self.gates[gate.0 as usize].is_empty()
    }

    /// `gate` is that of the message's first line, and `candidate` is at `record`.
    #[inline(never)]
    pub fn judge<'a>(
        &mut self,
        gate: Gate,
        parsed: &Parsed<'a>,
        record: &Record<'a>,
        candidate: &mut Candidate<'_, 'a>,
    ) -> Option<Verdict<'a>> {
        self.candidates.clone_from(&self.gates[gate.0 as usize]);
        let shapes = &mut shape::Hasher::new(parsed.bytes);
        let crash = (record.format_name() == "crash").then_some(CRASH_PHRASE);
        let request = record.header.is_troubled_request.then_some(REQUEST_PHRASE);
        for line in lines_after_first(parsed, record).chain(crash).chain(request) {
            let hash = shapes.hash(line);
            let gate = self.gate(line, hash, shapes);
            if gate != Gate::default() {
                self.candidates.extend(&self.gates[gate.0 as usize]);
                self.candidates.sort_unstable();
                self.candidates.dedup();
            }
        }
        let mut tried = None;
        self.candidates.iter().find_map(|&phrase| {
            let Phrase { rule, literals } = &self.phrases[phrase as usize];
            let compiled = &self.rules[usize::from(*rule)];
            let is_excused = compiled.severity == Severity::Harmless && record.header.level == Level::Fatal;
            if is_excused || tried == Some(rule) || !literals.iter().all(|literal| candidate.holds(literal)) {
                return None;
            }
            tried = Some(rule);
            let matches = compiled.when.holds(&mut |matcher| matcher.matches(candidate));
            matches.then(|| Verdict {
                rule: *rule,
                subject: compiled.subject(parsed, record, candidate),
                seconds: compiled.seconds(candidate).unwrap_or_default(),
            })
        })
    }
}

/// Stack frames name functions, not events, so rules leave them out.
fn lines_after_first<'a>(parsed: &Parsed<'a>, record: &Record<'a>) -> impl Iterator<Item = &'a [u8]> {
    let later = parsed.later_lines(record).filter(|line| !is_frame(line.trim_ascii_start()));
    std::iter::once(record.header.detail).filter(|detail| !detail.is_empty()).chain(later)
}

impl Compiled {
    fn new(rule: &Rule) -> Result<Self, String> {
        let when = query::parse(&rule.when).map_err(|failure| failure.message)?.filter;
        if when.is_empty() && rule.phrases.is_empty() {
            return Err("it needs a phrase or a query.".to_owned());
        }
        let when = when.try_map(&mut |located| {
            let matcher = Some(Matcher::new(&located.term)?).filter(Matcher::is_about_record);
            matcher
                .ok_or_else(|| format!("a rule sees one record, so it cannot use {}.", &rule.when[located.at.clone()]))
        })?;
        let with_name = |subject: &Subject| match subject {
            Subject::Field(name) => (subject.clone(), Name::parse(name)),
            _ => (subject.clone(), Name::parse("")),
        };
        Ok(Self {
            severity: rule.severity,
            when,
            subject: rule.subject.iter().map(with_name).collect(),
            longest: rule.longest.as_deref().map(Name::parse),
        })
    }

    fn seconds(&self, candidate: &mut Candidate) -> Option<f64> {
        parse_duration(candidate.value(self.longest.as_ref()?)?)
    }

    fn subject<'a>(&self, parsed: &Parsed<'a>, record: &Record<'a>, candidate: &mut Candidate<'_, 'a>) -> &'a [u8] {
        let mut found = self.subject.iter().filter_map(|(subject, name)| match subject {
            Subject::Field(_) => candidate.value(name),
            _ => std::iter::once(record.header.message)
                .chain(lines_after_first(parsed, record))
                .find_map(|line| subject::in_line(subject, line)),
        });
        let subject = found.find(|subject| !subject.is_empty()).unwrap_or_default();
        &subject[..subject.len().min(MAX_SUBJECT_BYTES)]
    }
}

/// The shapes that a phrase can have, and its literal parts that they lose.
fn phrase_shapes(phrase: &str) -> Result<(Vec<Vec<u8>>, Vec<TextFinder>), String> {
    use Placeholder::{ClientError, Other, Seconds, ServerError};
    const MARKERS: [(&str, &[Placeholder]); 4] = [
        ("{*}", &[Other, ClientError, ServerError, Seconds]),
        ("{4xx}", &[ClientError]),
        ("{5xx}", &[ServerError]),
        ("{seconds}", &[Seconds]),
    ];
    if phrase.trim().is_empty() || phrase.matches("{*}").count() > MAX_WILDCARDS {
        return Err("a phrase needs text, and can have at most three {*}.".to_owned());
    }
    let (mut shapes, mut literals, mut rest) = (vec![Vec::new()], Vec::new(), phrase);
    loop {
        let next = MARKERS.iter().filter_map(|marker| Some((rest.find(marker.0)?, marker))).min_by_key(|found| found.0);
        let literal = &rest[..next.map_or(rest.len(), |found| found.0)];
        let shape = shape::text(literal.as_bytes());
        if shape != literal.as_bytes() {
            literals.push(TextFinder::phrase(literal)?);
        }
        shapes.iter_mut().for_each(|start| start.extend(&shape));
        let Some((at, (marker, placeholders))) = next else { return Ok((shapes, literals)) };
        let extended = |start: Vec<u8>| placeholders.iter().map(move |&next| [&start[..], &[next as u8]].concat());
        shapes = shapes.into_iter().flat_map(extended).collect();
        rest = &rest[at + marker.len()..];
    }
}
