//! The handle through which the state is read, changed and watched.

use std::cell::{Cell, Ref, RefCell};
use std::ops::Deref;
use std::rc::{Rc, Weak};

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::LocalBoxFuture;
use gloo::timers::future::TimeoutFuture;
use logpane::api::{Failure, FailureKind, Request, Status};
use wasm_bindgen_futures::spawn_local;
use yew::{Callback, Html};

use super::prefs::Prefs;
use super::state::State;
use super::view::SentQueries;
use crate::link::{Event, Link};

const TOAST_MS: u32 = 3500;
/// A search that ends this soon is shown only when done or when it fills the screen, so that typing does not blank the
/// list at every key.
const QUICK_SEARCH_MS: u32 = 120;
const SCREENFUL: u32 = 40;
const WORTH_A_RESTART_BYTES: u64 = 32 << 20;

/// Cheap to clone, and never changes itself: components get it from [`super::hooks::use_app`].
#[derive(Clone)]
pub struct App(Rc<Store>);

pub struct Store {
    pub link: Link,
    state: RefCell<State>,
    watchers: RefCell<Vec<Weak<Watcher>>>,
    /// The next status comes from a new engine, whose numbers start over.
    restarted: Cell<bool>,
    held_status: RefCell<Option<Status>>,
    pub(super) sent_queries: RefCell<SentQueries>,
}

type Watcher = dyn Fn(&State);

/// Watching ends when this is dropped.
pub struct Watch {
    _watcher: Rc<Watcher>,
}

impl App {
    pub(super) fn start() -> Self {
        let mut state = State { prefs: Prefs::load(), narrow: super::page::is_narrow(), ..State::default() };
        state.view = state.plain_view();
        state.settings = super::settings::load();
        state.imposed_theme = super::address::Address::current().ok().and_then(|address| address.theme);
        Self(Rc::new_cyclic(|store: &Weak<Store>| {
            let store = store.clone();
            let link = Link::start(Callback::from(move |event| {
                let Some(app) = store.upgrade().map(Self) else { return };
                match event {
                    Event::Status(status) => app.hear_status(*status),
                    Event::Crashed(failure) => {
                        app.restarted.set(true);
                        app.report(failure);
                    }
                }
            }));
            let (watchers, restarted, held_status, sent_queries) = Default::default();
            Store { link, state: state.into(), watchers, restarted, held_status, sent_queries }
        }))
    }

