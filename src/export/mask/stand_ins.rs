//! Replaces IP addresses, host names and e-mail with stand-ins: the same one for the same original, from ranges and
//! domains that are reserved for tests and examples.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use regex::bytes::Regex;

use super::{Kind, Masked, is_one_of, pattern};
use crate::sorting::Arrange;

const FIRST_IPV4: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 0);
const FIRST_IPV6: Ipv6Addr = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 0);
/// Outside a URL, a name needs one of these endings. File types (`py`, `rs`, `sh`) and common words are left out.
const TOP_DOMAINS: &str = "com net org io dev cloud edu gov mil biz ai co xyz tech internal local localdomain lan corp \
    intranet svc arpa example test invalid au be br ca ch cn cz de dk es eu fi fr ie il it jp kr nl nz ru se sg tw uk us za";
/// These name packages, API groups and labels, and say nothing about whoever wrote the log.
const PUBLIC_DOMAINS: &str = "k8s.io x-k8s.io kubernetes.io openshift.io coreos.com ovn.org cncf.io istio.io etcd.io \
    cert-manager.io github.com golang.org gopkg.in uber.org opentelemetry.io docker.io quay.io gcr.io ghcr.io";
const PACKAGE_ROOTS: &str = "com org net io java javax sun jdk";
const UNIT_TYPES: &str = "service socket slice scope mount timer target";
/// How far around a name its context is read.
const CONTEXT_BYTES: usize = 300;

static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\\[nt])?(\w[\w.+-]*@(?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})\b"));
static IPV4: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d+(?:\.\d+){3,}"));
static IPV6: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(?:\b[0-9a-f]{1,4}|\B:)(?::[0-9a-f]{0,4}){2,7}\b"));
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:\\[nt]|%2[0CcFf]|%3[DdAa])?((?:[A-Za-z0-9][\w-]*\.)+[A-Za-z][\w-]*|\bip(?:-\d{1,3}){4}\b)|://([A-Za-z][\w-]*)(?::\d+)?(?:$|[/\s\x22])",
    )
});
/// `v1.2.3.4`, `Chrome/120.0.0.0`
static BEFORE_VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:\bv|\b[A-Z][a-z]+/|(?i:version)\W{1,3})$"));
static BEFORE_GROUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:/apis/|(?i:group)\W{1,6})$"));
/// The rest of `group/v1beta1`, `host/pkg.Func`, `host/pkg@v1` or `host/pkg/file.go`.
static AFTER_PACKAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^/(?:v\d+(?:(?:alpha|beta)\d+)?(?:$|[^\w/.])|[\w./-]*(?:\.go\b|\.[A-Z(]|\.\w+\(|@v\d))")
});

pub struct StandIns {
    known_hosts: Option<AhoCorasick>,
    /// For addresses, hosts and e-mail: the number of each original.
    numbers: [HashMap<String, u32>; 3],
}

impl StandIns {
    pub fn new(known_hosts: &[&str]) -> Self {
        let hosts = known_hosts.iter().filter(|host| !matches!(**host, "" | "-" | "localhost"));
        let known_hosts =
            AhoCorasick::builder().ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(hosts);
        Self { known_hosts: known_hosts.ok(), numbers: Default::default() }
    }

    /// The stand-ins for what lies outside `secrets`, in order.
    pub fn find(&mut self, text: &[u8], secrets: &[Masked]) -> Vec<Masked> {
        // Blanked, so that `user:password@host` shows a host and no e-mail address.
        let mut text = text.to_vec();
        secrets.iter().for_each(|secret| text[secret.range.clone()].fill(b'*'));

        let mut candidates: Vec<(Range<usize>, Kind)> = emails(&text).map(|range| (range, Kind::Email)).collect();
        candidates.extend(hosts(&text).chain(self.known(&text)).map(|range| (range, Kind::Host)));
        candidates.extend(addresses(&text).map(|range| (range, Kind::Address)));
        candidates.arrange_by_key(|(range, _)| (range.start, usize::MAX - range.end));

        let mut found: Vec<Masked> = Vec::new();
        for (range, kind) in candidates {
            if found.last().is_none_or(|last| last.range.end <= range.start) {
                let replacement = self.stand_in(kind, &ascii(&text, &range).to_lowercase());
                found.push(Masked { range, kind, replacement });
            }
        }
        found
    }

