//! The dialog that lists the keys and the kinds of query.

use yew::prelude::*;

use super::keys::KEYS;
use super::share::licences;
use super::widgets::{Dialog, paragraph};

const QUERY_EXAMPLES: &[(&str, &str)] = &[
    ("etcd \"timed out\"", "Both, in any letter case"),
    ("/lease.*lost/i", "A regular expression"),
    ("status>=500 latency>1.5s", "Compare fields"),
    ("method=GET caller:wrap", "Equals, contains"),
    ("a OR (b -c)", "Or, brackets, not"),
    ("is:problem", "Problems at any level"),
    ("| stats count, p99(latency) by path", "A table"),
];

pub fn help_dialog() -> Html {
    let is_mac = gloo::utils::window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"));
    let label = |key: &str| match key.split_once('+') {
        Some(("Mod", key)) => format!("{}+{}", if is_mac { "Cmd" } else { "Ctrl" }, key.to_uppercase()),
        Some((modifier, key)) => format!("{modifier}+{}", key.to_uppercase()),
        None => key.replace("Escape", "Esc").replace("Page", "Pg").replace("Down", "Dn"),
    };
    html! {
        <Dialog title="Keys and queries" class="help">
            <div class="help-groups">
                for (title, lines) in KEYS {
                    <section>
                        <h3>{*title}</h3>
                        <dl>
                            for (meaning, keys) in *lines {
                                <div>
                                    <dt>{*meaning}</dt>
                                    <dd>for (key, _) in *keys { <kbd>{label(key)}</kbd> }</dd>
                                </div>
                            }
                        </dl>
                    </section>
                }
            </div>
            {paragraph("muted", "Hold Shift with a click, an arrow, Home or End to select many records.")}
            <h3>{"Queries"}</h3>
            <dl>
                for (query, meaning) in QUERY_EXAMPLES {
                    <div><dt>{*meaning}</dt><dd><code>{*query}</code></dd></div>
                }
            </dl>
            {licences()}
        </Dialog>
    }
}
