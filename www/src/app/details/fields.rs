//! A record's finding, fields and pattern, each a way to other records like it.

use std::rc::Rc;

use logpane::api::{Detail, FieldValue, Sort};
use logpane::query::negated;
use yew::prelude::*;

use crate::app::hooks::{use_app, use_watch};
use crate::app::list::column_tool;
use crate::app::text::coloured;
use crate::app::widgets::{link, sets, tool};
use crate::app::{App, format};

/// A record can have thousands; drawing them all at once would be slow.
const FIRST_FIELDS: usize = 60;
/// Keys of structured logs that the heading and the message show already, so they come last.
const SHOWN_ABOVE: [&str; 8] = [".level", ".caller", ".time", "ts", "timestamp", "@timestamp", "msg", "message"];

#[derive(PartialEq, Properties)]
pub struct FieldsProps {
    pub detail: Rc<Detail>,
}

#[component]
pub fn Fields(FieldsProps { detail }: &FieldsProps) -> Html {
    let app = use_app();
    let columns = use_watch(|state| state.prefs.columns.clone());
    let opened_for = use_state(|| None);
    let shown = if *opened_for == Some(detail.place) { usize::MAX } else { FIRST_FIELDS };
    let (place, pattern, template) = (detail.place, &detail.pattern, detail.pattern.label.clone());
    let those = |last| detail.fields.iter().filter(move |field| SHOWN_ABOVE.contains(&field.name.as_str()) == last);
    html! {
        <section class="details-fields" aria-label="Fields" tabindex="0">
            <dl>
                for field in those(false).chain(those(true)).take(shown) { {row(&app, field, columns.contains(&field.name))} }
            </dl>
            if detail.fields.len() > shown {
                {link(&format!("Show all {} fields", detail.fields.len()), sets(&opened_for, Some(place)))}
            } else if detail.more_fields > 0 {
                <p class="muted">
                    {format!("{} more are past the limit of {} for this list. Queries find them all.",
                        format::count(detail.more_fields), detail.fields.len())}
                </p>
            }
            if let Some(finding) = detail.finding.as_ref().filter(|finding| finding.rule.is_some()) {
                <p class="kin">
                    {link(&finding.title, filter(&app, finding.query.clone()))}
                    <br />{&finding.reason}
                </p>
            }
            if pattern.count > 1 {
                <p class="kin" title={pattern.label.clone()}>
                    {link(&format!("{} like this", format::counted(pattern.count, "record")), filter(&app, pattern.query.clone()))}
                    {" · "}
                    {link("Hide them", filter(&app, negated(&pattern.query)))}
                </p>
            }
            <p class="kin">{link("Make a rule…", app.on(move |app, _| app.draft_rule(&template)))}</p>
        </section>
    }
}

fn filter(app: &App, query: String) -> Callback<MouseEvent> {
    app.on(move |app, _| app.add_filter(&query))
}

fn row(app: &App, field: &FieldValue, is_column: bool) -> Html {
    let FieldValue { name, value, query } = field;
    let sorted = name.clone();
    let sort = app.on(move |app, _| {
        app.set_view(|view| {
            let descending = !view.sort.as_ref().is_some_and(|sort| sort.field == sorted && sort.descending);
            view.sort = Some(Sort { field: sorted.clone(), descending });
        });
    });
    html! {
        <div>
            <dt title={name.clone()}>{name}</dt>
            <dd>
                <button class="value" title="Show only records with this value" onclick={filter(app, query.clone())}>
                    {coloured(name, if value.is_empty() { "\"\"" } else { value })}
                </button>
                <span class="field-tools">
                    {tool("=", &format!("Include this {name}"), filter(app, query.clone()))}
                    {tool("≠", &format!("Exclude this {name}"), filter(app, negated(query)))}
                    {column_tool(app, name, is_column)}
                    {tool("↕", &format!("Sort by {name}"), sort)}
                </span>
            </dd>
        </div>
    }
}
