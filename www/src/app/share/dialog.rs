//! Chooses what to share, and shows what was masked before anything leaves.

use std::rc::Rc;

use logpane::api::{Failure, Masking, Part};
use logpane::export::mask::Tally;
use yew::prelude::*;

use super::controls::{AsText, part_options, radios, shown_part, text_field, working};
use super::prepare::{Choices, LONGEST_LINK, Output, Prepared, Product, prepare};
use crate::app::download::save_blob;
use crate::app::focus::focus;
use crate::app::format;
use crate::app::frame::parent;
use crate::app::hooks::{use_app, use_task, use_watch};
use crate::app::widgets::{Dialog, link};

#[derive(PartialEq, Properties)]
pub struct ShareDialogProps {
    pub product: Product,
}

enum Stage {
    Working(f32),
    Failed(Failure),
    Ready(Rc<Prepared>),
}

#[component]
pub fn ShareDialog(&ShareDialogProps { product }: &ShareDialogProps) -> Html {
    let app = use_app();
    let (parts, notes) = use_watch(|state| (part_options(state), state.notes.by_place.len()));
    let choices = use_state(|| {
        let part =
            if matches!(product, Product::Snapshot | Product::Frame) { shown_part(&app.state()) } else { parts[0].0 };
        Choices { part, masking: Masking::Secrets, with_notes: true }
    });
    let (now, stage) = (*choices, use_state(|| (*choices, Stage::Working(0.0))));
    use_task(now, {
        let stage = stage.setter();
        async move {
            let prepared = prepare(&app, product, now, |done| stage.set((now, Stage::Working(done)))).await;
            stage.set((now, prepared.map(Rc::new).map_or_else(Stage::Failed, Stage::Ready)));
        }
    });
    let choose = Callback::from(move |next| choices.set(next));
    let switch = |label: &'static str, checked: bool, disabled: bool, next: Choices| {
        html! { <label><input type="checkbox" {checked} {disabled} onchange={choose.reform(move |_| next)} />{label}</label> }
    };
    let (is_off, has_stand_ins) = (now.masking == Masking::Off, now.masking == Masking::StandIns);
    let toggled = |is_on: bool, masking| Choices { masking: if is_on { Masking::Secrets } else { masking }, ..now };
    let (title, about) = words(product);
    html! {
        <Dialog {title} class="sharing">
            <p class="muted">{about}</p>
            <div class="sharing-choices">
                {radios("Records", parts, now.part, choose.reform(move |part| Choices { part, ..now }))}
                <fieldset class="choices">
                    <legend>{"Privacy"}</legend>
                    {switch("Mask secrets", !is_off, false, toggled(is_off, Masking::Off))}
                    {switch("Replace addresses, hosts and e-mail", has_stand_ins, is_off, toggled(has_stand_ins, Masking::StandIns))}
                    if notes > 0 {
                        {switch("Include marks and notes", now.with_notes, false, Choices { with_notes: !now.with_notes, ..now })}
                    }
                </fieldset>
            </div>
            // What was made under other choices must not be taken for what is asked now.
            {match if stage.0 == now { &stage.1 } else { &Stage::Working(0.0) } {
                Stage::Working(done) => working(*done),
                Stage::Failed(failure) => html! { <p class="form-error" role="alert">{&failure.message}</p> },
                Stage::Ready(prepared) => html! { <Outcome {product} {is_off} on_whole_log={choose.reform(move |_| Choices { part: Part::Log, ..now })} prepared={Same(prepared.clone())} /> },
            }}
        </Dialog>
    }
}

