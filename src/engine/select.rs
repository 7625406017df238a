//! From a query to a set of records, as far as that is known without reading.
//!
//! Each term remembers which records it was tested on and which it matched. So going back to a recent query reads
//! nothing, and a narrower one reads only the blocks that are still in doubt.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::State;
use crate::api::Failure;
use crate::index::{Block, Entry, File, Index, Records, records_of};
use crate::query::names::Indexed;
use crate::query::{self, Expr, Matcher, Stats, Term, ValueTest};
use crate::time::format_utc;

const REMEMBERED_TERMS: usize = 32;

/// A query whose terms are compiled.
pub type Plan = Expr<Rc<Leaf>>;

pub struct Leaf {
    pub term: Term,
    pub matcher: Matcher,
    pub known: RefCell<Records>,
    pub hits: RefCell<Rc<Records>>,
    /// Whether each kind passes, for a term that depends on nothing else.
    of_kind: RefCell<Vec<bool>>,
    /// The grouping of patterns that the sets hold for.
    grouping: Cell<u32>,
}

/// The most recently used last.
#[derive(Default)]
pub struct Leaves(Vec<Rc<Leaf>>);

/// The records that match are all of the one, and some of the other. No record is in both.
#[derive(Default)]
pub struct Bounds {
    /// Shared wherever it is the same as another set, since a large log's sets are megabytes.
    pub sure: Rc<Records>,
    pub doubtful: Records,
}

impl Bounds {
    pub fn possible(&self) -> Rc<Records> {
        if self.doubtful.is_empty() { self.sure.clone() } else { Rc::new(&*self.sure | &self.doubtful) }
    }

    /// Of those records that also pass the test whose bounds, among [`Self::possible`], are `next`.
    pub fn and(&self, mut next: Self) -> Self {
        if !self.doubtful.is_empty() {
            next.doubtful |= &*next.sure & &self.doubtful;
            *Rc::make_mut(&mut next.sure) -= &self.doubtful;
        }
        next
    }
}

impl State {
    pub(super) fn plan(&mut self, text: &str) -> Result<Plan, Failure> {
        Ok(self.plan_with_stats(text)?.0)
    }

    pub(super) fn plan_with_stats(&mut self, text: &str) -> Result<(Plan, Option<Stats>), Failure> {
        let query = query::parse(text)?;
        let plan = query
            .filter
            .try_map(&mut |at| self.leaves.get(&at.term).map_err(|message| query::fault(at.at.clone(), message)))?;
        Ok((plan, query.stats))
    }

    /// For a query of the engine's own that needs no reading.
    pub(super) fn indexed(&mut self, query: &str, among: &Rc<Records>) -> Rc<Records> {
        self.plan(query).map_or_else(|_| Rc::default(), |plan| self.bounds(&plan, among).sure)
    }

    /// How many of `matched`, the records of `all` that pass `plan`, there are of each kind.
    pub(super) fn count_matched(&self, plan: &Plan, all: &Records, matched: &Records) -> Vec<u32> {
        let kinds = self.index.kinds.ids().len();
        if plan.terms().iter().any(|(leaf, _)| leaf.of_kind.borrow().len() != kinds) {
            return self.index.count_by_kind(matched);
        }
        // Whole kinds pass or fail, so no record needs a look.
        let counts = self.index.count_by_kind(all).into_iter().enumerate();
        counts.map(|(kind, count)| count * u32::from(plan.holds(&mut |leaf| leaf.of_kind.borrow()[kind]))).collect()
    }

    pub(super) fn bounds(&self, plan: &Plan, among: &Rc<Records>) -> Bounds {
        match plan {
            Expr::And(parts) => {
                let all = Bounds { sure: among.clone(), ..Bounds::default() };
                parts.iter().fold(all, |so_far, part| so_far.and(self.bounds(part, &so_far.possible())))
            }
            Expr::Or(parts) => parts.iter().fold(Bounds::default(), |so_far, part| {
                let next = self.bounds(part, among);
                let sure = if so_far.sure.is_empty() { next.sure } else { Rc::new(&*so_far.sure | &*next.sure) };
                Bounds { doubtful: (so_far.doubtful | next.doubtful) - &*sure, sure }
            }),
            Expr::Not(inner) => {
                let inner = self.bounds(inner, among);
                Bounds { sure: Rc::new(&**among - &*inner.possible()), doubtful: inner.doubtful }
            }
            Expr::Term(leaf) => {
                leaf.consult(&self.index, among);
                let (known, hits) = (leaf.known.borrow(), leaf.hits.borrow());
                let sure = if known.is_subset(among) { hits.clone() } else { Rc::new(&**among & &**hits) };
                Bounds { sure, doubtful: &**among - &*known }
            }
        }
    }

    /// Those of `among` that must be read before `plan` is sure of them.
    pub(super) fn doubtful(&self, plan: &Plan, among: &Rc<Records>) -> Records {
        let is_indexed = plan.terms().iter().all(|(leaf, _)| leaf.matcher.is_indexed());
        if is_indexed { Records::new() } else { self.bounds(plan, among).doubtful }
    }
}

