//! The keys. One table says what each means and fills the help; a component listens for the commands that it serves.

use gloo::events::EventListener;
use logpane::api::Direction::{self, Backward, Forward};
use logpane::api::Stop;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::hooks::{listen, use_document_event};
use Command::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Move(Direction),
    Page(Direction),
    End(Direction),
    Sideways(Direction),
    GoTo,
    Search,
    Step(Stop, Direction),
    FullLog,
    Second,
    Context,
    Details,
    Fold,
    SelectAll,
    Copy,
    Mark,
    Note,
    StepMark(Direction),
    Wrap,
    Sidebar,
    Tab(usize),
    Open,
    Share,
    Back,
    Help,
}

/// A line of the help, and its keys. `Mod` is Ctrl or Cmd.
pub type Binding = (&'static str, &'static [(&'static str, Command)]);

#[rustfmt::skip]
pub const KEYS: &[(&str, &[Binding])] = &[
    ("Move", &[
        ("Next, previous record", &[("j", Move(Forward)), ("k", Move(Backward)), ("↓", Move(Forward)), ("↑", Move(Backward))]),
        ("Page down, up", &[("Space", Page(Forward)), ("b", Page(Backward)), ("PageDown", Page(Forward)), ("PageUp", Page(Backward))]),
        ("First, last record", &[("g", End(Backward)), ("G", End(Forward)), ("Home", End(Backward)), ("End", End(Forward))]),
        ("Scroll sideways", &[("←", Sideways(Backward)), ("→", Sideways(Forward))]),
        ("Go to a line or time", &[(":", GoTo)]),
    ]),
    ("Find", &[
        ("Filter or search", &[("/", Search), ("Mod+f", Search)]),
        ("Next, previous hit", &[("n", Step(Stop::Hit, Forward)), ("N", Step(Stop::Hit, Backward))]),
        ("Next, previous problem", &[("e", Step(Stop::Problem, Forward)), ("E", Step(Stop::Problem, Backward))]),
        ("Next, previous warning", &[("w", Step(Stop::Warning, Forward)), ("W", Step(Stop::Warning, Backward))]),
        ("Next, previous mark", &[("]", StepMark(Forward)), ("[", StepMark(Backward))]),
    ]),
    ("Selected record", &[
        ("Open the details, then go into them", &[("Enter", Details)]),
        ("Unfold or fold", &[("o", Fold)]),
        ("Show hidden neighbours", &[("x", Context)]),
        ("Show in the full log, and back", &[("c", FullLog)]),
        ("Show all of its second", &[("t", Second)]),
        ("Mark, add a note", &[("m", Mark), ("a", Note)]),
        ("Select all", &[("Mod+a", SelectAll)]),
        ("Copy the original lines", &[("Mod+c", Copy)]),
    ]),
    ("Page", &[
        ("Wrap long lines", &[("Alt+z", Wrap)]),
        ("Show or hide the sidebar", &[("s", Sidebar)]),
        ("Its tabs, then ↓ ↑", &[("1", Tab(0)), ("2", Tab(1)), ("3", Tab(2)), ("4", Tab(3)), ("5", Tab(4)), ("6", Tab(5))]),
        ("Open files", &[("Mod+o", Open)]),
        ("Share or export", &[("S", Share)]),
        ("Back out", &[("Escape", Back)]),
        ("This help", &[("?", Help)]),
    ]),
];

/// `serve` says whether it took the command.
#[hook]
pub fn use_keys<F>(serve: F)
where
    F: Fn(Command) -> bool + 'static,
{
    use_document_event("keydown", move |event| offer(event, |command, _| serve(command)));
}

/// As [`use_keys`], and says too whether Shift asks to extend the selection.
pub fn listen_for_keys(serve: impl Fn(Command, bool) -> bool + 'static) -> EventListener {
    listen(&gloo::utils::document(), "keydown", move |event| offer(event, &serve))
}

/// Whether an event happened in a text field, whose keys and pastes are its own.
pub fn is_typing(event: &Event) -> bool {
    is_within(event, "textarea, select, input:not([type=checkbox], [type=radio], [type=file])")
}

pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.and_then(|target| target.closest(selector).ok()?).is_some()
}

fn offer(event: &KeyboardEvent, serve: impl Fn(Command, bool) -> bool) {
    let name = key_name(event);
    let covered = gloo::utils::document().query_selector("dialog[open], :popover-open").is_ok_and(|top| top.is_some());
    let taken = match name.as_str() {
        "Mod+f" | "Mod+o" | "Alt+z" => false,
        "Enter" | "Space" if is_within(event, "button, a, summary, input") => true,
        "Space" | "↓" | "↑" | "PageDown" | "PageUp" | "Home" | "End" if is_on_scrolling_pane(event) => true,
        _ => is_typing(event),
    };
    if event.default_prevented() || event.is_composing() || covered || taken {
        return;
    }
    let extends = |name: &str| match name {
        "J" => Some(Move(Forward)),
        "K" => Some(Move(Backward)),
        _ => None,
    };
    let mut bindings = KEYS.iter().flat_map(|(_, lines)| *lines).flat_map(|(_, keys)| *keys);
    let command = bindings.find(|(key, _)| *key == name).map(|(_, command)| *command).or(extends(&name));
    if command.is_some_and(|command| serve(command, event.shift_key() && name != "G")) {
        event.prevent_default();
    }
}

fn is_on_scrolling_pane(event: &Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|pane| {
        pane.matches("[tabindex]:not(#records)") == Ok(true) && pane.scroll_height() > pane.client_height()
    })
}

fn key_name(event: &KeyboardEvent) -> String {
    let key = event.key();
    let key = match key.as_str() {
        " " => "Space",
        "ArrowDown" => "↓",
        "ArrowUp" => "↑",
        "ArrowLeft" => "←",
        "ArrowRight" => "→",
        other => other,
    };
    // On many layouts the brackets need AltGr or Option, and Option changes the letter that a key gives.
    match (event.ctrl_key() || event.meta_key(), event.alt_key()) {
        _ if event.alt_key() && matches!(key, "[" | "]") => key.into(),
        (false, true) if key == "Ω" || event.code() == "KeyZ" => "Alt+z".into(),
        (_, true) => format!("Alt+{key}"),
        (true, false) if matches!(key, "Home" | "End") => key.into(),
        (true, false) => format!("Mod+{key}"),
        (false, false) => key.into(),
    }
}
