//! Makes a header and the shared fields from the keys of a JSON or logfmt line.

mod batch;
mod conventions;
mod request;

pub use batch::{as_batch, entries};
use conventions::{Hint, ROLES, Role, meaning};

use super::cursor::Cursor;
use super::format::Header;
use super::json::{self, Members, bare, decode};
use super::stamp::Stamp;
use super::value::parse_number;
use super::{Context, level, spelling};
use crate::api::{Level, Micros};
use crate::time::SECOND;

/// The value that a line has for each role, as written.
#[derive(Default)]
pub struct Keys<'a> {
    values: [&'a [u8]; ROLES],
    ranks: [u8; ROLES],
    hints: [Hint; ROLES],
    /// The roles whose values the header shows, as bits.
    shown: u32,
}

/// [`meaning`] for the rarer places, which then share one copy of its code.
#[inline(never)]
fn look_up(key: &[u8]) -> Option<(Role, u8, Hint)> {
    meaning(key)
}

impl<'a> Keys<'a> {
    #[inline(always)]
    pub fn note(&mut self, key: &[u8], value: &'a [u8]) {
        self.note_as(meaning(key), key, value);
    }

    #[inline(always)]
    fn note_as(&mut self, meaning: Option<(Role, u8, Hint)>, key: &[u8], value: &'a [u8]) {
        let Some((role, rank, hint)) = meaning else { return };
        if let [b'{', b'"' | b' ', ..] = value {
            return self.note_nested(key, value);
        }
        let at = role as usize;
        if self.ranks.get(at).is_some_and(|known| rank > *known) && !matches!(value, b"null" | b"\"0\"") {
            (self.values[at], self.ranks[at], self.hints[at]) = (value, rank, hint);
        }
    }

    #[inline(never)]
    fn note_nested(&mut self, parent: &[u8], object: &'a [u8]) {
        let mut name = [b'.'; 64];
        name[..parent.len()].copy_from_slice(parent);
        for (key, value) in Members::of(object) {
            let end = parent.len() + 1 + key.len();
            if let Some(room) = name.get_mut(parent.len() + 1..end) {
                room.copy_from_slice(key);
                self.note_as(look_up(&name[..end]), &name[..end], value);
            }
        }
    }

