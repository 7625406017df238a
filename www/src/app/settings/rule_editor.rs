//! The form for one rule, with a count of what it matches.

use logpane::api::{Records, Request, Rule, Severity};
use logpane::query::{self, both, quoted};
use yew::prelude::*;

use super::{RulesDialog, put};
use crate::app::hooks::{Refresh, use_answer, use_app, use_paused};
use crate::app::widgets::{Dialog, button, edit, form_error, labelled, paragraph, segments, text_input};
use crate::app::{App, format};

const SAMPLES: u32 = 3;
const SAMPLE_CHARACTERS: usize = 200;
const PHRASE_CHARACTERS: usize = 80;
/// The placeholders of a phrase, and near enough what each stands for.
const PLACEHOLDERS: [(&str, &str); 4] =
    [("{*}", r"\S*[\d\/]\S*"), ("{4xx}", r"4\d\d"), ("{5xx}", r"5\d\d"), ("{seconds}", r"[1-9][\d.hm]*\ds|[1-9]s")];

pub fn blank_rule() -> Rule {
    let (id, title, reason, when, weight, longest) = Default::default();
    let (phrases, subject, examples, near_misses) = Default::default();
    Rule {
        id,
        severity: Severity::Problem,
        title,
        reason,
        phrases,
        when,
        subject,
        weight,
        longest,
        examples,
        near_misses,
    }
}

impl App {
    /// Opens the form with a rule for messages like this template.
    pub fn draft_rule(&self, template: &str) {
        let phrase = longest_fixed_part(template);
        let rule = Rule { title: phrase.clone(), phrases: vec![phrase], ..blank_rule() };
        self.show_dialog(html! { <RuleEditor {rule} from_list=false /> });
    }
}

#[derive(PartialEq, Properties)]
pub struct RuleEditorProps {
    pub rule: Rule,
    /// The list of rules comes back afterwards.
    pub from_list: bool,
}

#[component]
pub fn RuleEditor(props: &RuleEditorProps) -> Html {
    let app = use_app();
    let (draft, severity, error) =
        (use_state(|| props.rule.clone()), use_state(|| props.rule.severity), use_state(|| None));
    let phrases = draft.phrases.iter().filter(|phrase| !phrase.trim().is_empty()).cloned().collect();
    let rule = Rule { phrases, severity: *severity, title: draft.title.trim().into(), ..(*draft).clone() };
    let query = use_paused(as_query(&rule));
    let request = query.clone().ok().filter(|query| !query.is_empty());
    let request = request.map(|query| Request::Records { query, offset: 0, limit: SAMPLES });
    let matches = use_answer::<Records>(request, Refresh::Settled);

    let from_list = props.from_list;
    let leave =
        move |app: &App| if from_list { app.show_dialog(html! { <RulesDialog /> }) } else { app.close_dialog() };
    let set_error = error.setter();
    let onsubmit = app.on(move |app, event: SubmitEvent| {
        event.prevent_default();
        let mut rule = rule.clone();
        let task = async move |app: &App| {
            let saved = app.change_settings(|settings| {
                if rule.id.is_empty() {
                    rule.id = fresh_id(&rule.title, &settings.rules);
                }
                put(&mut settings.rules, rule, |rule| &rule.id);
            });
            saved.await.map(|()| leave(app))
        };
        app.attempt(task, &set_error);
    });
    let severities = [("Problem", Severity::Problem), ("Notice", Severity::Notice), ("Harmless", Severity::Harmless)];
    html! {
        <Dialog title={if props.rule.id.is_empty() { "New rule" } else { "Edit the rule" }} class="rule-editor">
            <form class="form" {onsubmit}>
                <div class="form-row">
                    {labelled("Title", "", html! {
                        <input class="field" required=true autofocus=true value={draft.title.clone()}
                            oninput={edit(&draft, |rule, text| rule.title = text)} />
                    })}
                    {segments("Severity", &severities, &severity)}
                </div>
                {labelled("The message holds", "one of these phrases, one a line. {*} is any word with a digit or a slash", html! {
                    <textarea class="field" rows="3" spellcheck="false" value={draft.phrases.join("\n")}
                        oninput={edit(&draft, |rule, text| rule.phrases = text.split('\n').map(Into::into).collect())} />
                })}
                {labelled("The record matches", "a query, such as status>=500. Optional", html! {
                    <input class="field mono" spellcheck="false" value={draft.when.clone()}
                        oninput={edit(&draft, |rule, text| rule.when = text)} />
                })}
                {labelled("Reason", "what it means, and what to check", text_input(&draft.reason, "", edit(&draft, |rule, text| rule.reason = text)))}
                <div class={classes!("matches", matches.stale.then_some("stale"))} role="status">
                    if let Some(message) = query.err().or(matches.failure.map(|failure| failure.message)) {
                        {paragraph("form-error", &message)}
                    } else if let Some(found) = matches.value {
                        <strong>{format!("Matches {} in this log", format::counted(found.total, "record"))}</strong>
                        for record in &found.records {
                            <code>{record.message.chars().take(SAMPLE_CHARACTERS).collect::<String>()}</code>
                        }
                    } else {
                        <span class="muted">{if matches.stale { "Counting…" } else { "Write a phrase or a query." }}</span>
                    }
                </div>
                {form_error(error.as_ref())}
                <div class="dialog-actions">
                    {button("Cancel", app.on(move |app, _| leave(app)))}
                    <button class="button primary">{"Save"}</button>
                </div>
            </form>
        </Dialog>
    }
}

