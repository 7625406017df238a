//! The lines around each container's log in `kubectl cluster-info dump`.

use super::{DUMP_ROW, Format, Header, TEXT, sample};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::{Context, Parsed, Record};

pub const DUMP: Format = Format {
    name: "dump",
    first_bytes: &[b"="],
    read,
    samples: &[sample(
        "==== START logs for container app of pod depot/picker-0 ====",
        Level::None,
        "==== START logs for container app of pod depot/picker-0 ====",
    )],
    ..TEXT
};

/// Fields that hold for all records from one line on, until the next section.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Section {
    /// Counted from 0.
    pub line: u32,
    pub fields: Vec<(String, String)>,
}

impl Section {
    /// The section that `record` opens, if it is a START or an END line.
    #[inline]
    pub fn opened_by<'a>(record: &Record<'a>, parsed: &Parsed<'a>) -> Option<Self> {
        (usize::from(record.format) == DUMP_ROW).then(|| {
            let mut fields = Vec::new();
            if record.header.message.starts_with(b"==== START") {
                parsed.read_fields(record, &mut fields);
            }
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            Self {
                line: record.first_line(),
                fields: fields.iter().map(|field| (text(field.name), text(field.value))).collect(),
            }
        })
    }

    /// Those of the sorted `sections` from the one that holds `line` on.
    pub fn from_line(sections: &[Self], line: u32) -> &[Self] {
        &sections[sections.partition_point(|section| section.line <= line).saturating_sub(1)..]
    }
}

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut cursor = Cursor(line.strip_suffix(b" ====")?);
    (cursor.skip(b"==== START") || cursor.skip(b"==== END")).then_some(())?;
    cursor.expect(b" logs for container ")?;
    context.common("container", cursor.until_text(b" of pod ")?);
    context.common("namespace", cursor.until(b'/')?);
    context.common("pod", cursor.0);
    Some(Header { message: line, ..Header::default() })
}
