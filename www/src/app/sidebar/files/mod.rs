//! The open files, as a tree or by their counts.

mod dialog;
mod listing;
mod tree;

use std::rc::Rc;

use logpane::api::{Content, FileCounts, FileInfo, Request};
use yew::prelude::*;

pub use tree::folder_of;

use crate::app::hooks::{Refresh, use_answer, use_app, use_watch};
use crate::app::scope::is_file;
use crate::app::settings::FormatsDialog;
use crate::app::view::toggle;
use crate::app::widgets::{cut_in_the_middle, edit, link, named, segments, tick, tool, use_windowed};
use crate::app::{App, format};
use dialog::FileDialog;
use listing::{Counts, Listing, Order};
use tree::{Node, folder_query};

const ROW_HEIGHT: usize = 26;

#[component]
pub fn FilesTab() -> Html {
    let app = use_app();
    let (others, filters) = use_watch(|state| (state.view_query(is_file), state.view.filters.clone()));
    // By address, since comparing thousands of files at each change of the state would be slow.
    let files_at = use_watch(|state| Rc::as_ptr(&state.files));
    let filtered =
        use_answer::<FileCounts>((!others.is_empty()).then_some(Request::FileCounts(others)), Refresh::Settled);
    let (wanted, toggled) = (use_state(String::new), use_state(Vec::<String>::new));
    let first = first_order(&app.state().files);
    let order = use_state_eq(|| first);
    // The files can arrive after the tab was chosen.
    let set_order = order.setter();
    use_effect_with(first, move |first| set_order.set(*first));

    let by_name = use_memo(files_at, |_| listing::by_name(&app.state().files));
    let listing =
        use_memo((files_at, filtered.value.clone(), (*wanted).clone(), *order, (*toggled).clone()), |inputs| {
            let (_, filtered, wanted, order, toggled) = inputs;
            Listing::new(app.state().files.clone(), &by_name, filtered.as_deref(), wanted, *order, toggled)
        });
    let window = use_windowed(listing.rows.len(), ROW_HEIGHT);

    let row = |index: usize| {
        let node = &listing.rows[index];
        let file = listing.first_of(node);
        let (is_folder, path, name) = (node.open.is_some(), listing.path_of(node), listing.name_of(node));
        let is_pod = is_folder && *order != Order::Tree;
        let query = if is_folder { folder_query(path) } else { file.query.clone() };
        let chosen = filters.contains(&query);
        let onclick = if is_folder {
            let (toggled, path) = (toggled.clone(), path.to_owned());
            Callback::from(move |_| {
                let mut folders = (*toggled).clone();
                toggle(&mut folders, path.clone());
                toggled.set(folders);
            })
        } else {
            show_only(&app, file)
        };
        let (id, is_dead) = (file.id, !is_folder && file.records == 0);
        html! {
            <li key={format!("{id} {}", node.name.end)} class={classes!("file-row", chosen.then_some("chosen"))}
                style={format!("--depth: {}", node.depth.min(8))}
                aria-posinset={(index + 1).to_string()} aria-setsize={listing.rows.len().to_string()}>
                {switch(&app, &listing, node, name)}
                <button class={classes!("name", if is_folder { "fold".into() } else { format::file_hue(id) })}
                    title={path.to_owned()} aria-label={name.to_owned()} disabled={is_dead} aria-expanded={node.open.map(|open| open.to_string())}
                    aria-pressed={(!is_folder).then(|| chosen.to_string())} {onclick}>
                    if is_pod { {cut_in_the_middle(name)} } else { <span class="path"><bdi>{name}</bdi></span> }
                </button>
                if is_folder || file.included {
                    {counts(&app, listing.counts_of(node), query, name)}
                } else {
                    <span class="count">{["off", "not a log", "binary", "empty"][file.content as usize]}</span>
                }
                if is_folder { <span class="icon" /> } else {
                    {tool("⋯", &format!("About {name}"), app.opens(html! { <FileDialog {id} /> }))}
                }
            </li>
        }
    };
    let all = listing.all();
    let orders = [("Tree", Order::Tree), ("Problems", Order::Problems), ("Records", Order::Records)];
    html! {
        <div class="panel files" aria-busy={filtered.stale.to_string()}>
            <div class="panel-bar" hidden={app.state().files.len() < 2}>
                {switch(&app, &listing, &all, "all listed files")}
                <input class="field" type="search" placeholder="Find" aria-label="Find a file"
                    value={(*wanted).clone()} oninput={edit(&wanted, |wanted, text| *wanted = text)} />
                {segments("Order", &orders, &order)}
            </div>
            <div class="file-rows" onscroll={window.onscroll}>
                <ul style={window.style}>{for window.rows.map(row)}</ul>
                if listing.rows.is_empty() {
                    <p class="panel-note">{if wanted.is_empty() { "Reading…" } else { "No file has such a name." }}</p>
                }
            </div>
            <p class="panel-foot">
                {link("Custom formats…", app.opens(html! { <FormatsDialog /> }))}
                <span>{format::counted(all.files.len() as u64, "file")}</span>
            </p>
        </div>
    }
}

