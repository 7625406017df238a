//! The tasks that read indexed blocks again.

use std::vec::IntoIter;

use bumpalo::Bump;

use super::search::Search;
use super::{BlockRef, Census, Column, Output, Task, Wanted};
use crate::parse::{self, Grammar, Parsed};
use crate::query::Candidate;

pub enum Visitor {
    Search(Search),
    Columns(IntoIter<Vec<(u32, u32)>>, Vec<(Wanted, Column)>),
    Census(IntoIter<Vec<(u32, u32)>>, Census),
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
        })
    }

    pub fn visit(&mut self, text: &BlockText) {
        match self {
            Self::Search(search) => search.visit(text),
            Self::Columns(picks, columns) => text.for_each(picks.next(), |candidate| {
                columns
                    .iter_mut()
                    .for_each(|(wanted, column)| column.push(candidate.value(&wanted.name), wanted.as_quantity));
            }),
            Self::Census(picks, census) => text.for_each(picks.next(), |candidate| census.add(candidate.fields())),
        }
    }

    pub fn finish(self) -> Output {
        match self {
            Self::Search(search) => Output::Hits(search.hits),
            Self::Columns(_, columns) => Output::Columns(columns.into_iter().map(|(_, column)| column).collect()),
            Self::Census(_, census) => Output::Census(census),
        }
    }
}

impl<'a> BlockText<'a> {
    pub fn parse(&self) -> Parsed<'a> {
        parse::read(self.bytes, self.block.layout.ending, self.grammar, self.arena)
    }

    fn for_each(&self, runs: Option<Vec<(u32, u32)>>, mut visit: impl FnMut(&mut Candidate)) {
        let parsed = self.parse();
        let mut candidate = Candidate::new(&parsed, &self.block.sections);
        let records =
            runs.into_iter().flatten().filter_map(|(from, to)| parsed.records.get(from as usize..to as usize));
        records.flatten().for_each(|record| visit(candidate.at(record)));
    }
}
