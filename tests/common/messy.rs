//! Seeded logs that mix every layer and every kind of damage.

use fastrand::Rng;
use logpane::parse::format::FORMATS;

pub const WORDS: [&str; 10] = ["bin", "Shelf", "refused", "größe", "在庫", "a=1", "10.0.0.7:80", "\"q\"", "500", "(x)"];

pub fn messy_log(random: &mut Rng, entries: usize) -> Vec<u8> {
    let mut log = String::new();
    let usual = envelope(random, 0);
    let interleaves = random.bool();
    let mut held_back: Vec<String> = Vec::new();
    for second in 0..entries {
        let envelope = if random.u8(..4) == 0 { envelope(random, second) } else { usual.clone() };
        let mut lines: Vec<String> =
            entry(random, second).lines().flat_map(|line| enveloped(random, &envelope, line)).collect();
        if interleaves && random.u8(..5) == 0 {
            let later = lines.split_off(random.usize(..=lines.len()));
            lines.extend(std::mem::replace(&mut held_back, later));
        }
        log.extend(lines.into_iter().map(|line| line + if random.u8(..40) == 0 { "\r\n" } else { "\n" }));
    }
    if let Some(width) = (random.u8(..5) == 0).then(|| random.usize(70..110)) {
        let wrap = |line: &str| {
            line.chars().collect::<Vec<_>>().chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n") + "\n"
        };
        log = log.lines().map(wrap).collect();
    }
    let mut bytes = log.into_bytes();
    for _ in 0..random.usize(..3) {
        let at = random.usize(..bytes.len());
        bytes[at] = random.choice([0, 0x1b, 0xff, b'\n', b'"']).unwrap();
    }
    bytes.truncate(bytes.len() - random.usize(..2));
    bytes
}

fn envelope(random: &mut Rng, second: usize) -> String {
    let (minute, second) = (second / 60 % 60, second % 60);
    match random.u8(..12) {
        0 => format!("2024-03-09T14:{minute:02}:{second:02}.5Z {} F ", random.choice(["stdout", "stderr"]).unwrap()),
        1 => format!("2024-03-09T14:{minute:02}:{second:02}.5Z "),
        2 => format!("Mar 09 14:{minute:02}:{second:02} node-{} shelfd[7]: ", random.u8(..3)),
        3 => random.choice(["> ", ">", "    "]).unwrap().to_owned(),
        4 => format!("[pod/picker-{}/app] ", random.u8(..2)),
        5 => format!("picker-{}  | ", random.u8(..2)),
        6 => format!("<134>1 2024-03-09T14:{minute:02}:{second:02}Z node-a shelfd {} - - ", random.u8(..2)),
        7 => random.choice(["pods/a.log:7:", "2024-03-09 14:05:07.123\t", "10.5.0.2: "]).unwrap().to_owned(),
        _ => String::new(),
    }
}

fn enveloped(random: &mut Rng, envelope: &str, line: &str) -> Vec<String> {
    match envelope.strip_suffix("F ").filter(|_| random.u8(..4) == 0) {
        Some(start) => {
            let (first, rest) = line.split_at(line.floor_char_boundary(random.usize(..=line.len())));
            vec![format!("{start}P {first}"), format!("{envelope}{rest}")]
        }
        None => vec![format!("{envelope}{line}")],
    }
}

