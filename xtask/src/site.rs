//! Builds `dist/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{licences, single_file, tools};

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Quick,
    Optimised,
}

impl Build {
    /// Installs what the build needs, and gives Trunk's flag for it.
    fn prepare(self, sh: &Shell) -> Result<Option<&'static str>> {
        tools::build_tools(sh)?;
        if self == Self::Quick {
            return Ok(None);
        }
        tools::wasm_opt(sh)?;
        hide_local_paths(sh)?;
        Ok(Some("--release"))
    }
}

/// The messages of panics name source files, whose paths would tell of the builder's account and registry.
fn hide_local_paths(sh: &Shell) -> Result<()> {
    // Cargo adds this to the flags in `.cargo/config.toml`, which `RUSTFLAGS` would replace.
    const FLAGS: &str = "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS";
    let mut folders = sh.read_dir(Path::new(&sh.var("CARGO_HOME")?).join("registry/src")).unwrap_or_default();
    folders.push(cmd!(sh, "rustc --print sysroot").read()?.into());
    let mut flags = sh.var(FLAGS).unwrap_or_default();
    for folder in folders.iter().map(|folder| folder.to_string_lossy()) {
        if folder.contains(char::is_whitespace) {
            eprintln!("The site will name {folder}: Cargo cannot pass on a flag that holds a space.");
        } else {
            flags += &format!(" --remap-path-prefix={folder}=");
        }
    }
    sh.set_var(FLAGS, flags);
    Ok(())
}

pub fn build(sh: &Shell, build: Build) -> Result<()> {
    let release = build.prepare(sh)?;
    Ok(cmd!(sh, "trunk build --skip-version-check {release...}").run()?)
}

pub fn serve(sh: &Shell, build: Build, port: u16) -> Result<()> {
    let release = build.prepare(sh)?;
    let port = port.to_string();
    eprintln!("Once built, logpane is at http://127.0.0.1:{port}/");
    // Reloading needs a script and a socket that the page's policy forbids.
    Ok(cmd!(sh, "trunk serve --skip-version-check --no-autoreload --port {port} {release...}").run()?)
}

/// Trunk's post-build hook. Adds the scripts and styles, and moves all code into a folder that is named after its
/// content, so that cached files of two releases never mix.
pub fn assemble(sh: &Shell) -> Result<()> {
    let stage = PathBuf::from(sh.var("TRUNK_STAGING_DIR").context("Trunk runs this task; use `cargo xtask build`")?);
    let (page, glue) = (stage.join("index.html"), stage.join("viewer.js"));
    let boot = script(sh, "www/js/boot.js")?;
    sh.write_file(stage.join("shell.html"), single_file::shell(&sh.read_file(&page)?, &boot)?)?;
    sh.write_file(&glue, concatenate(sh, &[glue.clone(), "www/js/start.js".into()])?)?;
    sh.write_file(stage.join("styles.css"), concatenate(sh, &files_under(&sh.current_dir().join("www/styles"))?)?)?;
    let notices = licences::notices(sh)?;
    sh.write_file(stage.join("licences.txt"), &notices)?;

    let mut code = files_under(&stage)?;
    code.retain(|file| *file != page);
    let single_file = single_file::fill(&code)?;
    sh.write_file(stage.join("boot.js"), boot)?;
    // The shell holds the boot script, so that counts too.
    let content = code.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    let folder = format!("code-{}", tools::fingerprint(&content));
    let entries = sh.read_dir(&stage)?;
    let home = sh.create_dir(stage.join(&folder))?;
    for entry in entries.iter().filter(|entry| **entry != page) {
        fs::rename(entry, home.join(entry.strip_prefix(&stage)?))?;
    }
    sh.write_file(&page, sh.read_file(&page)?.replace("\"code/", &format!("\"{folder}/")))?;
    sh.write_file(stage.join("log-pane.js"), script(sh, "www/js/log-pane.js")?)?;
    for file in ["www/log-pane.d.ts", "LICENSE-APACHE", "LICENSE-MIT"] {
        sh.copy_file(file, &stage)?;
    }
    sh.write_file(stage.join("THIRD-PARTY-NOTICES.txt"), notices)?;
    Ok(sh.write_file(stage.join("logpane.html"), single_file)?)
}

/// A script with its one import put in, so that it stands alone.
fn script(sh: &Shell, path: &str) -> Result<String> {
    let request = sh.read_file("www/js/request.js")?.replace("export ", "");
    let script = sh.read_file(path)?.replace("import { requestLog } from \"./request.js\";", &request);
    // Browsers hash an inline script with its line ends normalised.
    Ok(script.replace('\r', ""))
}

fn concatenate(sh: &Shell, files: &[PathBuf]) -> Result<String> {
    Ok(files.iter().map(|file| sh.read_file(file)).collect::<Result<Vec<_>, _>>()?.join("\n"))
}

/// Sorted by name.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let pattern = format!("{}/**/*", glob::Pattern::escape(&folder.to_string_lossy()));
    Ok(glob::glob(&pattern)?.filter_map(Result::ok).filter(|path| path.is_file()).collect())
}
