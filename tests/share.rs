//! Records for someone else: extracts that open as the same records, masking, and knowing a file again.

mod common;

use std::collections::BTreeMap;

use common::Log;
use logpane::api::*;
use logpane::engine::{MemoryHost, Tuning};
use logpane::parse::envelope::ENVELOPES;
use logpane::parse::format::FORMATS;

const TOKEN: &str = "Zq8vR2mXk4TnB7wLp0sYd5HcJ9fGa3Ue";
const SMALL_BLOCKS: Tuning = Tuning { block: 256, small_job: 4096, large_job: 4096, run_up: 512 };

fn spec(part: Part, masking: Masking) -> ShareSpec {
    ShareSpec { part, form: ShareForm::Extract, masking, texts: Vec::new(), notes: Vec::new(), limit: 64 << 20 }
}

/// The text of each file.
fn share(log: &Log, spec: ShareSpec) -> (BTreeMap<FileId, Vec<u8>>, Shared) {
    let (mut texts, mut skip) = (BTreeMap::<_, Vec<u8>>::new(), 0);
    loop {
        match log.ask(Request::Share { spec: spec.clone(), skip }) {
            SharePage::Text { bytes, file, next, .. } => (texts.entry(file).or_default().extend(bytes), skip = next).1,
            SharePage::End(shared) => return (texts, shared),
            SharePage::TooLarge => panic!("too large"),
        }
    }
}

fn reopened(log: &Log, query: &str, masking: Masking, tuning: Tuning) -> Log {
    log.view(ViewSpec { query: query.into(), ..ViewSpec::default() });
    let (texts, shared) = share(log, spec(Part::View, masking));
    let files: Vec<_> = shared.files.iter().map(|(file, name)| (name.as_str(), &texts[file][..])).collect();
    Log::tuned(&files, tuning, MemoryHost::default())
}

/// Patterns and findings are of a whole log.
fn records(log: &Log, query: &str) -> Vec<LogRecord> {
    log.records(query).into_iter().map(|record| LogRecord { pattern: String::new(), ..record }).collect()
}

fn original(log: &Log) -> String {
    let page: ExportPage = log.ask(Request::Export { part: Part::View, form: ExportForm::Original, skip: 0 });
    String::from_utf8_lossy(&page.bytes).into_owned()
}

#[track_caller]
fn assert_survives(log: &Log, query: &str, tuning: Tuning) {
    let copy = reopened(log, query, Masking::Off, tuning);
    assert_eq!(records(&copy, ""), records(log, query), "{query}");
    assert_eq!(original(&copy), original(log), "{query}");
    assert_eq!(records(&reopened(&copy, "", Masking::Off, tuning), ""), records(log, query), "{query}, twice");
}

fn some_lines(log: &Log, random: &mut fastrand::Rng) -> String {
    let lines = log.lines("");
    let picked = (0..12).map(|_| (lines[random.usize(..lines.len())], random.u32(..9)));
    picked.map(|(line, more)| format!("(line>={line} line<={})", line + more)).collect::<Vec<_>>().join(" OR ")
}

fn wrapped(lines: &[String], width: usize) -> String {
    let pieces = lines.iter().flat_map(|line| line.as_bytes().chunks(width - 2));
    pieces.map(|piece| format!("> {}\n", str::from_utf8(piece).unwrap())).collect()
}