    fn known(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let is_edge = |byte: Option<&u8>| !byte.is_some_and(u8::is_ascii_alphanumeric);
        let matches = self.known_hosts.iter().flat_map(move |hosts| hosts.find_iter(text)).map(|found| found.range());
        matches.filter(move |range| is_edge(text[..range.start].last()) && is_edge(text.get(range.end)))
    }

    fn stand_in(&mut self, kind: Kind, original: &str) -> String {
        let address = original.parse::<IpAddr>().ok();
        let numbers = &mut self.numbers[kind as usize - Kind::Address as usize];
        let next = numbers.len() as u32 + 1;
        let number = *numbers.entry(address.map_or(original.into(), |address| address.to_string())).or_insert(next);
        match address {
            Some(IpAddr::V4(_)) => Ipv4Addr::from_bits(FIRST_IPV4.to_bits() + number).to_string(),
            Some(IpAddr::V6(_)) => Ipv6Addr::from_bits(FIRST_IPV6.to_bits() + u128::from(number)).to_string(),
            None if kind == Kind::Email => format!("user-{number}@mail.example"),
            None => format!("host-{number}.example"),
        }
    }
}

fn ascii<'a>(text: &'a [u8], range: &Range<usize>) -> &'a str {
    str::from_utf8(&text[range.clone()]).unwrap_or_default()
}

fn before<'a>(text: &'a [u8], range: &Range<usize>) -> &'a [u8] {
    &text[range.start.saturating_sub(CONTEXT_BYTES)..range.start]
}

fn emails(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let found = EMAIL.captures_iter(text).filter_map(|captures| Some(captures.get(1)?.range()));
    // `getty@tty1.service` is a systemd unit.
    found.filter(|range| !is_one_of(ascii(text, range).rsplit('.').next().unwrap_or_default(), UNIT_TYPES))
}

fn addresses(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let found = IPV4.find_iter(text).chain(IPV6.find_iter(text)).map(|found| found.range());
    found.filter(|range| match ascii(text, range).parse() {
        Ok(IpAddr::V4(address)) => {
            let is_general = address.is_loopback() || matches!(address.octets()[0], 0 | 255);
            !is_general && !BEFORE_VERSION.is_match(before(text, range))
        }
        // `dead::beef` is more likely a path in Rust or C++, and `::ffff:10` the start of a mapped IPv4 address.
        Ok(IpAddr::V6(address)) => address.segments()[0] > 0xff && text[range.clone()].iter().any(u8::is_ascii_digit),
        Err(_) => false,
    })
}

fn hosts(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let found = NAME.captures_iter(text).filter_map(|captures| Some(captures.get(1).or(captures.get(2))?.range()));
    found.filter(|range| is_host(ascii(text, range), before(text, range), &text[range.end..]))
}

fn is_host(name: &str, before: &[u8], after: &[u8]) -> bool {
    let is_below = |domain| name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    if name == "localhost" || PUBLIC_DOMAINS.split(' ').any(is_below) {
        return false;
    }
    let Some(((first, _), (_, last))) = name.split_once('.').zip(name.rsplit_once('.')) else { return true };
    let is_certain = [&b"://"[..], b"*@", b"lookup "].iter().any(|context| before.ends_with(context));
    let is_package =
        is_one_of(first, PACKAGE_ROOTS) || AFTER_PACKAGE.is_match(&after[..after.len().min(CONTEXT_BYTES)]);
    let is_spelled_so =
        is_one_of(last, TOP_DOMAINS) && (last.starts_with(char::is_lowercase) || !name.contains(char::is_lowercase));
    is_certain || is_spelled_so && !is_package && !after.starts_with(b"(") && !BEFORE_GROUP.is_match(before)
}
