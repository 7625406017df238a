//! Archives that are indexed while they are unpacked.

mod common;

use std::io::Write;

use common::{Log, MODIFIED, reply_as};
use futures::executor::block_on;
use logpane::api::*;
use logpane::engine::{Engine, Host, MemoryHost, Unpacked, Unpacking};
use logpane::scan::{Job, Output};

fn records(count: usize) -> String {
    (0..count).map(|n| format!("I0309 14:00:00.{n:06} 7 a.go:1] bin {n} {}\n\tmore\n", "x".repeat(3000))).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_archive_equals_its_text() {
    // It runs past the first 6 MiB, which are indexed once 9 MiB are unpacked.
    let long_record = records(1) + &format!("\t{}\n", "y".repeat(3000)).repeat(800);
    for text in [records(3300), records(1500) + &long_record + &records(1000)] {
        let (packed, plain) = (Log::of(gzip(&text)), Log::of(&text));
        assert!(packed.records("") == plain.records(""));
        assert_eq!(packed.summary().warnings, []);
    }
}

/// Fails once the start of an archive has been indexed.
struct Failing(MemoryHost);

impl Host for Failing {
    fn workers(&self) -> usize {
        self.0.workers()
    }

    fn now(&self) -> f64 {
        self.0.now()
    }

    async fn read(&self, span: Span) -> Result<Vec<u8>, Failure> {
        self.0.read(span).await
    }

    async fn run(&self, job: Job) -> Result<Output, Failure> {
        self.0.run(job).await
    }

    async fn unpack(&self, inputs: Vec<Input>, report: &dyn Fn(Unpacking)) -> Result<Unpacked, Failure> {
        self.0.unpack(inputs, report).await?;
        let mut turns = 0..1000;
        std::future::poll_fn(|context| {
            turns.next().expect("the start is indexed before the end is unpacked");
            context.waker().wake_by_ref();
            if self.0.bytes_scanned.get() > 0 { ().into() } else { std::task::Poll::Pending }
        })
        .await;
        Err(Failure::new(FailureKind::Read, "The disk is gone."))
    }

    fn keep_only(&self, _: &[BlobId]) {}

    fn announce(&self, _: Status) {}
}

#[test]
fn one_that_was_not_unpacked_to_its_end_says_so_even_after_it_is_read_again() {
    let engine = Engine::new(Failing(MemoryHost::default()));
    let inputs = vec![engine.host().0.input("a.log.gz", &gzip(&records(3300)), MODIFIED)];
    let ask = |request| block_on(engine.handle(request));
    assert!(ask(Request::Open { inputs, replace: true }).is_err());
    let disabled_rules = vec!["server-error".to_owned()];
    ask(Request::Configure(Settings { disabled_rules, ..Settings::default() })).unwrap();
    let summary: Summary = reply_as(ask(Request::Summary).unwrap());
    assert!((1500..3300).contains(&summary.records));
    assert!(summary.warnings[0].message.starts_with("The disk is gone. The rest of it was not unpacked"));
}
