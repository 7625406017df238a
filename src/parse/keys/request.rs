//! Lines whose keys describe an HTTP request: access logs and Kubernetes audit events.

use super::{Hint, Keys, Role};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::json::{self, bare, decode};
use crate::parse::stamp::whole_date_time;
use crate::parse::value::{parse_duration, parse_number};
use crate::parse::{Context, level, payload};

impl<'a> Keys<'a> {
    fn is_request(&self) -> bool {
        self.has(Role::Target) && (self.has(Role::Method) || self.hint(Role::Status) == Hint::Envoy)
    }

    fn status(&self) -> Option<&'a [u8]> {
        let status = Cursor(bare(self.raw(Role::Status))).number()?;
        (status.len() == 3).then_some(status)
    }

    pub(super) fn request_level(&self) -> Level {
        match self.status() {
            _ if self.hint(Role::Target) == Hint::Audit && bare(self.raw(Role::Stage)) == b"Panic" => Level::Error,
            Some(status) if self.is_request() => level::from_status(status),
            None if self.hint(Role::Status) == Hint::Envoy || self.hint(Role::Target) == Hint::Audit => Level::Info,
            _ => Level::None,
        }
    }

    /// `GET /bins 503 UF`, or `ana list /api/v1/bins 403`.
    pub(super) fn request_message(&mut self, context: &mut Context<'a>) -> Option<&'a [u8]> {
        self.is_request().then_some(())?;
        let last = if self.has(Role::Status) { Role::Flags } else { Role::Stage };
        let (mut parts, mut count) = ([&b" "[..]; 10], 0);
        for role in [Role::User, Role::Method, Role::Target, Role::Status, last] {
            let part = self.show(role, context);
            if !matches!(part, b"" | b"-") {
                parts[count] = part;
                count += 2;
            }
        }
        Some(context.join(&parts[..count.checked_sub(1)?]))
    }

    pub(super) fn add_request_fields(&self, context: &mut Context<'a>) {
        if self.is_request() {
            let (method, target) = (decode(self.raw(Role::Method), context), decode(self.raw(Role::Target), context));
            payload::request(method, target, context);
        } else if !self.has(Role::Method) && self.status().is_none() {
            return;
        }
        context.common("status", self.status().unwrap_or_default());
        let client = json::items(self.raw(Role::Client)).next().unwrap_or(self.raw(Role::Client));
        for (name, value) in [("client", client), ("agent", self.raw(Role::Agent))] {
            let value = decode(value, context);
            context.present(name, value);
        }
        let latency = self.latency(context);
        context.common("latency", latency.unwrap_or_default());
    }

    fn latency(&self, context: &mut Context<'a>) -> Option<&'a [u8]> {
        if self.has(Role::Began) {
            let [began, now] = [Role::Began, Role::Time].map(|role| whole_date_time(bare(self.raw(role))));
            let milliseconds = (now?.wall() - began?.wall()) as f64 / 1e3;
            let is_over = bare(self.raw(Role::Stage)) != b"RequestReceived";
            return is_over.then(|| context.derive(&[format!("{milliseconds}ms").as_bytes()]));
        }
        let written = decode(self.raw(Role::Latency), context);
        if parse_duration(written).is_some() {
            return Some(written);
        }
        let amount = parse_number(written)?;
        let unit = match self.hint(Role::Latency) {
            Hint::Seconds => "s",
            Hint::Milliseconds => "ms",
            Hint::Nanoseconds => "ns",
            _ if self.hint(Role::Status) == Hint::Envoy => "ms",
            // zap writes seconds, and slog whole nanoseconds.
            _ if self.hint(Role::Time) == Hint::Ts || amount.fract() != 0.0 => "s",
            _ => "ns",
        };
        Some(context.derive(&[format!("{amount}{unit}").as_bytes()]))
    }
}
