//! Choosing from an overview. An overview counts under every filter but its own choice, so that the other choices
//! stay on screen, each with the count that a click on it gives.

use logpane::api::{Micros, Scope};
use logpane::query::{self, Comparison, Expr, Term, Test};

use super::App;
use super::state::State;

impl State {
    /// The view's filters as one query, without the chips that `set_aside` holds for.
    pub fn view_query(&self, set_aside: impl Fn(&str) -> bool) -> String {
        let typed = if self.view.search_only { "" } else { split_stats(&self.applied_query).0 };
        query::both(typed, &self.chips_query(set_aside))
    }

    /// As [`Self::view_query`], without the query box.
    pub fn chips_query(&self, set_aside: impl Fn(&str) -> bool) -> String {
        let chips = self.view.filters.iter().filter(|filter| !set_aside(filter));
        chips.fold(query::of_levels(&self.view), |all, chip| query::both(&all, chip))
    }

    pub fn scope(&self, set_aside: impl Fn(&str) -> bool) -> Scope {
        let is_chosen = self.view.filters.iter().any(|filter| set_aside(filter));
        if is_chosen { Scope::Query(self.view_query(set_aside)) } else { Scope::View }
    }
}

impl App {
    /// Puts `chips` in place of those that `rival` holds for, or takes them away if they are just what is there.
    pub fn choose(&self, chips: &[String], rival: impl Fn(&str) -> bool) {
        let undo = is_choice(&self.state().view.filters, chips, &rival);
        self.update(|state| state.drawer_open = false);
        self.set_view(|view| {
            view.filters.retain(|filter| !rival(filter) && !chips.contains(filter));
            view.filters.extend_from_slice(if undo { &[] } else { chips });
        });
    }
}

pub fn is_choice(filters: &[String], chips: &[String], rival: impl Fn(&str) -> bool) -> bool {
    chips.iter().all(|chip| filters.contains(chip))
        && filters.iter().all(|filter| !rival(filter) || chips.contains(filter))
}

pub fn is_finding(filter: &str) -> bool {
    filter.starts_with("finding=")
}

pub fn is_pattern(filter: &str) -> bool {
    filter.starts_with("pattern=")
}

/// A file or a folder.
pub fn is_file(filter: &str) -> bool {
    filter.starts_with("file=")
}

pub fn is_time_range(filter: &str) -> bool {
    time_range_of(filter).is_some()
}

/// The opposite of [`query::time_range`].
pub fn time_range_of(filter: &str) -> Option<(Micros, Micros)> {
    let Expr::And(parts) = query::parse(filter).ok()?.filter else { return None };
    let bound = |part: &Expr, wanted: Comparison| match part {
        Expr::Term(query::Located { term: Term::Field { name, test: Test::Compare(found, time), .. }, .. }) => {
            query::parse_time(time).filter(|_| name.key == "time" && *found == wanted).map(|time| time.0)
        }
        _ => None,
    };
    let [start, end] = &parts[..] else { return None };
    bound(start, Comparison::AtLeast).zip(bound(end, Comparison::Below))
}

/// The filter, and the `| stats` part or nothing.
pub fn split_stats(text: &str) -> (&str, &str) {
    let mut pipes = text.rmatch_indices('|').map(|(at, _)| at).filter(|_| query::has_stats(text));
    text.split_at(pipes.find(|&at| query::has_stats(&text[at..])).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use logpane::api::{Level, ViewSpec};

    use super::*;

    #[test]
    fn the_view_as_one_query() {
        let filters = vec!["finding=oom".into(), "a OR b".into()];
        let view = ViewSpec { filters, levels: vec![Level::Warn, Level::Error], ..ViewSpec::default() };
        let state = State { view, applied_query: "/x|y/ OR z | stats count".into(), ..State::default() };
        assert_eq!(state.view_query(is_finding), "(/x|y/ OR z) (level=warn OR level=error) (a OR b)");
    }

    #[test]
    fn a_time_range_is_read_back() {
        let (start, end) = (1_528_797_680_000_000, 1_528_797_685_500_000);
        assert_eq!(time_range_of(&query::time_range(start, end)), Some((start, end)));
        assert_eq!(time_range_of("latency>=1s latency<2s"), None);
    }
}
