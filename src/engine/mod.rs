//! Owns the index and answers requests.
//!
//! Many requests are under way at once on one thread. They share one [`State`], which none holds across an `await`.

// What all requests stand on.
mod host;
mod memory;
mod status;
mod tasks;

// Inputs to the index.
mod adding;
mod indexing;
mod live;
mod load;

// A query to a set of records, and that to the view.
mod navigate;
mod search;
mod select;
mod sort;
mod view;

// Records to their text and fields.
mod columns;
mod detail;
mod fetch;
mod preview;
mod rows;
mod styled;
mod text;

// What is said of many records.
mod compare;
mod facets;
mod findings;
mod groups;
mod pages;
mod patterns;
mod recent;
mod spread;
mod stats;
mod suggest;
mod timeline;
mod wording;

// Records out of the viewer.
mod export;
mod fingerprint;
mod script;
mod share;

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use futures::channel::oneshot;
use futures::future::{AbortHandle, LocalBoxFuture, ready};
use futures::lock::Mutex;

pub use host::{Host, Unpacked, Unpacking};
pub use indexing::Tuning;
pub use memory::MemoryHost;
use recent::Recent;
use tasks::Activity;
#[doc(hidden)]
pub use tasks::apart;

use crate::api::{Facet, Failure, Input, Progress, Reply, Request, Settings, Table, Warning};
use crate::classify::built_in_rules;
use crate::index::Index;
use crate::scan::Census;

/// One open log, with its view. [`Engine::handle`] is the way in.
pub struct Engine<H> {
    host: H,
    tuning: Tuning,
    state: RefCell<State>,
    /// Held by whoever changes the index.
    loader: Mutex<()>,
    /// Held by whoever searches and sorts for the view, so that an earlier result never replaces a later one.
    searcher: Mutex<()>,
}

#[derive(Default)]
struct State {
    index: Index,
    /// Changes when the index is replaced, which makes all record numbers void.
    epoch: u32,
    opening: u32,
    revision: u32,
    inputs: Vec<Input>,
    settings: Rc<Settings>,
    /// The next load takes these up, even if the request that brought them is cancelled.
    next_settings: Option<Settings>,
    /// About archives; each file keeps its own.
    warnings: Vec<Warning>,
    /// The latest. The page shows it where it was asked for, so only the summary lists it.
    refusal: Option<Warning>,
    leaves: select::Leaves,
    view: view::View,
    texts: text::TextCache,
    /// The fields of some records, and the size of the log when they were picked.
    sample: Option<(u64, Rc<Census>)>,
    recent_facets: Recent<Vec<Facet>>,
    recent_tables: Recent<Table>,
    /// Those that wait to be asked for their next page.
    sharings: Vec<share::Sharing>,
    loading: Option<Progress>,
    analysing: Option<Progress>,
    /// When, on the host's clock, the next interim status is due.
    next_announcement: f64,
    /// Told when more has been indexed, or indexing ends.
    waiting_for_index: Vec<oneshot::Sender<()>>,
    running: Vec<(Activity, Rc<AbortHandle>)>,
    /// How often work was cancelled by the user, or by opening something else.
    cancels: u32,
}

impl<H: Host> Engine<H> {
    pub fn new(host: H) -> Self {
        Self::with_tuning(host, Tuning::default())
    }

    pub fn with_tuning(host: H, tuning: Tuning) -> Self {
        Self { host, tuning, state: RefCell::default(), loader: Mutex::new(()), searcher: Mutex::new(()) }
    }

    /// Many calls can be under way at once.
    pub async fn handle(&self, request: Request) -> Result<Reply, Failure> {
        let answer = self.begin(request).await;
        if let Some(refusal) = answer.as_ref().err().and_then(Failure::as_warning) {
            self.state_mut().refusal = Some(refusal);
        }
        answer
    }

