//! Any bytes are read into records that hold each line once, and that a cut does not change.
#![no_main]

use bumpalo::Bump;
use logpane::parse::{Ending, Grammar, Parsed, ansi, dates, read};

fn first_lines(parsed: &Parsed, from: u32) -> Vec<u32> {
    parsed.records.iter().map(|record| from + record.first_line()).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (grammar, arena) = (Grammar::default().fitted_to(bytes), Bump::new());
    let whole = read(bytes, Ending::File, &grammar, &arena);
    let mut lines = Vec::new();
    for record in &whole.records {
        lines.extend(whole.line_ranges(record).into_iter().flat_map(|(from, to)| from..=to));
        whole.read_fields(record, &mut Vec::new());
        whole.row_text(record, 2000);
        whole.colours(whole.first_line(record));
        whole.original(record).for_each(|(_, line)| drop(ansi::render(line)));
        logpane::classify::shape::text(record.header.message);
        dates::find_dates(whole.text(record), record.header.stamp);
        record.header.stamp.map(|stamp| stamp.wall());
    }
    lines.sort_unstable();
    assert!(lines.into_iter().eq(0..bytes.split_inclusive(|&byte| byte == b'\n').count() as u32));

    if let Some(cut) = read(bytes, Ending::More, &grammar, &arena).cuts().filter(|cut| cut.records > 0).last() {
        let before = read(&bytes[..cut.offset], Ending::Cut, &grammar, &arena);
        let after = read(&bytes[cut.offset..], Ending::File, &grammar, &arena);
        assert_eq!([first_lines(&before, 0), first_lines(&after, cut.lines)].concat(), first_lines(&whole, 0));
    }
});
