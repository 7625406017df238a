//! capnslog, from etcd before 3.5 and from Rook: `2019-03-09 14:05:07.123456 W | etcdserver: text`.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{Fatal, Warn};
use crate::parse::cursor::Cursor;
use crate::parse::table::DIGITS;
use crate::parse::{Context, level, stamp};

pub const CAPNSLOG: Format = Format {
    name: "capnslog",
    first_bytes: &[DIGITS],
    read,
    free_lines: true,
    samples: &[
        sample("2024-03-09 14:05:07.123456 W | etcdserver: took too long (212ms)", Warn, "took too long (212ms)"),
        sample("2024-03-09 14:05:07.123456 C | cannot start", Fatal, "cannot start"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let [b' ', letter, b' ', b'|', b' ', message @ ..] = line.get(26..)? else { return None };
    let (stamp, level) = (stamp::whole_date_time(&line[..26])?, level::from_letter(*letter)?);
    let mut cursor = Cursor(message);
    let package = cursor.word().and_then(|word| word.strip_suffix(b":")).filter(|_| cursor.skip(b" "));
    let (caller, message) = package.map_or((&b""[..], message), |package| (package, cursor.0));
    Some(Header { stamp: Some(stamp), level, caller, message, ..Header::default() })
}
