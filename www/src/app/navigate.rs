//! Moving the selection to a record that may be far away.

use logpane::api::{Anchor, Direction, Failure, FailureKind, Located, Place, Request, Rows, Stop, Target, ViewSpec};
use logpane::query::time_range;
use logpane::time::SECOND;

use super::App;
use super::address::with_filters;
use super::state::Selection;

impl App {
    /// Selects a shown record and scrolls to it.
    pub fn jump_to(&self, place: Place) {
        self.update(|state| {
            state.selection = Some(Selection::of(place));
            state.jump = Some(place);
        });
    }

    /// Selects any record and scrolls to it, in the full log if the filters hide it.
    pub fn show_record(&self, place: Place) {
        self.spawn(async move |app| app.go_to(Target::Line { file: Some(place.file), line: place.line }).await);
    }

    /// As [`Self::show_record`], for a line or a time.
    pub async fn go_to(&self, target: Target) -> Result<(), Failure> {
        let located: Option<Located> = self.link.call(Request::Locate(target)).await?;
        let located = located.ok_or_else(|| Failure::invalid("No record is there."))?;
        if located.row.is_none() {
            self.suspend_filters().await?;
        }
        self.jump_to(located.place);
        Ok(())
    }

    /// Opens the details of the view's first record, unless they would crowd out the list.
    pub fn open_first(&self) {
        self.spawn(async |app| {
            if app.set_view_and_wait(|_| {}).await.is_ok()
                && let Some(place) = app.place_of_row(0).await?
            {
                app.jump_to(place);
                app.update(|state| state.details_open |= !state.narrow);
            }
            Ok(())
        });
    }

    pub fn go_to_end(&self) {
        self.spawn(async |app| Ok(app.place_of_row(u32::MAX).await?.map(|place| app.jump_to(place))));
    }

    /// A row past the end gives the last.
    pub async fn place_of_row(&self, row: u32) -> Result<Option<Place>, Failure> {
        let found: Rows = self.link.call(Request::Rows { at: Anchor::Row(row), before: 0, after: 0 }).await?;
        Ok(found.rows.first().map(|row| row.place))
    }

    /// Sets the filters aside so that the selected record shows among its neighbours, or brings them back.
    pub fn toggle_full_log(&self) {
        let suspended = self.state().suspended_view.clone();
        if let Some(suspended) = suspended {
            let plain = self.state().plain_view();
            self.update(|state| state.suspended_view = None);
            self.set_view(|view| *view = with_filters(&suspended, plain));
        } else if self.state().is_filtered() || self.state().view.sort.is_some() {
            self.spawn(async |app| {
                app.suspend_filters().await?;
                app.update(|state| state.jump = state.cursor());
                Ok(())
            });
        }
    }

    /// Sets the filters aside for all that was logged in the selected record's second.
    pub fn show_second(&self) {
        let Some(time) = self.state().cursor_time else { return };
        let start = time - time.rem_euclid(SECOND);
        let second = ViewSpec { filters: vec![time_range(start, start + SECOND)], ..self.state().plain_view() };
        self.update(|state| _ = state.suspended_view.get_or_insert_with(|| state.view.clone()));
        self.set_view(|view| *view = second);
    }

    pub fn step(&self, to: Stop, direction: Direction) {
        let from = self.state().cursor().or(self.state().reading);
        self.spawn(async move |app| {
            match app.link.call::<Option<Located>>(Request::Step { from, direction, to }).await? {
                Some(located) => {
                    app.jump_to(located.place);
                    app.update(|state| state.nth_hit = located.nth.filter(|_| to == Stop::Hit));
                }
                None => app.toast(match to {
                    Stop::Hit => "No hits in this view.",
                    Stop::Problem => "No problems in this view.",
                    Stop::Warning => "No warnings in this view.",
                }),
            }
            Ok(())
        });
    }

    async fn suspend_filters(&self) -> Result<(), Failure> {
        if self.state().is_filtered() || self.state().view.sort.is_some() {
            self.update(|state| state.suspended_view = Some(state.view.clone()));
        }
        let query = self.state().applied_query.clone();
        let plain = self.state().plain_view();
        match self.set_view_and_wait(|view| *view = ViewSpec { search_only: !query.is_empty(), query, ..plain }).await {
            Err(failure) if failure.kind != FailureKind::Superseded => Err(failure),
            _ => Ok(()),
        }
    }
}
