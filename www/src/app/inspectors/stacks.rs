//! Stacks: the program's own frames in view, the others folded in their place.

use std::ops::Range;
use std::rc::Rc;

use logpane::inspect::stack::{Frame, Language, Origin, Relation, Run, Stacks};
use yew::prelude::*;

use super::parts::{self, Enlarge, Fold, clip, paged};
use crate::app::format;
use crate::app::widgets::span;

pub fn section(stacks: &Rc<Stacks>, same_stack: Html) -> Html {
    let is_dump = stacks.language == Language::Go && (stacks.stacks.len() > 1 || stacks.stacks[0].count > 1);
    let title = match stacks.language {
        Language::Go if is_dump => "Goroutine dump",
        Language::Go => "Goroutine stack",
        Language::Java => "Java stack",
        Language::Python => "Python traceback",
        Language::Node => "JavaScript stack",
        Language::Rust => "Rust backtrace",
        Language::DotNet => ".NET stack",
    };
    let goroutines = format::counted(stacks.stacks.iter().map(|stack| stack.count as u64).sum::<u64>(), "goroutine");
    let summary = html! {
        <>
            if is_dump { <span>{goroutines}{", "}{format::counted(stacks.stacks.len() as u64, "distinct stack")}</span> }
            {same_stack}
            if is_dump { <Enlarge /> }
        </>
    };
    let (all, focus, root_cause) = (stacks.clone(), stacks.focus(), stacks.root_cause());
    let body = html! {
        <>
            if !stacks.headline.is_empty() { <p class="stack-heading thrown">{clip(&stacks.headline)}</p> }
            {paged(0..all.stacks.len(), move |index| stack(&all, index, index == focus, Some(index) == root_cause))}
        </>
    };
    parts::section(if is_dump { "dump" } else { "stacks" }, title, summary, body)
}

fn stack(all: &Rc<Stacks>, index: usize, open: bool, is_root_cause: bool) -> Html {
    let stack = &all.stacks[index];
    let is_go = all.language == Language::Go;
    let relation = match stack.relation {
        Relation::None => None,
        Relation::Cause if is_root_cause => Some("root cause"),
        Relation::Cause => Some("caused by"),
        Relation::Context => Some("while handling"),
        Relation::Attached => Some("also"),
    };
    let label = html! {
        <span class={classes!("stack-heading", (open && !is_go).then_some("thrown"))}>
            if let Some(relation) = relation { <span class="badge">{relation}</span>{" "} }
            {clip(&stack.heading)}
            if let Some(frame) = stack.telling_frame().filter(|_| is_go && all.stacks.len() > 1) {
                {" "}<span class="stack-place">{clip(frame.short_function(all.language))}</span>
            }
        </span>
    };
    let is_alone = all.stacks.len() == 1;
    let (has_frames, all) = (!stack.frames.is_empty(), all.clone());
    let content = move |()| all.stacks[index].runs().into_iter().map(|each| run(&all, index, each)).collect::<Html>();
    match (is_alone, has_frames) {
        // The state of a lone goroutine is nearly always "running", and the record's text has it.
        (true, _) if is_go && stack.count == 1 => content(()),
        (false, true) => html! { <Fold class="stack" {label} {open} {content} /> },
        _ => html! { <><p>{label}</p>{content(())}</> },
    }
}

fn run(all: &Rc<Stacks>, stack: usize, Run { frames: range, folded }: Run) -> Html {
    let rows = frames(all.clone(), stack, range.clone());
    if !folded {
        return rows;
    }
    let hidden = &all.stacks[stack].frames[range];
    let has = |origin| hidden.iter().any(|frame| frame.origin == origin);
    let noun = match (has(Origin::Own), has(Origin::Library)) {
        (true, _) => "more frame",
        (_, true) => "library frame",
        _ => "runtime frame",
    };
    html! { <Fold label={Html::from(format::counted(hidden.len() as u64, noun))} content={move |()| rows.clone()} /> }
}

fn frames(all: Rc<Stacks>, stack: usize, range: Range<usize>) -> Html {
    paged(range, move |index| frame(&all.stacks[stack].frames[index], all.language))
}

fn frame(frame: &Frame, language: Language) -> Html {
    let origin = match frame.origin {
        Origin::Own => "own",
        Origin::Library => "library",
        Origin::Runtime | Origin::Gap => "muted",
    };
    html! {
        <p class={classes!("frame", origin)} title={clip(&format!("{}\n{}", frame.function, frame.location))}>
            if frame.creator { {span("muted", "created by ")} }
            <span class="frame-function">{clip(frame.short_function(language))}</span>
            {" "}<span class="frame-location">{clip(frame.short_location())}</span>
        </p>
    }
}
