//! Finds or installs each tool, and puts it on the shell's `PATH`. What is installed lives outside the checkout.

use std::env;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

const TRUNK: &str = "0.21.14";
pub const WASM: &str = "wasm32-unknown-unknown";
const BROWSERS: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

pub fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder; set HOME")?.join("logpane"))
}

/// Names a folder after its content.
pub fn fingerprint(content: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

pub fn build_tools(sh: &Shell) -> Result<()> {
    wasm_target(sh)?;
    Tool { program: "trunk", version: TRUNK, conda: Some("trunk"), cargo: Some("trunk") }.provide(sh)?;
    let id = cmd!(sh, "cargo pkgid wasm-bindgen").read()?;
    let version = id.rsplit('@').next().unwrap_or_default();
    Tool { program: "wasm-bindgen", version, conda: None, cargo: Some("wasm-bindgen-cli") }.provide(sh)
}

/// A native build is many times faster than npm's.
pub fn wasm_opt(sh: &Shell) -> Result<()> {
    Tool { program: "wasm-opt", version: "", conda: Some("binaryen"), cargo: None }.provide(sh).or_else(|_| {
        npm_packages(sh)?;
        prepend_path(sh, sh.current_dir().join("node_modules/.bin"))
    })
}

pub fn linters(sh: &Shell) -> Result<()> {
    for (command, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(sh, "cargo {command} --version").ignore_stderr().read().is_err() {
            cmd!(sh, "rustup component add {component}").run()?;
        }
    }
    npm_packages(sh)
}

/// Names the browser in `LOGPANE_BROWSER`, unless it is Playwright's own.
pub fn browser(sh: &Shell) -> Result<()> {
    npm_packages(sh)?;
    if sh.var_os("LOGPANE_BROWSER").is_some() {
        return Ok(());
    }
    let installed = || BROWSERS.iter().find_map(|name| find(sh, name));
    if installed().is_none() {
        apt_install(sh, "chromium")?;
    }
    match installed() {
        Some(path) => sh.set_var("LOGPANE_BROWSER", path),
        None => {
            sh.set_var("PLAYWRIGHT_BROWSERS_PATH", cache()?.join("browsers"));
            cmd!(sh, "node node_modules/playwright-core/cli.js install chromium").run()?;
        }
    }
    Ok(())
}

pub fn firefox(sh: &Shell) -> Option<PathBuf> {
    let installed = || ["firefox-esr", "firefox"].iter().find_map(|name| find(sh, name));
    installed().or_else(|| apt_install(sh, "firefox-esr").ok().and_then(|()| installed()))
}

/// Does nothing where there is no apt, or no right to use it.
fn apt_install(sh: &Shell, browser: &str) -> Result<()> {
    if find(sh, "apt-get").is_some() && cmd!(sh, "id -u").read()? == "0" {
        eprintln!("Installing {browser} with apt");
        cmd!(sh, "apt-get update -q").run()?;
        let install = cmd!(sh, "apt-get install -qy --no-install-recommends {browser} fonts-dejavu-core");
        install.env("DEBIAN_FRONTEND", "noninteractive").run()?;
    }
    Ok(())
}

pub struct Tool<'a> {
    pub program: &'a str,
    /// What `--version` must print.
    pub version: &'a str,
    pub conda: Option<&'a str>,
    pub cargo: Option<&'a str>,
}

