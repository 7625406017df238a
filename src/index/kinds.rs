//! The kinds of the whole log, and the patterns and findings that they fall into.

use std::cell::OnceCell;
use std::rc::Rc;

use super::file::{Layout, Layouts};
use crate::api::{CustomFormat, Level, Rule, Severity};
use crate::classify::patterns::{self, Specimen};
use crate::hash::{HashedMap, hash_bytes, mix};
use crate::parse::format::Format;
use crate::query::names::Indexed;
use crate::scan::{Clock, Kind, KnownKinds, Traits};

/// Later kinds keep their level, caller and rule, but share one pattern.
const MAX_KINDS: usize = 250_000;
/// So many of those later kinds keep their caller too.
const MAX_LATER_CALLERS: usize = 50_000;
/// Later kinds go without their subject, so that countless pods or paths leave room for patterns.
const MAX_KINDS_WITH_SUBJECTS: usize = 50_000;
const OVERFLOW_SHAPE: &str = "(messages past the limit on different patterns)";
const OVERFLOW_CALLER: &str = "(past the limit)";

#[derive(Default)]
pub struct Kinds {
    pub rules: Rc<[Rule]>,
    pub custom_formats: Vec<CustomFormat>,
    overflowed: bool,
    lost_subjects: bool,
    lost_callers: bool,
    kinds: Vec<Kind>,
    /// Apart from `kinds`, so that a pass over all records stays in the cache.
    facts: Vec<Facts>,
    counts: Vec<u32>,
    /// The first 256 that were met. Later ones count as the last.
    layouts: Vec<Layout>,
    by_key: HashedMap<u32>,
    patterns: OnceCell<Patterns>,
    /// Changes whenever records may have moved to another pattern.
    pub grouping: u32,
}

#[derive(Clone, Copy)]
pub struct Facts {
    pub level: Level,
    pub clock: Clock,
    pub is_problem: bool,
    /// Its place in [`Kinds::layouts`].
    layout: u8,
}

pub struct Patterns {
    /// The id and the template of each.
    pub list: Vec<(String, String)>,
    pub of_kind: Vec<u32>,
    /// By [`site_of`]. A later kind of one of these changes no pattern.
    of_site: HashedMap<u32>,
    /// Whether a kind was left out because it had no records.
    is_partial: bool,
}

/// What makes a group of records a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Finder {
    Rule(u16),
    /// The errors of a pattern, where no rule knows them.
    Pattern(u32),
}

impl Kinds {
    pub fn new(rules: Rc<[Rule]>, custom_formats: Vec<CustomFormat>) -> Self {
        Self { rules, custom_formats, ..Self::default() }
    }

    pub(super) fn add(&mut self, mut kind: Kind) -> u32 {
        if self.kinds.len() >= MAX_KINDS_WITH_SUBJECTS
            && !kind.subject.is_empty()
            && !self.by_key.contains_key(&kind.key)
        {
            self.lost_subjects = true;
            kind = Kind { key: mix(site_of(&kind), kind.traits.key()), subject: String::new(), ..kind };
        }
        if self.kinds.len() >= MAX_KINDS && !self.by_key.contains_key(&kind.key) {
            self.overflowed = true;
            let traits = Traits { stack: 0, ..kind.traits };
            let key_of = |caller: &str| mix(hash_bytes(0, caller.as_bytes()), traits.key());
            let is_new = !kind.caller.is_empty() && !self.by_key.contains_key(&key_of(&kind.caller));
            if is_new && self.kinds.len() >= MAX_KINDS + MAX_LATER_CALLERS {
                (kind.caller, self.lost_callers) = (OVERFLOW_CALLER.to_owned(), true);
            }
            let key = key_of(&kind.caller);
            kind = Kind { key, traits, subject: String::new(), shape: OVERFLOW_SHAPE.to_owned(), ..kind };
        }
        let next = self.kinds.len() as u32;
        let id = *self.by_key.entry(kind.key).or_insert(next);
        if id == next {
            let Traits { level, clock, rule, .. } = kind.traits;
            let is_problem = match rule.map(|rule| self.rules[usize::from(rule)].severity) {
                Some(Severity::Problem) => true,
                Some(Severity::Harmless) => false,
                _ => level >= Level::Error,
            };
            let layout = self.place_of((kind.traits.format, kind.traits.envelopes.0, kind.traits.quoted));
            self.facts.push(Facts { level, clock, is_problem, layout });
            match self.patterns.get_mut().and_then(|it| Some((*it.of_site.get(&site_of(&kind))?, it))) {
                Some((pattern, patterns)) => patterns.of_kind.push(pattern),
                None => self.regroup(),
            }
            self.kinds.push(kind);
            self.counts.push(0);
        } else if self.is_provisional(id as usize) && self.counts[id as usize] == 0 && !kind.example.is_empty() {
            self.kinds[id as usize] = kind;
            self.regroup();
        } else {
            let longest = &mut self.kinds[id as usize].longest;
            *longest = longest.max(kind.longest);
        }
        id
    }

