//! Parses `stats count, p99(latency) by status, method`.

use super::syntax::{Parser, Role};
use super::{Aggregate, Measure, Stats, fault};
use crate::api::Failure;

const AGGREGATES: &str = "Expected count, min, max, avg, sum or a percentile, such as p99(latency).";

impl Parser<'_> {
    pub(super) fn stats(&mut self) -> Result<Stats, Failure> {
        self.keyword("stats");
        let measures = self.list(Self::measure)?;
        let field = |parser: &mut Self| parser.name().ok_or_else(|| parser.fault("Expected a field's name."));
        let by = if self.keyword("by") || self.keyword("BY") { self.list(field)? } else { Vec::new() };
        self.rest().is_empty().then_some(Stats { measures, by }).ok_or_else(|| self.fault("Expected “,” or “by”."))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T, Failure>) -> Result<Vec<T>, Failure> {
        let mut items = Vec::new();
        while items.is_empty() || self.symbol(",", Role::Operator) {
            self.skip_spaces();
            items.push(item(self)?);
            self.skip_spaces();
        }
        Ok(items)
    }

    fn measure(&mut self) -> Result<(String, Measure), Failure> {
        let start = self.at;
        let length = self.rest().find(|c: char| !c.is_ascii_alphanumeric() && c != '.').unwrap_or(self.rest().len());
        let aggregate = match self.take(length, Role::Keyword) {
            "" => return Err(self.fault(AGGREGATES)),
            "count" => Aggregate::Count,
            "min" => Aggregate::Min,
            "max" => Aggregate::Max,
            "avg" => Aggregate::Average,
            "sum" => Aggregate::Sum,
            other => {
                let percent = other.strip_prefix('p').and_then(|digits| digits.parse::<f64>().ok());
                let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
                Aggregate::Quantile(percent.ok_or_else(|| fault(start..self.at, AGGREGATES))? / 100.0)
            }
        };
        let has_brackets = self.symbol("(", Role::Bracket);
        let measure = match has_brackets.then(|| self.name()).flatten() {
            Some(name) => Measure::Of(aggregate, name),
            None if aggregate == Aggregate::Count => Measure::Count,
            None => return Err(self.fault("Expected a field in brackets, such as (latency).")),
        };
        if has_brackets && !self.symbol(")", Role::Bracket) {
            return Err(self.fault("Expected “)”."));
        }
        Ok((self.text[start..self.at].to_owned(), measure))
    }
}
