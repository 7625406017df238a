//! Requests that overlap, on a host that finishes its work in any order and sometimes fails.

mod common;

use std::assert_matches;
use std::cell::RefCell;
use std::rc::Rc;

use common::erratic::ErraticHost;
use common::messy::messy_log;
use common::{Log, MODIFIED, cases, reply_as};
use fastrand::Rng;
use futures::executor::LocalPool;
use futures::task::LocalSpawnExt;
use logpane::api::*;
use logpane::engine::{Engine, MemoryHost, Tuning};
use serde::de::DeserializeOwned;

const QUERIES: [&str; 7] = ["", "refused", "bin -shelf", "level>=warn", "tries>1", "/größe.*bin/", "is:problem"];

/// An engine with requests under way.
struct Busy {
    engine: Rc<Engine<ErraticHost>>,
    tasks: LocalPool,
    unanswered: Rc<()>,
    random: Rng,
}

impl Busy {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (block, small_job) = (random.usize(50..1500), random.u64(200..3000));
        let tuning = Tuning { block, small_job, large_job: 2 * small_job, run_up: random.u64(..300) };
        let engine = Rc::new(Engine::with_tuning(ErraticHost::new(random.fork()), tuning));
        Self { engine, tasks: LocalPool::new(), unanswered: Rc::default(), random }
    }

    fn input(&self, name: &str, bytes: &[u8]) -> Input {
        self.engine.host().memory.input(name, bytes, MODIFIED)
    }

    fn send(&mut self, request: Request, hear: impl FnOnce(Result<Reply, Failure>) + 'static) {
        let (engine, ticket) = (self.engine.clone(), self.unanswered.clone());
        let task = async move {
            hear(engine.handle(request).await);
            drop(ticket);
        };
        self.tasks.spawner().spawn_local(task).unwrap();
        self.tasks.run_until_stalled();
    }

    fn advance(&mut self, steps: usize) {
        for _ in (0..steps).take_while(|_| self.engine.host().finish_one()) {
            self.tasks.run_until_stalled();
        }
    }

    #[track_caller]
    fn settle(&mut self) {
        self.advance(1_000_000);
        assert_eq!(Rc::strong_count(&self.unanswered), 1, "a request is never answered");
    }

    #[track_caller]
    fn ask<T: DeserializeOwned>(&mut self, request: Request) -> T {
        let answer = Rc::new(RefCell::new(None));
        self.send(request, {
            let answer = answer.clone();
            move |reply| _ = answer.replace(Some(reply))
        });
        self.settle();
        reply_as(answer.take().unwrap().unwrap())
    }

    fn any_view(&mut self) -> ViewSpec {
        let random = &mut self.random;
        ViewSpec {
            query: random.choice(QUERIES).unwrap().into(),
            collapse_repeats: random.u8(..5) == 0,
            sort: (random.u8(..4) == 0).then(|| Sort { field: "tries".into(), descending: random.bool() }),
            ..ViewSpec::default()
        }
    }

    fn any_question(&mut self) -> Request {
        let random = &mut self.random;
        let (query, place) = (random.choice(QUERIES).unwrap(), Place { file: random.u32(..2), line: random.u32(..90) });
        match random.u8(..14) {
            0 => Request::Stats { query: format!("{query} | stats count, max(tries) by status") },
            1 => Request::Records { query: query.into(), offset: 0, limit: 500 },
            2 => Request::Facets { indexed_only: false },
            3 => Request::Findings(Scope::Query(query.into())),
            4 => Request::Patterns { scope: Scope::View, rarest_first: false, limit: u32::MAX },
            5 => Request::Compare { baseline: query.into(), current: "bin".into() },
            6 => Request::Detail(place),
            7 => Request::Text { place, form: TextForm::Original, from: 0 },
            8 => Request::Timeline { buckets: 20, track_cells: 20 },
            9 => Request::Suggest { field: None, prefix: "t".into() },
            10 => Request::Export { part: Part::View, form: ExportForm::Original, skip: 0 },
            11 => Request::Step { from: Some(place), direction: Direction::Forward, to: Stop::Problem },
            12 => Request::Locate(Target::Time("14:00:30".into())),
            _ => all_rows(),
        }
    }
}