    /// Its only record may be the half-written last line of a live file, so jobs describe it again.
    fn is_provisional(&self, kind: usize) -> bool {
        self.kinds.len() < MAX_KINDS_WITH_SUBJECTS && self.counts[kind] <= 1
    }

    fn place_of(&mut self, layout: Layout) -> u8 {
        if !self.layouts.contains(&layout) && self.layouts.len() <= usize::from(u8::MAX) {
            self.layouts.push(layout);
        }
        self.layouts.iter().position(|known| *known == layout).map_or(u8::MAX, |at| at as u8)
    }

    /// Adds a block's records to the counts, or with a `step` of -1 takes them away. Returns how many are
    /// problems, and whether all have a time.
    #[inline(never)]
    pub(super) fn count(&mut self, column: &[i64], step: i32, layouts: &mut Layouts) -> (u32, bool) {
        let (mut problems, mut is_all_timed) = (0, true);
        let (counts, facts) = (self.counts.as_mut_slice(), self.facts.as_slice());
        let mut in_layout = vec![0; self.layouts.len()];
        for &kind in column {
            let (count, facts) = (&mut counts[kind as usize], &facts[kind as usize]);
            problems += u32::from(facts.is_problem);
            is_all_timed &= facts.clock.has_time();
            *count = count.wrapping_add_signed(step);
            in_layout[usize::from(facts.layout)] += step;
        }
        for (layout, count) in self.layouts.iter().zip(in_layout).filter(|(_, count)| *count != 0) {
            *layouts.entry(*layout).or_default() += i64::from(count);
        }
        (problems, is_all_timed)
    }

    /// What the user must know of the limits that were passed.
    pub fn warning(&self) -> Option<String> {
        let mut message = String::new();
        if self.lost_subjects {
            message += &format!(
                "The log has more different messages and subjects than the limit of {},000. Findings count all records, but their titles leave out later subjects. ",
                MAX_KINDS_WITH_SUBJECTS / 1000
            );
        }
        if self.overflowed {
            message += &format!(
                "The log has more different messages than the limit of {},000. Later ones share one pattern, and are read and searched as usual.",
                MAX_KINDS / 1000
            );
        }
        if self.lost_callers {
            message += &format!(
                " After {},000 more callers, the caller field is “{OVERFLOW_CALLER}”; search for those as text.",
                MAX_LATER_CALLERS / 1000
            );
        }
        (!message.is_empty()).then(|| message.trim_end().to_owned())
    }

    /// For a job. Unless it is `next` in its file, its work is lost if one before it ends early, so it gives up sooner.
    #[inline(never)]
    pub fn known(&self, is_next: bool) -> KnownKinds {
        let settled = self.by_key.iter().filter(|(_, kind)| !self.is_provisional(**kind as usize));
        KnownKinds {
            keys: settled.map(|(key, _)| key.to_le_bytes()).collect::<Vec<_>>().into_flattened(),
            merges_subjects: self.kinds.len() >= MAX_KINDS_WITH_SUBJECTS,
            merges_shapes: self.kinds.len() >= MAX_KINDS,
            room: Some(if is_next { MAX_KINDS } else { MAX_KINDS / 8 }),
        }
    }

    pub fn get(&self, kind: u32) -> &Kind {
        &self.kinds[kind as usize]
    }

    #[inline(always)]
    pub fn facts(&self, kind: u32) -> Facts {
        self.facts[kind as usize]
    }

    pub fn ids(&self) -> std::ops::Range<u32> {
        0..self.kinds.len() as u32
    }

    /// The records of each kind.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }

