//! Finds what to colour in a line.

use std::net::Ipv4Addr;
use std::ops::Range;

use logpane::parse::value::{parse_duration, parse_number};

/// Text beyond this stays plain.
pub const MOST_BYTES: usize = 1200;
const METHODS: [&str; 10] = ["GET", "PUT", "POST", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "LIST", "WATCH"];
const STATUS_KEYS: [&str; 6] = ["status", "resp", "code", "statusCode", "status_code", "response_code"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    String,
    Number,
    Duration,
    Address,
    Url,
    Key,
    Method,
    GoodStatus,
    ClientError,
    ServerError,
}

impl Token {
    pub fn class(self) -> &'static str {
        ["t-string", "t-number", "t-duration", "t-address", "t-url", "t-key", "t-method", "t-2xx", "t-4xx", "t-5xx"]
            [self as usize]
    }
}

/// Those that start before `end`, in order, without overlaps.
pub fn tokens(text: &str, end: usize) -> Vec<(Range<usize>, Token)> {
    let mut found = Vec::new();
    let (mut at, mut key, mut awaits_status) = (0, "", false);
    while at < text.len().min(end) {
        let rest = &text[at..];
        let Some(length) = quoted(rest).or_else(|| word(rest)) else {
            at += 1;
            continue;
        };
        let (piece, after) = rest.split_at(length);
        let is_quoted = piece.starts_with('"');
        let inner = piece.trim_matches('"');
        let is_key = after.starts_with('=')
            || (is_quoted && after.starts_with(':') && text[..at].trim_end().ends_with(['{', ',']));
        let token = if is_key {
            Some(Token::Key)
        } else {
            // The first number after a method, or a value under a telling key.
            let status =
                (STATUS_KEYS.contains(&key) || (awaits_status && key.is_empty())).then(|| status(inner)).flatten();
            status.or_else(|| shape(inner)).or(is_quoted.then_some(Token::String))
        };
        match token {
            Some(Token::Method) => awaits_status = true,
            Some(Token::String) => {
                awaits_status |= inner.split_once(" /").is_some_and(|(first, _)| METHODS.contains(&first))
            }
            Some(Token::Key | Token::Duration | Token::Url) | None => {}
            Some(_) => awaits_status = false,
        }
        key = if is_key { inner } else { "" };
        // A structured message starts with its sentence in quotes, which reads best plain.
        let token = token.filter(|token| at > 0 || *token != Token::String);
        found.extend(token.map(|token| (at..at + length, token)));
        at += length;
    }
    found
}

/// What a whole value is, if anything.
pub fn value_token(name: &str, value: &str) -> Option<Token> {
    STATUS_KEYS.contains(&name).then(|| status(value)).flatten().or_else(|| shape(value))
}

fn quoted(text: &str) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    text.strip_prefix('"')?.bytes().take(MOST_BYTES).position(closes).map(|inside| inside + 2)
}

/// The length of the word at the start. A path or URL takes its query string along.
fn word(text: &str) -> Option<usize> {
    let end = |stops: &[u8]| text.bytes().position(|byte| byte <= b' ' || stops.contains(&byte)).unwrap_or(text.len());
    let plain = &text[..end(b"\"'()[]{}<>,;=\\")];
    let word = if plain.starts_with('/') || plain.contains("://") { &text[..end(b"\"'()[]{}<>\\")] } else { plain };
    Some(word.trim_end_matches(['.', ':', ',']).len()).filter(|length| *length > 0)
}

fn shape(word: &str) -> Option<Token> {
    if word.len() <= 32 && word.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        numeric_shape(word)
    } else if METHODS.contains(&word) {
        Some(Token::Method)
    } else {
        let (scheme, _) = word.split_once("://")?;
        (scheme.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.contains(' ')).then_some(Token::Url)
    }
}

fn numeric_shape(word: &str) -> Option<Token> {
    let is_hex = word.strip_prefix("0x").is_some_and(|digits| u128::from_str_radix(digits, 16).is_ok());
    // A short id can look like a number with an exponent.
    let is_decimal = !word.contains(['e', 'E']) && parse_number(word.trim_suffix('%').as_bytes()).is_some();
    let (host, port) = word.split_once([':', '/']).unwrap_or((word, "0"));
    if is_hex || is_decimal {
        Some(Token::Number)
    } else if parse_duration(word.as_bytes()).is_some() {
        Some(Token::Duration)
    } else {
        (host.parse::<Ipv4Addr>().is_ok() && port.parse::<u16>().is_ok()).then_some(Token::Address)
    }
}

fn status(word: &str) -> Option<Token> {
    match word.parse::<u16>().ok().filter(|_| word.len() == 3)? {
        100..400 => Some(Token::GoodStatus),
        400..500 => Some(Token::ClientError),
        500..600 => Some(Token::ServerError),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &str) {
        let found: Vec<_> =
            tokens(text, MOST_BYTES).into_iter().map(|(at, token)| format!("{token:?}({})", &text[at])).collect();
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn requests() {
        check(
            "GET /healthz?timeout=32s: (1.0005s) 500 [probe/1.31 10.0.4.7:5512]",
            "Method(GET) Duration(1.0005s) ServerError(500) Address(10.0.4.7:5512)",
        );
        check("\"GET /a HTTP/1.1\" 404 512", "ClientError(404) Number(512)");
        check(
            "verb=\"PUT\" size=500 resp=200",
            "Key(verb) Method(\"PUT\") Key(size) Number(500) Key(resp) GoodStatus(200)",
        );
    }

    #[test]
    fn numbers_and_their_like() {
        check(
            "-1.5 80% 0xc0001f 12e45 1.2.3 10.0.0.0/8 10.0.0.256 10.0.0.1:http 5min",
            "Number(-1.5) Number(80%) Number(0xc0001f) Address(10.0.0.0/8)",
        );
    }

    #[test]
    fn prose_and_json() {
        check(
            "sent 500 items to https://a.example/x?y=1, v1.2 took 1m3µs.",
            "Number(500) Url(https://a.example/x?y=1) Duration(1m3µs)",
        );
        check(r#"{"a": "b \" c"} pod "web": 日本 "open"#, r#"Key("a") String("b \" c") String("web")"#);
    }
}
