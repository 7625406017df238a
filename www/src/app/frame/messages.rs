//! The script API over `postMessage`, and the rule on what a page of another origin can read back.

use std::pin::pin;

use futures::StreamExt;
use futures::channel::mpsc;
use futures::future::{join, poll_immediate};
use js_sys::{Object, Reflect};
use logpane::api::Failure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, Window};

use crate::app::hooks::listen;
use crate::app::state::State;
use crate::app::{App, script};
use crate::link::Origin;

const VERSION: u32 = 1;
/// The methods that another origin can use whatever is open.
const COMMANDS: [&str; 5] = ["open", "add", "close", "show", "theme"];

/// Answers calls from now on, and says so to the parent and the opener.
pub fn install(app: &App) {
    let (app, window) = (app.clone(), gloo::utils::window());
    listen(&window, "message", move |event: &MessageEvent| spawn_local(serve(app.clone(), event.clone()))).forget();
    let opener = window.opener().ok().filter(JsValue::is_object).map(JsCast::unchecked_into);
    for other in [super::parent(), opener].into_iter().flatten() {
        post(&other, "*", &[("event", "ready".into())]);
    }
}

pub fn post(window: &Window, origin: &str, properties: &[(&str, JsValue)]) {
    _ = window.post_message(&object(&[&[("logpane", VERSION.into())], properties].concat()), origin);
}

pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    properties.iter().for_each(|(name, value)| _ = Reflect::set(&object, &(*name).into(), value));
    object.into()
}

/// A property of a message in this protocol.
pub fn property(event: &MessageEvent, name: &str) -> JsValue {
    let get = |name: &str| Reflect::get(&event.data(), &name.into()).unwrap_or_default();
    if get("logpane") == VERSION { get(name) } else { JsValue::UNDEFINED }
}

/// All opaque origins are written alike, and so are all files.
pub fn is_opaque(origin: &str) -> bool {
    origin == "null" || origin.starts_with("file:")
}

async fn serve(app: App, event: MessageEvent) {
    let (Some(method), Some(sender)) = (property(&event, "method").as_string(), event.source()) else { return };
    let (origin, params) = (event.origin(), property(&event, "params"));
    let (caller, target) = match origin.as_str() {
        origin if is_opaque(origin) => (Origin::Page(sender.clone().into()), "*"),
        origin if origin == gloo::utils::window().origin() => (Origin::Local, origin),
        origin => (Origin::Page(origin.into()), origin),
    };
    let reply = |answer: Result<JsValue, Failure>| {
        let answer = match answer {
            Ok(result) => ("result", if result.is_undefined() { JsValue::NULL } else { result }),
            Err(failure) => ("error", failure.message.into()),
        };
        post(sender.unchecked_ref(), target, &[("id", property(&event, "id")), answer]);
    };
    let call = script::call(&app, &method, params, &caller);
    if caller == Origin::Local {
        reply(call.await);
    } else if COMMANDS.contains(&method.as_str()) || may_read(&app, &app.state(), &caller) {
        guard(&app, &caller, call, reply).await;
    } else {
        reply(Ok(JsValue::NULL));
    }
}

/// Runs `call` to its end, but replies `null` the moment that anything is open which `caller` may not read.
async fn guard(
    app: &App,
    caller: &Origin,
    call: impl Future<Output = Result<JsValue, Failure>>,
    reply: impl FnOnce(Result<JsValue, Failure>),
) {
    let (answers, mut first) = mpsc::unbounded();
    let check = {
        let (app, caller, answers) = (app.clone(), caller.clone(), answers.clone());
        move |state: &State| {
            if !may_read(&app, state, &caller) {
                _ = answers.unbounded_send(Ok(JsValue::NULL));
            }
        }
    };
    // A call changes what is open before it first waits, and is judged by what is open after that.
    let mut call = pin!(call);
    let early = poll_immediate(&mut call).await;
    check(&app.state());
    let _watch = app.watch(check.clone());
    let finish = async {
        let answer = match early {
            Some(answer) => answer,
            None => call.await,
        };
        check(&app.state());
        _ = answers.unbounded_send(answer);
    };
    join(finish, async { first.next().await.map(reply) }).await;
}

/// Asking for a URL is enough to forbid it, or else the answers would tell whether the fetch succeeded.
fn may_read(app: &App, state: &State, caller: &Origin) -> bool {
    state.remote.asked.is_empty()
        && state.sources.iter().all(|source| source.origin == *caller)
        && !(state.is_open() && app.link.is_customised())
}