    /// After reading, which can have taken a kind's last record away, or given it back.
    pub fn settle_patterns(&mut self) {
        if self.counts.contains(&0) || self.patterns.get().is_some_and(|patterns| patterns.is_partial) {
            self.regroup();
        }
    }

    /// Has the patterns worked out again when they are next needed.
    fn regroup(&mut self) {
        self.grouping += u32::from(self.patterns.take().is_some());
    }

    pub fn patterns(&self) -> &Patterns {
        self.patterns.get_or_init(|| {
            let (mut specimens, mut known) = (Vec::new(), HashedMap::default());
            let of_kind = self.kinds.iter().zip(&self.counts).map(|(kind, &count)| {
                // A line that was read while half written leaves a kind with no records.
                (count > 0).then(|| {
                    *known.entry(site_of(kind)).or_insert_with(|| {
                        specimens.push(Specimen { shape: &kind.shape, caller: &kind.caller });
                        specimens.len() as u32 - 1
                    })
                })
            });
            let of_kind: Vec<Option<u32>> = of_kind.collect();
            let grouping = patterns::group(&specimens);
            let with_id = |template: String| (format!("{:012x}", hash_bytes(0, template.as_bytes()) >> 16), template);
            let mut list: Vec<_> = grouping.templates.into_iter().map(with_id).collect();
            list.resize_with(list.len().max(1), Default::default);
            let pattern_of = |specimen: u32| grouping.template_of[specimen as usize];
            known.values_mut().for_each(|specimen| *specimen = pattern_of(*specimen));
            let is_partial = of_kind.contains(&None);
            Patterns {
                list,
                of_kind: of_kind.iter().map(|at| at.map_or(0, pattern_of)).collect(),
                of_site: known,
                is_partial,
            }
        })
    }

    /// The id and the template.
    pub fn pattern(&self, kind: u32) -> &(String, String) {
        let patterns = self.patterns();
        &patterns.list[patterns.of_kind[kind as usize] as usize]
    }

    pub fn rule(&self, kind: u32) -> Option<&Rule> {
        self.rules.get(usize::from(self.get(kind).traits.rule?))
    }

    pub fn finder(&self, kind: u32) -> Option<Finder> {
        let unknown_error =
            || self.facts(kind).is_problem.then(|| Finder::Pattern(self.patterns().of_kind[kind as usize]));
        self.get(kind).traits.rule.map(Finder::Rule).or_else(unknown_error)
    }

    pub fn finding_id(&self, finder: Finder) -> String {
        match finder {
            Finder::Rule(rule) => self.rules[usize::from(rule)].id.clone(),
            Finder::Pattern(pattern) => format!("error-{}", self.patterns().list[pattern as usize].0),
        }
    }

    /// Whether a field of the kind passes `test`. A format of the user's passes as `custom` too.
    pub fn passes(&self, kind: u32, field: Indexed, mut test: impl FnMut(&[u8]) -> bool) -> bool {
        self.value(kind, field).is_some_and(|value| test(value.as_bytes()))
            || (field == Indexed::Format && test(Format::of(self.get(kind).traits.format).name.as_bytes()))
    }

    /// The value of a field that all records of a kind share.
    pub fn value(&self, kind: u32, field: Indexed) -> Option<String> {
        let Kind { traits, caller, .. } = self.get(kind);
        match field {
            Indexed::Level => Some(traits.level.name().to_owned()),
            Indexed::Format => Some(Format::name_among(traits.format, &self.custom_formats).to_owned()),
            Indexed::Caller => Some(caller.clone()).filter(|caller| !caller.is_empty()),
            Indexed::Pattern => Some(self.pattern(kind).0.clone()),
            Indexed::Finding => self.finder(kind).map(|finder| self.finding_id(finder)),
            Indexed::StackId => (traits.stack != 0).then(|| format!("{:012x}", traits.stack >> 16)),
            Indexed::Time | Indexed::File | Indexed::Line => None,
        }
    }
}

/// A hash of its shape, as clipped, and its caller. Past the limit, a new caller makes no new pattern.
fn site_of(kind: &Kind) -> u64 {
    let caller = if kind.shape == OVERFLOW_SHAPE { "" } else { &kind.caller };
    hash_bytes(hash_bytes(0, kind.shape.as_bytes()), caller.as_bytes())
}
