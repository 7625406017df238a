//! Logs that come from URLs.

mod download;
mod notices;
mod outcome;

use futures::channel::oneshot;
use futures::future::{FutureExt, join};
use logpane::api::{Failure, FailureKind};
use wasm_bindgen::JsValue;

pub use notices::{DownloadBar, WaysOut};

use self::download::{Stop, download};
use super::App;
use super::opening::Opening;
use super::state::State;
use crate::link::{Origin, Source};

/// Something to open, which may have to be downloaded first.
#[derive(Clone)]
pub enum Wanted {
    Ready(Source),
    /// Absolute, or relative to the viewer.
    Url(String),
    /// A page has asked for `url` itself, and hands over what `www/js/request.js` gave it.
    Fetched {
        url: String,
        outcome: JsValue,
        origin: Origin,
    },
}

/// Lasts until the log is replaced or closed.
#[derive(Default)]
pub struct Remote {
    /// Every URL that the viewer was asked to fetch, whatever came of it.
    pub asked: Vec<String>,
    /// Sending stops the download and keeps what arrived. Dropping abandons it.
    stop: Option<oneshot::Sender<()>>,
    progress: Option<Progress>,
    failed: Option<Failed>,
}

#[derive(Clone, PartialEq)]
struct Progress {
    name: String,
    bytes: u64,
    total: Option<u64>,
}

#[derive(Clone)]
pub struct Failed {
    failure: Failure,
    url: String,
    /// What to ask for again, unless a page made the request.
    retry: Option<Vec<Wanted>>,
}

impl Remote {
    pub fn is_downloading(&self) -> bool {
        self.progress.is_some()
    }
}

impl State {
    /// The URLs of the open sources, or, while nothing is open, those that are on their way or have failed.
    pub fn urls(&self) -> Vec<String> {
        let url = |source: &Source| if let Origin::Url(url) = &source.origin { Some(url.clone()) } else { None };
        if self.is_open() { self.sources.iter().filter_map(url).collect() } else { self.remote.asked.clone() }
    }

    /// The download that the failure on screen is about.
    pub fn failed_download(&self) -> Option<&Failed> {
        self.remote.failed.as_ref().filter(|failed| Some(&failed.failure) == self.failure.as_ref())
    }
}

/// Resolves with the summary, once all is indexed. A failed download is also shown on the page.
pub async fn open_urls(app: &App, urls: Vec<String>, how: Opening) -> Result<JsValue, Failure> {
    open(app, urls.into_iter().map(Wanted::Url).collect(), how).await
}

/// As [`open_urls`]. What is open goes at once if it is to be replaced; additions wait for earlier downloads.
pub async fn open(app: &App, wanted: Vec<Wanted>, how: Opening) -> Result<JsValue, Failure> {
    let ready = |one: &Wanted| if let Wanted::Ready(source) = one { Some(source.clone()) } else { None };
    let must_wait = how != Opening::Replace && app.state().remote.is_downloading();
    if let Some(sources) = wanted.iter().map(ready).collect::<Option<_>>().filter(|_| !must_wait) {
        return app.open(sources, how).await;
    }
    if how == Opening::Replace {
        return join(app.close(), download_and_open(app, wanted, Opening::Add)).await.1;
    }
    download_and_open(app, wanted, how).await
}

async fn download_and_open(app: &App, wanted: Vec<Wanted>, how: Opening) -> Result<JsValue, Failure> {
    let urls = wanted.iter().filter_map(|one| if let Wanted::Url(url) = one { Some(absolute(url)) } else { None });
    let urls: Vec<_> = urls.collect();
    app.update(|state| {
        state.failure = None;
        state.remote.asked.retain(|url| !urls.contains(url));
        state.remote.asked.extend(urls);
    });
    let log = app.state().generation;
    app.until(|state| !state.remote.is_downloading() || state.generation != log).await;
    if app.state().generation != log {
        return Err(Failure::superseded());
    }

    let (stop, stopped) = oneshot::channel();
    app.update(|state| state.remote.stop = Some(stop));
    let sources = download_all(app, &wanted, stopped.shared()).await;
    if app.state().generation != log {
        return Err(Failure::superseded());
    }
    app.update(|state| (state.remote.stop, state.remote.progress) = (None, None));
    match sources {
        Ok(sources) => app.open(sources, how).await,
        Err((_, failure)) if failure.kind == FailureKind::Superseded => Err(failure),
        Err((url, failure)) => {
            let retry = wanted.iter().all(|one| !matches!(one, Wanted::Fetched { .. })).then_some(wanted);
            app.update(|state| {
                state.failure = Some(failure.clone());
                state.remote.failed = Some(Failed { failure: failure.clone(), url, retry });
            });
            Err(failure)
        }
    }
}

/// A failure comes with its URL.
async fn download_all(app: &App, wanted: &[Wanted], stop: Stop) -> Result<Vec<Source>, (String, Failure)> {
    let log = app.state().generation;
    let report = |progress| {
        if app.state().generation == log {
            app.update(|state| state.remote.progress = Some(progress));
        }
    };
    let (mut sources, mut downloaded) = (Vec::<Source>::new(), Vec::new());
    for one in wanted.iter().cloned() {
        let (url, outcome, origin) = match one {
            Wanted::Ready(source) => {
                sources.push(source);
                continue;
            }
            Wanted::Url(url) => (absolute(&url), None, Origin::Url(absolute(&url))),
            Wanted::Fetched { url, outcome, origin } => (url, Some(outcome), origin),
        };
        match download(&url, outcome, &stop, &report).await {
            Ok(source) => {
                downloaded.push((sources.len(), url, source.name.clone()));
                sources.push(Source { origin, ..source });
            }
            Err(failure) if failure.kind == FailureKind::Superseded && !sources.is_empty() => break,
            Err(failure) => return Err((url, failure)),
        }
    }
    for (index, url, name) in &downloaded {
        let is_open = app.state().sources.iter().any(|source| source.name == *name);
        if is_open || downloaded.iter().filter(|other| other.2 == *name).count() > 1 {
            sources[*index].name = outcome::path_of(url);
        }
    }
    Ok(sources)
}

/// What is no URL stays as it is, and fails when it is fetched.
pub fn absolute(url: &str) -> String {
    let base = gloo::utils::document().url().unwrap_or_default();
    web_sys::Url::new_with_base(url, &base).map_or_else(|_| url.into(), |url| url.href())
}
