//! Secrets that are known by their own shape, or by the few characters before them.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::values::{is_placeholder, is_word};
use super::{Kind, Secret, pattern};

/// The kind, a preview, and a pattern whose first group, or else whole match, is the secret.
const SHAPES: [(Kind, &str, &str); 25] = [
    (Kind::Jwt, "JSON web token", r"eyJ[\w-]{6,}=*\.[\w=-]*(?:\.[\w=-]+)+|eyJ[\w-]{6,}\.eyJ[\w-]*"),
    (Kind::Authorization, "Bearer", r"(?i)bearer(?:[ \t]+|%20|\+)([\w.~+/%-]{5,}[\w~+/-]=*)"),
    (Kind::Authorization, "Basic", r"\bBasic +((?:[A-Za-z0-9+/]{4}){2,}(?:[A-Za-z0-9+/]{2,3}=+|\b))"),
    (Kind::UrlPassword, "user:password@host", r#":(?://|\\/\\/)[^\s:/"'<>\[]*:([^\s/"<>\\]+)@"#),
    // A password that holds a slash; what starts with a digit is a port and a path.
    (Kind::UrlPassword, "user:password@host", r#"://[\w.%-]*:(\d*[^\s\d/"<>\\@?,][^\s"<>\\@]*)@[\w\[]"#),
    (Kind::UrlPassword, "user:password@host", r"(?i)%3A%2F%2F[\w.-]*%3A([\w.~%-]+?)%40"),
    (Kind::UrlPassword, "token@host", r"https?://([\w-]{20,})@"),
    (Kind::UrlPassword, "user:password@tcp(…)", r#"\w:([^\s"':]+)@(?:tcp|unix)\("#),
    (Kind::NamedSecret, "curl --user", r#"\bcurl\b[^\n]*? (?:-u|--user)[ =]["']?[^\s:]+:([^\s"'\\]+)"#),
    (
        Kind::NamedSecret,
        "a command's password",
        r#"\b(?:(?:mysql|mariadb)[a-z]*(?: [^\n]*?)? -p|sshpass -p ?|(?:docker|podman|oc|helm registry) login(?: [^\n]*?)? -p +|redis-cli(?: [^\n]*?)? -a +|requirepass +)["']?([^\s"'\\]+)"#,
    ),
    (Kind::NamedSecret, "SQL password", r"(?:PASSWORD|(?i:identified by|with password)) +'([^'\r\n]+)'"),
    (
        Kind::PrivateKey,
        "PEM block in base64",
        "LS0tLS1CRUdJTiB(?:SU0EgUFJJ|QUklWQVRF|FQyBQUklW|PUEVOU1NI|FTkNSWVBU|EU0EgUFJJ)[A-Za-z0-9+/=]+",
    ),
    (Kind::ServiceKey, "AWS access key", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    (Kind::ServiceKey, "Google key", r"AIza[\w-]{35}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}"),
    (Kind::ServiceKey, "Azure client secret", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    (Kind::ServiceKey, "GitHub token", r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"),
    (Kind::ServiceKey, "GitLab token", r"gl(?:pat|dt|rt|ptt|cbt|oas|agent)-[\w.-]{19,}\w"),
    (Kind::ServiceKey, "Slack token", r"xox[abeprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}"),
    (Kind::ServiceKey, "Slack webhook", r"hooks\.slack\.com/(?:services|workflows)/([\w/]{20,})"),
    (Kind::ServiceKey, "OpenShift token", r"sha256~[\w-]{43}"),
    (Kind::ServiceKey, "Vault token", r"\bhv[sbr]\.[\w-]{24,}"),
    (
        Kind::ServiceKey,
        "Registry token",
        r"npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}|\bhf_[A-Za-z]{34}",
    ),
    (Kind::ServiceKey, "Stripe key", r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}"),
    (Kind::ServiceKey, "API key", r"\bsk-(?:(?:ant|proj)-[\w-]{20,}|[A-Za-z0-9]{32,})|\bSG\.[\w-]{20,}\.[\w-]{20,}"),
    (Kind::ServiceKey, "DigitalOcean or Grafana token", r"do[opr]_v1_[a-f0-9]{64}|gl(?:sa|c)_[\w+/=]{32,}"),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| SHAPES.iter().map(|shape| pattern(shape.2)).collect());
/// Nearly all text has none, which one pass shows.
static ANY: LazyLock<Regex> = LazyLock::new(|| pattern(&SHAPES.map(|shape| format!("(?:{})", shape.2)).join("|")));

pub fn find(text: &[u8]) -> impl Iterator<Item = Secret> {
    let shapes = if ANY.is_match(text) { &SHAPES[..] } else { &[] };
    // `is_match` spares the allocation that captures need.
    let matching = shapes.iter().zip(PATTERNS.iter()).filter(|(_, regex)| regex.is_match(text));
    matching.flat_map(move |(&(kind, preview, _), regex)| {
        regex.captures_iter(text).filter_map(move |captures| {
            let secret = captures.get(1).or(captures.get(0))?;
            // "invalid bearer token", "Basic authentication"
            let is_prose = kind == Kind::Authorization && is_word(secret.as_bytes());
            let stays = is_prose || is_placeholder(secret.as_bytes());
            (!stays).then(|| Secret { range: secret.range(), kind, preview: Some(preview.into()) })
        })
    })
}