#[test]
fn any_part_of_a_log_opens_as_the_same_records() {
    const LINES: &[&str] = &[
        "I0612 10:00:00.000001       1 a.go:1] started",
        "E1231 23:59:59.000001       1 b.go:2] failed:",
        "W0701 00:00:00.000001       1 c.go:3] \x1b[31mslow\x1b[0m\r",
        "2018/06/12 10:00:00 listening",
        "goroutine 1 [running]:",
        "\t/src/main.go:12 +0x1d",
        "This is a sentence about it.",
        "#12",
        "* starred",
        "",
        "2018-06-12T10:00:00.000000001Z stdout P I0612 12:00:00.000001       1 d.go:4] cut ",
        "2018-06-12T10:00:00.000000002Z stderr F E0612 12:00:00.000001       1 e.go:5] other",
        "2018-06-12T10:00:00.000000003Z stdout F rest",
        "Jun 12 10:00:00 node-a kubelet[7]: hello",
    ];
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String = (0..150).map(|_| format!("{}\n", LINES[random.usize(..LINES.len())])).collect();
        let log = Log::tuned(&[("test.log", text.as_bytes())], SMALL_BLOCKS, MemoryHost::default());
        assert_survives(&log, &some_lines(&log, &mut random), [SMALL_BLOCKS, Tuning::default()][seed as usize % 2]);
        assert_survives(&log, "", SMALL_BLOCKS);
    }
}

#[test]
fn a_record_in_any_envelope_or_format_opens_as_itself() {
    let content = "E0612 10:00:00.000001       1 a.go:1] failed";
    let enveloped = ENVELOPES.iter().flat_map(|envelope| envelope.samples);
    let enveloped = enveloped.map(|sample| sample.replace("{escaped}", content).replace("{}", content));
    let plain = FORMATS.iter().filter_map(|format| Some(format.samples.first()?.line.to_owned()));
    let files: Vec<_> = enveloped
        .chain(plain)
        .enumerate()
        .map(|(n, line)| (format!("{n}.log"), format!("{line}\n").repeat(3)))
        .collect();
    let log = Log::of_files(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>());
    assert_survives(&log, "line=2", Tuning::default());
}

#[test]
fn parts_of_real_pastes_open_as_the_same_records() {
    let folder = format!("{}/../shared/logs/pasted", env!("CARGO_MANIFEST_DIR"));
    let Ok(entries) = std::fs::read_dir(folder) else {
        return eprintln!("skipped: ../shared/logs/pasted is not there");
    };
    let mut random = fastrand::Rng::with_seed(1);
    for name in
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).filter(|name| !name.ends_with(".md"))
    {
        let Some(log) = Log::shared(&format!("pasted/{name}")) else { continue };
        assert_survives(&log, &some_lines(&log, &mut random), Tuning::default());
        let lines =
            |log: &Log| log.records("").into_iter().map(|record| (record.lines, record.time)).collect::<Vec<_>>();
        assert_eq!(lines(&reopened(&log, "", Masking::StandIns, Tuning::default())), lines(&log), "{name}");
    }
}

#[test]
fn dates_survive_without_their_evidence_and_searches_see_no_tags() {
    let log = Log::of(
        "I0801 10:00:00.000000 1 a.go:1] since 2017-08-01T10:00:00+02:00\nI0802 10:00:00.000000 1 a.go:1] kept\n\
         I1231 10:00:00.000000 1 a.go:1] old\nI0101 10:00:00.000000 1 a.go:1] new\nI0301 10:00:00.000000 1 a.go:1] kept\n",
    );
    let copy = reopened(&log, "kept", Masking::Secrets, Tuning::default());
    let times: Vec<_> = copy.records("").into_iter().map(|record| record.time.unwrap()).collect();
    assert_eq!(times, ["2017-08-02T08:00:00.000000Z", "2018-03-01T08:00:00.000000Z"]);
    assert_eq!((copy.lines("kept"), copy.lines("line=5"), copy.count("logpane OR ,120")), (vec![2, 5], vec![5], 0));

    log.ask::<()>(Request::SetClock {
        file: 0,
        clock: ClockOverride { year: Some(2001), zone: None, shift: 1_500_000 },
    });
    assert_survives(&log, "kept", Tuning::default());
}