/// A file on disk, and how much of it has been written.
struct Growing {
    name: String,
    bytes: Vec<u8>,
    written: usize,
    /// Each state that the engine was told of.
    blobs: Vec<BlobId>,
}

impl Growing {
    fn new(busy: &mut Busy, name: &str) -> (Self, Input) {
        let entries = busy.random.usize(20..80);
        let bytes = messy_log(&mut busy.random, entries);
        let written = busy.random.usize(bytes.len() / 2..bytes.len());
        let input = busy.input(name, &bytes[..written]);
        (Self { name: name.into(), bytes, written, blobs: vec![input.blob] }, input)
    }

    fn known_blob(&self, busy: &Busy) -> Option<BlobId> {
        self.blobs.iter().copied().find(|&blob| busy.engine.has_input(blob))
    }

    fn refresh(&mut self, busy: &Busy) -> Option<Request> {
        let (previous, input) = (self.known_blob(busy)?, busy.input(&self.name, &self.bytes[..self.written]));
        self.blobs.push(input.blob);
        Some(Request::Refresh { previous, input })
    }

    fn grow(&mut self, busy: &mut Busy) -> Option<Request> {
        self.written = self.bytes.len().min(self.written + busy.random.usize(1..600));
        self.refresh(busy)
    }
}

fn all_rows() -> Request {
    Request::Rows { at: Anchor::Row(0), before: 0, after: 2000 }
}

fn settings(with_rule: bool) -> Settings {
    let rule = serde_json::json!({ "id": "page", "severity": "problem", "title": "Page", "phrases": ["page text"] });
    let rules = with_rule.then(|| serde_json::from_value(rule).unwrap());
    Settings { rules: rules.into_iter().collect(), ..Settings::default() }
}

#[test]
fn after_any_overlap_of_requests_and_faults_the_log_is_as_if_freshly_opened() {
    for seed in cases(16) {
        let (mut busy, mut files, mut with_rule) = (Busy::new(seed), Vec::<Growing>::new(), false);
        // Without faults and cancels, nothing needs to be read again at the end.
        let is_rough = seed % 2 == 1;
        busy.engine.host().faults_in_thousand.set(if is_rough { 15 } else { 0 });
        for step in 0..40 {
            let which = busy.random.usize(..files.len().max(1));
            let request = match if step == 0 { 0 } else { busy.random.u8(..24) } {
                choice @ 0..=1 => {
                    let (file, input) = Growing::new(&mut busy, &format!("{step}.log"));
                    files.push(file);
                    Some(Request::Open { inputs: vec![input], replace: choice == 0 })
                }
                2..=6 => files[which].grow(&mut busy),
                7 => {
                    files[which].written /= 2;
                    files[which].refresh(&busy)
                }
                8 => is_rough.then_some(Request::Cancel),
                9 => {
                    with_rule ^= true;
                    Some(Request::Configure(settings(with_rule)))
                }
                10..=13 => Some(Request::SetView { view: busy.any_view(), near: None }),
                _ => Some(busy.any_question()),
            };
            request.into_iter().for_each(|request| busy.send(request, drop));
            let steps = busy.random.usize(..30);
            busy.advance(steps);
        }
        busy.settle();
        let status = busy.engine.host().memory.status.borrow().clone();
        assert_eq!((status.loading, status.analysing, status.view.searching), (None, None, None));

        busy.engine.host().faults_in_thousand.set(0);
        files.retain(|file| file.known_blob(&busy).is_some());
        let names: Vec<String> =
            busy.ask::<Summary>(Request::Summary).files.into_iter().map(|file| file.name).collect();
        files.retain(|file| names.contains(&file.name));
        // One whose opening failed joins the list when it is refreshed.
        files.sort_by_key(|file| names.iter().position(|name| *name == file.name));
        for file in &mut files {
            file.written = file.bytes.len();
            let refresh = file.refresh(&busy).unwrap();
            busy.ask::<()>(refresh);
        }
        busy.ask::<()>(Request::Configure(settings(with_rule)));
        if is_rough {
            busy.ask::<()>(Request::SetClock { file: 0, clock: ClockOverride::default() });
        }
        let whole: Vec<_> = files.iter().map(|file| (file.name.as_str(), &file.bytes[..])).collect();
        let fresh = Log::tuned(&whole, Tuning::default(), MemoryHost::default());
        fresh.ask::<()>(Request::Configure(settings(with_rule)));
        assert_eq!(busy.ask::<Summary>(Request::Summary), fresh.summary());
        let view = busy.any_view();
        busy.ask::<ViewStatus>(Request::SetView { view: view.clone(), near: None });
        fresh.view(view);
        assert_eq!(busy.ask::<Rows>(all_rows()).rows, fresh.rows().rows);
    }
}