fn as_query(rule: &Rule) -> Result<String, String> {
    query::parse(&rule.when).map_err(|failure| failure.message)?;
    let term = |phrase: &String| {
        let literal = query::escaped_for_regex(phrase);
        let with_placeholder = |text: String, (placeholder, meaning): &(&str, &str)| {
            text.replace(&query::escaped_for_regex(placeholder), &format!("(?:{meaning})"))
        };
        let regex = PLACEHOLDERS.iter().fold(literal.clone(), with_placeholder);
        if regex == literal { quoted(phrase) } else { format!("/{regex}/i") }
    };
    Ok(both(&rule.phrases.iter().map(term).collect::<Vec<_>>().join(" OR "), &rule.when))
}

/// By its letters, since punctuation tells little.
fn longest_fixed_part(template: &str) -> String {
    let part = template.split("<*>").max_by_key(|part| part.chars().filter(|letter| letter.is_alphabetic()).count());
    let part: String = part.unwrap_or_default().chars().take(PHRASE_CHARACTERS).collect();
    part.trim_matches(|character: char| !character.is_alphanumeric()).to_owned()
}

fn fresh_id(title: &str, taken: &[Rule]) -> String {
    let title = title.to_lowercase();
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = std::iter::once("own").chain(words.take(5)).collect::<Vec<_>>().join("-");
    let mut ids = (1..).map(|number| if number == 1 { stem.clone() } else { format!("{stem}-{number}") });
    ids.find(|id| taken.iter().all(|rule| rule.id != *id)).expect("the numbers do not end")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_as_a_query() {
        let rule =
            Rule { phrases: vec!["say \"no\"".into(), "a/b {5xx}".into()], when: "pod=x".into(), ..blank_rule() };
        assert_eq!(as_query(&rule).unwrap(), r#"("say \"no\"" OR /a\/b (?:5\d\d)/i) pod=x"#);
    }

    #[test]
    fn a_draft_from_a_template() {
        assert_eq!(longest_fixed_part("Kiln <*>: door left open for <*> s"), "door left open for");
        let taken = [Rule { id: "own-door-open".into(), ..blank_rule() }];
        assert_eq!(fresh_id("Door: open!", &taken), "own-door-open-2");
    }
}
