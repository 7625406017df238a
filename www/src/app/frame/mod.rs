//! The viewer inside another page.

mod full_size;
mod messages;

use web_sys::Window;

pub use full_size::FullSize;
pub use messages::install;

use super::address::Address;

/// Whether the page was loaded with `embed=1`, and so has the compact layout.
pub fn is_embedded() -> bool {
    thread_local! {
        static EMBEDDED: bool = Address::current().is_ok_and(|address| address.embed);
    }
    EMBEDDED.with(|embedded| *embedded)
}

pub fn parent() -> Option<Window> {
    let window = gloo::utils::window();
    window.parent().ok()?.filter(|parent| *parent != window)
}

/// Whether moving the focus would take it from nobody else.
pub fn may_focus() -> bool {
    parent().is_none() || gloo::utils::document().has_focus().unwrap_or(false)
}