#[test]
fn rows_always_belong_to_the_query_that_they_are_served_under() {
    for seed in cases(10) {
        let mut busy = Busy::new(seed);
        let bytes = messy_log(&mut busy.random, 100);
        let (fresh, inputs) = (Log::of(&bytes), vec![busy.input("test.log", &bytes)]);
        busy.send(Request::Open { inputs, replace: true }, drop);
        let matching_by_generation = Rc::new(RefCell::new(vec![Vec::new(), fresh.lines("")]));
        for _ in 0..20 {
            let (view, matching) = (busy.any_view(), matching_by_generation.clone());
            matching.borrow_mut().push(fresh.lines(&view.query));
            busy.send(Request::SetView { view, near: None }, drop);
            let steps = busy.random.usize(..10);
            busy.advance(steps);
            busy.send(all_rows(), move |reply| {
                let rows: Rows = reply_as(reply.unwrap());
                let matching = &matching.borrow()[rows.generation as usize];
                assert!(rows.rows.iter().all(|row| matching.contains(&row.place.line)));
            });
        }
        busy.settle();
    }
}

fn numbered(lines: std::ops::Range<u32>) -> String {
    lines.map(|n| format!("I0309 14:00:00.000000 7 a.go:1] \"Moved\" tries={n}\n")).collect()
}

#[test]
fn an_answer_that_an_append_overtakes_counts_the_log_before_or_after_it() {
    for seed in cases(40) {
        let mut busy = Busy::new(seed);
        let [before, after] = [60, 65].map(|lines| busy.input("a.log", numbered(0..lines).as_bytes()));
        busy.ask::<Summary>(Request::Open { inputs: vec![before.clone()], replace: true });
        let sort = Some(Sort { field: "tries".into(), descending: true });
        busy.send(Request::SetView { view: ViewSpec { sort, ..ViewSpec::default() }, near: None }, drop);
        busy.send(Request::Refresh { previous: before.blob, input: after }, drop);
        busy.send(Request::Stats { query: "moved | stats count(tries)".into() }, |reply| {
            let count = reply_as::<Table>(reply.unwrap()).rows[0].measures[0];
            assert_matches!(count, Some(60.0 | 65.0));
        });
        busy.send(Request::Records { query: "tries>=0".into(), offset: 0, limit: 99 }, |reply| {
            assert_matches!(reply_as::<Records>(reply.unwrap()).records.len(), 60 | 65);
        });
        busy.settle();
        let lines: Vec<u32> = busy.ask::<Rows>(all_rows()).rows.iter().map(|row| row.place.line).collect();
        assert_eq!(lines, (1..=65).rev().collect::<Vec<_>>());
    }
}

#[test]
fn settings_that_wait_behind_one_log_hold_for_the_next() {
    let mut busy = Busy::new(0);
    let [first, second] = [numbered(0..99), "Some page text\n".into()].map(|text| busy.input("a.log", text.as_bytes()));
    busy.send(Request::Open { inputs: vec![first], replace: true }, drop);
    busy.send(Request::Configure(settings(true)), drop);
    busy.ask::<Summary>(Request::Open { inputs: vec![second], replace: true });
    assert_eq!(busy.ask::<Rows>(all_rows()).rows[0].flag.as_ref().unwrap().label, "Page");
}
