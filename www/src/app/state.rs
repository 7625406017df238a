//! All that the parts of the page share.

use std::collections::BTreeSet;
use std::rc::Rc;

use logpane::api::{Failure, FileInfo, Micros, Place, Settings, Status, ViewSpec};
use logpane::time::DAY;
use yew::Html;

use super::address::LinkNotice;
use super::format::Clock;
use super::notes::Notes;
use super::opening::Opening;
use super::prefs::{Prefs, Theme};
use super::remote::Remote;
use super::share::Carried;
use super::sidebar::Sides;
use crate::link::Source;

#[derive(Default)]
pub struct State {
    pub status: Rc<Status>,
    /// What was opened, for opening it again.
    pub sources: Vec<Source>,
    /// Changes the moment that the log is replaced or closed.
    pub generation: u32,
    /// How many openings of this log and additions to it have come to an end.
    pub loads: u32,
    /// How much text there was when the last of them ended, if a file is followed and no other is under way.
    pub loaded_bytes: Option<u64>,
    pub remote: Remote,
    pub carried: Option<Carried>,
    pub link_notice: Option<LinkNotice>,
    pub notes: Notes,
    /// As of the last time that loading came to an end.
    pub files: Rc<Vec<FileInfo>>,

    /// What the user asks for, with the query as typed. Change it with [`super::App::set_view`].
    pub view: ViewSpec,
    /// The last query that parsed, which is the one that the list shows.
    pub applied_query: String,
    pub query_error: Option<Failure>,
    /// The view to go back to, while a record is shown in the full log.
    pub suspended_view: Option<ViewSpec>,

    pub selection: Option<Selection>,
    /// The cursor, while the filters hide it or may do so. A link that named it would open the full log.
    pub hidden_cursor: Option<Place>,
    /// How many rows the selection covers.
    pub selected_rows: u32,
    /// The time of the record at the cursor: zero, when times are relative.
    pub cursor_time: Option<Micros>,
    /// The offsets from UTC that the records on screen were written in.
    pub written_offsets: BTreeSet<i32>,
    /// The earliest and the latest time among them.
    pub times_on_screen: Option<(Micros, Micros)>,
    /// That the last step came to the nth hit of so many.
    pub nth_hit: Option<(u32, u32)>,
    /// A record for the list to bring on screen. The list clears it once that is drawn.
    pub jump: Option<Place>,
    /// The record that the list keeps still when the view changes.
    pub reading: Option<Place>,
    /// The [`version`] whose rows are on screen.
    pub drawn: Option<(u32, u32)>,

    /// The name of the sidebar's tab. Empty for the first.
    pub tab: &'static str,
    /// Set once the user has chosen what to compare.
    pub compared: Option<Sides>,
    pub details_open: bool,
    /// The window is too narrow for the sidebar, or embedded. The sidebar then starts out shut.
    pub narrow: bool,
    pub drawer_open: bool,
    /// What to do with the files that are being picked.
    pub picking: Option<Opening>,
    pub dialog: Option<Html>,
    /// Stays on screen, with a way on, until it is dismissed or something is opened.
    pub failure: Option<Failure>,
    /// A few words that show for a moment.
    pub toast: Option<String>,
    /// From a link or the host's page. It holds until the user picks a theme, and is not stored.
    pub imposed_theme: Option<Theme>,
    /// Stored whenever it changes.
    pub prefs: Prefs,
    pub settings: Rc<Settings>,
}

/// The shown records from `anchor` to `cursor`, in either order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    pub anchor: Place,
    pub cursor: Place,
}

impl Selection {
    pub fn of(place: Place) -> Self {
        Self { anchor: place, cursor: place }
    }
}

impl State {
    pub fn is_open(&self) -> bool {
        !self.sources.is_empty()
    }

    /// Whether counts can still grow.
    pub fn is_busy(&self) -> bool {
        self.status.loading.is_some() || self.status.view.searching.is_some()
    }

    /// Whether the counts will be final so soon that an overview of them now would only delay that.
    pub fn is_nearly_done(&self) -> bool {
        self.status.loading.as_ref().or(self.status.view.searching.as_ref()).is_some_and(|work| work.done > 0.7)
    }

    /// Whether a followed file has changed since it was opened.
    pub fn is_live(&self) -> bool {
        self.loaded_bytes.is_some_and(|bytes| bytes != self.status.bytes)
    }

    pub fn shows_sidebar(&self) -> bool {
        if self.narrow { self.drawer_open } else { self.prefs.sidebar_open }
    }

    pub fn toggle_sidebar(&mut self) {
        *(if self.narrow { &mut self.drawer_open } else { &mut self.prefs.sidebar_open }) ^= true;
    }

    pub fn show_tab(&mut self, name: &'static str) {
        self.tab = name;
        if !self.shows_sidebar() {
            self.toggle_sidebar();
        }
    }

    pub fn theme(&self) -> Theme {
        self.imposed_theme.unwrap_or(self.prefs.theme)
    }

    pub fn cursor(&self) -> Option<Place> {
        self.selection.map(|selection| selection.cursor)
    }

    pub fn clock(&self) -> Clock {
        let written = self.written_offsets.first().filter(|_| self.written_offsets.len() == 1);
        Clock::new(self.prefs.time, self.cursor_time.or(self.status.first)).written_in(*written.unwrap_or(&0))
    }

    /// Whether a time of day alone would be ambiguous.
    pub fn spans_days(&self) -> bool {
        self.status.first.zip(self.status.last).is_some_and(|(first, last)| last - first > DAY)
    }

    /// The view that hides nothing, with the choices that outlast a log.
    pub fn plain_view(&self) -> ViewSpec {
        let Prefs { collapse_repeats, columns, pinned, .. } = self.prefs.clone();
        ViewSpec { collapse_repeats, columns, pinned, ..ViewSpec::default() }
    }

    pub fn is_filtered(&self) -> bool {
        let view = &self.view;
        let by_query = !view.search_only && !view.query.trim().is_empty();
        by_query || view.problems_only || !view.filters.is_empty() || !view.levels.is_empty()
    }
}

/// Rows asked for under another version may be out of date.
pub fn version(status: &Status) -> (u32, u32) {
    (status.revision, status.view.generation)
}
