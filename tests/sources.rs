//! Compressed files and archives, all made here.

use std::io::{Cursor, Write};

use logpane::api::{Input, Warning, WarningKind};
use logpane::source::{Limits, Sink, is_packed, unpack};
use zip::CompressionMethod::{Bzip2, Deflated, Stored};
use zip::write::SimpleFileOptions;

type Compress = fn(&[u8]) -> Vec<u8>;
type Archive = fn(&[(&str, &[u8])]) -> Vec<u8>;

const COMPRESSIONS: [(&str, Compress); 4] = [("gzip", gzip), ("zstd", zstd), ("xz", xz), ("bzip2", bzip2)];
const ARCHIVES: [(&str, Archive); 7] = [
    ("tar", tar),
    ("tar.gz", |files| gzip(&tar(files))),
    ("zip", |files| zip(files, options(Deflated))),
    ("bzip2 zip", |files| zip(files, options(Bzip2))),
    ("streamed zip", |files| streamed_zip(files, options(Deflated))),
    ("streamed, stored zip", |files| streamed_zip(files, options(Stored))),
    ("streamed zip64", |files| streamed_zip(files, options(Deflated).large_file(true))),
];
const OPENED_AT: i64 = 1_700_000_000_000_000;
const ARCHIVED_AT: u64 = 1_600_000_000;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(if name.ends_with('/') { tar::EntryType::Directory } else { tar::EntryType::Regular });
        header.set_size(bytes.len() as u64);
        header.set_mtime(ARCHIVED_AT);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

fn options(method: zip::CompressionMethod) -> SimpleFileOptions {
    let time = zip::DateTime::from_date_and_time(2020, 9, 13, 12, 26, 40).unwrap();
    SimpleFileOptions::default().compression_method(method).last_modified_time(time)
}

fn zip(files: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    fill_zip(zip::ZipWriter::new(Cursor::new(Vec::new())), files, options).into_inner()
}

/// Sizes follow the data, as Go and Java write them.
fn streamed_zip(files: &[(&str, &[u8])], options: SimpleFileOptions) -> Vec<u8> {
    fill_zip(zip::ZipWriter::new_stream(Vec::new()), files, options).into_inner()
}

fn fill_zip<W: Write + std::io::Seek>(
    mut zip: zip::ZipWriter<W>,
    files: &[(&str, &[u8])],
    options: SimpleFileOptions,
) -> W {
    for (name, bytes) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap()
}

fn log(seed: u64, lines: usize) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..lines)
        .flat_map(|line| format!("I0309 14:05:07 shelf.go:{line}] bin {:x}\n", rng.u64(..)).into_bytes())
        .collect()
}

struct Memory {
    bytes: Vec<u8>,
    room: usize,
}

impl Sink for Memory {
    fn append(&mut self, part: &[u8]) -> bool {
        self.bytes.extend(part.iter().take(self.room - self.bytes.len()));
        self.bytes.len() < self.room
    }

    fn kept(&mut self) -> u64 {
        self.bytes.len() as u64
    }
}

struct Opened {
    names: Vec<String>,
    texts: Vec<Vec<u8>>,
    modified: Vec<i64>,
    warnings: Vec<Warning>,
}

impl Opened {
    #[track_caller]
    fn only_warning(&self, kind: WarningKind) -> &str {
        assert_eq!(self.warnings.iter().map(|warning| warning.kind).collect::<Vec<_>>(), [kind], "{:?}", self.warnings);
        &self.warnings[0].message
    }
}

fn open(bytes: &[u8]) -> Opened {
    open_within(bytes, Limits::STATED, usize::MAX)
}

fn open_within(mut bytes: &[u8], limits: Limits, room: usize) -> Opened {
    let input = Input { name: "in".into(), blob: 0, size: bytes.len() as u64, modified: OPENED_AT };
    let mut sink = Memory { bytes: Vec::new(), room };
    let contents = unpack(&input, &mut bytes, &mut sink, limits);
    let files = || contents.files.iter();
    Opened {
        names: files().map(|file| file.name.clone()).collect(),
        texts: files().map(|file| sink.bytes[file.range.start as usize..file.range.end as usize].to_vec()).collect(),
        modified: files().map(|file| file.modified).collect(),
        warnings: contents.warnings,
    }
}

#[test]
fn text_is_not_taken_for_an_archive() {
    let mustard = format!("{}mustard", " ".repeat(256));
    for text in ["", "BZh9 is a shelf", "PK is a key", "\u{feff}marked", &mustard] {
        assert!(!is_packed(text.as_bytes()), "{text}");
    }
}

