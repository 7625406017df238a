//! JSON and Go values as a tree to fold, search and copy from.

use std::rc::Rc;

use logpane::inspect::value::{Key, Kind, Node, Tree};
use logpane::query::{Located, Term};
use web_sys::{Element, HtmlElement, HtmlInputElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::outline::{Action, Outline};
use super::parts::{Enlarge, clip, clip_to};
use crate::app::format;
use crate::app::hooks::{use_app, use_watch};
use crate::app::list::has_selected_text;
use crate::app::widgets::{control, link};

/// Rows drawn at once: the page that holds the cursor.
const PAGE: usize = 400;
/// From this many nodes, a tree takes the place of the message.
const LARGE_NODES: usize = 25;
const PAGE_KEY_ROWS: isize = 10;
const PREVIEW_ENTRIES: usize = 4;
const PREVIEW_VALUE_BYTES: usize = 48;
const MAX_COPY_BYTES: usize = 32_000_000;

#[derive(PartialEq, Properties)]
pub struct ValuesProps {
    /// Only the first is read: give the component a new key with a new tree.
    pub tree: Rc<Tree>,
}

#[component]
pub fn Values(ValuesProps { tree }: &ValuesProps) -> Html {
    let sought = use_watch(|state| sought(&state.applied_query));
    let outline = use_reducer(|| Outline::new(tree.clone(), String::new()));
    // A large tree takes the place of the message, and so must show the query's hits.
    use_effect_with(sought, {
        let (tree, outline) = (tree.clone(), outline.clone());
        move |sought| {
            let needle = sought.iter().find(|needle| is_large(&tree) && !tree.search(needle).is_empty());
            if needle.is_some() || !outline.needle.is_empty() {
                outline.dispatch(Action::Search(needle.cloned().unwrap_or_default()));
            }
        }
    });
    let list = use_node_ref();
    use_cursor_in_view(&list, &outline);
    let act = {
        let outline = outline.dispatcher();
        Callback::from(move |action| outline.dispatch(action))
    };
    let copy = {
        let (app, tree, cursor) = (use_app(), tree.clone(), outline.cursor);
        Callback::from(move |()| app.copy(tree.assignments(cursor, MAX_COPY_BYTES), "path and value"))
    };
    let onkeydown = {
        let (act, copy, cursor) = (act.clone(), copy.clone(), outline.cursor);
        move |event: KeyboardEvent| {
            let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key());
            match key_action(&event.key(), cursor) {
                Some(action) if is_plain => act.emit(action),
                None if event.key() == "c" && !has_selected_text() => copy.emit(()),
                _ => return,
            }
            event.prevent_default();
        }
    };
    let first = outline.position() / PAGE * PAGE;
    let page = &outline.rows[first..outline.rows.len().min(first + PAGE)];
    let later = outline.rows.len() - first - page.len();
    let turn = |rows: usize, word: &str, to: usize| {
        let by = to as isize - outline.position() as isize;
        let onclick = act.reform(move |_| Action::Move(by));
        control("link inspector-more", &format::counted(rows as u64, &format!("{word} row")), "", onclick)
    };
    html! {
        <section class={classes!("inspector", "inspect-values", is_large(tree).then_some("large"))} aria-label="Values">
            {toolbar(&outline, &act, &copy, &list)}
            <div class="inspector-body">
                if let Some(limit) = &tree.limit { <p class="value-limit">{limit}</p> }
                if first > 0 { {turn(first, "earlier", first - 1)} }
                <div ref={list} role="tree" tabindex="0" aria-label="Values" hidden={page.is_empty()} {onkeydown}
                    aria-activedescendant={format!("value-{}", outline.cursor)}>
                    {for page.iter().map(|&index| row(&outline, index, &act))}
                </div>
                if later > 0 { {turn(later, "later", first + PAGE)} }
            </div>
        </section>
    }
}

/// What to look for in a tree, the best first: the query's words as one name, such as `LeaderElection`, then each.
fn sought(query: &str) -> Vec<String> {
    let filter = logpane::query::parse(query).unwrap_or_default().filter;
    let text = |(located, is_wanted): (&Located, bool)| match &located.term {
        Term::Text(text) if is_wanted => Some(text.clone()),
        _ => None,
    };
    let mut words: Vec<_> = filter.terms().into_iter().filter_map(text).collect();
    if words.len() > 1 {
        words.insert(0, words.concat());
    }
    words
}

fn is_large(tree: &Tree) -> bool {
    tree.nodes.len() >= LARGE_NODES
}

