//! The script API, `window.logpane`. It goes through the same calls as the controls on the page.

use js_sys::{Array, ArrayBuffer, Error, Object, Promise, Reflect};
use logpane::api::{Failure, Finding, Request, Scope, Severity, Table, Target, ViewSpec};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{Blob, File};

use super::App;
use super::address::LinkNotice;
use super::opening::{Opening, from_data, from_file};
use super::prefs::Theme;
use super::remote::{self, Wanted};
use super::state::version;
use crate::link::{Origin, Source};

pub const METHODS: [&str; 9] = ["open", "add", "close", "summary", "records", "stats", "patterns", "findings", "show"];
const DEFAULT_LIMIT: u32 = 100;

/// The options of every method that takes some.
#[derive(Default, Deserialize)]
struct Options {
    query: Option<String>,
    offset: Option<f64>,
    limit: Option<f64>,
    file: Option<String>,
    line: Option<u32>,
}

#[derive(Serialize)]
struct FindingOut {
    id: String,
    title: String,
    count: u32,
    severity: Severity,
    query: String,
}

pub fn install(app: &App) {
    let api = Object::new();
    for method in METHODS {
        let app = app.clone();
        let function = Closure::<dyn Fn(JsValue) -> Promise>::new(move |params| {
            let app = app.clone();
            future_to_promise(async move {
                call(&app, method, params, &Origin::Local).await.map_err(|e| Error::new(&e.message).into())
            })
        });
        _ = Reflect::set(&api, &method.into(), &function.into_js_value());
    }
    _ = Reflect::set(&gloo::utils::window(), &"logpane".into(), &api);
}

/// One call, whose answer is plain JSON values. The bytes that it hands over count as coming from `caller`.
pub async fn call(app: &App, method: &str, params: JsValue, caller: &Origin) -> Result<JsValue, Failure> {
    match method {
        "open" => remote::open(app, sources(&params, caller)?, Opening::Replace).await,
        "add" => remote::open(app, sources(&params, caller)?, Opening::Add).await,
        "close" => app.close().await.map(|()| JsValue::UNDEFINED),
        "summary" => summary(app).await,
        "records" => {
            let Options { query, offset, limit, .. } = options(params)?;
            let (offset, limit) = (amount("offset", offset, 0)?, amount("limit", limit, DEFAULT_LIMIT)?);
            app.link.call_js(Request::Records { query: query.unwrap_or_default(), offset, limit }).await
        }
        "stats" => {
            let query = params.as_string().ok_or_else(|| Failure::invalid("stats takes a query, as a string."))?;
            Ok(table_rows(&app.link.call(Request::Stats { query }).await?).into())
        }
        "patterns" => app.link.call_js(Request::PatternCounts(scope(params)?)).await,
        "findings" => {
            let found = app.link.call::<Vec<Finding>>(Request::Findings(scope(params)?)).await?.into_iter();
            to_js(found.map(|Finding { id, title, count, severity, query, .. }| FindingOut {
                id,
                title,
                count,
                severity,
                query,
            }))
        }
        "show" => {
            let Options { query, file, line, .. } = options(params)?;
            show(app, query, file, line).await.map(|()| JsValue::UNDEFINED)
        }
        "theme" => {
            let theme = params.as_string().and_then(|name| Theme::named(&name));
            let theme = theme.ok_or_else(|| Failure::invalid("A theme is light, dark or system."))?;
            app.update(|state| state.imposed_theme = Some(theme));
            Ok(JsValue::UNDEFINED)
        }
        _ => Err(Failure::invalid(format!("There is no method “{method}”."))),
    }
}

/// The engine never hears of a link that is past a limit.
async fn summary(app: &App) -> Result<JsValue, Failure> {
    let summary = app.link.call_js(Request::Summary).await?;
    if let Some(LinkNotice::Failed(failure)) = &app.state().link_notice {
        let warnings: Array = Reflect::get(&summary, &"warnings".into()).unwrap_or_default().unchecked_into();
        failure
            .as_warning()
            .and_then(|warning| serde_wasm_bindgen::to_value(&warning).ok())
            .map(|it| warnings.push(&it));
    }
    Ok(summary)
}