#[test]
fn every_stream_of_a_compressed_file_is_read() {
    let (first, second) = (log(1, 300), log(2, 5));
    for (name, compress) in COMPRESSIONS {
        let packed = [compress(&first), compress(b""), compress(&second)].concat();
        let opened = open(&packed);
        assert!(is_packed(&packed), "{name}");
        assert_eq!((opened.names, opened.warnings), (vec!["in".to_owned()], vec![]), "{name}");
        assert!(opened.texts == [[&first[..], &second].concat()], "{name}");
    }
}

#[test]
fn padding_and_skippable_frames_are_no_damage() {
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0hi".to_vec();
    for packed in [[gzip(b"a\n"), vec![0; 700], gzip(b"b\n")], [skippable.clone(), zstd(b"a\nb\n"), skippable]] {
        let opened = open(&packed.concat());
        assert_eq!((opened.texts, opened.warnings), (vec![b"a\nb\n".to_vec()], vec![]));
    }
}

#[test]
fn archives_give_their_files_with_paths_and_times() {
    let (text, long_name) = (log(3, 2000), format!("{}/0.log", "pod".repeat(60)));
    for (name, archive) in ARCHIVES {
        let opened =
            open(&archive(&[("logs/", b""), ("logs/a.log", &text), ("empty", b""), (&long_name, b"PK\x07\x08\n")]));
        assert_eq!(opened.warnings, [], "{name}");
        assert_eq!(opened.names, ["in/logs/a.log", "in/empty", &format!("in/{long_name}")], "{name}");
        assert!(opened.texts == [&text[..], b"", b"PK\x07\x08\n"], "{name}");
        assert_eq!(opened.modified, [ARCHIVED_AT as i64 * 1_000_000; 3], "{name}");
    }
}

#[test]
fn any_archive_nests_in_any_other() {
    for (outer_name, outer) in ARCHIVES {
        for (inner_name, inner) in ARCHIVES {
            let nested = inner(&[("a.log.zst", &zstd(b"one\n")), ("b.log", b"two\n")]);
            let opened = open(&outer(&[("node", &nested), ("c.log", b"three\n")]));
            assert_eq!(opened.warnings, [], "{inner_name} in {outer_name}");
            assert_eq!(opened.names, ["in/node/a.log.zst", "in/node/b.log", "in/c.log"]);
            assert_eq!(opened.texts.concat(), b"one\ntwo\nthree\n");
        }
    }
}

#[test]
fn joined_tar_archives_are_all_read() {
    let opened = open(&[tar(&[("a", b"1\n")]), tar(&[("b", b"2\n")])].concat());
    assert_eq!((opened.names, opened.warnings), (vec!["in/a".to_owned(), "in/b".to_owned()], vec![]));
}

#[test]
fn an_empty_archive_is_an_empty_file() {
    let opened = open(&zip(&[], options(Stored)));
    assert_eq!((opened.texts, opened.modified, opened.warnings), (vec![vec![]], vec![OPENED_AT], vec![]));
}

#[test]
fn utf16_becomes_utf8() {
    let text = "é📦 x\r\n".repeat(9000);
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
        for opened in [open(&encoded), open(&gzip(&encoded))] {
            assert!(opened.texts == [text.as_bytes()] && opened.warnings.is_empty());
        }
        let cut = open(&encoded[..7]);
        assert_eq!(cut.texts, ["é\u{fffd}".as_bytes()]);
        cut.only_warning(WarningKind::Truncated);
    }
}

#[test]
fn a_cut_compressed_file_keeps_its_start() {
    let text = log(4, 16_000);
    for (name, compress) in COMPRESSIONS {
        let packed = compress(&text);
        let opened = open(&packed[..packed.len() * 9 / 10]);
        let kept = &opened.texts[0];
        assert!(text.starts_with(kept) && kept.len() > text.len() * 2 / 3, "{name} kept {}", kept.len());
        let expected = format!("The file ends early, after {} bytes of text. What came before was kept.", kept.len());
        assert_eq!(opened.only_warning(WarningKind::Truncated), expected, "{name}");
    }
}

#[test]
fn a_cut_archive_names_the_member_that_ended_early() {
    let text = log(5, 3000);
    for (name, archive) in ARCHIVES {
        let packed = archive(&[("a.log", b"whole\n"), ("b.log", &text), ("c.log", b"lost\n")]);
        let opened = open(&packed[..packed.len() / 2]);
        assert_eq!(opened.names, ["in/a.log", "in/b.log"], "{name}");
        assert!(opened.texts[0] == b"whole\n" && text.starts_with(&opened.texts[1]), "{name}");
        assert!(opened.only_warning(WarningKind::Truncated).contains("ends early"), "{name}");
        assert_eq!(opened.warnings[0].file, "in/b.log", "{name}");
    }
}

