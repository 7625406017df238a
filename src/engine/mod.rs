//! Owns the index and answers requests.
//!
//! Many requests are under way at once on one thread. They share one [`State`], which none holds across an `await`.

mod columns;
mod compare;
mod detail;
mod export;
mod facets;
mod findings;
mod fingerprint;
mod host;
mod indexing;
mod live;
mod load;
mod memory;
mod navigate;
mod pages;
mod preview;
mod rows;
mod script;
mod search;
mod select;
mod share;
mod sort;
mod spread;
mod stats;
mod status;
mod styled;
mod text;
mod timeline;
mod view;

use std::cell::{Ref, RefCell, RefMut};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use futures::channel::oneshot;
use futures::future::{AbortHandle, Abortable};
use futures::lock::Mutex;

pub use crate::scan::Member;
pub use host::{Host, Unpacked};
pub use indexing::Tuning;
pub use memory::MemoryHost;

use crate::api::{Failure, Input, Progress, Reply, Request, Settings, Warning};
use crate::classify::built_in_rules;
use crate::index::Index;
use crate::scan::Census;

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
    leaves: select::Leaves,
    view: view::View,
    texts: text::TextCache,
    /// The fields of some records, and the size of the log when they were picked.
    sample: Option<(u64, Rc<Census>)>,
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

/// Long work that the user can cancel.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Loading,
    Searching,
    Analysing,
    /// For the page, which wants only the latest of each.
    Faceting,
    Tabulating,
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
        Ok(match request {
            Request::Open { inputs, replace } => Reply::Summary(apart(self.open(inputs, replace)).await?),
            Request::Refresh { previous, input } => Reply::Done(apart(self.refresh(previous, input)).await?),
            Request::Close => Reply::Done(apart(self.open(Vec::new(), true)).await.map(drop)?),
            Request::Cancel => {
                self.cancel_all();
                Reply::Done(())
            }
            Request::Configure(settings) => Reply::Done(apart(self.configure(settings)).await?),
            Request::SetClock { file, clock } => Reply::Done(apart(self.set_clock(file, clock)).await?),
            Request::Include { files, included } => Reply::Done(apart(self.include(&files, included)).await?),
            Request::SetView { view, near } => Reply::View(apart(self.set_view(view, near)).await?),
            Request::Reveal { from, direction, count } => {
                self.reveal(from, direction, count);
                Reply::Done(())
            }
            Request::Rows { at, before, after } => Reply::Rows(apart(self.rows(at, before, after)).await?),
            Request::Step { from, direction, to } => Reply::Located(self.state_mut().step(from, direction, to)),
            Request::Locate(target) => Reply::Located(self.state().locate(&target)?),
            Request::Detail(place) => Reply::Detail(Box::new(apart(self.detail(place)).await?)),
            Request::Text { place, form, from } => Reply::Text(apart(self.text_page(place, form, from)).await?),
            Request::Message(place) => Reply::Message(apart(self.message(place)).await?),
            Request::Export { part, form, skip } => Reply::Export(apart(self.export(part, form, skip)).await?),
            Request::Share { spec, skip } => Reply::Share(apart(self.share(spec, skip)).await?),
            Request::Fingerprint(file) => Reply::Fingerprint(apart(self.fingerprint(file)).await?),
            Request::Recognise(known) => Reply::Recognised(apart(self.recognise(&known)).await?),
            Request::Timeline { buckets, track_cells } => {
                Reply::Timeline(self.state_mut().timeline(buckets, track_cells))
            }
            Request::Findings(scope) => Reply::Findings(apart(self.findings(&scope)).await?),
            Request::Patterns { scope, rarest_first, limit } => {
                Reply::Patterns(apart(self.patterns(&scope, rarest_first, limit)).await?)
            }
            Request::Facets { indexed_only } => Reply::Facets(apart(self.facets(indexed_only)).await?),
            Request::Stats { query } => Reply::Table(apart(self.stats(&query)).await?),
            Request::TablePage { query, order, limit } => {
                Reply::TablePage(apart(self.table_page(&query, order, limit)).await?)
            }
            Request::FindingsPage { scope, limit } => {
                Reply::FindingsPage(apart(self.findings_page(&scope, limit)).await?)
            }
            Request::Suggest { field, prefix } => {
                Reply::Suggestions(apart(self.suggest(field.as_deref(), &prefix)).await?)
            }
            Request::Compare { baseline, current } => {
                Reply::Comparison(apart(self.compare(&baseline, &current)).await?)
            }
            Request::Files => Reply::Files(self.state().files()),
            Request::FileCounts(query) => Reply::FileCounts(apart(self.file_counts(&query)).await?),
            Request::Rules => Reply::Rules(built_in_rules()),
            Request::PreviewFormat { format, text } => Reply::Preview(apart(self.preview(format, text)).await?),
            Request::Summary => Reply::Summary(self.state().summary()),
            Request::Records { query, offset, limit } => {
                Reply::Records(apart(self.records(&query, offset, limit)).await?)
            }
        })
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

    async fn cancellable<T>(
        &self,
        activity: Activity,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let (handle, registration) = AbortHandle::new_pair();
        let handle = Rc::new(handle);
        self.state_mut().running.retain(|(_, other)| Rc::strong_count(other) > 1);
        self.state_mut().running.push((activity, handle.clone()));
        Abortable::new(Box::pin(apart(work)), registration).await.unwrap_or_else(|_| Err(Failure::superseded()))
    }

    async fn only_latest<T>(
        &self,
        activity: Activity,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        self.cancel(|other| other == activity);
        self.cancellable(activity, work).await
    }

    fn cancel_all(&self) {
        self.state_mut().cancels += 1;
        self.cancel(|_| true);
    }

    fn cancel(&self, which: impl Fn(Activity) -> bool) {
        self.state().running.iter().filter(|(activity, _)| which(*activity)).for_each(|(_, handle)| handle.abort());
    }
}

/// Keeps a future's code in a function of its own. Inlined, all requests become one function, which a browser takes
/// most of a second to optimise as soon as any part of it is hot.
async fn apart<F: Future>(work: F) -> F::Output {
    #[inline(never)]
    fn poll<F: Future>(work: Pin<&mut F>, context: &mut Context) -> Poll<F::Output> {
        work.poll(context)
    }
    let mut work = Box::pin(work);
    std::future::poll_fn(|context| poll(work.as_mut(), context)).await
}
