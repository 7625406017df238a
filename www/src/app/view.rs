//! Changing which records are shown.

use logpane::api::{Failure, FailureKind, Located, Place, Request, Sort, Target, ViewSpec, ViewStatus};

use super::App;

/// The queries sent and not refused, oldest first. The engine refuses at once but accepts only when a search ends,
/// so the last of these is the one in force.
#[derive(Default)]
pub(super) struct SentQueries {
    count: u32,
    standing: Vec<(u32, String)>,
}

impl SentQueries {
    fn add(&mut self, query: &str) -> u32 {
        self.count += 1;
        self.standing.push((self.count, query.into()));
        self.count
    }

    fn settle(&mut self, ticket: u32, refused: bool) {
        self.standing.retain(|(sent, _)| if refused { *sent != ticket } else { *sent >= ticket });
    }

    fn in_force(&self) -> String {
        self.standing.last().map(|(_, query)| query.clone()).unwrap_or_default()
    }
}

impl App {
    pub fn set_view(&self, change: impl FnOnce(&mut ViewSpec)) {
        self.change_view(change);
        self.start_applying_view();
    }

    fn start_applying_view(&self) {
        self.spawn(async |app| match app.apply_view().await {
            Err(Failure { kind: FailureKind::Query { .. }, .. }) => Ok(()),
            other => other.map(drop),
        });
    }

    /// As [`Self::set_view`], for callers that wait until the view is complete.
    pub async fn set_view_and_wait(&self, change: impl FnOnce(&mut ViewSpec)) -> Result<ViewStatus, Failure> {
        self.change_view(change);
        self.apply_view().await
    }

    /// Adds a filter chip.
    pub fn add_filter(&self, query: impl Into<String>) {
        let query = query.into();
        let opposite = logpane::query::negated(&query);
        self.set_view(|view| {
            view.filters.retain(|filter| *filter != query && *filter != opposite);
            view.filters.push(query);
        });
    }

    pub fn remove_filter(&self, query: &str) {
        self.set_view(|view| view.filters.retain(|filter| filter != query));
    }

    pub fn clear_filters(&self) {
        let plain = self.state().plain_view();
        self.update(|state| state.suspended_view = None);
        self.set_view(|view| *view = ViewSpec { sort: view.sort.take(), ..plain });
    }

    fn change_view(&self, change: impl FnOnce(&mut ViewSpec)) {
        let mut view = self.state().view.clone();
        change(&mut view);
        self.take_view(view);
    }

    fn take_view(&self, mut view: ViewSpec) {
        self.update(|state| {
            view.columns = columns(&state.prefs.columns, view.sort.as_ref());
            state.prefs.collapse_repeats = view.collapse_repeats;
            state.prefs.pinned.clone_from(&view.pinned);
            // The drawer would cover what was just chosen or typed.
            state.drawer_open &= view.filters == state.view.filters && view.query == state.view.query;
            state.nth_hit = None;
            state.hidden_cursor = state.cursor();
            state.view = view;
        });
    }

    async fn apply_view(&self) -> Result<ViewStatus, Failure> {
        let (view, near) = (self.state().view.clone(), self.state().reading);
        let query = view.query.clone();
        let ticket = self.sent_queries.borrow_mut().add(&query);
        self.update(|state| state.query_error = None);
        let answer = self.link.call::<ViewStatus>(Request::SetView { view: view.clone(), near }).await;

        let refusal = answer.clone().err().filter(|failure| matches!(failure.kind, FailureKind::Query { .. }));
        self.sent_queries.borrow_mut().settle(ticket, refusal.is_some());
        if self.sent_queries.borrow().count != ticket {
            return answer;
        }
        let in_force = self.sent_queries.borrow().in_force();
        self.update(|state| {
            state.applied_query.clone_from(&in_force);
            state.query_error.clone_from(&refusal);
        });
        // Chips go on working while the box holds a query that does not parse.
        if refusal.is_some() {
            self.send(Request::SetView { view: ViewSpec { query: in_force, ..view }, near });
        }
        self.spawn(async move |app| app.look_for_cursor(ticket).await);
        answer
    }

    async fn look_for_cursor(&self, ticket: u32) -> Result<(), Failure> {
        let Some(Place { file, line }) = self.state().hidden_cursor else { return Ok(()) };
        let found: Option<Located> = self.link.call(Request::Locate(Target::Line { file: Some(file), line })).await?;
        if found.is_some_and(|found| found.row.is_some()) && self.sent_queries.borrow().count == ticket {
            self.update(|state| state.hidden_cursor = None);
        }
        Ok(())
    }
}

/// The field that the list is sorted by is a column for as long as it is, unless every row shows it anyway.
fn columns(chosen: &[String], sort: Option<&Sort>) -> Vec<String> {
    let is_shown =
        |field: &String| chosen.contains(field) || ["line", "file", "time", "level", "caller"].contains(&&**field);
    chosen.iter().chain(sort.map(|sort| &sort.field).filter(|field| !is_shown(field))).cloned().collect()
}

/// Takes `item` out of the list if it is there, and else appends it.
pub fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    match list.iter().position(|other| *other == item) {
        Some(index) => drop(list.remove(index)),
        None => list.push(item),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_query_that_still_runs_outlasts_later_ones_that_are_refused() {
        let mut sent = SentQueries::default();
        let [done, _running, bad, worse] = ["a", "ab", "ab (", "ab (("].map(|query| sent.add(query));
        sent.settle(done, false);
        sent.settle(bad, true);
        sent.settle(worse, true);
        assert_eq!(sent.in_force(), "ab");
    }
}
