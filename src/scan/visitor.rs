//! The tasks that read indexed blocks again.

use std::vec::IntoIter;

use bumpalo::Bump;

use super::search::Search;
use super::{BlockRef, Census, Column, Fetch, Fetched, Output, Task, Wanted};
use crate::parse::{self, Grammar, Parsed};
use crate::query::Candidate;

pub enum Visitor {
    Search(Search),
    Columns(IntoIter<Vec<(u32, u32)>>, Vec<(Wanted, Column)>),
    Census(IntoIter<Vec<(u32, u32)>>, Census),
    Fetch(IntoIter<Vec<(u32, u32)>>, Fetch, Vec<Fetched>),
}

pub struct BlockText<'a> {
    pub bytes: &'a [u8],
    pub(super) block: &'a BlockRef,
    pub grammar: &'a Grammar,
    pub arena: &'a Bump,
}

impl Visitor {
    pub(super) fn new(task: Task) -> Result<Self, String> {
        Ok(match task {
            Task::Search(terms) => Self::Search(Search::new(&terms)?),
            Task::Columns { picks, wanted } => {
                Self::Columns(picks.into_iter(), wanted.into_iter().map(|wanted| (wanted, Column::default())).collect())
            }
            Task::Census(picks) => Self::Census(picks.into_iter(), Census::default()),
            Task::Fetch(picks, what) => Self::Fetch(picks.into_iter(), what, Vec::new()),
        })
    }

    pub fn visit(&mut self, text: &BlockText) {
        match self {
            Self::Search(search) => search.visit(text),
            Self::Columns(picks, columns) => text.for_each(picks.next(), &mut |_, _, candidate| {
                columns
                    .iter_mut()
                    .for_each(|(wanted, column)| column.push(candidate.value(&wanted.name), wanted.as_quantity));
            }),
            Self::Census(picks, census) => {
                text.for_each(picks.next(), &mut |_, _, candidate| census.add(candidate.fields()))
            }
            Self::Fetch(picks, what, fetched) => {
                let mut next = 0;
                text.for_each(picks.next(), &mut |parsed, at, candidate| {
                    fetched.push(what.take(parsed, std::mem::replace(&mut next, at + 1), at, candidate));
                });
            }
        }
    }

    pub fn finish(self) -> Output {
        match self {
            Self::Search(search) => Output::Hits(search.hits),
            Self::Columns(_, columns) => Output::Columns(columns.into_iter().map(|(_, column)| column).collect()),
            Self::Census(_, census) => Output::Census(census),
            Self::Fetch(.., fetched) => Output::Fetched(fetched),
        }
    }
}

impl<'a> BlockText<'a> {
    pub fn parse(&self) -> Parsed<'a> {
        parse::read(self.bytes, self.block.layout.ending, self.grammar, self.arena)
    }

    fn for_each(&self, runs: Option<Vec<(u32, u32)>>, visit: &mut dyn FnMut(&Parsed, usize, &mut Candidate)) {
        let parsed = self.parse();
        let mut candidate = Candidate::new(&parsed, &self.block.sections);
        for at in runs.into_iter().flatten().flat_map(|(from, to)| from as usize..parsed.records.len().min(to as usize))
        {
            visit(&parsed, at, candidate.at(&parsed.records[at]));
        }
    }
}
