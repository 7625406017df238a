//! Parses the operators and brackets of a query.

use std::ops::Range;

use super::{Expr, Query, fault};
use crate::api::Failure;

const MAX_DEPTH: usize = 100;
const MAX_LENGTH: usize = 100_000;

/// How a stretch of the query was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Word,
    Phrase,
    Regex,
    Field,
    Operator,
    Value,
    Keyword,
    Bracket,
}

/// Checks the syntax only: regexes and typed values are checked when a term is compiled.
pub fn parse(query: &str) -> Result<Query, Failure> {
    Parser::new(query).query()
}

/// The roles of a query's parts, in order, as far as it can be read.
pub fn roles(query: &str) -> Vec<(Range<usize>, Role)> {
    let mut parser = Parser::new(query);
    parser.query().ok();
    parser.roles
}

/// Whether the query ends in `| stats …`.
pub fn has_stats(query: &str) -> bool {
    roles(query).iter().any(|(at, role)| *role == Role::Keyword && &query[at.clone()] == "stats")
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Open brackets.
    pub groups: usize,
    pub roles: Vec<(Range<usize>, Role)>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, groups: 0, roles: Vec::new(), depth: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn skip_spaces(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    /// Passes `length` bytes, which play `role`.
    pub fn take(&mut self, length: usize, role: Role) -> &'a str {
        let at = self.at..self.at + length;
        self.at = at.end;
        self.roles.push((at.clone(), role));
        &self.text[at]
    }

    pub fn symbol(&mut self, symbol: &str, role: Role) -> bool {
        self.rest().starts_with(symbol) && !self.take(symbol.len(), role).is_empty()
    }

    pub fn keyword(&mut self, word: &str) -> bool {
        self.skip_spaces();
        starts_with_word(self.rest(), word) && self.symbol(word, Role::Keyword)
    }

    /// A fault at the next character or, at the end, the last.
    pub fn fault(&self, message: &str) -> Failure {
        let last = || self.text.trim_end().char_indices().next_back().map(|(at, last)| at..at + last.len_utf8());
        let next = self.rest().chars().next().map(|next| self.at..self.at + next.len_utf8());
        fault(next.or_else(last).unwrap_or(0..0), message)
    }

    fn query(&mut self) -> Result<Query, Failure> {
        if self.text.len() > MAX_LENGTH {
            return Err(self.fault("The query is longer than the limit of 100,000 bytes."));
        }
        let filter = if self.is_at_end_of_filter() { Expr::default() } else { self.alternatives()? };
        if self.rest().starts_with(')') {
            return Err(self.fault("This “)” closes nothing. To search for it, put it in quotes."));
        }
        let stats = self.symbol("|", Role::Keyword).then(|| self.stats()).transpose()?;
        Ok(Query { filter, stats })
    }

    /// Any other `|` is text.
    fn is_at_end_of_filter(&mut self) -> bool {
        self.skip_spaces();
        let is_pipe = self.rest().strip_prefix('|').is_some_and(|next| starts_with_word(next.trim_start(), "stats"));
        is_pipe || self.rest().is_empty() || self.rest().starts_with(')')
    }

    fn alternatives(&mut self) -> Result<Expr, Failure> {
        let mut parts = vec![self.conjunction()?];
        while self.keyword("OR") {
            parts.push(self.conjunction()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expr::Or(parts) })
    }

    fn conjunction(&mut self) -> Result<Expr, Failure> {
        let mut parts = vec![self.unary()?];
        while !self.is_at_end_of_filter() && !starts_with_word(self.rest(), "OR") {
            self.keyword("AND");
            parts.push(self.unary()?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Expr::And(parts) })
    }

    fn unary(&mut self) -> Result<Expr, Failure> {
        if self.is_at_end_of_filter() || starts_with_word(self.rest(), "OR") {
            return Err(self.fault("A word, phrase or field is missing here."));
        }
        if self.depth == MAX_DEPTH {
            return Err(self.fault("The query nests deeper than the limit of 100."));
        }
        self.depth += 1;
        let (start, after_dash) = (self.at, self.rest().strip_prefix('-').and_then(|rest| rest.chars().next()));
        let is_dash = after_dash.is_some_and(|next| !next.is_whitespace() && !"->)".contains(next));
        let expr = if self.keyword("NOT") || (is_dash && self.symbol("-", Role::Keyword)) {
            Expr::Not(Box::new(self.unary()?))
        } else if self.symbol("(", Role::Bracket) {
            self.groups += 1;
            let inner = self.alternatives()?;
            self.groups -= 1;
            let unclosed = || fault(start..start + 1, "This “(” is never closed. To search for it, put it in quotes.");
            self.symbol(")", Role::Bracket).then_some(inner).ok_or_else(unclosed)?
        } else {
            self.term()?
        };
        self.depth -= 1;
        Ok(expr)
    }
}

fn starts_with_word(text: &str, word: &str) -> bool {
    let is_break = |next: char| next.is_whitespace() || "()".contains(next);
    text.strip_prefix(word).is_some_and(|after| after.chars().next().is_none_or(is_break))
}
