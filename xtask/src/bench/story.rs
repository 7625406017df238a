//! An endless, seeded run of records, as a busy Kubernetes component would write them.

use std::fmt::Write;

use fastrand::Rng;

const SITES: usize = 2000;
const NOUNS: [&str; 20] = [
    "volume",
    "lease",
    "endpoint",
    "node",
    "pod",
    "secret",
    "route",
    "quota",
    "replica",
    "image",
    "sandbox",
    "claim",
    "shard",
    "token",
    "webhook",
    "snapshot",
    "policy",
    "gateway",
    "job",
    "certificate",
];
const ROLES: [&str; 8] = ["controller", "manager", "store", "watcher", "cache", "reconciler", "worker", "util"];
const VERBS: [&str; 16] = [
    "Syncing",
    "Updated",
    "Deleting",
    "Attached",
    "Queued",
    "Skipping",
    "Observed",
    "Renewed",
    "Scheduled",
    "Mounted",
    "Released",
    "Resolved",
    "Validated",
    "Patched",
    "Evicting",
    "Registered",
];
const LINKS: [&str; 10] = [
    "for",
    "from",
    "because of",
    "ahead of",
    "owned by",
    "bound to",
    "after checking",
    "next to",
    "without",
    "through",
];
const NAMESPACES: [&str; 6] = ["depot", "billing", "kube-system", "search", "ingress", "telemetry"];
const CAUSES: [&str; 5] = [
    "context deadline exceeded",
    "connect: connection refused",
    "the object has been modified; please apply your changes to the latest version and try again",
    "i/o timeout",
    "no space left on device",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Messages {
    Usual,
    /// Nearly every message has words of its own.
    Distinct,
    /// Tens of KiB each.
    Long,
}

#[derive(Default)]
pub struct Record {
    /// Since midnight of the first day.
    pub micros: u64,
    /// `I`, `W` or `E`.
    pub level: char,
    pub caller: String,
    pub message: String,
    /// Empty unless the record is structured. Values are quoted unless they are numbers.
    pub fields: Vec<(&'static str, String)>,
}

struct Site {
    caller: String,
    level: char,
    /// Constant text; a value follows each piece.
    pieces: Vec<(String, Value)>,
    structured: bool,
}

#[derive(Clone, Copy)]
enum Value {
    Pod,
    Uid,
    Address,
    Duration,
    Count,
    Cause,
}

pub struct Story {
    rng: Rng,
    sites: Vec<Site>,
    messages: Messages,
    mean_step_micros: u64,
    record: Record,
}

impl Story {
    pub fn new(messages: Messages, mean_step_micros: u64) -> Self {
        let mut rng = Rng::with_seed(2024);
        let sites = (0..SITES).map(|_| Site::invent(&mut rng)).collect();
        Self { rng, sites, messages, mean_step_micros, record: Record::default() }
    }

    pub fn next(&mut self) -> &Record {
        let is_first = self.record.micros == 0;
        self.record.micros += 1 + self.rng.u64(..=2 * self.mean_step_micros);
        self.record.fields.clear();
        match self.rng.u32(..10_000) {
            _ if is_first => self.begin('I', "main.go:41", "Starting the depot manager at 2024-03-09T00:00:00Z"),
            0..2 => self.stack(),
            2..12 => self.trace(),
            12..1000 => self.request(),
            _ => self.ordinary(),
        }
        &self.record
    }

    fn begin(&mut self, level: char, caller: &str, message: &str) {
        self.record.level = level;
        caller.clone_into(&mut self.record.caller);
        message.clone_into(&mut self.record.message);
    }

    fn ordinary(&mut self) {
        let Self { rng, record, .. } = self;
        // A few sites write most of the lines.
        let site = &self.sites[(rng.f64().powi(4) * SITES as f64) as usize];
        record.level = site.level;
        record.caller.clone_from(&site.caller);
        record.message.clear();
        for (text, value) in &site.pieces {
            if site.structured {
                record.message.push_str(text);
                record.fields.push((value.key(), format!("\"{}\"", value.invent(rng))));
            } else {
                _ = write!(record.message, "{text} {}", value.invent(rng));
            }
        }
        let more_words = match self.messages {
            Messages::Usual => 0,
            Messages::Distinct => 3,
            Messages::Long => rng.usize(1000..8000),
        };
        for _ in 0..more_words {
            record.message.push(' ');
            record.message.extend((0..rng.usize(4..9)).map(|_| rng.lowercase()));
        }
    }

    fn request(&mut self) {
        self.begin('I', "httplog.go:132", "HTTP");
        let rng = &mut self.rng;
        let status = match rng.u32(..100) {
            0 => 500,
            1..5 => 404,
            5..8 => 409,
            _ => 200,
        };
        self.record.fields.extend([
            ("verb", format!("\"{}\"", pick(rng, &["GET", "GET", "LIST", "PUT", "POST"]))),
            ("URI", format!("\"/api/v1/namespaces/{}/{}s?limit=500\"", pick(rng, &NAMESPACES), pick(rng, &NOUNS))),
            ("latency", format!("\"{}\"", Value::Duration.invent(rng))),
            ("userAgent", format!("\"{}-{}/v1.29.2\"", pick(rng, &NOUNS), pick(rng, &ROLES))),
            ("srcIP", format!("\"{}\"", Value::Address.invent(rng))),
            ("resp", status.to_string()),
        ]);
    }

    fn trace(&mut self) {
        let (id, millis, seconds) = (self.rng.u32(..), self.rng.u32(500..4000), self.record.micros / 1_000_000);
        let end = format!("{:02}:{:02}:{:02}.000", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
        let message = format!(
            "Trace[{id}]: \"List\" resource:{}s (09-Mar-2024 {end}) (total time: {millis}ms):\n\
             Trace[{id}]: ---\"Listing from storage done\" {}ms ({end})\n\
             Trace[{id}]: [{millis}ms] [{millis}ms] END",
            pick(&mut self.rng, &NOUNS),
            millis - 20,
        );
        self.begin('I', "trace.go:236", &message);
    }

    fn stack(&mut self) {
        self.begin('E', "runtime.go:79", "Observed a panic: invalid memory address or nil pointer dereference");
        let Self { rng, record, .. } = self;
        _ = write!(record.message, "\ngoroutine {} [running]:", rng.u32(..90_000));
        for _ in 0..rng.u32(6..20) {
            let (noun, role, address, line) = (pick(rng, &NOUNS), pick(rng, &ROLES), rng.u32(..), rng.u32(20..900));
            _ = write!(record.message, "\nexample.com/depot/pkg/{noun}.(*{role}).sync(0xc0{address:08x})");
            _ = write!(record.message, "\n\t/src/depot/pkg/{noun}/{role}.go:{line} +0x{:x}", rng.u8(..));
        }
    }
}

impl Site {
    fn invent(rng: &mut Rng) -> Self {
        let level = match rng.u32(..100) {
            0..3 => 'E',
            3..9 => 'W',
            _ => 'I',
        };
        let mut values = [Value::Pod, Value::Uid, Value::Address, Value::Duration, Value::Count];
        rng.shuffle(&mut values);
        let mut pieces =
            vec![(format!("{} {} {}", pick(rng, &VERBS), pick(rng, &NOUNS), pick(rng, &ROLES)), values[0])];
        for &value in &values[1..rng.usize(2..4)] {
            pieces.push((format!(" {} {}", pick(rng, &LINKS), pick(rng, &NOUNS)), value));
        }
        if level == 'E' {
            pieces.push((" failed:".to_owned(), Value::Cause));
        }
        let caller = format!("{}_{}.go:{}", pick(rng, &NOUNS), pick(rng, &ROLES), rng.u32(20..2000));
        Self { caller, level, pieces, structured: rng.u32(..3) == 0 }
    }
}

impl Value {
    fn key(self) -> &'static str {
        ["pod", "uid", "address", "elapsed", "generation", "err"][self as usize]
    }

    fn invent(self, rng: &mut Rng) -> String {
        match self {
            Self::Pod => {
                // Pods recur, as real ones do.
                let rng = &mut Rng::with_seed(rng.u64(..3000));
                format!("{}/{}-{:x}", pick(rng, &NAMESPACES), pick(rng, &ROLES), rng.u32(..))
            }
            Self::Uid => {
                let [a, b, c] = [(); 3].map(|()| rng.u16(..));
                format!("{:08x}-{a:04x}-{b:04x}-{c:04x}-{:012x}", rng.u32(..), rng.u64(..1 << 48))
            }
            Self::Address => format!("10.128.{}.{}:{}", rng.u8(..16), rng.u8(1..), rng.u16(30_000..)),
            Self::Duration => format!("{:.3}ms", rng.f64().powi(6) * 900.0 + 0.2),
            Self::Count => rng.u32(..5_000_000).to_string(),
            Self::Cause => pick(rng, &CAUSES).to_owned(),
        }
    }
}

fn pick(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    words[rng.usize(..words.len())]
}