/// Of several pods, the first question is which has the most problems.
fn first_order(files: &[FileInfo]) -> Order {
    if files.iter().any(|file| file.pod_prefix > 0 && file.problems > 0) { Order::Problems } else { Order::Tree }
}

impl App {
    /// Shows the dialog of the selected record's file, or else of the largest, which the status bar speaks of.
    pub fn show_clock(&self) {
        let files = self.state().files.clone();
        let largest = files.iter().filter(|file| file.included).max_by_key(|file| file.records);
        let id = self.state().cursor().map(|place| place.file).or(largest.map(|file| file.id));
        if let Some(id) = id {
            self.show_dialog(html! { <FileDialog {id} /> });
        }
    }
}

/// A folder's switch puts only logs into the timeline.
fn switch(app: &App, listing: &Rc<Listing>, node: &Node, name: &str) -> Html {
    let is_one = node.files.len() == 1;
    let counts = move |file: &&FileInfo| file.records > 0 && (is_one || file.included || file.content == Content::Log);
    let all = listing.files_of(node).filter(counts).count();
    let on = listing.files_of(node).filter(|file| file.included).count();
    let (listing, node) = (listing.clone(), node.clone());
    let onclick = app.on(move |app, _| {
        let files = listing.files_of(&node).filter(counts).map(|file| file.id).collect();
        app.send(Request::Include { files, included: on < all });
    });
    let checked = if on == 0 {
        "false"
    } else if on < all {
        "mixed"
    } else {
        "true"
    };
    tick(format!("Include {name}"), checked, all == 0, onclick)
}

fn show_only(app: &App, file: &FileInfo) -> Callback<MouseEvent> {
    let (id, included, chip) = (file.id, file.included, [file.query.clone()]);
    app.on(move |app, _| {
        if !included {
            app.send(Request::Include { files: vec![id], included: true });
        }
        app.choose(&chip, is_file);
    })
}

fn counts(app: &App, Counts { records, problems }: Counts, query: String, name: &str) -> Html {
    let chip = [query.clone()];
    let show_problems = app.on(move |app, _| {
        let undo = app.state().view.problems_only && app.state().view.filters.contains(&query);
        app.update(|state| state.drawer_open = false);
        app.set_view(|view| {
            view.filters.retain(|filter| !is_file(filter));
            view.filters.extend((!undo).then(|| query.clone()));
            view.problems_only = !undo;
        });
        if !undo {
            app.open_first();
        }
    });
    let count = |class, count: u32, noun, onclick| {
        named(class, &format::count(count), &format!("{} in {name}", format::counted(count, noun)), onclick)
    };
    html! {
        <>
            if problems > 0 { {count("badge problem", problems, "problem", show_problems)} }
            {count("count", records, "record", app.on(move |app, _| app.choose(&chip, is_file)))}
        </>
    }
}