fn words(product: Product) -> (String, String) {
    match product {
        Product::Markup(markup) => {
            (format!("Copy as {}", markup.name()), "The lines with their numbers, ready to paste into an issue.".into())
        }
        Product::Snapshot => (
            "Snapshot".into(),
            "One HTML file with the viewer, the records, the view and the notes. It opens offline.".into(),
        ),
        Product::Excerpt | Product::Frame => {
            let is_local = gloo::utils::window().location().protocol().is_ok_and(|protocol| protocol == "file:");
            let reach =
                if is_local { " This viewer is a local file, so the link opens only on this computer." } else { "" };
            let (title, about) = match product {
                Product::Frame => ("Embed in a wiki", "HTML that shows this viewer. The records are in its link."),
                _ => ("Excerpt link", "The records are in the link itself, and on no server."),
            };
            (title.into(), format!("{about}{reach}"))
        }
    }
}

struct Same(Rc<Prepared>);

impl PartialEq for Same {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(PartialEq, Properties)]
struct OutcomeProps {
    product: Product,
    is_off: bool,
    on_whole_log: Callback<MouseEvent>,
    prepared: Same,
}

#[component]
fn Outcome(&OutcomeProps { product, is_off, ref on_whole_log, prepared: Same(ref prepared) }: &OutcomeProps) -> Html {
    let (app, saved) = (use_app(), use_state(|| false));
    // Unless the user has moved it, the focus is still on the dialog's first button, where Enter would close it,
    // or has gone with the button that was pressed.
    use_effect_with((), |()| focus("dialog:is(:has(> header :focus), :not(:has(:focus))) .primary"));
    let (size, action) = match (&prepared.output, product) {
        (Output::File(_, blob), _) => (format::bytes(blob.size() as u64), "Save"),
        (Output::Text(link), Product::Excerpt) => (
            format!("{} of at most {} characters", format::count(link.len() as u64), format::count(LONGEST_LINK)),
            "Copy link",
        ),
        (Output::Text(text), _) => (format::bytes(text.len() as u64), "Copy"),
    };
    let onclick = {
        let (prepared, saved) = (prepared.clone(), saved.setter());
        app.on(move |app, _| match &prepared.output {
            Output::File(name, blob) => {
                save_blob(name, blob);
                if parent().is_some() { saved.set(true) } else { app.close_dialog() }
            }
            Output::Text(text) => {
                let (text, what) = (text.clone(), format::counted(prepared.records, "record"));
                app.close_dialog();
                app.copy(text, &if product == Product::Excerpt { format!("a link to {what}") } else { what });
            }
        })
    };
    html! {
        <>
            if prepared.notes_left_out > 0 && !matches!(product, Product::Markup(_)) {
                <p class="masked off">
                    {format!("Marks and notes on other records are left out: {}. ", prepared.notes_left_out)}
                    {link("Take the whole log", on_whole_log.clone())}
                </p>
            }
            {report(&prepared.masked, is_off)}
            {match &prepared.output {
                Output::Text(text) if product == Product::Excerpt => text_field("Link", text.clone(), "3"),
                Output::Text(text) if product == Product::Frame => text_field("HTML", text.clone(), "4"),
                Output::Text(text) => html! { <div class="unwrapped">{text_field("Preview", text.clone(), "9")}</div> },
                Output::File(_, blob) => html! { if *saved { <AsText blob={blob.clone()} /> } },
            }}
            <div class="dialog-actions">
                <span class="muted">{format::counted(prepared.records, "record")}{" · "}{size}</span>
                <button class="button primary" {onclick}>{action}</button>
            </div>
        </>
    }
}

fn report(masked: &[Tally], is_off: bool) -> Html {
    html! {
        <section class={classes!("masked", is_off.then_some("off"))} aria-label="What was masked">
            if is_off {
                <p>{"Nothing is masked. Any passwords, tokens and keys go out as they are."}</p>
            } else {
                <h3>{if masked.is_empty() { "Nothing to mask was found" } else { "Masked" }}</h3>
                <ul>
                    for Tally { kind, count, previews } in masked {
                        <li>
                            <span class="count">{format::count(*count)}</span>
                            <span>{kind.label()}{" "}<code class="muted">{previews.join(", ")}</code></span>
                        </li>
                    }
                </ul>
                <p class="muted">{"Masking goes by known names and shapes, and can miss a secret."}</p>
            }
        </section>
    }
}
