//! Opens logs in an engine, for all the tests of the core.
#![allow(dead_code, reason = "each test file uses its own part")]

pub mod erratic;
pub mod messy;
pub mod samples;

use std::sync::atomic::{AtomicU32, Ordering};

use futures::executor::block_on;
use logpane::api::*;
use logpane::engine::{Engine, MemoryHost, Tuning};
use serde::de::DeserializeOwned;

/// 2025-06-01T00:00:00Z: when the files of the tests were last written.
pub const MODIFIED: Micros = 1_748_736_000_000_000;

/// The seeds of a property test: `usual` many, or as many as `PROPERTY_CASES` says.
pub fn cases(usual: u64) -> impl Iterator<Item = u64> {
    let count = std::env::var("PROPERTY_CASES").map_or(usual, |cases| cases.parse().unwrap());
    (0..count).inspect(|seed| println!("seed {seed}"))
}

pub fn reply_as<T: DeserializeOwned>(reply: Reply) -> T {
    serde_json::from_slice(&serde_json::to_vec(&reply).unwrap()).unwrap()
}

pub struct Log(pub Engine<MemoryHost>);

impl Log {
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self::of_files(&[("test.log", text.as_ref())])
    }

    pub fn of_files(files: &[(&str, &[u8])]) -> Self {
        Self::tuned(files, Tuning::default(), MemoryHost::default())
    }

    pub fn tuned(files: &[(&str, &[u8])], tuning: Tuning, host: MemoryHost) -> Self {
        let inputs = files.iter().map(|(name, bytes)| host.input(name, bytes, MODIFIED)).collect();
        let log = Self(Engine::with_tuning(host, tuning));
        log.ask::<Summary>(Request::Open { inputs, replace: true });
        log
    }

    /// A file of the folder of real logs beside the checkout. Says so where it is missing.
    pub fn shared(path: &str) -> Option<Self> {
        let bytes = std::fs::read(format!("{}/../shared/logs/{path}", env!("CARGO_MANIFEST_DIR")));
        let bytes = bytes.inspect_err(|_| eprintln!("skipped: ../shared/logs/{path} is not there")).ok()?;
        let (host, name) = (MemoryHost::default(), path.rsplit('/').next()?);
        let inputs = vec![host.input(name, &bytes, 1_798_761_600_000_000)];
        let log = Self(Engine::new(host));
        log.ask::<Summary>(Request::Open { inputs, replace: true });
        Some(log)
    }

    pub fn try_ask<T: DeserializeOwned>(&self, request: Request) -> Result<T, Failure> {
        block_on(self.0.handle(request)).map(reply_as)
    }

    #[track_caller]
    pub fn ask<T: DeserializeOwned>(&self, request: Request) -> T {
        self.try_ask(request).unwrap()
    }

    pub fn summary(&self) -> Summary {
        self.ask(Request::Summary)
    }

    pub fn status(&self) -> Status {
        self.0.host().status.borrow().clone()
    }

    #[track_caller]
    pub fn records(&self, query: &str) -> Vec<LogRecord> {
        self.ask::<Records>(Request::Records { query: query.to_owned(), offset: 0, limit: u32::MAX }).records
    }

    #[track_caller]
    pub fn count(&self, query: &str) -> u32 {
        self.ask::<Records>(Request::Records { query: query.to_owned(), offset: 0, limit: 0 }).total
    }

    /// The first line of each record that matches.
    #[track_caller]
    pub fn lines(&self, query: &str) -> Vec<u32> {
        self.records(query).iter().map(|record| record.line).collect()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.ask(Request::Findings(Scope::Query(String::new())))
    }

    /// The rows of a table, parted by commas, and their cells by spaces.
    #[track_caller]
    pub fn stats(&self, query: &str) -> String {
        let cells = |row: TableRow| {
            let measures = row
                .measures
                .iter()
                .map(|measure| measure.map_or("-".into(), |it| format!("{}", (it * 1e9).round() / 1e9)));
            row.keys.into_iter().chain(measures).collect::<Vec<_>>().join(" ")
        };
        let table: Table = self.ask(Request::Stats { query: query.to_owned() });
        table.rows.into_iter().map(cells).collect::<Vec<_>>().join(", ")
    }

    pub fn patterns(&self) -> Vec<Pattern> {
        self.ask::<Patterns>(Request::Patterns {
            scope: Scope::Query(String::new()),
            rarest_first: false,
            limit: u32::MAX,
        })
        .patterns
    }

    #[track_caller]
    pub fn view(&self, view: ViewSpec) -> ViewStatus {
        self.ask(Request::SetView { view, near: None })
    }

    pub fn rows(&self) -> Rows {
        self.ask(Request::Rows { at: Anchor::Row(0), before: 0, after: 2000 })
    }

    /// The view's original text.
    pub fn exported(&self) -> Vec<u8> {
        let (mut bytes, mut next) = (Vec::new(), Some(0));
        while let Some(skip) = next {
            let request = Request::Export { part: Part::View, form: ExportForm::Original, skip };
            let Ok(Reply::Export(page)) = block_on(self.0.handle(request)) else { panic!("no page") };
            bytes.extend(page.bytes);
            next = page.next;
        }
        bytes
    }

    /// One line for each record: its lines, level and message.
    pub fn outline(&self) -> String {
        let describe = |record: LogRecord| {
            let lines: Vec<_> = record
                .lines
                .iter()
                .map(|&(from, to)| if from == to { format!("{from}") } else { format!("{from}-{to}") })
                .collect();
            let line = format!(
                "{} {} {}",
                lines.join(","),
                record.level.unwrap_or_default().name(),
                record.message.replace('\n', "⏎")
            );
            format!("{}\n", line.trim_end())
        };
        self.records("").into_iter().map(describe).collect()
    }
}

/// `line` inside one of an envelope's samples.
pub fn enveloped(wrapper: &str, line: &str) -> String {
    static NUMBER: AtomicU32 = AtomicU32::new(1);
    let wrapper = wrapper.replace("{n}", &NUMBER.fetch_add(1, Ordering::Relaxed).to_string());
    let quoted = serde_json::to_string(line).unwrap();
    match wrapper.split_once("{escaped}") {
        Some((before, after)) => format!("{before}{}{after}", &quoted[1..quoted.len() - 1]),
        None => wrapper.replace("{}", line),
    }
}
