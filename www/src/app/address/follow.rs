//! Shows what a link says.

use std::cell::Cell;
use std::pin::pin;

use futures::future::select;
use logpane::api::{Failure, Located, Request, Target};

use super::{Address, Line, Lines, Logs, with_filters};
use crate::app::App;
use crate::app::opening::Opening;
use crate::app::remote::{absolute, open_urls};
use crate::app::share::{self, Carrier};
use crate::app::state::{Selection, State};
use crate::viewer_html::embedded_payload;

/// Stays on screen until it is dismissed or a log is opened.
#[derive(Clone, PartialEq)]
pub enum LinkNotice {
    AsksFor(Vec<String>),
    Failed(Failure),
}

/// `picked` is set where the user chose files for this very link, so that their names do not matter.
pub async fn follow(app: &App, is_first: bool, picked: &Cell<bool>) -> Result<(), Failure> {
    let mut address = Address::current()?;
    address.logs.urls.iter_mut().for_each(|url| *url = absolute(url));
    app.update(|state| (state.link_notice, state.imposed_theme) = (None, address.theme.or(state.imposed_theme)));
    let says_no_view = address.view == Default::default() && address.lines.is_none();
    let is_open = app.state().is_open();

    let carrier = match address.logs.excerpt.clone() {
        Some(excerpt) => Some(Carrier::Link(excerpt)),
        None if address.logs.is_empty() => embedded_payload().await.map(Carrier::Snapshot),
        None => None,
    };
    if let Some(carrier) =
        carrier.filter(|carrier| !app.state().carried.as_ref().is_some_and(|open| open.by == *carrier))
    {
        let own = share::open(app, carrier).await?;
        if says_no_view {
            address = own;
        }
    } else if is_open && (address.logs.is_empty() || address.logs == Logs::of(&app.state())) {
        if is_first && says_no_view {
            return Ok(());
        }
    } else if !open_logs(app, &address.logs, picked).await || says_no_view {
        return Ok(());
    }
    show(app, address).await
}

/// Says whether they are what came to be open.
async fn open_logs(app: &App, logs: &Logs, picked: &Cell<bool>) -> bool {
    let (generation, before) = (app.state().generation, Address::of(&app.state()));
    let (urls, must_ask) = (logs.urls.clone(), !logs.files.is_empty());
    let fetch = |how| {
        // The failure of a download is shown by itself, with a way to try again.
        app.spawn(async move |app| open_urls(app, urls, how).await);
    };
    let mut fetch = (!logs.urls.is_empty()).then_some(fetch);
    if must_ask {
        app.update(|state| state.link_notice = Some(LinkNotice::AsksFor(logs.files.clone())));
    } else if logs.demo {
        app.open_demo();
    } else if let Some(fetch) = fetch.take() {
        fetch(Opening::Replace);
    }
    let is_new = |state: &State| state.generation != generation && state.is_open();
    let gave_up = |state: &State| {
        state.generation == generation && must_ask && (state.link_notice.is_none() || Address::of(state) != before)
    };
    app.until(|state| is_new(state) || gave_up(state)).await;
    app.update(|state| state.link_notice = None);

    let opened = Logs::of(&app.state());
    let shares = |ours: &[String], theirs: &[String]| ours.iter().any(|one| theirs.contains(one));
    let is_meant = picked.get()
        || logs.is_empty()
        || (logs.demo && opened.demo)
        || shares(&logs.files, &opened.files)
        || shares(&logs.urls, &opened.urls);
    let is_meant = is_meant && is_new(&app.state());
    if let Some(fetch) = fetch.filter(|_| is_meant) {
        fetch(Opening::Add);
    }
    is_meant
}

async fn show(app: &App, Address { view, lines, .. }: Address) -> Result<(), Failure> {
    let generation = app.state().generation;
    let view = with_filters(&view, app.state().plain_view());
    app.update(|state| (state.suspended_view, state.selection) = (None, None));
    let Some(lines) = lines else {
        app.set_view(|shown| *shown = view);
        return Ok(());
    };
    let jump = async {
        // A query that does not parse says so in its box.
        _ = app.set_view_and_wait(|shown| *shown = view).await;
        app.until(|state| state.loads > 0 && !state.remote.is_downloading()).await;
        // An opening takes over from the first wait, and a line counts as hidden until the search has reached it.
        _ = app.set_view_and_wait(|_| {}).await;
        if app.state().selection.is_none() { select_lines(app, lines).await } else { Ok(()) }
    };
    let replaced = async {
        app.until(|state| state.generation != generation).await;
        Ok(())
    };
    select(pin!(replaced), pin!(jump)).await.factor_first().0
}

async fn select_lines(app: &App, Lines { anchor, cursor }: Lines) -> Result<(), Failure> {
    let files = app.link.files().await?;
    let target = |Line { file, line }| {
        let named = |name: String| {
            let found = files.iter().find(|file| file.name == name || file.short_name == name).map(|file| file.id);
            let missing = || Failure::invalid(format!("The link points into “{name}”, which is not open."));
            found.or((files.len() == 1).then_some(0)).ok_or_else(missing)
        };
        Ok::<_, Failure>(Target::Line { file: file.map(named).transpose()?, line })
    };
    if files.iter().all(|file| file.records == 0) {
        return Ok(());
    }
    let other_end: Option<Located> = app.link.call(Request::Locate(target(cursor)?)).await?;
    app.go_to(target(anchor)?).await?;
    app.update(|state| {
        let ends = state.cursor().zip(other_end);
        state.selection = ends.map(|(anchor, end)| Selection { anchor, cursor: end.place }).or(state.selection);
    });
    Ok(())
}