    /// The state as it is now. Let go of it before any update or `await`.
    pub fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        let prefs = self.state().prefs.clone();
        change(&mut self.0.state.borrow_mut());
        self.announce(prefs);
    }

    /// Apart from [`Self::update`], which is compiled anew for every caller.
    fn announce(&self, prefs_before: Prefs) {
        let state = self.state();
        if state.prefs != prefs_before {
            state.prefs.save();
        }
        self.watchers.borrow_mut().retain(|watcher| watcher.strong_count() > 0);
        let watchers: Vec<_> = self.watchers.borrow().iter().filter_map(Weak::upgrade).collect();
        watchers.iter().for_each(|watcher| watcher(&state));
    }

    /// Calls `watcher` after every update. It must not update the state itself.
    pub fn watch(&self, watcher: impl Fn(&State) + 'static) -> Watch {
        let watcher: Rc<Watcher> = Rc::new(watcher);
        self.watchers.borrow_mut().push(Rc::downgrade(&watcher));
        Watch { _watcher: watcher }
    }

    pub async fn until(&self, holds: impl Fn(&State) -> bool) {
        self.until_holds(&holds).await;
    }

    async fn until_holds(&self, holds: &dyn Fn(&State) -> bool) {
        let (sender, mut updates) = mpsc::unbounded();
        let _watch = self.watch(move |_| _ = sender.unbounded_send(()));
        while !holds(&self.state()) {
            updates.next().await;
        }
    }

    /// An event handler: `onclick={app.on(|app, _| app.clear_filters())}`.
    pub fn on<E: 'static>(&self, handle: impl Fn(&Self, E) + 'static) -> Callback<E> {
        let app = self.clone();
        Callback::from(move |event| handle(&app, event))
    }

    /// An event handler that only changes the state.
    pub fn setter<E: 'static>(&self, change: impl Fn(&mut State) + 'static) -> Callback<E> {
        self.on(move |app, _| app.update(&change))
    }

    /// Runs a task in the background, and shows its failure.
    pub fn spawn<T>(&self, task: impl AsyncFnOnce(&Self) -> Result<T, Failure> + 'static) {
        let app = self.clone();
        self.spawn_boxed(Box::pin(async move { task(&app).await.map(drop) }));
    }

    fn spawn_boxed(&self, task: LocalBoxFuture<'static, Result<(), Failure>>) {
        let app = self.clone();
        spawn_local(async move {
            if let Err(failure) = task.await {
                app.report(failure);
            }
        });
    }

    /// Sends a request whose answer does not matter.
    pub fn send(&self, request: Request) {
        self.spawn(async |app| app.link.tell(request).await);
    }

    pub fn report(&self, failure: Failure) {
        match failure.kind {
            FailureKind::Superseded => {}
            FailureKind::Query { .. } | FailureKind::Invalid => self.toast(failure.message),
            _ => self.update(|state| state.failure = Some(failure)),
        }
    }

    pub fn toast(&self, message: impl Into<String>) {
        let message = Some(message.into());
        self.update(|state| state.toast.clone_from(&message));
        let app = self.clone();
        spawn_local(async move {
            TimeoutFuture::new(TOAST_MS).await;
            app.update(|state| _ = state.toast.take_if(|shown| Some(&*shown) == message.as_ref()));
        });
    }

    /// `dialog` is a component that draws a [`super::widgets::Dialog`].
    pub fn show_dialog(&self, dialog: Html) {
        self.update(|state| state.dialog = Some(dialog));
    }

    pub fn close_dialog(&self) {
        self.update(|state| state.dialog = None);
    }

    /// Gives the memory of a large log back to the browser.
    pub(super) fn shed_memory(&self) {
        if self.state().status.bytes > WORTH_A_RESTART_BYTES {
            self.link.restart();
            self.restarted.set(true);
            self.held_status.take();
            self.update(|state| state.status = Rc::default());
        }
    }

    fn hear_status(&self, status: Status) {
        let fills_screen = status.view.rows >= SCREENFUL;
        if status.view.searching.is_none() || fills_screen || status.loading.is_some() || self.state().is_busy() {
            self.held_status.take();
            self.take_status(status);
        } else if self.held_status.replace(Some(status)).is_none() {
            let app = self.clone();
            spawn_local(async move {
                TimeoutFuture::new(QUICK_SEARCH_MS).await;
                if let Some(status) = app.held_status.take() {
                    app.take_status(status);
                }
            });
        }
    }

    fn take_status(&self, status: Status) {
        let previous = self.state().status.clone();
        let reopened = self.restarted.take() || status.opening != previous.opening;
        let loaded =
            status.loading.is_none() && (reopened || previous.loading.is_some() || previous.records != status.records);
        if !reopened && status.bytes < previous.bytes && self.state().loaded_bytes.is_some() {
            self.toast("The file was emptied or replaced. This is what it holds now.");
        }
        self.update(|state| {
            // A followed file was read again, so it is readable again.
            state.failure.take_if(|failure| failure.kind == FailureKind::Changed && status.bytes != previous.bytes);
            state.status = Rc::new(status);
        });
        // Opening resets the engine's view, though not the choices that outlast a log.
        if reopened && self.state().view != Default::default() {
            self.set_view(|_| {});
        }
        if loaded {
            self.spawn(async |app| app.refresh_files().await);
        }
    }

    pub(super) async fn refresh_files(&self) -> Result<(), Failure> {
        let opening = self.state().status.opening;
        let files = self.link.files().await?;
        // Reading thousands and drawing them should not add up to one long wait for the keys.
        TimeoutFuture::new(0).await;
        if self.state().status.opening == opening {
            self.update(|state| state.files = Rc::new(files));
        }
        Ok(())
    }
}

impl Deref for App {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.0
    }
}

impl PartialEq for App {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
