//! The page's address, which reproduces the view.

mod follow;
mod fragment;
mod history;
mod keeper;

use logpane::api::{Failure, Place, ViewSpec};

pub use follow::LinkNotice;
pub use fragment::{Address, Line, Lines, Logs, too_new};
pub use keeper::AddressKeeper;

use super::opening::is_demo;
use super::share::{Carried, Carrier};
use super::state::State;
use crate::link::Origin;

/// A link names no more local files than this.
const MOST_FILE_NAMES: usize = 8;

impl Address {
    /// What the browser's address bar says.
    pub fn current() -> Result<Self, Failure> {
        Self::read(&current_fragment())
    }

    /// What is on screen, with no theme and not embedded.
    pub fn of(state: &State) -> Self {
        let line = |place: Place| {
            let file = state.files.get(place.file as usize).filter(|_| state.files.len() > 1);
            Line { file: file.map(|file| file.name.clone()), line: place.line }
        };
        let query = if state.query_error.is_some() { &state.applied_query } else { &state.view.query };
        let selection = state.selection.filter(|ends| Some(ends.cursor) != state.hidden_cursor);
        Self {
            logs: Logs::of(state),
            view: with_filters(&ViewSpec { query: query.clone(), ..state.view.clone() }, ViewSpec::default()),
            lines: selection.map(|ends| Lines { anchor: line(ends.anchor), cursor: line(ends.cursor) }),
            ..Self::default()
        }
    }

    /// The whole link: this page, with the fragment.
    pub fn link(&self) -> String {
        let here = gloo::utils::window().location().href().unwrap_or_default();
        let (page, fragment) = (here.split('#').next().unwrap_or_default(), self.write());
        if fragment.is_empty() { page.into() } else { format!("{page}#{fragment}") }
    }
}

impl Logs {
    fn of(state: &State) -> Self {
        let mut logs = Self { urls: state.urls(), ..Self::default() };
        if let Some(Carried { by: Carrier::Link(excerpt), .. }) = &state.carried {
            logs.excerpt = Some(excerpt.clone());
        }
        let sources = state.sources.iter().skip(state.carried.as_ref().map_or(0, |carried| carried.sources));
        for source in sources.filter(|source| !matches!(source.origin, Origin::Url(_))) {
            // A folder's name keeps its slash.
            let outermost = source.name.trim_start_matches('/').split_inclusive('/').next().unwrap_or_default();
            if is_demo(source) {
                logs.demo = true;
            } else if logs.files.len() < MOST_FILE_NAMES && !logs.files.iter().any(|name| name == outermost) {
                logs.files.push(outermost.into());
            }
        }
        logs
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

fn current_fragment() -> String {
    gloo::utils::window().location().hash().unwrap_or_default()
}

/// `base`, selecting and ordering records as `view` does.
pub fn with_filters(view: &ViewSpec, base: ViewSpec) -> ViewSpec {
    let ViewSpec { query, search_only, filters, levels, problems_only, sort, .. } = view.clone();
    ViewSpec { query, search_only, filters, levels, problems_only, sort, ..base }
}
