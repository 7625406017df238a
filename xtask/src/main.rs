//! Sets up the tools, and builds, serves, tests and measures the site.

mod bench;
mod licences;
mod package;
mod single_file;
mod site;
mod tools;

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use pico_args::Arguments;
use xshell::{Shell, cmd};

use crate::site::Build;

const USAGE: &str = "\
cargo xtask serve [--quick] [--port N]   build the site into dist/ and serve it on loopback
cargo xtask build [--quick]              build the site into dist/
cargo xtask package [--quick]            build, and pack an archive and an npm tarball into target/package/
cargo xtask test [--quick]               run the linters and every test
cargo xtask browser [--quick] [FILE…]    build the site and run browser tests only
cargo xtask firefox [--quick] [FILE…]    the same in Firefox
cargo xtask bench [--mib N] [--runs N] [--no-peers] [--single-file] [JOB…]
                                         time the site beside lnav and ripgrep (jobs: xtask/bench/jobs.mjs)
cargo xtask bench patterns               score the grouping into patterns beside Drain3
cargo xtask generate KIND MIB            write one of the benchmark's logs, and print its path

--quick builds fast and leaves the code unoptimised.";

/// These cover what differs between browsers: workers, streams, drawing and input. A second run of the others would
/// mostly repeat the first, and many need what only Chromium's remote control offers.
const IN_FIREFOX: [&str; 7] = ["charts", "inspectors", "list", "opening", "query", "sidebar", "sources"];

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error:#}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<()> {
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let mut args = Arguments::from_env();
    let task = args.subcommand()?;
    let build = if args.contains("--quick") { Build::Quick } else { Build::Optimised };
    match task.as_deref() {
        Some("serve") => {
            let port = args.opt_value_from_str("--port")?;
            no_more(args)?;
            site::serve(&sh, build, port.map_or_else(free_port, Ok)?)
        }
        Some("build") => no_more(args).and_then(|()| site::build(&sh, build)),
        Some("package") => no_more(args).and_then(|()| site::build(&sh, build)).and_then(|()| package::pack(&sh)),
        Some("test") => no_more(args).and_then(|()| test(&sh, build)),
        Some("browser") => browser_tests(&sh, build, args.finish().into_iter().map(PathBuf::from).collect()),
        Some("firefox") => site::build(&sh, build)
            .and_then(|()| tools::npm_packages(&sh))
            .and_then(|()| firefox_tests(&sh, args.finish().into_iter().map(PathBuf::from).collect())),
        Some("bench") => bench::run(&sh, build, args.finish()),
        Some("generate") => {
            let kind: String = args.free_from_str()?;
            bench::generate(&kind, args.free_from_str()?).map(|path| println!("{}", path.display()))
        }
        Some("assemble") => site::assemble(&sh),
        _ => bail!("usage:\n{USAGE}"),
    }
}

fn no_more(args: Arguments) -> Result<()> {
    match args.finish().first() {
        Some(extra) => bail!("unexpected argument {}; usage:\n{USAGE}", extra.display()),
        None => Ok(()),
    }
}

/// 8080 where possible: the browser keeps settings and notes by address.
fn free_port() -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:8080").or_else(|_| TcpListener::bind("127.0.0.1:0"))?;
    Ok(listener.local_addr()?.port())
}

fn test(sh: &Shell, build: Build) -> Result<()> {
    tools::linters(sh)?;
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    cmd!(sh, "node node_modules/eslint/bin/eslint.js --max-warnings 0").run()?;
    cmd!(sh, "node node_modules/typescript/bin/tsc").run()?;
    cmd!(sh, "cargo test --locked --workspace").run()?;
    browser_tests(sh, build, Vec::new())?;
    firefox_tests(sh, Vec::new())
}

/// The main browser tests, on the site as it is built.
fn firefox_tests(sh: &Shell, mut files: Vec<PathBuf>) -> Result<()> {
    let Some(firefox) = tools::firefox(sh) else {
        eprintln!("skipped: the tests in Firefox, which is not on PATH and could not be installed");
        return Ok(());
    };
    if files.is_empty() {
        files = IN_FIREFOX.map(|name| format!("tests/browser/{name}.test.mjs").into()).into();
    }
    let _in_firefox = sh.push_env("LOGPANE_IN_FIREFOX", firefox);
    run_tests(sh, &files)
}

fn browser_tests(sh: &Shell, build: Build, mut files: Vec<PathBuf>) -> Result<()> {
    site::build(sh, build)?;
    tools::browser(sh)?;
    if files.is_empty() {
        files = sh.read_dir("tests/browser")?;
        files.retain(|file| file.to_string_lossy().ends_with(".test.mjs"));
    }
    run_tests(sh, &files)
}

/// A browser on a busy machine can lose a simulated gesture, so a file that fails gets one more run, and says so.
fn run_tests(sh: &Shell, files: &[PathBuf]) -> Result<()> {
    let mut failed = Vec::new();
    for file in files {
        let run = || cmd!(sh, "node --test --test-reporter=spec {file}").run();
        if run().inspect_err(|_| eprintln!("{} failed, and runs once more", file.display())).or_else(|_| run()).is_err()
        {
            failed.push(file);
        }
    }
    if !failed.is_empty() {
        bail!("browser tests failed in {failed:?}");
    }
    Ok(())
}
