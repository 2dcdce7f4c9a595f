//! Builds the page under `OUT_DIR`, and lists its files for the binary. Without it, the rest still builds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const SKIP: &str = "MINDWRIGHT_NO_PAGE";
const INPUTS: [&str; 6] =
    ["web/src", "web/index.html", "web/vite.config.js", "web/embed.js", "package.json", "package-lock.json"];

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let (root, out) = (variable("CARGO_MANIFEST_DIR").join("../.."), variable("OUT_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={SKIP}");
    let (mut files, mut lack) = (Vec::new(), String::new());
    match build(&root, &out) {
        Ok(()) => list(&out.join("page"), "", &mut files)?,
        Err(reason) => lack = reason,
    }
    let files: String = files.iter().map(|(name, path)| format!("({name:?}, include_bytes!({path:?})),")).collect();
    let text = format!("static FILES: &[(&str, &[u8])] = &[{files}];\nconst LACK: &str = {lack:?};\n");
    fs::write(out.join("page.rs"), text)
}

/// An error says why there is no page.
fn build(root: &Path, out: &Path) -> Result<(), String> {
    if env::var_os(SKIP).is_some_and(|value| !value.is_empty()) {
        return Err(format!("{SKIP} was set"));
    } else if let Some(missing) = INPUTS.iter().find(|input| !root.join(input).exists()) {
        return Err(format!("its sources had no {missing}"));
    }
    INPUTS.iter().for_each(|input| println!("cargo::rerun-if-changed={}", root.join(input).display()));
    let reason = match Command::new("node").arg(root.join("web/embed.js")).arg(out).output() {
        Ok(output) if output.status.success() => return Ok(()),
        Ok(output) => {
            String::from_utf8_lossy(&output.stderr).lines().for_each(|line| println!("cargo::warning={line}"));
            "Node.js could not build it"
        }
        Err(_) => "Node.js was not found",
    };
    println!("cargo::rerun-if-env-changed=PATH");
    println!("cargo::warning=`mindwright studio` will have no page: {reason}");
    Err(reason.into())
}

fn list(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        match entry.file_type()?.is_dir() {
            true => list(&entry.path(), &format!("{name}/"), files)?,
            false => files.push((name, entry.path())),
        }
    }
    Ok(())
}
