//! The markers of GitHub Actions. The stamp before them is an envelope.

use super::{Format, Header, TEXT, sample};
use crate::api::Level::{self, Error};
use crate::parse::cursor::Cursor;
use crate::parse::{Context, level};

pub const GITHUB: Format = Format {
    name: "github",
    first_bytes: &[b"#"],
    read,
    samples: &[
        sample("##[error]Process completed with exit code 1.", Error, "Process completed with exit code 1."),
        sample("##[group]Run make", Level::None, "##[group]Run make"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], _: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line);
    cursor.expect(b"##[")?;
    let marker = cursor.some(|byte| byte.is_ascii_lowercase()).filter(|_| cursor.skip(b"]"))?;
    let (level, message) = level::from_word(marker).map_or((Level::None, line), |level| (level, cursor.0));
    Some(Header { level, message, ..Header::default() })
}