    #[inline(always)]
    fn raw(&self, role: Role) -> &'a [u8] {
        self.values[role as usize]
    }

    #[inline(always)]
    fn has(&self, role: Role) -> bool {
        self.ranks[role as usize] > 0
    }

    #[inline(always)]
    fn hint(&self, role: Role) -> Hint {
        self.hints[role as usize]
    }

    /// The role's text, for the header.
    #[inline(always)]
    fn show(&mut self, role: Role, context: &mut Context<'a>) -> &'a [u8] {
        self.shown |= 1 << role as u32;
        decode(self.raw(role), context)
    }

    /// What went wrong, for rules to see: the error, or else a server's failing status.
    #[inline(always)]
    pub fn error(&self, context: &mut Context<'a>) -> &'a [u8] {
        match decode(self.raw(Role::Error), context) {
            b"" => Some(bare(self.raw(Role::Status))).filter(|status| status.starts_with(b"5")).unwrap_or_default(),
            error => error,
        }
    }

    /// The message is all of `line` where no key gives one, or where the line is damaged.
    #[inline(always)]
    pub fn header(&mut self, line: &'a [u8], is_whole: bool, context: &mut Context<'a>) -> Header<'a> {
        let mut stamp = spelling::whole_stamp(bare(self.raw(Role::Time)));
        if self.has(Role::Nanoseconds) {
            stamp = stamp.map(|stamp| self.with_nanoseconds(stamp));
        }
        self.shown |= u32::from(stamp.is_some()) << Role::Time as u32;
        let mut header = Header { stamp, level: self.level(), message: line, ..Header::default() };
        if !is_whole {
            return header;
        }
        // Traefik's access log has a message, which is empty.
        if self.has(Role::Message) && !(self.raw(Role::Message) == b"\"\"" && self.is_request()) {
            header.message = self.show(Role::Message, context).trim_ascii_end();
        } else if self.has(Role::Batch) {
            return batch::open_telemetry(line, context).unwrap_or(header);
        } else if let Some(message) = self.filled_template(line, context).or_else(|| self.request_message(context)) {
            header.message = message;
        }
        header.caller = self.caller(context);
        header.detail = self.error(context);
        header.is_troubled_request = self.is_troubled_request();
        if let [b'"', ..] = self.raw(Role::Stack) {
            header.more = self.show(Role::Stack, context).trim_ascii_end();
        }
        header
    }

    #[cold]
    fn with_nanoseconds(&mut self, stamp: Stamp) -> Stamp {
        let nanoseconds = parse_number(bare(self.raw(Role::Nanoseconds))).filter(|part| (0.0..1e9).contains(part));
        let Some(nanoseconds) = nanoseconds.filter(|_| stamp.micros % SECOND == 0) else { return stamp };
        self.shown |= 1 << Role::Nanoseconds as u32;
        stamp.with_clock(stamp.micros + nanoseconds as Micros / 1000)
    }

    #[inline(always)]
    fn level(&mut self) -> Level {
        let written = bare(self.raw(Role::Level));
        let number = || level::number(written);
        let level = match self.hint(Role::Level) {
            Hint::OpenTelemetry => number().and_then(level::from_open_telemetry).or_else(|| {
                let word = written.strip_prefix(b"SEVERITY_NUMBER_")?;
                level::from_word(Cursor(word).any(|byte| byte.is_ascii_uppercase()))
            }),
            Hint::Python => number().and_then(|number| level::from_pino(number + 10)),
            Hint::Words if number().is_some() => None,
            // Small numbers are syslog's only in GELF and as a `severity`. logr counts verbosity from 0.
            Hint::None if matches!(written, [b'0'..=b'9']) && self.hint(Role::Message) != Hint::Syslog => {
                (written == b"0").then_some(Level::Info)
            }
            _ => level::from_value(written),
        };
        if let Some(level) = level {
            self.shown |= 1 << Role::Level as u32;
            return level;
        }
        // klog counts in milliseconds, and zap in seconds.
        let is_klog = self.hint(Role::Time) == Hint::Ts
            && Cursor(self.raw(Role::Time)).number().is_some_and(|digits| digits.len() == 13)
            && self.has(Role::Message);
        match self.hint(Role::Time) {
            Hint::Serilog => Level::Info,
            _ if is_klog && self.has(Role::Verbosity) => Level::Info,
            _ if is_klog => Level::Error,
            _ => self.request_level(),
        }
    }

    #[inline(always)]
    fn caller(&mut self, context: &mut Context<'a>) -> &'a [u8] {
        let written = bare(self.raw(Role::Caller));
        // `source` means many things.
        if self.ranks[Role::Caller as usize] == 1 && (!written.contains(&b'.') || written.contains(&b' ')) {
            return b"";
        }
        let file = self.show(Role::Caller, context);
        if file.is_empty() || !self.has(Role::CallerLine) {
            return file;
        }
        let line = self.show(Role::CallerLine, context);
        context.derive(&[file.rsplit(|&byte| byte == b'/').next().unwrap_or(file), b":", line])
    }

    /// `Bin {Id} low`, with the line's own `Id`.
    fn filled_template(&mut self, line: &'a [u8], context: &mut Context<'a>) -> Option<&'a [u8]> {
        const MOST_HOLES: usize = 32;
        self.has(Role::Template).then_some(())?;
        let (mut rest, mut parts) = (self.show(Role::Template, context), Vec::new());
        let properties = json::member(line, b"Properties").unwrap_or(line);
        for _ in 0..MOST_HOLES {
            let mut cursor = Cursor(rest);
            let Some((text, hole)) = cursor.until(b'{').zip(cursor.until(b'}')) else { break };
            let name = hole.split(|byte| b"@$:,".contains(byte)).find(|name| !name.is_empty());
            match name.and_then(|name| json::member(properties, name)) {
                Some(value) => parts.extend([text, decode(value, context)]),
                None => parts.push(&rest[..rest.len() - cursor.0.len()]),
            }
            rest = cursor.0;
        }
        parts.push(rest);
        Some(if parts.len() == 1 { rest } else { context.join(&parts) })
    }

    /// Makes a field of one of the line's keys. Call it after `header`.
    pub fn add_field(&mut self, name: &'a [u8], value: &'a [u8], context: &mut Context<'a>) {
        let meaning = look_up(name);
        let role = meaning.map(|(role, ..)| role as usize);
        let is_shown = role.is_some_and(|at| self.shown >> at & 1 == 1 && std::ptr::eq(self.values[at], value));
        self.note_as(meaning, name, value);
        let value = decode(value, context);
        if is_shown { context.own_in_header(name, value) } else { context.own(name, value) }
    }

    /// Makes fields of all the keys of a JSON object, and sets the shared fields.
    pub fn add_object(&mut self, object: &'a [u8], context: &mut Context<'a>) {
        json::flatten(object, context, |name, value, context: &mut Context<'a>| self.add_field(name, value, context));
        self.add_shared_fields(context);
    }

    pub fn add_shared_fields(&self, context: &mut Context<'a>) {
        use Role::*;
        if context.is_for_row {
            return;
        }
        self.add_request_fields(context);
        for (name, role) in
            [("host", Host), ("pid", Pid), ("namespace", Namespace), ("pod", Pod), ("container", Container)]
        {
            let value = decode(self.raw(role), context);
            context.common(name, value);
        }
    }

    /// How many of a time, a level and a message `header` has, which tells a log line from other data.
    pub fn evidence(&self, header: &Header) -> usize {
        usize::from(header.stamp.is_some())
            + usize::from(header.level != Level::None)
            + usize::from(self.has(Role::Message))
    }
}