#[test]
fn several_files_keep_their_names_and_order() {
    let (a, b) = (
        "I0612 10:00:01.000000 1 a.go:1] x\nI0612 10:00:03.000000 1 a.go:1] x\n",
        "I0612 10:00:02.000000 1 b.go:1] x\n",
    );
    let log = Log::of_files(&[
        ("a.log", a.as_bytes()),
        ("left-out.log", b"I0612 10:00:02.000000 1 c.go:1] y\n"),
        ("b.log", b.as_bytes()),
    ]);
    assert_survives(&log, "x", Tuning::default());
    let (texts, shared) = share(&log, ShareSpec { form: ShareForm::Numbered, ..spec(Part::View, Masking::Secrets) });
    assert_eq!(shared.files, [(0, "a.log".into()), (2, "b.log".into())]);
    assert_eq!(
        str::from_utf8(&texts[&0]).unwrap(),
        "a.log:1  I0612 10:00:01.000000 1 a.go:1] x\nb.log:1  I0612 10:00:02.000000 1 b.go:1] x\n\
         a.log:2  I0612 10:00:03.000000 1 a.go:1] x\n"
    );
}

#[track_caller]
fn assert_masked(text: &str, message: &str) {
    let log = Log::of(text);
    let copy = reopened(&log, "", Masking::Secrets, Tuning::default());
    assert_eq!(copy.records("Bearer")[0].message, message, "{text}");
    assert_eq!(copy.lines(""), log.lines(""), "{text}");
    let shared = original(&copy);
    assert!(!(0..TOKEN.len() - 3).any(|at| shared.contains(&TOKEN[at..at + 4])), "{shared}");
}

#[test]
fn a_secret_is_masked_wherever_it_is_split() {
    let header = "I0612 10:00:00.000001       1 a.go:1]";
    let (message, masked) = (format!("Authorization: Bearer {TOKEN} sent"), "Authorization: Bearer [masked] sent");
    let journal = |message: &str| format!("{{\"__REALTIME_TIMESTAMP\":\"1709993107123456\",\"MESSAGE\":{message}}}\n");
    assert_masked(&journal(&format!("{:?}", format!("\x1b[1m{message}").as_bytes())), masked);
    for at in (1..message.len()).step_by(7) {
        let (one, other) = message.split_at(at);
        assert_masked(&format!("{header} {one}\x1b[1m{other}\n"), masked);
        let cri = "2018-06-12T10:00:00.000000001Z";
        assert_masked(
            &format!("{cri} stdout P {header} {one}\n{cri} stderr F between\n{cri} stdout F {other}\n"),
            masked,
        );
        let docker = |text: &str| format!("{{\"log\":\"{text}\",\"stream\":\"stdout\",\"time\":\"{cri}\"}}\n");
        assert_masked(&(docker(&format!("{header} {one}")) + &docker(&format!("\\u001b[1m{other}\\n"))), masked);
        let first = journal(&format!("\"{one}\",\"CONTAINER_PARTIAL_MESSAGE\":\"true\""));
        assert_masked(&(first + &journal(&format!("\"{other}\""))), masked);
    }
    for width in (62..100).step_by(9) {
        let filler = |word: &str| format!("{header} {}", [word; 14].join("-"));
        let lines = [filler("alpha"), format!("{header} {message}"), filler("gamma"), filler("delta")];
        assert_masked(&wrapped(&lines, width), masked);
    }
    let link = format!("{header} Bearer \x1b]8;;https://h.example/?token={TOKEN}\x07here\x1b]8;;\x07\n");
    assert_masked(&link, "Bearer here");
}

#[test]
fn a_secret_is_masked_behind_any_envelope_and_after_the_line_that_names_it() {
    let listings = [
        "db:\n  password: qqq qqq qqq\n  user: kept",
        "env:\n- name: DB_PASSWORD\n  value: qqq\n- name: USER\n  value: kept",
        "{\n  \"name\": \"API_TOKEN\",\n  \"value\": \"qqq\"\n},\n\"kept\"",
        "token: |\n  qqq\n  qqq\nuser: kept",
    ];
    let wrappers = ENVELOPES.iter().filter_map(|envelope| envelope.samples.first().copied());
    for wrapper in wrappers.chain(["I0612 10:00:00.000001       1 a.go:1] {}"]) {
        for listing in listings {
            let lines = ["I0612 10:00:00.000001       1 a.go:1] loaded"; 8].into_iter().chain(listing.lines());
            let log = Log::of(String::from_iter(lines.map(|line| common::enveloped(wrapper, line) + "\n")));
            for (query, form) in [("", ShareForm::Numbered), ("qqq OR kept", ShareForm::Extract)] {
                log.view(ViewSpec { query: query.into(), ..ViewSpec::default() });
                let (texts, _) = share(&log, ShareSpec { form, ..spec(Part::View, Masking::Secrets) });
                let shared = String::from_utf8_lossy(&texts[&0]);
                assert!(!shared.contains("qqq") && shared.contains("kept"), "{shared}");
            }
        }
    }
}