fn entry(random: &mut Rng, second: usize) -> String {
    let text = (0..random.usize(1..12)).map(|_| random.choice(WORDS).unwrap()).collect::<Vec<_>>().join(" ");
    let level = random.choice(['I', 'I', 'I', 'W', 'E']).unwrap();
    let header =
        format!("{level}0309 14:{:02}:{:02}.000000    7 shelf.go:{}]", second / 60 % 60, second % 60, random.u8(..4));
    let frames = "depot.Fill(0xc000)\n\t/src/bin.go:52 +0x1d\n".repeat(random.usize(1..20));
    match random.u8(..22) {
        0 => format!("{header} {text}\ngoroutine 1 [running]:\n{frames}\ngoroutine 2 [select]:\n{frames}"),
        1 => format!("panic: {text}\n\ngoroutine 1 [running]:\n{frames}"),
        2 => format!("{header} \"Sync\" err=<\n\t{text}\n\t{header} inner\n > tries={}", random.u8(..5)),
        3 => format!(
            "{header} GET /bins/{}: ({}ms) {} [[pick/1] 10.0.0.7:80]",
            random.u8(..3),
            random.u32(..3000),
            random.choice([200, 500]).unwrap()
        ),
        4 => format!("{header} {text}\nAnd then it said {text}"),
        5 => format!("{header} \x1b[31m{text}\x1b[0mred"),
        6 => format!("2024/03/09 14:05:07 main.go:9: {text}"),
        7 => random.choice(["\n", "$ ls", "  indented", "Some page text", "\n\n\n\n\n"]).unwrap().to_owned(),
        8 if random.bool() => format!(
            "==== {} logs for container app of pod depot/p-{} ====",
            random.choice(["START", "END"]).unwrap(),
            random.u8(..3)
        ),
        8 if random.bool() => format!("{header} {text}").replace("  ", "\u{a0} "),
        8 if random.bool() => format!("{header} listing:\n  {text}\n\n  {text}"),
        8 => text,
        9 => format!("{header} \"Moved\" tries={} to=\"say \\\"bin\\\"\" on=\"2024-03-09\"", random.u8(..5)),
        10..16 => application_entry(random, second, &text.replace('"', "")),
        _ => format!("{header} {text}"),
    }
}

/// What programs other than Kubernetes write. Several processes take turns.
fn application_entry(random: &mut Rng, second: usize, text: &str) -> String {
    const JAVA: &str = "com.depot.BinError: jam\n\tat com.depot.Shelf.fill(Shelf.java:52)\n\t... 3 more";
    const PYTHON: &str = "Traceback (most recent call last):\n  File \"shelf.py\", line 5, in fill\nKeyError: 7\n\n\
        During handling of the above exception, another exception occurred:\n\nTraceback (most recent call last):";
    let time = format!("2024-03-09 14:{:02}:{:02}.000", second / 60 % 60, second % 60);
    let (level, pid) = (random.choice(["INFO", "ERROR"]).unwrap(), random.u8(..3));
    let stack = random.choice([JAVA, PYTHON]).unwrap();
    let repeated = |header: String| stack.lines().map(|line| format!("{header} {line}\n")).collect();
    match random.u8(..15) {
        14 => {
            format!("Mar 09, 2024 2:05:07 PM com.depot.Shelf fill\n{}{text}", random.choice(["SEVERE: ", ""]).unwrap())
        }
        12 | 13 => {
            let keys = [format!(r#""ts": "{time}""#), format!(r#""level": "{level}""#), format!(r#""msg": "{text}""#)];
            let keys = keys[random.usize(..3)..].join(",\n  ");
            let object = format!("{{\n  {keys},\n  \"bins\": [\n    {{\n      \"tries\": {pid}\n    }}\n  ]\n}}");
            if random.bool() { object } else { format!("[\n{object},\n{object}").replace('\n', "\n  ") + "\n]" }
        }
        0 => format!(
            r#"{{"level":"{level}","ts":"{time}","msg":"{text}.","tries":{pid},"stack":"at a.B.c(B.java:1)\n."}}"#
        ),
        1 => format!("time=\"{time}\" level={level} msg=\"{text}.\" tries={pid}"),
        2 => format!("{time}\t{level}\tshelf\t{text}\t{{\"tries\": {pid}}}\ndepot.Fill\n\t/src/bin.go:52"),
        3 => format!("{time} {level} [main] c.d.Shelf - {text}\n{}{stack}", random.choice(["", "\n"]).unwrap()),
        4 => repeated(format!("{time} {pid} ERROR depot.shelf")),
        5 => repeated(format!("[{time}] {level}")),
        6 | 7 => format!("{time} UTC [{pid}] {}:  {text}", random.choice(["ERROR", "LOG", "DETAIL"]).unwrap()),
        8 => stack.to_owned(),
        9 => format!("{}: {text}", random.choice(["error", "WARNING"]).unwrap()),
        _ => {
            let format = random.choice(&FORMATS[1..]).unwrap();
            // Searches also look in a message that had to be decoded or composed.
            let as_written = format.samples.iter().filter(|sample| sample.line.ends_with(sample.message));
            random.choice(as_written.collect::<Vec<_>>()).map_or(text, |sample| sample.line).to_owned()
        }
    }
}