/// Resolves when drawn. A query takes the place of all the filters on screen.
pub async fn show(app: &App, query: Option<String>, file: Option<String>, line: Option<u32>) -> Result<(), Failure> {
    if !app.state().is_open() {
        return Err(Failure::invalid("No log is open."));
    }
    let file = match file {
        Some(name) => {
            let files = app.link.files().await?;
            let file = files.iter().find(|file| file.name == name);
            Some(file.ok_or_else(|| Failure::invalid(format!("No open file is named “{name}”.")))?.id)
        }
        None => None,
    };
    if let Some(query) = query {
        let (before, plain) = (app.state().view.clone(), app.state().plain_view());
        if let Err(failure) = app.set_view_and_wait(|view| *view = ViewSpec { query, ..plain }).await {
            if app.state().query_error.is_some() {
                _ = app.set_view_and_wait(|view| *view = before).await;
            }
            return Err(failure);
        }
        app.update(|state| state.suspended_view = None);
    }
    if file.is_some() || line.is_some() {
        app.go_to(Target::Line { file, line: line.unwrap_or(1) }).await?;
    }
    let shown = version(&app.state().status);
    app.until(|state| {
        (state.jump.is_none() && state.drawn >= Some(shown)) || !state.is_open() || state.failure.is_some()
    })
    .await;
    Ok(())
}

fn options(params: JsValue) -> Result<Options, Failure> {
    let options: Option<Options> = serde_wasm_bindgen::from_value(params)
        .map_err(|error| Failure::invalid(format!("The options make no sense: {error}")))?;
    Ok(options.unwrap_or_default())
}

fn scope(params: JsValue) -> Result<Scope, Failure> {
    Ok(Scope::Query(options(params)?.query.unwrap_or_default()))
}

/// Any number from 0 up will do, so that `Infinity` means all.
fn amount(name: &str, number: Option<f64>, default: u32) -> Result<u32, Failure> {
    match number {
        None => Ok(default),
        Some(number) if number >= 0.0 => Ok(number as u32),
        Some(_) => Err(Failure::invalid(format!("{name} must be 0 or more."))),
    }
}

fn sources(params: &JsValue, caller: &Origin) -> Result<Vec<Wanted>, Failure> {
    let list = if Array::is_array(params) { Array::from(params) } else { Array::of1(params) };
    list.iter().map(|value| source(value, caller.clone())).collect()
}

fn source(value: JsValue, origin: Origin) -> Result<Wanted, Failure> {
    let property = |name: &str| Reflect::get(&value, &name.into()).unwrap_or_default();
    let data = property("data");
    let is_data = data.is_string()
        || data.is_instance_of::<Blob>()
        || data.is_instance_of::<ArrayBuffer>()
        || ArrayBuffer::is_view(&data);
    let source = match (property("name").as_string(), property("url").as_string()) {
        (Some(_), _) if value.is_instance_of::<File>() => from_file(value.unchecked_into()),
        (Some(name), _) if is_data => from_data(&name, &data)?,
        // `<log-pane>` has made the request itself.
        (_, Some(url)) if property("outcome").is_object() => {
            return Ok(Wanted::Fetched { url, outcome: property("outcome"), origin });
        }
        (_, Some(url)) => return Ok(Wanted::Url(url)),
        _ => {
            let forms = "A source is a File, { url }, or { name, data } with a string, Blob or ArrayBuffer.";
            return Err(Failure::invalid(forms));
        }
    };
    Ok(Wanted::Ready(Source { origin, ..source }))
}

fn table_rows(table: &Table) -> Array {
    let rows = table.rows.iter().map(|row| {
        let keys = table.keys.iter().zip(row.keys.iter().map(JsValue::from));
        let measures = table.measures.iter().zip(&row.measures);
        let measures = measures.filter_map(|((name, _), value)| Some((name, JsValue::from((*value)?))));
        let entries: Array = keys.chain(measures).map(|(name, value)| Array::of2(&name.into(), &value)).collect();
        Object::from_entries(&entries).unwrap_or_default()
    });
    rows.collect()
}

fn to_js(items: impl Iterator<Item = impl Serialize>) -> Result<JsValue, Failure> {
    let items: Vec<_> = items.collect();
    items.serialize(&Serializer::json_compatible()).map_err(|error| Failure::invalid(error.to_string()))
}
