//! The page's address, which reproduces the view.

mod fragment;

use logpane::api::{Failure, Place, ViewSpec};

pub use fragment::{Address, Line, Lines, Logs, too_new};

use super::state::State;

/// A link names no more local files than this.
const MOST_FILE_NAMES: usize = 8;

impl Address {
    /// What the browser's address bar says.
    pub fn current() -> Result<Self, Failure> {
        Self::read(&gloo::utils::window().location().hash().unwrap_or_default())
    }

    /// What is on screen, with no theme and not embedded.
    pub fn of(state: &State) -> Self {
        let line = |place: Place| {
            let file = state.files.get(place.file as usize).filter(|_| state.files.len() > 1);
            Line { file: file.map(|file| file.name.clone()), line: place.line }
        };
        let query = if state.query_error.is_some() { &state.applied_query } else { &state.view.query };
        Self {
            logs: Logs::of(state),
            view: with_filters(&ViewSpec { query: query.clone(), ..state.view.clone() }, ViewSpec::default()),
            lines: state.selection.map(|ends| Lines { anchor: line(ends.anchor), cursor: line(ends.cursor) }),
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
        let mut logs = Self::default();
        for source in &state.sources {
            let outermost = source.name.split('/').find(|part| !part.is_empty()).unwrap_or_default();
            if logs.files.len() < MOST_FILE_NAMES && !logs.files.iter().any(|name| name == outermost) {
                logs.files.push(outermost.into());
            }
        }
        logs
    }
}

/// `base`, selecting and ordering records as `view` does.
fn with_filters(view: &ViewSpec, base: ViewSpec) -> ViewSpec {
    let ViewSpec { query, search_only, filters, levels, problems_only, sort, .. } = view.clone();
    ViewSpec { query, search_only, filters, levels, problems_only, sort, ..base }
}