impl Leaves {
    fn get(&mut self, term: &Term) -> Result<Rc<Leaf>, String> {
        let leaf = match self.0.iter().position(|leaf| leaf.term == *term) {
            Some(at) => self.0.remove(at),
            None => {
                let wider = self.0.iter().filter(|leaf| is_narrower(term, &leaf.term));
                let misses =
                    wider.fold(Records::new(), |misses, leaf| misses | (&*leaf.known.borrow() - &**leaf.hits.borrow()));
                let (matcher, (hits, of_kind, grouping)) = (Matcher::new(term)?, Default::default());
                Rc::new(Leaf { term: term.clone(), matcher, known: RefCell::new(misses), hits, of_kind, grouping })
            }
        };
        if self.0.len() == REMEMBERED_TERMS {
            self.0.remove(0);
        }
        self.0.push(leaf.clone());
        Ok(leaf)
    }
}

fn is_narrower(term: &Term, other: &Term) -> bool {
    match (term, other) {
        (Term::Text(long), Term::Text(short)) => {
            long.is_ascii() && long.to_ascii_lowercase().contains(&short.to_ascii_lowercase())
        }
        _ => false,
    }
}

impl Leaf {
    /// Settles all of `among` that the index can tell.
    fn consult(&self, index: &Index, among: &Records) {
        let field = match &self.matcher {
            Matcher::Text(_) => return,
            Matcher::Problem => None,
            Matcher::Field { name, .. } => name.indexed(),
        };
        let (mut known, mut hits) = (self.known.borrow_mut(), self.hits.borrow_mut());
        let kinds = &index.kinds;
        if matches!(field, Some(Indexed::Pattern | Indexed::Finding))
            && self.grouping.replace(kinds.grouping) != kinds.grouping
        {
            (*known, *hits) = Default::default();
            self.of_kind.take();
        }
        let mut open = among - &*known;
        if open.is_empty() {
            return;
        }
        let mut buffer = Vec::new();
        *Rc::make_mut(&mut hits) |= match (&self.matcher, field) {
            (Matcher::Field { test: ValueTest::Between(start, end), .. }, Some(Indexed::Time)) => {
                let relation = |block: &Block| {
                    let (earliest, latest) = block.times.span.unwrap_or((i64::MAX, i64::MIN));
                    let is_inside = block.is_all_timed && *start <= earliest && latest < *end;
                    (is_inside || latest < *start || earliest >= *end).then_some(is_inside)
                };
                let inside = records_of(index.blocks.iter().filter(|block| relation(block) == Some(true)));
                let unclear = records_of(index.blocks.iter().filter(|block| relation(block).is_none())) & &open;
                (inside & &open)
                    | filter(index, &unclear, |entry| {
                        index.time(entry).is_some_and(|time| (*start..*end).contains(&time))
                    })
            }
            (Matcher::Field { test: ValueTest::Between(start, end), .. }, _) => {
                filter(index, &open, |entry| (*start..*end).contains(&entry.place().line.into()))
            }
            (Matcher::Field { test, .. }, Some(Indexed::Time)) => filter(index, &open, |entry| {
                index.time(entry).is_some_and(|time| test.passes(format_utc(time).as_bytes(), &mut buffer))
            }),
            (Matcher::Field { test, .. }, Some(Indexed::Line)) => {
                filter(index, &open, |entry| test.passes(entry.place().line.to_string().as_bytes(), &mut buffer))
            }
            (Matcher::Field { test, .. }, Some(Indexed::File)) => {
                of_files(index, |file| test.passes(file.member.name.as_bytes(), &mut buffer)) & &open
            }
            (Matcher::Field { test, .. }, Some(field)) => self
                .of_kinds(index, &open, &mut |kind| kinds.passes(kind, field, |value| test.passes(value, &mut buffer))),
            (Matcher::Field { name, test, .. }, None) => {
                open &= of_files(index, |file| file.field(name).is_some());
                of_files(index, |file| file.field(name).is_some_and(|value| test.passes(value.as_bytes(), &mut buffer)))
                    & &open
            }
            _ => self.of_kinds(index, &open, &mut |kind| kinds.facts(kind).is_problem),
        };
        *known |= open;
    }

    fn of_kinds(&self, index: &Index, among: &Records, test: &mut dyn FnMut(u32) -> bool) -> Records {
        self.of_kind.replace(index.kinds.ids().map(test).collect());
        index.of_kinds(among, &self.of_kind.borrow())
    }
}

fn of_files(index: &Index, mut test: impl FnMut(&File) -> bool) -> Records {
    records_of(index.files.iter().filter(|file| test(file)).flat_map(|file| index.blocks_of(file)))
}

fn filter(index: &Index, among: &Records, mut test: impl FnMut(Entry) -> bool) -> Records {
    index.filter(among, &mut |block, bits| {
        block.entries().for_each(|entry| bits[entry.at / 8] |= u8::from(test(entry)) << (entry.at % 8))
    })
}
