//! The list of records. It knows a total, a position and a slice of rows, and does its own scrolling.
//!
//! Each change goes the same way: move the position, draw the rows around it, measure them, then settle the position
//! on their true heights, all before the browser paints.

mod columns;
mod commands;
mod draw;
mod empty;
mod geometry;
mod gestures;
mod preamble;
mod row;
mod scrollbar;
mod span;
mod window;

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use futures::FutureExt;
use gloo::events::EventListener;
use gloo::timers::future::TimeoutFuture;
use logpane::api::{Place, Rows, Sort, Status};
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::App;
use super::details::SHORT_LOG;
use super::format::Clock;
use super::keys::{Command, listen_for_keys};
use super::state::{Selection, State, version};
use super::store::Watch;
use crate::wire::PageWork;
use columns::Widths;
pub use columns::column_tool;
use commands::Intent;
use draw::Sideways;
pub use geometry::LINE;
use gestures::Gesture;
pub use gestures::has_selected_text;
use row::RowAction;
use span::Span;
use window::{Fetch, Purpose, Window};

pub struct List {
    app: App,
    inputs: Inputs,
    window: Window,
    span: Span,
    widths: Widths,
    sideways: Sideways,
    unfolded: HashSet<Place>,
    drawn: Range<u32>,
    /// The revision and generation that rows were last asked for in.
    asked: Option<(u32, u32)>,
    fetching: bool,
    has_new_rows: bool,
    /// Records were appended while the end was on screen.
    follow: bool,
    /// What the user's last move still needs once its rows are measured.
    intent: Option<Intent>,
    /// Keys pressed while the rows that they act on are on their way.
    waiting: VecDeque<(Command, bool)>,
    /// A jump whose rows are about to be drawn.
    landed: Option<Place>,
    viewport: NodeRef,
    content: NodeRef,
    on_action: Callback<RowAction>,
    listeners: Vec<EventListener>,
    resizes: Option<(ResizeObserver, Closure<dyn Fn()>)>,
    _watch: Watch,
}

/// The parts of the state that the list depends on.
#[derive(PartialEq)]
struct Inputs {
    status: Rc<Status>,
    selection: Option<Selection>,
    jump: Option<Place>,
    clock: Clock,
    wrap: bool,
    show_caller: bool,
    file_width: usize,
    columns: Vec<String>,
    sort: Option<Sort>,
}

pub enum Message {
    StateChanged,
    Resized,
    Redraw,
    Rows(Fetch, Option<Rows>),
    /// The rows of the ends of a selection.
    Ends(Selection, [u32; 2]),
    Key(Command, bool),
    Gesture(Gesture),
    Action(RowAction),
    Seek(f64),
    SeekSideways(f64),
}

impl Inputs {
    fn of(state: &State) -> Self {
        Self {
            status: state.status.clone(),
            selection: state.selection,
            jump: state.jump,
            clock: state.clock(),
            wrap: state.prefs.wrap,
            show_caller: state.prefs.show_caller,
            file_width: columns::file_width(&state.files),
            columns: state.view.columns.clone(),
            sort: state.view.sort.clone(),
        }
    }

    fn cursor(&self) -> Option<Place> {
        self.selection.map(|selection| selection.cursor)
    }
}

