//! Values whose key has a secret's name, in the syntaxes that logs use.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::values::{bare, block, enclosed, is_placeholder, is_word, until};
use super::{Kind, Secret, is_one_of, pattern};

const MAX_NAME_BYTES: usize = 60;
/// The words that make a key a secret one.
const KEY_KINDS: &str = "access account admin api app auth certificate client encryption functions hmac license master priv private secret \
    session shared sign signing ssh storage subscription tls";
/// Tokens that only mark a place, and secrets that Kubernetes refers to by name.
const HARMLESS_KINDS: &str = "cancellation continuation continue idempotency next page pagination resume unexpected";
const NAMED_SECRETS: &str = "ca cert certs certificate existing pull tls";

/// The end of a name, then what leads to its value.
static PAIR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?xi)
        ( pass(?:word|wd|phrase)? | pwd? | secret(?:[_-]?id)? | token | key(?:[_-]?(?:data|base))? | credentials?
          | auth(?:orization)? | cookie | sig(?:nature)? | session[_-]?id | dockerconfigjson | dockercfg )
        (?: _?\d{1,2} | [_-]?confirm(?:ation)? )? \]?
        (?: (?:\\*["'])? (?:[,\s+-]|\\n)+ (?:\\*["'])? value (?:\\*["'])? [:=] \x20?  # Name:DB_PASSWORD,Value:
          | (?:\\*["'])? (?: \x20* (?:=>|:=|!=) \x20* | \x20+=\x20* | = | %3D | \x20?:[\x20\t]* )
          | > | \\*["'],\x20? | \x20(?:is|was):?\x20 | \x20+ )"#,
    )
});
/// Not a value but a structure, whose own keys are looked at in turn.
static STRUCTURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\{[\s\x22'\\}]|\{\w+:|\[[\]{\s][^bus]|\[\]\w+[.(]|map\[|\(\*|&?[\w.]+\{(?:\w+:|\})|[\w.]+\(nil\)|<set to)",
    )
});
static RANDOM: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:\\*["'])?[\w+/%-]{12,}"#));
static COOKIES: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\[?(?:\\*["'])?[\w.-]+="#));
static SCHEME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?i:bearer|basic|token|digest|negotiate|ntlm|apikey|bot|oauth|aws4-[\w-]+)(?: +|$)"));
static PATH: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[.~]{0,2}/[a-z.]{3,}|[A-Z]:\\+\w+)(?:[/\\]+[\w.@-]+)*/?$"));
/// `name-of-secret`, or `namespace/name`.
static OBJECT_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[a-z][a-z0-9]?[a-z]*(?:[-/.][a-z0-9]{1,20})+$"));
static GO_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Z]\w*:"));
static GO_VALUE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[,}]*[ ,]\w+:|,?\}+(?:\W|$)|\\*"(?:\W|$)|\n"#));
static HEADER_END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\\*["'](?:\s|[,}\]]|$)|\\+[rn]|\n"#));
/// What follows the last word of a value, as opposed to more of a sentence.
static AFTER_VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:$|[^ ]| +(?:$|[\r\n-]|[\w.-]+[=:]))"));

/// What a name says about its value.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// Any value, even a plain word.
    Password,
    /// Any value but a file's path.
    Token,
    /// As for a token, unless it reads as the name of a Kubernetes Secret.
    SecretOrName,
    /// Only a value that looks random.
    Doubtful,
    Authorization,
    Cookie,
}

struct Pair<'a> {
    text: &'a [u8],
    name: Range<usize>,
    /// Where the value starts.
    start: usize,
}

pub fn find(text: &[u8]) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = Vec::new();
    let mut from = 0;
    while let Some((whole, ending)) = PAIR.captures_at(text, from).and_then(|found| found.get(0).zip(found.get(1))) {
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let length = text[..ending.end()].iter().rev().take(MAX_NAME_BYTES).take_while(is_name).count();
        let mut name = ending.end() - length..ending.end();
        // The `n` of an escaped line break.
        name.start += usize::from(text[..name.start].ends_with(b"\\") && name.start < ending.start());
        let pair = Pair { text, name, start: whole.end() };
        from = whole.end();
        let Some(class) = classify(pair.name()).filter(|_| pair.is_pair()) else { continue };
        let mut preview = Some(pair.name().into());
        let lines = block(text, pair.start).filter(|_| !matches!(class, Class::Doubtful | Class::Cookie));
        for range in lines.unwrap_or_else(|| pair.secret(class).into_iter().collect()) {
            from = range.end;
            secrets.push(Secret { range, kind: Kind::NamedSecret, preview: preview.take() });
        }
    }
    secrets
}

fn classify(name: &str) -> Option<Class> {
    let words = words(name);
    let (last, before) = words.split_last()?;
    let qualifier = before.last().map_or("", String::as_str);
    let ends = |endings: &str| endings.split(' ').any(|ending| last.ends_with(ending));
    let key_kind = last.strip_suffix("key").map(|kind| if kind.is_empty() { qualifier } else { kind });
    Some(match last.as_str() {
        _ if is_one_of(qualifier, HARMLESS_KINDS) => return None,
        _ if ends("password passwd passphrase storepass keypass") => Class::Password,
        "pass" if is_one_of(qualifier, "admin db mail mysql pg proxy redis root smtp user") => Class::Password,
        "pass" if name == "pass" => Class::Token,
        "pw" => Class::Token,
        "secret" if qualifier.is_empty() || is_one_of(qualifier, NAMED_SECRETS) => Class::SecretOrName,
        _ if ends("pwd secret token dockerconfigjson dockercfg") => Class::Token,
        _ if key_kind.is_some_and(|kind| is_one_of(kind, KEY_KINDS)) => Class::Token,
        "data" | "base" if qualifier == "key" => Class::Token,
        "id" if qualifier == "secret" => Class::Token,
        "credential" | "credentials" => Class::SecretOrName,
        "auth" | "sig" | "signature" | "jsessionid" | "sessionid" => Class::Doubtful,
        "authorization" => Class::Authorization,
        "cookie" => Class::Cookie,
        _ => return None,
    })
}

