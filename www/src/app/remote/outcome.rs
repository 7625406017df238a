//! What came of a request, and the words for it: the cause, and the way out.

use js_sys::Reflect;
use logpane::api::{Failure, FailureKind};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ReadableStream, ReadableStreamDefaultReader, Url};

/// A value from `www/js/request.js`.
pub struct Outcome<'a> {
    url: &'a str,
    value: JsValue,
    /// The host's page made the request, under its own policy.
    by_host: bool,
}

impl<'a> Outcome<'a> {
    pub fn new(url: &'a str, value: JsValue, by_host: bool) -> Self {
        Self { url, value, by_host }
    }

    pub fn reader(&self) -> Option<ReadableStreamDefaultReader> {
        ReadableStreamDefaultReader::new(self.get("body").dyn_ref::<ReadableStream>()?).ok()
    }

    pub fn length(&self) -> Option<u64> {
        self.get("length").as_f64().map(|length| length as u64).filter(|&length| length > 0)
    }

    pub fn modified(&self) -> f64 {
        self.get("modified").as_f64().unwrap_or_else(js_sys::Date::now)
    }

    /// The name that the server gives, or else the last part of the path.
    pub fn name(&self) -> String {
        let given = attachment_name(&self.text("disposition")).map(decoded);
        given.unwrap_or_else(|| path_of(self.url).rsplit('/').next().unwrap_or_default().into())
    }

    pub fn check(&self) -> Result<(), Failure> {
        let problem = self.text("problem");
        let status = self.get("status").as_f64().unwrap_or_default() as u16;
        let origin = Url::new(self.url).map(|url| url.origin()).unwrap_or_default();
        Err(self.failure(&match (problem.as_str(), status) {
            (_, 200..300) => return Ok(()),
            (_, 401) => "needs you to sign in (HTTP 401). Sign in there, then try again.".into(),
            (_, 403) => "is refused to you (HTTP 403). Sign in there, or ask for access or a new link.".into(),
            (_, 404 | 410) => format!(
                "was not found (HTTP {status}). Check the address; some servers also say this until you sign in."
            ),
            (_, 300..) => format!("got an error from its server (HTTP {status}). Try again later."),
            ("policy" | "redirect", _) if self.by_host => {
                "is blocked by the content security policy of the page around this viewer. That page's connect-src \
                 must allow it, and any place that it redirects to."
                    .into()
            }
            ("policy", _) => format!(
                "is blocked by this viewer's content security policy. Its host can add {origin} to connect-src in the \
                 viewer's HTML. Or save the log and open the file."
            ),
            ("redirect", _) => "redirects to another origin, such as object storage or a sign-in page, which this \
                 viewer's content security policy blocks. Embed it with <log-pane src>, add that origin to \
                 connect-src in the viewer's HTML, or save the log and open the file."
                .into(),
            ("cors", _) => "is on a server that does not let this page read it (CORS). That server must send \
                 Access-Control-Allow-Origin. Or save the log and open the file."
                .into(),
            ("insecure", _) => "is plain http, which an https page may not fetch. Use its https address.".into(),
            ("scheme", _) => {
                "is not an http or https address. Open a file on this computer by dropping it here.".into()
            }
            _ => "could not be reached. Check the address and your connection, then try again.".into(),
        }))
    }

    /// Fails if the body starts like a web page.
    pub fn check_start(&self, start: &[u8]) -> Result<(), Failure> {
        if !is_web_page(&self.text("type"), start) {
            return Ok(());
        }
        Err(self.failure(if self.get("redirected").is_truthy() {
            "leads to a web page in place of the log, probably to sign in. Sign in there, then try again."
        } else {
            "is a web page, not a log. If it asks you to sign in, do so and try again; else use its raw or download link."
        }))
    }

    /// The query string is left out, since it can hold a token.
    fn failure(&self, words: &str) -> Failure {
        let address = self.url.split(['?', '#']).next().unwrap_or_default();
        Failure::new(FailureKind::Read, format!("{address} {words}"))
    }

    fn get(&self, name: &str) -> JsValue {
        Reflect::get(&self.value, &name.into()).unwrap_or_default()
    }

    fn text(&self, name: &str) -> String {
        self.get(name).as_string().unwrap_or_default()
    }
}

/// Without the outer slashes. The host stands in for an empty path.
pub fn path_of(url: &str) -> String {
    let Ok(url) = Url::new(url) else { return url.into() };
    match url.pathname().trim_matches('/') {
        _ if !url.protocol().starts_with("http") => "log".into(),
        "" => url.host(),
        path => decoded(path),
    }
}

fn decoded(text: &str) -> String {
    js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from)
}

fn attachment_name(disposition: &str) -> Option<&str> {
    let after = |marker| disposition.split_once(marker).map(|(_, rest)| rest);
    let rest = after("filename*=UTF-8''").or_else(|| after("filename="))?;
    let name = rest.strip_prefix('"').map_or_else(|| rest.split(';').next(), |quoted| quoted.split('"').next());
    name.filter(|name| !name.is_empty())
}

/// The type alone does not tell, since some servers call every file HTML.
fn is_web_page(content_type: &str, start: &[u8]) -> bool {
    let start = start.trim_prefix(b"\xEF\xBB\xBF").trim_ascii_start();
    content_type.contains("html") && matches!(start, [b'<', b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_that_is_served_as_html_is_no_web_page() {
        assert!(is_web_page("text/html; charset=utf-8", b"\n <!DOCTYPE html>"));
        assert!(!is_web_page("text/html", b"<34>Oct 11 22:14:15 gate su: failed"));
        assert!(!is_web_page("text/plain", b"<html> was what the proxy answered"));
    }

    #[test]
    fn attachments_are_named_by_their_header() {
        assert_eq!(attachment_name(r#"attachment; filename="a; b.log""#), Some("a; b.log"));
        assert_eq!(attachment_name("inline; filename=a.log; filename*=UTF-8''%C3%A4.log"), Some("%C3%A4.log"));
        assert_eq!(attachment_name("inline"), None);
    }
}
