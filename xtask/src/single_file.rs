//! Builds `logpane.html`, in the layout that `www/src/viewer_html.rs` describes.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

/// The page with its script inline and nothing added to its policy, up to where the files follow.
pub fn shell(page: &str, boot: &str) -> Result<String> {
    let hash = BASE64_STANDARD.encode(Sha256::digest(boot));
    let page = replace(page, "connect-src '", ";", "connect-src 'self';")?;
    let page = replace(&page, "script-src ", "'self'", &format!("script-src 'sha256-{hash}'"))?;
    let page = replace(&page, " If this stays", "logpane.html.", " It needs JavaScript: save this file and open it.")?;
    let page = replace(&page, "</body>", "</html>", "")?;
    replace(&page, "<script type=\"module\"", "</script>", &format!("<script type=\"module\">{boot}</script>"))
}

/// `files` are all that the boot script loads, the shell among them.
pub fn fill(files: &[PathBuf]) -> Result<String> {
    let shell = files.iter().find(|file| file.ends_with("shell.html")).context("the shell is missing")?;
    let mut html = fs::read_to_string(shell)?;
    for file in files {
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&fs::read(file)?)?;
        let (name, base64) = (file.file_name().unwrap_or_default().display(), BASE64_STANDARD.encode(gzip.finish()?));
        html += &format!("<script type=\"text/plain\" data-file=\"{name}\">{base64}</script>\n");
    }
    Ok(html)
}

/// Replaces the first stretch that runs from `start` to `end`.
fn replace(page: &str, start: &str, end: &str, with: &str) -> Result<String> {
    let missing = || format!("index.html lacks {start}…{end}");
    let (before, rest) = page.split_once(start).with_context(missing)?;
    Ok([before, with, rest.split_once(end).with_context(missing)?.1].concat())
}
