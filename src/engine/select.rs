//! From a query to a set of records, as far as that is known without reading.
//!
//! Each term remembers which records it was tested on and which it matched. So going back to a recent query reads
//! nothing, and a narrower one reads only the blocks that are still in doubt.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use super::State;
use crate::api::Failure;
use crate::index::{Block, Entry, File, Index, Records};
use crate::parse::stamp::format_utc;
use crate::query::names::Indexed;
use crate::query::{self, Expr, Matcher, Stats, Term, ValueTest};

const REMEMBERED_TERMS: usize = 32;

/// A query whose terms are compiled.
pub type Plan = Expr<Rc<Leaf>>;

pub struct Leaf {
    pub term: Term,
    pub matcher: Matcher,
    pub known: RefCell<Records>,
    pub hits: RefCell<Records>,
    /// The grouping of patterns that the sets hold for.
    grouping: Cell<u32>,
}

/// The most recently used last.
#[derive(Default)]
pub struct Leaves(Vec<Rc<Leaf>>);

/// The records that match lie between these two.
pub struct Bounds {
    pub sure: Records,
    pub possible: Records,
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
    pub(super) fn indexed(&mut self, query: &str, among: &Records) -> Records {
        self.plan(query).map_or_else(|_| Records::new(), |plan| self.bounds(&plan, among).sure)
    }

    pub(super) fn bounds(&self, plan: &Plan, among: &Records) -> Bounds {
        match plan {
            Expr::And(parts) => {
                parts.iter().fold(Bounds { sure: among.clone(), possible: among.clone() }, |so_far, part| {
                    let next = self.bounds(part, &so_far.possible);
                    Bounds { sure: so_far.sure & next.sure, possible: next.possible }
                })
            }
            Expr::Or(parts) => {
                parts.iter().fold(Bounds { sure: Records::new(), possible: Records::new() }, |so_far, part| {
                    let next = self.bounds(part, among);
                    Bounds { sure: so_far.sure | next.sure, possible: so_far.possible | next.possible }
                })
            }
            Expr::Not(inner) => {
                let inner = self.bounds(inner, among);
                Bounds { sure: among - inner.possible, possible: among - inner.sure }
            }
            Expr::Term(leaf) => {
                leaf.consult(&self.index, among);
                let sure = among & &*leaf.hits.borrow();
                Bounds { possible: (among - &*leaf.known.borrow()) | &sure, sure }
            }
        }
    }
}

impl Leaves {
    fn get(&mut self, term: &Term) -> Result<Rc<Leaf>, String> {
        let leaf = match self.0.iter().position(|leaf| leaf.term == *term) {
            Some(at) => self.0.remove(at),
            None => {
                let wider = self.0.iter().filter(|leaf| is_narrower(term, &leaf.term));
                let misses =
                    wider.fold(Records::new(), |misses, leaf| misses | (&*leaf.known.borrow() - &*leaf.hits.borrow()));
                let (matcher, (hits, grouping)) = (Matcher::new(term)?, Default::default());
                Rc::new(Leaf { term: term.clone(), matcher, known: RefCell::new(misses), hits, grouping })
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
        }
        let mut open = among - &*known;
        if open.is_empty() {
            return;
        }
        let mut buffer = Vec::new();
        *hits |= match (&self.matcher, field) {
            (Matcher::Field { test: ValueTest::Between(start, end), .. }, Some(Indexed::Time)) => {
                let (mut inside, mut unclear) = (Records::new(), open.clone());
                for block in &index.blocks {
                    let (earliest, latest) = block.time_span.unwrap_or((i64::MAX, i64::MIN));
                    let is_inside = block.is_all_timed && *start <= earliest && latest < *end;
                    if is_inside {
                        inside.insert_range(block.records());
                    }
                    if is_inside || latest < *start || earliest >= *end {
                        unclear.remove_range(block.records());
                    }
                }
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
            (Matcher::Field { test, .. }, Some(field)) => {
                of_kinds(index, &open, |kind| kinds.passes(kind, field, |value| test.passes(value, &mut buffer)))
            }
            (Matcher::Field { name, test, .. }, None) => {
                open &= of_files(index, |file| file.field(name).is_some());
                of_files(index, |file| file.field(name).is_some_and(|value| test.passes(value.as_bytes(), &mut buffer)))
                    & &open
            }
            _ => of_kinds(index, &open, |kind| kinds.facts(kind).is_problem),
        };
        *known |= open;
    }
}

fn of_files(index: &Index, mut test: impl FnMut(&File) -> bool) -> Records {
    let mut records = Records::new();
    for block in index.files.iter().filter(|file| test(file)).flat_map(|file| index.blocks_of(file)) {
        records.insert_range(block.records());
    }
    records
}

fn of_kinds(index: &Index, among: &Records, test: impl FnMut(u32) -> bool) -> Records {
    let passes: Vec<bool> = index.kinds.ids().map(test).collect();
    match passes.iter().filter(|passes| **passes).count() {
        0 => Records::new(),
        all if all == passes.len() => among.clone(),
        _ => filter(index, among, |entry| passes[entry.kind() as usize]),
    }
}

/// Goes through whole blocks, which is quicker than picking out `among`.
fn filter(index: &Index, among: &Records, mut test: impl FnMut(Entry) -> bool) -> Records {
    /// A function of its own, for the reason given in [`Index::for_each`]. `words` start at a multiple of 64.
    #[inline(never)]
    fn mark(block: &Block, words: &mut [[u8; 8]], test: &mut impl FnMut(Entry) -> bool) {
        let Range { mut start, end } = block.records();
        for word in words.iter_mut().take((end.div_ceil(64) - start / 64) as usize) {
            let (mut bits, stop) = (u64::from_le_bytes(*word), end.min((start | 63) + 1));
            while start < stop {
                bits |= u64::from(test(block.entry(start))) << (start % 64);
                start += 1;
            }
            *word = bits.to_le_bytes();
        }
    }
    let blocks: Vec<_> = index.blocks_holding(among).into_iter().map(|block| &index.blocks[block]).collect();
    let Some((first, last)) = blocks.first().zip(blocks.last()) else { return Records::new() };
    let base = first.first_record / 64;
    let mut words = vec![[0; 8]; (last.records().end.div_ceil(64) - base) as usize];
    blocks.iter().for_each(|block| mark(block, &mut words[(block.first_record / 64 - base) as usize..], &mut test));
    Records::from_lsb0_bytes(64 * base, words.as_flattened()) & among
}
