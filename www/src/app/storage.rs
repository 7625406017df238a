//! Versioned values in `localStorage`. Where storage throws, nothing is remembered and all else works.

use js_sys::JSON;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::Serializer;
use web_sys::Storage;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    value: T,
}

/// `None` also for a value of another version.
pub fn load<T: DeserializeOwned>(name: &str, version: u32) -> Option<T> {
    let text = storage()?.get_item(&key(name)).ok()??;
    let stored: Stored<T> = serde_wasm_bindgen::from_value(JSON::parse(&text).ok()?).ok()?;
    (stored.version == version).then_some(stored.value)
}

/// Says whether the value was stored.
pub fn save<T: Serialize>(name: &str, version: u32, value: &T) -> bool {
    let write = || {
        let value = Stored { version, value }.serialize(&Serializer::json_compatible()).ok()?;
        storage()?.set_item(&key(name), &String::from(JSON::stringify(&value).ok()?)).ok()
    };
    write().is_some()
}

fn key(name: &str) -> String {
    format!("logpane.{name}")
}

fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}
