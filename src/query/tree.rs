//! A query as it was understood.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::names::Name;
use crate::api::{Failure, FailureKind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub filter: Expr,
    pub stats: Option<Stats>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr<T = Located> {
    /// With no parts it matches everything.
    And(Vec<Expr<T>>),
    Or(Vec<Expr<T>>),
    Not(Box<Expr<T>>),
    Term(T),
}

/// A term, and the bytes of the query that spell it.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub term: Term,
    pub at: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Term {
    Text(String),
    Regex(RegexSource),
    Problem,
    Field {
        name: Name,
        test: Test,
        /// What to search for in a record that lacks the field, since people paste pieces of their log.
        or_text: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RegexSource {
    pub pattern: String,
    pub ignore_case: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    Exists,
    Equals(String),
    Contains(String),
    Matches(RegexSource),
    Compare(Comparison, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    Below,
    AtMost,
    AtLeast,
    Above,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stats {
    /// With the text of each as it was written.
    pub measures: Vec<(String, Measure)>,
    pub by: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Count,
    Of(Aggregate, Name),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aggregate {
    Count,
    Min,
    Max,
    Average,
    Sum,
    /// From 0 to 1.
    Quantile(f64),
}

impl<T> Default for Expr<T> {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

impl<T> Expr<T> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::And(parts) if parts.is_empty())
    }

    pub fn try_map<U, E>(&self, convert: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Expr<U>, E> {
        let mut all = |parts: &[Self]| parts.iter().map(|part| part.try_map(convert)).collect::<Result<_, E>>();
        Ok(match self {
            Self::And(parts) => Expr::And(all(parts)?),
            Self::Or(parts) => Expr::Or(all(parts)?),
            Self::Not(inner) => Expr::Not(Box::new(inner.try_map(convert)?)),
            Self::Term(term) => Expr::Term(convert(term)?),
        })
    }

    pub fn holds(&self, test: &mut impl FnMut(&T) -> bool) -> bool {
        match self {
            Self::And(parts) => parts.iter().all(|part| part.holds(test)),
            Self::Or(parts) => parts.iter().any(|part| part.holds(test)),
            Self::Not(inner) => !inner.holds(test),
            Self::Term(term) => test(term),
        }
    }

    /// Each term, and whether the query asks for it (as against for its absence).
    pub fn terms(&self) -> Vec<(&T, bool)> {
        match self {
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::terms).collect(),
            Self::Not(inner) => inner.terms().into_iter().map(|(term, wanted)| (term, !wanted)).collect(),
            Self::Term(term) => vec![(term, true)],
        }
    }
}

impl Measure {
    pub fn field(&self) -> Option<&Name> {
        if let Self::Of(_, name) = self { Some(name) } else { None }
    }
}

impl Comparison {
    pub fn holds<T: PartialOrd>(self, value: T, bound: T) -> bool {
        match self {
            Self::Below => value < bound,
            Self::AtMost => value <= bound,
            Self::AtLeast => value >= bound,
            Self::Above => value > bound,
        }
    }
}

pub fn fault(at: Range<usize>, message: impl Into<String>) -> Failure {
    Failure::new(FailureKind::Query { from: at.start as u32, to: at.end as u32 }, message)
}
