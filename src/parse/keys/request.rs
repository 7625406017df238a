//! Lines whose keys describe an HTTP request: access logs and Kubernetes audit events.

use super::{Hint, Keys, Role};
use crate::api::Level;
use crate::parse::cursor::Cursor;
use crate::parse::json::{self, bare, decode};
use crate::parse::stamp::whole_date_time;
use crate::parse::value::{parse_duration, parse_number};
use crate::parse::{Context, level, payload};

/// Its symbol, and how many make a second.
struct Unit(&'static str, f64);
const SECONDS: Unit = Unit("s", 1.0);
const MILLISECONDS: Unit = Unit("ms", 1e3);
const NANOSECONDS: Unit = Unit("ns", 1e9);

impl<'a> Keys<'a> {
    pub(super) fn is_request(&self) -> bool {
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
        let written = decode(self.raw(Role::Latency), context);
        let latency = match self.amount_of_time() {
            Some((amount, unit)) => context.derive(&[format!("{amount}{}", unit.0).as_bytes()]),
            None => parse_duration(written).map(|_| written).unwrap_or_default(),
        };
        context.common("latency", latency);
    }

    #[inline(always)]
    pub fn is_troubled_request(&self) -> bool {
        self.has(Role::Target) && self.is_slow_or_refused()
    }

    #[inline(never)]
    fn is_slow_or_refused(&self) -> bool {
        let counted = || self.amount_of_time().map(|(amount, unit)| amount / unit.1);
        let seconds = || counted().or_else(|| parse_duration(bare(self.raw(Role::Latency))));
        matches!(self.status(), Some([b'5', ..] | b"429"))
            || (!bare(self.raw(Role::Method)).eq_ignore_ascii_case(b"watch") && seconds() >= Some(1.0))
    }

    /// How long the request took, unless that is written as a duration with its unit.
    fn amount_of_time(&self) -> Option<(f64, Unit)> {
        if self.has(Role::Began) {
            let [began, now] = [Role::Began, Role::Time].map(|role| whole_date_time(bare(self.raw(role))));
            let is_over = bare(self.raw(Role::Stage)) != b"RequestReceived";
            return is_over.then_some(((now?.wall() - began?.wall()) as f64 / 1e3, MILLISECONDS));
        }
        let amount = parse_number(bare(self.raw(Role::Latency)))?;
        let unit = match self.hint(Role::Latency) {
            Hint::Seconds => SECONDS,
            Hint::Milliseconds => MILLISECONDS,
            Hint::Nanoseconds => NANOSECONDS,
            _ if self.hint(Role::Status) == Hint::Envoy => MILLISECONDS,
            // zap writes seconds, and slog whole nanoseconds.
            _ if self.hint(Role::Time) == Hint::Ts || amount.fract() != 0.0 => SECONDS,
            _ => NANOSECONDS,
        };
        Some((amount, unit))
    }
}