impl Tool<'_> {
    /// Takes the first that works: `PATH`, the cache, conda-forge, `cargo install`.
    pub fn provide(&self, sh: &Shell) -> Result<()> {
        let Self { program, version, .. } = *self;
        if find(sh, program).is_some_and(|path| self.is_right(sh, &path)) {
            return Ok(());
        }
        let (conda, own) = (cache()?.join("conda"), cache()?.join(format!("{program}-{version}")));
        let cached = || {
            [&own, &conda].map(|root| root.join("bin")).into_iter().find(|bin| self.is_right(sh, &bin.join(program)))
        };
        if let (None, Some(package)) = (cached(), self.conda) {
            let spec = if version.is_empty() { package.to_owned() } else { format!("{package}={version}") };
            conda_install(sh, &conda, &[&spec])
                .unwrap_or_else(|error| eprintln!("No {spec} from conda-forge: {error}"));
        }
        if let (None, Some(package)) = (cached(), self.cargo) {
            eprintln!("Compiling {package} {version} into {}; this takes a few minutes, once", own.display());
            let version = (!version.is_empty()).then(|| format!("--version={version}"));
            cmd!(sh, "cargo install --locked {package} {version...} --root {own}").run()?;
        }
        prepend_path(sh, cached().with_context(|| format!("put {program} {version} on PATH"))?)
    }

    fn is_right(&self, sh: &Shell, path: &Path) -> bool {
        cmd!(sh, "{path} --version").ignore_stderr().read().is_ok_and(|said| said.contains(self.version))
    }
}

fn conda_install(sh: &Shell, prefix: &Path, specs: &[&str]) -> Result<()> {
    ensure!(find(sh, "micromamba").is_some(), "micromamba is not on PATH");
    eprintln!("Installing {} into {}", specs.join(" and "), prefix.display());
    let verb = if prefix.join("conda-meta").exists() { "install" } else { "create" };
    Ok(cmd!(sh, "micromamba {verb} -qy -p {prefix} --override-channels -c conda-forge {specs...}").run()?)
}

fn wasm_target(sh: &Shell) -> Result<()> {
    let has_target = |root: &Path| root.join("lib/rustlib").join(WASM).exists();
    if has_target(cmd!(sh, "rustc --print sysroot").read()?.as_ref()) {
        return Ok(());
    }
    let conda = cache()?.join("rust");
    if !has_target(&conda) {
        if cmd!(sh, "rustup target add {WASM}").run().is_ok() {
            return Ok(());
        }
        // A target fits only the compiler that built it, so both come from there.
        let specs = [concat!("rust>=", env!("CARGO_PKG_RUST_VERSION")), &format!("rust-std-{WASM}")];
        conda_install(sh, &conda, &specs).context("Rust's wasm target is missing")?;
    }
    prepend_path(sh, conda.join("bin"))
}

pub fn npm(sh: &Shell) -> Result<PathBuf> {
    find(sh, "npm").context("install Node 26 or later, with npm")
}

/// Node looks for packages beside the code, so the checkout gets a link to them.
pub fn npm_packages(sh: &Shell) -> Result<()> {
    let home = cache()?.join(format!("npm-{}", fingerprint(&sh.read_file("package-lock.json")?)));
    let (packages, link) = (home.join("node_modules"), sh.current_dir().join("node_modules"));
    // npm writes this file last.
    if !packages.join(".package-lock.json").exists() {
        eprintln!("Installing npm packages into {}", home.display());
        sh.create_dir(&home)?;
        sh.copy_file("package.json", &home)?;
        sh.copy_file("package-lock.json", &home)?;
        let npm = npm(sh)?;
        let _inside = sh.push_dir(&home);
        cmd!(sh, "{npm} ci --include=dev --ignore-scripts --no-audit --no-fund").run()?;
    }
    if link.read_link().is_ok_and(|target| target == packages) {
        return Ok(());
    }
    if link.symlink_metadata().is_ok() {
        std::fs::remove_dir_all(&link)?;
    }
    link_folder(&packages, &link)
}

fn link_folder(target: &Path, link: &Path) -> Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_dir as symlink;
    symlink(target, link).with_context(|| format!("cannot link {}", link.display()))
}

fn find(sh: &Shell, program: &str) -> Option<PathBuf> {
    which::which_in(program, sh.var_os("PATH"), sh.current_dir()).ok()
}

fn prepend_path(sh: &Shell, folder: PathBuf) -> Result<()> {
    let path = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths([folder].into_iter().chain(env::split_paths(&path)))?);
    Ok(())
}