impl Component for List {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let (app, _) = context.link().context::<App>(Callback::noop()).expect("the page provides the app");
        let (link, keys) = (context.link().clone(), context.link().clone());
        let inputs = Inputs::of(&app.state());
        let keys = listen_for_keys(move |command, extend| {
            let served = commands::serves(command);
            if served {
                keys.send_message(Message::Key(command, extend));
            }
            served
        });
        Self {
            _watch: app.watch(move |_| link.send_message(Message::StateChanged)),
            app,
            inputs,
            window: Window::default(),
            span: Span::default(),
            widths: Widths::default(),
            sideways: Sideways::default(),
            unfolded: HashSet::new(),
            drawn: 0..0,
            asked: None,
            fetching: false,
            has_new_rows: false,
            follow: false,
            intent: None,
            waiting: VecDeque::new(),
            landed: None,
            viewport: NodeRef::default(),
            content: NodeRef::default(),
            on_action: context.link().callback(Message::Action),
            listeners: vec![keys],
            resizes: None,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::StateChanged => {
                let generation = self.inputs.status.view.generation;
                if !self.take_inputs() {
                    return false;
                }
                // The engine can read a new view's rows while the rest of the page is drawn.
                if self.inputs.status.view.generation != generation && !self.fetching {
                    self.fetch(context);
                    return !self.fetching;
                }
            }
            Message::Redraw => {}
            Message::Resized => {
                // Drawing other rows now would resize what is being observed, which the browser reports as an error.
                if self.settle() || self.window.needs_rows() {
                    context.link().send_future(TimeoutFuture::new(0).map(|()| Message::Redraw));
                }
                return false;
            }
            Message::Rows(fetch, rows) => self.take_rows(fetch, rows),
            Message::Ends(selection, rows) => self.span.learn(selection, rows),
            Message::Key(command, extend) if !self.takes_keys() => self.waiting.push_back((command, extend)),
            Message::Key(command, extend) => self.obey(command, extend),
            Message::Gesture(gesture) => self.follow_gesture(gesture),
            Message::Action(action) => self.act(action),
            Message::Seek(fraction) => self.go(self.window.layout.at_fraction(fraction), Intent::Stay),
            Message::SeekSideways(fraction) => self.sideways.seek(fraction),
        }
        self.span.refresh(&self.app, self.inputs.selection, &self.window, context.link());
        self.drawn = self.window.to_draw();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        self.draw(context.link())
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if first {
            self.attach(context);
        }
        if self.settle() {
            return context.link().send_message(Message::Redraw);
        }
        self.publish();
        if std::mem::take(&mut self.has_new_rows) && self.app.state().is_busy() {
            self.app.link.give_way(PageWork::Drawn);
        }
        self.fetch(context);
        if self.takes_keys()
            && let Some((command, extend)) = self.waiting.pop_front()
        {
            context.link().send_message(Message::Key(command, extend));
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        if let Some((observer, _)) = &self.resizes {
            observer.disconnect();
        }
    }
}

impl List {
    fn attach(&mut self, context: &Context<Self>) {
        let [viewport, content] =
            [&self.viewport, &self.content].map(|node| node.cast::<Element>().expect("it is drawn"));
        self.listeners.extend(gestures::watch(&viewport, &context.link().callback(Message::Gesture)));
        let link = context.link().clone();
        let on_resize = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("the callback is a function");
        observer.observe(&viewport);
        observer.observe(&content);
        self.resizes = Some((observer, on_resize));
    }

    fn takes_keys(&self) -> bool {
        let generation = self.window.version.map(|version| version.1);
        self.intent.is_none() && !(self.fetching && generation != Some(self.inputs.status.view.generation))
    }

    /// Says whether anything changed.
    fn take_inputs(&mut self) -> bool {
        let inputs = Inputs::of(&self.app.state());
        let old = std::mem::replace(&mut self.inputs, inputs);
        let (was, is) = (&old.status, &self.inputs.status);
        let at_end = self.window.layout.is_at_end(self.window.heading());
        // The first rows of a log that is still loading are at the end only for a moment.
        let chose_end = was.loading.is_none() || !self.window.layout.is_at_start(self.window.heading());
        if is.records > was.records
            && was.records > 0
            && is.view.generation == was.view.generation
            && at_end
            && chose_end
        {
            self.follow = true;
        }
        if old.sort != self.inputs.sort {
            self.window.rewind();
        }
        if old.columns != self.inputs.columns {
            self.widths.forget_columns();
        }
        if old.wrap != self.inputs.wrap {
            self.sideways = Sideways::default();
            self.go(self.window.layout.revealing(self.window.position, self.window.position.row), Intent::Stay);
        }
        old != self.inputs
    }