/// The words of `dbPassword`, `DB_PASSWORD` or `--db-password`, in lower case.
fn words(name: &str) -> Vec<String> {
    let is_same_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    let parts = name.split(['_', '-', '.']).flat_map(|part| part.as_bytes().chunk_by(is_same_word));
    parts.map(|word| String::from_utf8_lossy(word).to_lowercase()).collect()
}

impl Pair<'_> {
    fn name(&self) -> &str {
        str::from_utf8(&self.text[self.name.clone()]).unwrap_or_default()
    }

    fn separator(&self) -> &[u8] {
        &self.text[self.name.end..self.start]
    }

    fn is_pair(&self) -> bool {
        let before = &self.text[..self.name.start];
        match self.separator().trim_ascii_end() {
            b">" => before.ends_with(b"<"),
            [.., b'"' | b'\'', b','] if before.ends_with(b"('") => true,
            [] | [.., b','] => self.name().starts_with('-') && !self.text[self.start..].starts_with(b"-"),
            // "the password is hunter2", but not "token is expired_or_revoked"
            [b' ', .., b's'] => {
                let rest = &self.text[self.start..];
                classify(self.name()) == Some(Class::Password)
                    || RANDOM.find(rest).is_some_and(|run| is_random(run.as_bytes()))
            }
            // `open /etc/passwd: denied`, `pods/db-password:1`
            b":" => !before.ends_with(b"/"),
            _ => true,
        }
    }

    fn secret(&self, class: Class) -> Option<Range<usize>> {
        let rest = &self.text[self.start..];
        let fits = match class {
            Class::Doubtful => RANDOM.find(rest).is_some_and(|run| is_random(run.as_bytes())),
            Class::Cookie => COOKIES.is_match(rest),
            _ => !STRUCTURE.is_match(rest),
        };
        if !fits {
            return None;
        }
        let mut range = enclosed(self.text, self.start).or_else(|| self.unquoted(class))?;
        if class == Class::Authorization {
            range.start += SCHEME.find(&self.text[range.clone()]).map_or(0, |scheme| scheme.end());
        }
        let value = &self.text[range.clone()];
        // In `msg="enter password=" next="…"` the quote closed a string.
        let is_between_strings = value.starts_with(b" ") && value.ends_with(b"=");
        let is_reference = class != Class::Password && PATH.is_match(value)
            || class == Class::SecretOrName && OBJECT_NAME.is_match(value);
        (!is_placeholder(value) && !is_reference && !is_between_strings).then_some(range)
    }

    fn unquoted(&self, class: Class) -> Option<Range<usize>> {
        let Self { text, start, .. } = *self;
        let is_go_field = self.name().starts_with(char::is_uppercase) && self.separator().starts_with(b":");
        let is_spaced = self.separator().ends_with(b" ") && !self.separator().contains(&b'=');
        let is_env_entry = self.separator().to_ascii_lowercase().ends_with(b"value: ");
        // `%+v` writes nothing for an empty string, so this is the next field.
        if (is_go_field || is_env_entry) && is_spaced && GO_FIELD.is_match(&text[start..]) {
            return None;
        }
        if class == Class::Cookie || class == Class::Authorization && SCHEME.is_match(&text[start..]) {
            let scheme = SCHEME.find(&text[start..]).map_or(0, |scheme| scheme.end());
            let has_parameters = COOKIES.is_match(&text[start + scheme..]) && !text[start..].starts_with(b"B");
            return Some(if has_parameters {
                until(text, start, &HEADER_END)
            } else {
                start..bare(text, start + scheme).end
            });
        }
        let word = bare(text, start);
        if class == Class::Password && !is_placeholder(&text[word.clone()]) {
            // A password can hold spaces, where the syntax shows its end.
            if is_go_field && !is_spaced {
                return Some(until(text, start, &GO_VALUE_END));
            } else if is_spaced && self.starts_line() {
                return Some(until(text, start, &HEADER_END));
            }
        }
        // "cannot read token: permission denied" is a sentence.
        let is_setting = self.starts_line() || self.name().rsplit('.').next().is_some_and(|name| words(name).len() > 1);
        let is_last_word = AFTER_VALUE.is_match(&text[word.end..]) && !text[word.clone()].ends_with(b":");
        let is_said = self.separator().trim_ascii_end().ends_with(b"s");
        let may_be_value = is_last_word && !is_said && (class == Class::Password || is_setting);
        let is_prose = is_spaced && !is_env_entry && is_word(&text[word.clone()]) && !may_be_value;
        (!is_prose).then_some(word)
    }

    /// As a key of YAML or of a header does.
    fn starts_line(&self) -> bool {
        let before = self.text[..self.name.start].iter().rfind(|byte| !b" \t".contains(byte));
        before.is_none_or(|&byte| byte == b'\n') && self.separator().starts_with(b":")
    }
}

pub fn is_random(run: &[u8]) -> bool {
    let capitals = run.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    run.iter().any(u8::is_ascii_digit) && !OBJECT_NAME.is_match(run)
        || (capitals * 4 > run.len() && capitals * 4 < run.len() * 3)
}
