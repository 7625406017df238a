//! Which columns show and how wide they are, and the heads over the user's own.

use std::fmt::Write;

use logpane::api::{FileInfo, Level, Row, Sort, Status};
use yew::prelude::*;

use crate::app::App;
use crate::app::view::toggle;
use crate::app::widgets::{control, named, span, tool};

pub const WIDEST_CALLER: usize = 22;
const WIDEST_FILE: usize = 24;
const WIDEST_COLUMN: usize = 32;

/// In characters. A column only grows, so that scrolling does not shake the messages.
#[derive(Default)]
pub struct Widths {
    line: usize,
    caller: usize,
    has_level: bool,
    columns: Vec<usize>,
}

/// A column that has been empty in every row so far leaves its room to the message.
#[derive(Clone, Copy, PartialEq)]
pub struct Columns {
    pub file: bool,
    pub time: bool,
    pub level: bool,
    pub caller: bool,
    pub own: usize,
}

impl Widths {
    pub fn fit(&mut self, rows: &[Row]) {
        for row in rows {
            self.line = self.line.max(row.place.line.max(1).ilog10() as usize + 1);
            self.caller = self.caller.max(row.caller.text.len().min(WIDEST_CALLER));
            self.has_level |= row.level != Level::None;
            self.columns.resize(row.columns.len(), 0);
            for (width, value) in self.columns.iter_mut().zip(&row.columns) {
                *width = (*width).max(value.as_ref().map_or(0, String::len).min(WIDEST_COLUMN));
            }
        }
    }

    pub fn forget_columns(&mut self) {
        self.columns.clear();
    }

    pub fn shown(&self, status: &Status, caller: bool, own: usize) -> Columns {
        let level = self.has_level || status.view.levels[1..].iter().any(|count| *count > 0);
        Columns { file: status.files > 1, time: status.first.is_some(), level, caller: caller && self.caller > 0, own }
    }

    pub fn style(&self, status: &Status, names: &[String]) -> String {
        let line = self.line.max((status.records / status.files.max(1)).max(100).ilog10() as usize + 1);
        let mut style = format!("--line-width: {line}ch; --caller-width: {}ch;", self.caller);
        for (index, name) in names.iter().enumerate() {
            // The head holds the name, an arrow and a button.
            let width = self.columns.get(index).copied().unwrap_or(0).max(name.len().min(WIDEST_COLUMN) + 5);
            _ = write!(style, "--column-{index}: {width}ch;");
        }
        style
    }
}

/// In characters, and the most until the files are known.
pub fn file_width(files: &[FileInfo]) -> usize {
    let labels = files.iter().map(|file| file.label.len());
    labels.max().unwrap_or(WIDEST_FILE).clamp("file".len(), WIDEST_FILE)
}

pub fn column_style(index: usize) -> String {
    format!("width: var(--column-{index})")
}

/// Makes a field a column, in this log and the next, or takes that back.
pub fn column_tool(app: &App, name: &str, is_column: bool) -> Html {
    let label = if is_column { format!("Remove the column {name}") } else { format!("Show {name} as a column") };
    let name = name.to_owned();
    let onclick = app.on(move |app, _| {
        app.update(|state| toggle(&mut state.prefs.columns, name.clone()));
        app.set_view(|_| {});
    });
    tool("▥", &label, onclick)
}

pub fn column_heads(app: &App, columns: Columns, names: &[String], sort: Option<&Sort>) -> Html {
    let head = |(index, name): (usize, &String)| {
        let descending = sort.filter(|sort| sort.field == *name).map(|sort| sort.descending);
        let next = (descending != Some(false)).then(|| Sort { field: name.clone(), descending: descending.is_none() });
        let sort_by = app.on(move |app, _| app.set_view(|view| view.sort.clone_from(&next)));
        let arrow = descending.map_or("", |descending| if descending { " ↓" } else { " ↑" });
        let field = name.clone();
        let remove = app.on(move |app, _| {
            app.update(|state| state.prefs.columns.retain(|column| *column != field));
            app.set_view(|view| _ = view.sort.take_if(|sort| sort.field == field));
        });
        html! {
            <span class="own" style={column_style(index)}>
                {control("", &format!("{name}{arrow}"), &format!("Sort by {name}"), sort_by)}
                {named("", "×", &format!("Remove the column {name}"), remove)}
            </span>
        }
    };
    let Columns { file, time, level, caller, .. } = columns;
    let fixed = [(file, "file"), (time, "time"), (level, "level"), (caller, "caller")];
    html! {
        <div class="column-heads">
            {span("number", "#")}
            {for fixed.into_iter().filter(|(is_shown, _)| *is_shown).map(|(_, name)| span(name, name))}
            {for names.iter().enumerate().map(head)}
            {span("", "message")}
        </div>
    }
}