    fn fetch(&mut self, context: &Context<Self>) {
        let purpose = match self.inputs.jump {
            _ if self.fetching => return,
            Some(place) => Purpose::Jump(place),
            None if self.follow => Purpose::Follow,
            None if self.asked != Some(version(&self.inputs.status)) => Purpose::Stay,
            None if self.window.needs_rows() && self.app.state().failure.is_none() => Purpose::Stay,
            None => return,
        };
        (self.fetching, self.follow, self.asked) = (true, false, Some(version(&self.inputs.status)));
        let ((request, fetch), app) =
            (self.window.fetch(purpose, self.inputs.status.view.generation), self.app.clone());
        if app.state().is_busy() && self.inputs.status.view.rows > 0 && fetch.brings_new_screen() {
            app.link.give_way(PageWork::AboutToDraw);
        }
        let may_skip = self.may_skip_preamble();
        let mut answer = Box::pin(async move {
            let rows = preamble::rows(&app, request, may_skip).await;
            Message::Rows(fetch, rows.map_err(|failure| app.report(failure)).ok())
        });
        // A task alone would send the request only after all that Yew has queued.
        match answer.as_mut().now_or_never() {
            Some(message) => context.link().send_message(message),
            None => context.link().send_future(answer),
        }
    }

    fn take_rows(&mut self, fetch: Fetch, rows: Option<Rows>) {
        self.fetching = false;
        self.has_new_rows = rows.as_ref().is_some_and(|rows| !rows.rows.is_empty());
        if let Purpose::Jump(place) = fetch.purpose {
            self.landed = Some(place);
        }
        if !matches!(fetch.purpose, Purpose::Stay) {
            self.intent.get_or_insert(Intent::Stay);
        }
        match rows {
            Some(rows) => {
                self.widths.fit(&rows.rows);
                if self.window.layout.total == 0 {
                    self.open_lone_dump(&rows);
                }
                let start = self.row_after_preamble(&rows);
                let slots: Vec<u32> = self.drawn.clone().map(|row| self.window.slot(row)).collect();
                let places = |window: &Window| Vec::from_iter(slots.iter().map(|&slot| window.place_in(slot)));
                let before = places(&self.window);
                self.window.arrive(fetch, rows);
                if places(&self.window) != before {
                    gestures::unselect_text_in(&self.content);
                }
                if let Some(row) = start {
                    self.go(geometry::Position { row, y: 0.0 }, Intent::Stay);
                }
            }
            None => self.intent = None,
        }
    }

    /// A paste of one huge line cannot be read in the list, so it starts with its details open.
    fn open_lone_dump(&self, rows: &Rows) {
        let status = &self.inputs.status;
        if status.records <= SHORT_LOG
            && status.first.is_none()
            && self.inputs.selection.is_none()
            && let Some(dump) = rows.rows.iter().find(|row| row.message.clipped_end)
        {
            self.app.update(|state| (state.selection, state.details_open) = (Some(Selection::of(dump.place)), true));
        }
    }

    /// Tells the rest of the page what is on screen.
    fn publish(&mut self) {
        let landed = self.landed.take();
        self.inputs.jump.take_if(|jump| Some(*jump) == landed);
        let cursor = self.inputs.cursor().and_then(|place| self.window.get(self.window.find(place)?));
        let known_time = cursor.and_then(|row| row.time);
        let timed = self.drawn.clone().filter_map(|row| self.window.get(row)).filter(|row| row.time.is_some());
        self.app.update(|state| {
            state.jump.take_if(|jump| Some(*jump) == landed);
            state.reading = self.window.reading();
            state.drawn = self.asked.filter(|_| !self.fetching).or(state.drawn);
            state.written_offsets = timed.map(|row| row.written_offset).collect();
            state.times_on_screen = self.window.times_on_screen();
            state.selected_rows = self.span.len();
            state.cursor_time = known_time.or(state.cursor_time).filter(|_| state.selection.is_some());
        });
    }
}
