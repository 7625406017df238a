//! Rules and formats as a JSON file, for a team to share.

use js_sys::{Array, JSON, Reflect};
use logpane::api::{CustomFormat, Failure, Rule, Settings};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::put;

pub const FILE_NAME: &str = "logpane-rules.json";
const KIND: &str = "rules";
const VERSION: u32 = 1;
const MOST_BYTES: f64 = (1 << 20) as f64;

#[derive(Serialize)]
struct RulesFile<'a> {
    logpane: &'a str,
    version: u32,
    rules: &'a [Rule],
    disabled_rules: &'a [String],
    formats: &'a [CustomFormat],
}

pub fn write(Settings { rules, disabled_rules, formats }: &Settings) -> String {
    let file = RulesFile { logpane: KIND, version: VERSION, rules, disabled_rules, formats };
    let value = file.serialize(&Serializer::json_compatible()).expect("it is plain data");
    JSON::stringify_with_replacer_and_space(&value, &JsValue::NULL, &2.into()).expect("it has no cycles").into()
}

pub async fn read(file: &File) -> Result<Settings, Failure> {
    let refuse = |why: &str| Failure::invalid(format!("{} was not imported. {why}", file.name()));
    if file.size() > MOST_BYTES {
        return Err(refuse("A rules file can be 1 MiB at most."));
    }
    let text = JsFuture::from(file.text()).await.map_err(|error| refuse(&message(&error)))?;
    parse(&text.as_string().unwrap_or_default()).map_err(|why| refuse(&why))
}

/// What is imported replaces what has the same id or name, and leaves the rest.
pub fn merge(settings: &mut Settings, imported: Settings) {
    settings.disabled_rules.retain(|id| imported.rules.iter().all(|rule| rule.id != *id));
    imported.rules.into_iter().for_each(|rule| put(&mut settings.rules, rule, |rule| &rule.id));
    imported.disabled_rules.into_iter().for_each(|id| put(&mut settings.disabled_rules, id, |id| id));
    imported.formats.into_iter().for_each(|format| put(&mut settings.formats, format, |format| &format.name));
}

fn parse(text: &str) -> Result<Settings, String> {
    let file = JSON::parse(text).map_err(|error| format!("It is not JSON: {}", message(&error)))?;
    if member(&file, "logpane") != KIND {
        return Err(format!("It is not a rules file: those have \"logpane\": \"{KIND}\"."));
    }
    if member(&file, "version") != VERSION {
        return Err(format!("This release of logpane reads only rules files with \"version\": {VERSION}."));
    }
    Ok(Settings {
        rules: list(&file, "rules")?,
        disabled_rules: list(&file, "disabled_rules")?,
        formats: list(&file, "formats")?,
    })
}

fn list<T: DeserializeOwned>(file: &JsValue, name: &str) -> Result<Vec<T>, String> {
    let items = Some(member(file, name)).filter(|items| !items.is_undefined()).unwrap_or_else(|| Array::new().into());
    let items = items.dyn_into::<Array>().map_err(|_| format!("\"{name}\" must be a list."))?;
    let item = |(number, item)| {
        serde_wasm_bindgen::from_value(item)
            .map_err(|error| format!("Entry {number} of \"{name}\": {}.", message(&error.into())))
    };
    (1..).zip(items.iter()).map(item).collect()
}

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn message(error: &JsValue) -> String {
    member(error, "message").as_string().unwrap_or_default()
}
