//! Messages whose parts are fields: served and sent requests, and Kubernetes' throttling and traces.

use super::Context;
use super::cursor::{Cursor, find};
use super::value::parse_duration;

type Reader = for<'a> fn(&'a [u8], &mut Context<'a>) -> Option<()>;
const READERS: [Reader; 6] = [served_request, request_in_pairs, sent_request, throttling, trace, quoted_request];

/// Runs after the message's own pairs were read.
pub fn read<'a>(message: &'a [u8], context: &mut Context<'a>) {
    READERS.iter().find_map(|read| context.attempt(|context| read(message, context)));
}

/// Sets `method` and `path`, and `watch` for a request whose latency is only its lifetime.
pub fn request<'a>(method: &'a [u8], target: &'a [u8], context: &mut Context<'a>) {
    let mut cursor = Cursor(target);
    if !target.starts_with(b"/") && cursor.until_text(b"://").is_some() {
        cursor.any(|byte| byte != b'/');
    }
    let path = cursor.any(|byte| byte != b'?');
    context.common("method", method);
    context.common("path", path);
    let asks_to_stream = |pair: &[u8]| matches!(pair, b"watch=true" | b"watch=1" | b"follow=true");
    let mut parameters = cursor.0.split(|byte| matches!(byte, b'?' | b'&'));
    if method.eq_ignore_ascii_case(b"watch") || parameters.any(asks_to_stream) || find(path, b"/watch/").is_some() {
        context.common("watch", b"true");
    }
}

/// `GET /bins HTTP/1.1`, as access logs quote it. A client may have sent anything.
pub fn request_line<'a>(line: &'a [u8], context: &mut Context<'a>) {
    let mut cursor = Cursor(line);
    if let Some((method, target)) = method(&mut cursor).zip(cursor.word()) {
        request(method, target, context);
    }
}

fn method<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    cursor.some(|byte| byte.is_ascii_uppercase()).filter(|word| word.len() >= 3 && cursor.skip(b" "))
}

/// `GET /bins: (1.2ms) 200 [[agent] 10.0.0.7:5123]`; after a stack, the last part has a line of its own.
fn served_request<'a>(message: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    let mut cursor = Cursor(message);
    let method = method(&mut cursor)?;
    let target = cursor.word()?.strip_suffix(b":")?;
    cursor.expect(b" (")?;
    context.common("latency", cursor.until(b')').filter(|latency| parse_duration(latency).is_some())?);
    request(method, target, context);
    cursor.spaces();
    match cursor.number() {
        Some(status) => context.common("status", status),
        None => context.common("watch", b"true"),
    }
    let last_line = cursor.0.rsplit(|&byte| byte == b'\n').next()?.trim_ascii();
    let origin = last_line.trim_prefix(b"hijacked ");
    if let Some(origin) = origin.strip_circumfix(b"[", b"]") {
        let (agent, client) = origin.split_at(memchr::memrchr(b' ', origin).unwrap_or(0));
        let bare_agent = agent.strip_circumfix(b"[", b"]");
        context.common("agent", bare_agent.unwrap_or(agent));
        context.common("client", client.trim_ascii());
    }
    Some(())
}

/// The API server's `verb="GET" URI=…` forms, and client-go's `"Response"` and `"Waited before sending request"`.
fn request_in_pairs<'a>(_: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    let own = |context: &Context<'a>, names: &[&str]| {
        let is_named = |name: &[u8]| names.iter().any(|wanted| wanted.as_bytes() == name);
        context.fields().iter().find(|field| field.own && is_named(field.name)).map(|field| field.value)
    };
    let verb = own(context, &["verb"])?;
    if let Some(delay) = own(context, &["delay"]) {
        context.common("duration", delay);
        return Some(());
    }
    request(verb, own(context, &["URI", "url"])?, context);
    let status = own(context, &["resp", "status"]).and_then(|status| Cursor(status).number());
    let milliseconds = own(context, &["milliseconds"]).map(|amount| context.join(&[amount, b"ms"]));
    for (name, value) in [
        ("status", status.filter(|status| *status != b"0")),
        ("latency", milliseconds.or(own(context, &["latency"]))),
        ("agent", own(context, &["userAgent", "UserAgent"])),
        ("client", own(context, &["srcIP"])),
        ("watch", own(context, &["hijacked"])),
    ] {
        context.common(name, value.unwrap_or_default());
    }
    Some(())
}

/// `GET https://api.example/bins 200 OK in 12 milliseconds`.
fn sent_request<'a>(message: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    let mut cursor = Cursor(message.strip_suffix(b" milliseconds")?);
    request(method(&mut cursor)?, cursor.word()?, context);
    cursor.spaces();
    context.common("status", cursor.number().unwrap_or_default());
    let latency = context.join(&[cursor.0.rsplit(|&byte| byte == b' ').next()?, b"ms"]);
    context.common("latency", latency);
    Some(())
}

/// `10.0.0.7:5123 - "GET /bins HTTP/1.1" 503`, as servers write it through their program's logger.
fn quoted_request<'a>(message: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    const LONGEST_ORIGIN: usize = 100;
    let quote = memchr::memchr(b'"', &message[..message.len().min(LONGEST_ORIGIN)])?;
    let mut cursor = Cursor(&message[quote + 1..]);
    let (method, target) = (method(&mut cursor)?, cursor.word()?);
    cursor.expect(b" HTTP/").and_then(|()| cursor.word()).and_then(|_| cursor.spaces())?;
    let status = cursor.number().filter(|status| status.len() == 3)?;
    // A format or a key knows better.
    context.fields().iter().all(|field| field.name != b"status").then_some(())?;
    request(method, target, context);
    context.common("status", status);
    Some(())
}

fn throttling<'a>(message: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    let mut cursor = Cursor(message);
    (cursor.skip(b"Throttling request took ") || cursor.skip(b"Waited for ")).then_some(())?;
    duration(cursor.any(|byte| byte != b',' && byte != b' '), context)
}

fn trace<'a>(message: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    let mut cursor = Cursor(message.strip_prefix(b"Trace[")?);
    cursor.until_text(b"(total time: ")?;
    duration(cursor.until(b')')?, context)
}

fn duration<'a>(text: &'a [u8], context: &mut Context<'a>) -> Option<()> {
    parse_duration(text).map(|_| context.common("duration", text))
}