#[test]
fn a_tar_cut_between_members_says_after_which() {
    let opened = open(&tar(&[("a.log", b"1\n"), ("b.log", b"2\n")])[..1024]);
    assert_eq!(
        opened.only_warning(WarningKind::Truncated),
        "The file ends early, after in/a.log. What came before was kept."
    );
}

#[test]
fn a_damaged_member_keeps_its_text_and_spares_the_next() {
    let mut damaged = gzip(b"kept\n");
    let checksum = damaged.len() - 8;
    damaged[checksum] ^= 1;
    for (name, archive) in ARCHIVES {
        let opened = open(&archive(&[("a.gz", &damaged), ("b.log", b"next\n")]));
        assert_eq!(opened.texts, [b"kept\n", b"next\n"], "{name}");
        assert!(opened.only_warning(WarningKind::Truncated).contains("is damaged after 5 bytes"), "{name}");
        assert_eq!(opened.warnings[0].file, "in/a.gz", "{name}");
    }
}

#[test]
fn a_changed_byte_in_a_zip_is_noticed() {
    for build in [zip, streamed_zip] {
        let mut packed = build(&[("a.log", b"original\n")], options(Stored));
        let at = packed.windows(8).position(|bytes| bytes == b"original").unwrap();
        packed[at] = b'O';
        assert!(open(&packed).only_warning(WarningKind::Truncated).contains("wrong checksum"));
    }
}

#[test]
fn an_encrypted_member_is_named_and_passed_over() {
    let mut packed = zip(&[("secret.log", b"?"), ("b.log", b"next\n")], options(Stored));
    packed[6] |= 1;
    let opened = open(&packed);
    assert_eq!(opened.only_warning(WarningKind::Limit), "The file was not read: it is encrypted.");
    assert_eq!(opened.warnings[0].file, "in/secret.log");
    assert_eq!(opened.names, ["in/b.log"]);
}

#[test]
fn no_cut_loses_text_in_silence_and_no_damage_panics() {
    let (mut rng, text) = (fastrand::Rng::with_seed(6), log(6, 60));
    let compressed = COMPRESSIONS.map(|(name, compress)| (name, compress(&text)));
    let archives = ARCHIVES.map(|(name, archive)| (name, archive(&[("a", &text[..700]), ("b", &text[700..])])));
    for (name, packed) in compressed.into_iter().chain(archives) {
        for _ in 0..150 {
            let cut = &packed[..rng.usize(..packed.len())];
            let (opened, place) = (open(cut), format!("{name} cut at {}", cut.len()));
            let kept = opened.texts.concat();
            assert!(!is_packed(cut) || kept == text || opened.warnings.len() == 1, "{place}: {:?}", opened.warnings);

            let mut damaged = packed.clone();
            damaged[rng.usize(..packed.len())] = rng.u8(..);
            assert!(!open(&damaged).names.is_empty());
        }
    }
}

#[test]
fn each_limit_is_named_and_keeps_what_was_read() {
    let bomb = gzip(&gzip(&vec![b'\n'; 4 << 20]));
    let small = Limits { bytes_at_any_expansion: 1 << 20, expansion: 100, ..Limits::STATED };
    let many = tar(&[("a", b"1\n"), ("b", b"2\n"), ("c", b"3\n")]);
    let cases = [
        (open_within(&bomb, small, usize::MAX), "limit of 100 times its size"),
        (open_within(&bomb, Limits { bytes: 1 << 20, ..Limits::STATED }, usize::MAX), "limit of 1 MiB"),
        (open_within(&bomb, Limits { layers: 1, ..Limits::STATED }, usize::MAX), "limit of 1 layers"),
        (
            open_within(&many, Limits { members: 2, ..Limits::STATED }, usize::MAX),
            "2 members. Reading stopped at byte 2 of in/b",
        ),
        (open_within(&many, Limits::STATED, 3), "no more room for unpacked text. Reading stopped at byte 1 of in/b"),
    ];
    for (opened, expected) in cases {
        assert!(opened.only_warning(WarningKind::Limit).contains(expected), "{:?}", opened.warnings);
        assert!((1..2 << 20).contains(&opened.texts.concat().len()), "{expected}");
    }
}