#[hook]
fn use_cursor_in_view(list: &NodeRef, outline: &Outline) {
    let list = list.clone();
    let is_first = use_mut_ref(|| true);
    use_effect_with((outline.cursor, outline.needle.clone()), move |_| {
        let current = list.cast::<Element>().and_then(|list| list.query_selector("[aria-selected=true]").ok()?);
        // At first it would scroll the pane away from the record's fields.
        if let (false, Some(current)) = (is_first.replace(false), current) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            current.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
}

fn key_action(key: &str, cursor: usize) -> Option<Action> {
    Some(match key {
        "ArrowDown" | "j" => Action::Move(1),
        "ArrowUp" | "k" => Action::Move(-1),
        "PageDown" => Action::Move(PAGE_KEY_ROWS),
        "PageUp" => Action::Move(-PAGE_KEY_ROWS),
        "Home" | "g" => Action::Move(isize::MIN),
        "End" | "G" => Action::Move(isize::MAX),
        "ArrowRight" => Action::Inward,
        "ArrowLeft" => Action::Outward,
        "Enter" | " " => Action::Toggle(cursor),
        _ => return None,
    })
}

fn toolbar(outline: &Outline, act: &Callback<Action>, copy: &Callback<()>, list: &NodeRef) -> Html {
    let oninput =
        act.reform(|event: InputEvent| Action::Search(event.target_unchecked_into::<HtmlInputElement>().value()));
    let list = list.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if let Some(list) = list.cast::<HtmlElement>().filter(|_| matches!(&*event.key(), "Enter" | "ArrowDown")) {
            event.prevent_default();
            _ = list.focus();
        }
    };
    let count = if outline.needle.trim().is_empty() {
        format::count(outline.tree.nodes.iter().filter(|node| !node.is_branch()).count() as u64) + " in all"
    } else {
        format::counted(outline.hit.iter().filter(|&&hit| hit).count() as u64, "hit")
    };
    let open = !outline.has_open_branch();
    let is_nested = outline.tree.nodes.iter().any(|node| node.depth > 1);
    html! {
        <header>
            <h3>{"Values"}</h3>
            <span role="status">{count}</span>
            <input class="field" type="search" placeholder="Find a key or value" aria-label="Find a key or value"
                spellcheck="false" value={outline.needle.clone()} {oninput} {onkeydown} />
            if is_nested {
                {link(if open { "Unfold all" } else { "Fold all" }, act.reform(move |_| Action::OpenAll(open)))}
            }
            <button class="link" disabled={outline.rows.is_empty()} onclick={copy.reform(|_| ())}
                title={format!("{} (c)", clip(&outline.tree.path(outline.cursor)))}>
                {"Copy path and value"}
            </button>
            if is_large(&outline.tree) { <Enlarge /> }
        </header>
    }
}

fn row(outline: &Outline, index: usize, act: &Callback<Action>) -> Html {
    let node = &outline.tree.nodes[index];
    let act = act.clone();
    let onclick = move |_| {
        if !has_selected_text() {
            act.emit(Action::Toggle(index));
        }
    };
    let needle = if outline.hit[index] { outline.needle.trim() } else { "" };
    html! {
        <div key={index} id={format!("value-{index}")} role="treeitem" style={format!("--depth:{}", node.depth)} {onclick}
            aria-level={(node.depth + 1).to_string()} aria-selected={(index == outline.cursor).to_string()}
            aria-expanded={node.is_branch().then(|| outline.open[index].to_string())}>
            if node.key != Key::None {
                <span class="value-key">{highlight(&clip(&node.key.to_string()), needle)}</span>
                {if node.is_branch() { " " } else { ": " }}
            }
            if !node.is_branch() {
                <span class={kind_class(node.kind)}>{highlight(&clip(&node.value()), needle)}</span>{" "}
            } else if !outline.open[index] {
                <span class="value-preview">{preview(&outline.tree, index)}</span>{" "}
            } else if node.key == Key::None && node.note.is_empty() {
                {folded(node)}
            }
            <span class={classes!("value-note", (node.key == Key::None).then_some("root"))}>{clip(&node.note)}</span>
        </div>
    }
}

fn kind_class(kind: Kind) -> &'static str {
    match kind {
        Kind::String => "value-string",
        Kind::Number | Kind::Bool => "value-number",
        Kind::Duration | Kind::Time => "value-time",
        Kind::Empty | Kind::Pointer => "muted",
        Kind::Text | Kind::Object | Kind::List => "value-text",
    }
}

fn folded(node: &Node) -> &'static str {
    if node.kind == Kind::List { "[…]" } else { "{…}" }
}

/// The first entries of a folded branch.
fn preview(tree: &Tree, index: usize) -> String {
    let entry = |child: &Node| {
        let value = if child.is_branch() { folded(child).into() } else { clip_to(&child.value(), PREVIEW_VALUE_BYTES) };
        match &child.key {
            Key::Name(name) => format!("{}: {value}", clip_to(name, PREVIEW_VALUE_BYTES)),
            _ => value,
        }
    };
    let mut children = tree.children(Some(index));
    let mut entries: Vec<String> =
        children.by_ref().take(PREVIEW_ENTRIES).map(|child| entry(&tree.nodes[child])).collect();
    entries.extend(Some(children.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    folded(&tree.nodes[index]).replace('…', &entries.join(", "))
}

fn highlight(text: &str, needle: &str) -> Html {
    match text.to_ascii_lowercase().find(&needle.to_ascii_lowercase()).filter(|_| !needle.is_empty()) {
        Some(at) => html! { <>{&text[..at]}<mark>{&text[at..at + needle.len()]}</mark>{&text[at + needle.len()..]}</> },
        None => text.into(),
    }
}
