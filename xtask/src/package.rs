//! Packs `dist/` for a static host and for npm.

use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{site, tools};

const FOLDER: &str = "target/package";
const NAME: &str = concat!("logpane-", env!("CARGO_PKG_VERSION"));

pub fn pack(sh: &Shell) -> Result<()> {
    let archive = format!("{FOLDER}/{NAME}-site.tar.gz");
    sh.create_dir(FOLDER)?;
    let file = std::fs::File::create(sh.current_dir().join(&archive))?;
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(file, flate2::Compression::best()));
    let dist = sh.current_dir().join("dist");
    for path in site::files_under(&dist)? {
        let (mut header, metadata) = (tar::Header::new_gnu(), path.metadata()?);
        header.set_metadata_in_mode(&metadata, tar::HeaderMode::Deterministic);
        // Servers tell versions apart by time and size, and index.html keeps its size from release to release.
        header.set_mtime(metadata.modified()?.duration_since(UNIX_EPOCH)?.as_secs());
        tar.append_data(
            &mut header,
            Path::new("logpane").join(path.strip_prefix(&dist)?),
            std::fs::File::open(&path)?,
        )?;
    }
    tar.into_inner()?.finish()?;

    // From a copy without the `prepare` script, which npm would run to build the site again.
    let copy = sh.create_temp_dir()?;
    let mut manifest: serde_json::Value = serde_json::from_str(&sh.read_file("package.json")?)?;
    manifest.as_object_mut().context("package.json is no object")?.retain(|key, _| key != "scripts");
    ensure!(manifest["version"] == env!("CARGO_PKG_VERSION"), "package.json and Cargo.toml differ in their version");
    tar::Archive::new(flate2::read::GzDecoder::new(std::fs::File::open(sh.current_dir().join(&archive))?))
        .unpack(copy.path())?;
    std::fs::rename(copy.path().join("logpane"), copy.path().join("dist"))?;
    sh.write_file(copy.path().join("package.json"), format!("{manifest:#}\n"))?;
    sh.write_file(copy.path().join("README.md"), sh.read_file("docs/embedding.md")?)?;
    let (npm, copy) = (tools::npm(sh)?, copy.path());
    cmd!(sh, "{npm} pack --silent --pack-destination {FOLDER} {copy}").ignore_stdout().run()?;
    println!("{archive}\n{FOLDER}/{NAME}.tgz");
    Ok(())
}
