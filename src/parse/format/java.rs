//! Logback, Log4j and Spring Boot: a time, a level and threads in any order, then the logger, a mark and the message.

use super::{Claim, Format, Header, TEXT, sample};
use crate::api::Level::{self, Error, Info, Warn};
use crate::parse::Context;
use crate::parse::cursor::Cursor;
use crate::parse::prelude::{Column, Prelude, column};
use crate::parse::table::DIGITS;

pub const JAVA: Format = Format {
    name: "java",
    first_bytes: &[DIGITS, b"[TDIWEF", b"AJMNOS"],
    read,
    free_lines: true,
    samples: &[
        sample("14:05:07.123 [main] WARN com.depot.Shelf -- bin low", Warn, "bin low"),
        sample(
            "2024-03-09T15:05:07.123+01:00  WARN 77 --- [depot] [           main] c.d.Shelf    : bin low",
            Warn,
            "bin low",
        ),
        sample("2024-03-09 14:05:07,123 ERROR [pool-1-thread-2] c.d.Shelf - jam", Error, "jam"),
        sample("INFO  [Bin worker - 3] 2024-03-09 14:05:07,123  Shelf.java:93 - ready", Info, "ready"),
        sample("Mar 09, 2024 2:05:07 PM SEVERE com.depot.Shelf - jam", Error, "jam"),
    ],
    ..TEXT
};

fn read<'a>(line: &'a [u8], context: &mut Context<'a>) -> Option<Header<'a>> {
    let mut prelude = Prelude::of(line, false).filter(|prelude| prelude.level != Level::None)?;
    let mut cursor = Cursor(prelude.rest);
    if let Some(pid) = cursor.number() {
        prelude.pid = cursor.expect(b" --- ").map(|()| pid)?;
    }
    let logger = loop {
        let column = column(&mut cursor)?;
        cursor.spaces()?;
        match column {
            Column::Bracketed(thread) => prelude.thread = thread,
            Column::Word(logger) => break logger,
        }
    };
    let names_class = logger.split(|&byte| byte == b'.').any(|part| part.first().is_some_and(u8::is_ascii_uppercase));
    let is_logger = if prelude.thread.is_empty() {
        names_class && logger.contains(&b'.')
    } else {
        names_class || logger.contains(&b'.')
    };
    (is_logger && (cursor.skip(b"--") || cursor.skip(b"-") || cursor.skip(b":"))).then_some(())?;
    (cursor.skip(b" ") || cursor.0.is_empty()).then_some(())?;
    prelude.add_fields(context);
    context.common("logger", logger);
    let Prelude { stamp, level, .. } = prelude;
    Some(Header { stamp, level, caller: logger, message: cursor.0, claim: Claim::Repeatable, ..Header::default() })
}