    /// Gives each request's work a function of its own, for the reason given at [`apart`].
    #[inline(never)]
    fn begin(&self, request: Request) -> Answering<'_> {
        match request {
            Request::Open { inputs, replace } => later(self.open(inputs, replace), Reply::Summary),
            Request::Refresh { previous, input } => later(self.refresh(previous, input), Reply::Done),
            Request::Close => later(self.open(Vec::new(), true), |_| Reply::Done(())),
            Request::Cancel => {
                self.cancel_all();
                now(Reply::Done(()))
            }
            Request::Configure(settings) => later(self.configure(settings), Reply::Done),
            Request::SetClock { file, clock } => later(self.set_clock(file, clock), Reply::Done),
            Request::Include { files, included } => {
                later(async move { self.include(&files, included).await }, Reply::Done)
            }
            Request::SetView { view, near } => later(self.set_view(view, near), Reply::View),
            Request::Reveal { from, direction, count } => {
                self.reveal(from, direction, count);
                now(Reply::Done(()))
            }
            Request::Rows { at, before, after } => later(self.rows(at, before, after), Reply::Rows),
            Request::Step { from, direction, to } => now(Reply::Located(self.state_mut().step(from, direction, to))),
            Request::Locate(target) => later(ready(self.state().locate(&target)), Reply::Located),
            Request::Detail(place) => later(self.detail(place), |detail| Reply::Detail(Box::new(detail))),
            Request::Text { place, form, from } => later(self.text_page(place, form, from), Reply::Text),
            Request::Message(place) => later(self.message(place), Reply::Message),
            Request::WarnOfLimit(message) => {
                self.warn_of_limit(message);
                now(Reply::Done(()))
            }
            Request::Export { part, form, skip } => later(self.export(part, form, skip), Reply::Export),
            Request::Share { spec, skip } => later(self.share(spec, skip), Reply::Share),
            Request::Fingerprint(file) => later(self.fingerprint(file), Reply::Fingerprint),
            Request::Recognise(known) => later(async move { self.recognise(&known).await }, Reply::Recognised),
            Request::Timeline { buckets, track_cells } => {
                now(Reply::Timeline(self.state_mut().timeline(buckets, track_cells)))
            }
            Request::Findings(scope) => later(async move { self.findings(&scope).await }, Reply::Findings),
            Request::PatternCounts(scope) => {
                later(async move { self.pattern_counts(&scope).await }, Reply::PatternCounts)
            }
            Request::Patterns { scope, rarest_first, limit } => {
                later(async move { self.patterns(&scope, rarest_first, limit).await }, Reply::Patterns)
            }
            Request::Facets { indexed_only } => later(self.facets(indexed_only), Reply::Facets),
            Request::Stats { query } => {
                later(async move { self.stats(&query).await.map(Rc::unwrap_or_clone) }, Reply::Table)
            }
            Request::TablePage { query, order, limit } => {
                later(async move { self.table_page(&query, order, limit).await }, Reply::TablePage)
            }
            Request::FindingsPage { scope, limit } => {
                later(async move { self.findings_page(&scope, limit).await }, Reply::FindingsPage)
            }
            Request::Suggest { field, prefix } => {
                later(async move { self.suggest(field.as_deref(), &prefix).await }, Reply::Suggestions)
            }
            Request::Compare { baseline, current } => {
                later(async move { self.compare(&baseline, &current).await }, Reply::Comparison)
            }
            Request::Files => now(Reply::Files(self.state().files())),
            Request::FileCounts(query) => later(async move { self.file_counts(&query).await }, Reply::FileCounts),
            Request::Rules => now(Reply::Rules(built_in_rules())),
            Request::PreviewFormat { format, text } => later(self.preview(format, text), Reply::Preview),
            Request::Summary => now(Reply::Summary(self.state().summary())),
            Request::Records { query, offset, limit } => {
                later(async move { self.records(&query, offset, limit).await }, Reply::Records)
            }
        }
    }

    pub fn host(&self) -> &H {
        &self.host
    }

    fn state(&self) -> Ref<'_, State> {
        self.state.borrow()
    }

    fn state_mut(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    /// The state after an `await`, unless the index was replaced in the meantime.
    fn state_at(&self, epoch: u32) -> Result<RefMut<'_, State>, Failure> {
        Some(self.state_mut()).filter(|state| state.epoch == epoch).ok_or_else(Failure::superseded)
    }
}

type Answering<'a> = LocalBoxFuture<'a, Result<Reply, Failure>>;

fn later<'a, T: 'a>(
    work: impl Future<Output = Result<T, Failure>> + 'a,
    reply: impl FnOnce(T) -> Reply + 'a,
) -> Answering<'a> {
    Box::pin(async { work.await.map(reply) })
}

fn now<'a>(reply: Reply) -> Answering<'a> {
    Box::pin(ready(Ok(reply)))
}
