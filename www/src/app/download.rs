//! Handing a file to the user.

use gloo::timers::callback::Timeout;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlElement, Url};

/// The browser needs the address only until the download has begun.
const ADDRESS_LIFE_MS: u32 = 60_000;

pub fn save_text(name: &str, text: &str) {
    _ = Blob::new_with_str_sequence(&Array::of1(&text.into())).map(|blob| save_blob(name, &blob));
}

pub fn save_blob(name: &str, blob: &Blob) {
    let save = || {
        let address = Url::create_object_url_with_blob(blob)?;
        let link = gloo::utils::document().create_element("a")?;
        link.set_attribute("href", &address)?;
        link.set_attribute("download", name)?;
        link.unchecked_into::<HtmlElement>().click();
        Timeout::new(ADDRESS_LIFE_MS, move || _ = Url::revoke_object_url(&address)).forget();
        Ok::<_, JsValue>(())
    };
    _ = save();
}