#[test]
fn a_token_is_masked_past_a_wrap_that_is_too_rare_to_be_recognised() {
    let line = format!("I0612 10:00:00.000001       1 a.go:1] refused Bearer {} twice", TOKEN.repeat(2));
    for (margin, at) in [("", 72), ("> ", 80), ("", 100)] {
        let log = Log::of(format!("{margin}{}\n{margin}{}\n", &line[..at], &line[at..]));
        let shared = original(&reopened(&log, "", Masking::Secrets, Tuning::default()));
        assert!(shared.ends_with(" twice\n") && !(0..28).any(|at| shared.contains(&TOKEN[at..at + 4])), "{shared}");
    }
}

#[test]
fn a_query_or_note_can_spell_a_secret_in_its_own_way() {
    let log = Log::of(r#"{"msg":"login","password":"a\u0026b.c-d1","token":"ab-12-cd-34-ef-56"}"#);
    let texts = ["tried a&b.c-d1.", r"/a&b\.c-d1/", "12-cd-34-ef OR login"].map(String::from).into();
    let (_, shared) = share(&log, ShareSpec { texts, ..spec(Part::Log, Masking::Secrets) });
    assert_eq!(shared.texts, ["tried [masked].", "/[masked]/", "[masked] OR login"]);
}

#[test]
fn a_private_key_is_masked_though_its_first_line_is_left_out() {
    let line = |text: &str| format!("I0612 10:00:00.000001       1 a.go:1] {text}\n");
    let body = (0..8).map(|_| line(&TOKEN.repeat(2))).collect::<String>();
    let text = line("-----BEGIN RSA PRIVATE KEY-----") + &body + &line("-----END RSA PRIVATE KEY-----");
    for tuning in [SMALL_BLOCKS, Tuning::default()] {
        let log = Log::tuned(&[("test.log", text.as_bytes())], tuning, MemoryHost::default());
        for number in 2..10 {
            let place = Place { file: 0, line: number };
            let (texts, shared) = share(&log, spec(Part::Between(place, place), Masking::Secrets));
            assert!(texts[&0].ends_with(b"] [masked]\n"), "line {number}");
            assert_eq!(shared.masked[0].count, 1);
        }
    }
}

#[test]
fn a_secret_is_masked_in_any_part_as_it_is_in_the_whole() {
    let values = |indent: &str, count| format!("{indent}{}\n", TOKEN.repeat(2)).repeat(count);
    let listings = [
        format!("token: |\n{}user: kept\n", values("  ", 40)),
        format!("-----BEGIN PRIVATE KEY-----\n{}-----END PRIVATE KEY-----\n", values("", 50)),
        format!("\"name\": \"API_TOKEN\",\n\n\n\n\n\"value\": \"{TOKEN}\"\n"),
    ];
    let text = listings.map(|listing| "all is well\n".repeat(130) + &listing).concat();
    let text = String::from_iter(text.lines().map(|line| format!("I0612 10:00:00.000001       1 a.go:1] {line}\n")));
    for tuning in [SMALL_BLOCKS, Tuning { block: 3000, ..SMALL_BLOCKS }, Tuning::default()] {
        let log = Log::tuned(&[("test.log", text.as_bytes())], tuning, MemoryHost::default());
        let secret = log.lines(TOKEN);
        for (nth, line) in secret.iter().enumerate().filter(|(nth, _)| nth % 13 == 0) {
            let query = format!("line={line} OR line={}", secret[nth / 2]);
            let shared = original(&reopened(&log, &query, Masking::Secrets, Tuning::default()));
            assert!(shared.contains("[masked]") && !shared.contains(TOKEN), "{query}: {shared}");
        }
    }
}

#[test]
fn a_record_that_is_too_large_to_mask_is_refused_and_can_be_left_out() {
    let log = Log::of(format!(
        "I0612 10:00:00.000001 1 a.go:1] {} token: |\nI0612 10:00:00.000002 1 a.go:1]   {TOKEN}\n",
        "x".repeat(16 << 20)
    ));
    let refusal = log.try_ask::<SharePage>(Request::Share { spec: spec(Part::Log, Masking::Secrets), skip: 0 });
    assert!(refusal.unwrap_err().message.contains("line 1 is over the limit of 16 MiB"));
    assert!(original(&reopened(&log, "line=2", Masking::Secrets, Tuning::default())).ends_with(" [masked]\n"));
}

#[test]
fn the_query_and_notes_are_masked_and_notes_on_other_records_stay_behind() {
    let log = Log::of(format!(
        "Jun 12 10:00:00 node-a app[1]: token={TOKEN} from 10.1.2.3\nJun 12 10:00:01 node-b app[1]: other\n"
    ));
    log.view(ViewSpec { query: "token".into(), ..ViewSpec::default() });
    let note = |line, text: &str| Note { place: Place { file: 0, line }, text: text.into() };
    let texts = vec![TOKEN.to_lowercase(), format!("{} host=node-a", &TOKEN[3..15]), "password=hunter2x".into()];
    let notes = vec![note(1, &format!("10.1.2.3 used {TOKEN}")), note(2, "private")];
    let (files, shared) = share(&log, ShareSpec { texts, notes, ..spec(Part::View, Masking::StandIns) });
    assert_eq!(shared.texts, ["[masked]", "[masked] host=host-1.example", "password=[masked]"]);
    assert_eq!(shared.notes, [note(1, "198.18.0.1 used [masked]")]);
    assert_eq!(
        str::from_utf8(&files[&0]).unwrap(),
        "#logpane extract 1\n*19886,0 Jun 12 10:00:00 host-1.example app[1]: token=[masked] from 198.18.0.1\n"
    );
}

#[test]
fn too_much_is_refused_at_once() {
    let spec = ShareSpec { limit: 10, ..spec(Part::Log, Masking::Secrets) };
    assert_eq!(
        Log::of("a line of some length\n").ask::<SharePage>(Request::Share { spec, skip: 0 }),
        SharePage::TooLarge
    );
}

#[test]
fn a_damaged_extract_still_opens() {
    let log = Log::of(
        "#logpane extract 1 x\n#4294967295\n*99999999999,9 I0612 10:00:00.000001 1 a.go:1] a\nuntagged\n*-9,1,-1 b\n#",
    );
    assert_eq!(original(&log), "I0612 10:00:00.000001 1 a.go:1] a\nuntagged\nb\n#");
    assert_eq!(Log::of("#logpane extract 1\n").count(""), 1);
}

#[test]
fn a_file_is_known_again_when_renamed_or_grown_but_not_when_it_differs() {
    for lines in [1, 20_000] {
        let text: String = (0..lines).map(|line| format!("I0612 10:00:00.000001 1 a.go:1] {line}\n")).collect();
        let known: Fingerprint = Log::of(&text).ask(Request::Fingerprint(0));
        let (grown, changed) = (format!("{text}more\n"), format!("{}!\n", &text[..text.len() - 2]));
        let log = Log::of_files(&[
            ("test.log", changed.as_bytes()),
            ("new.log", text.as_bytes()),
            ("grown.log", grown.as_bytes()),
        ]);
        assert_eq!(log.ask::<Vec<(FileId, u32)>>(Request::Recognise(vec![known])), [(1, 0), (2, 0)]);
    }
}
