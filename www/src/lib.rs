//! The browser side of logpane: the page, and the workers that run the core.

pub mod app;
pub mod link;
pub mod viewer_html;
mod wire;
pub mod worker;

const DEMO_LOG: &str = include_str!("app/opening/demo.log");
