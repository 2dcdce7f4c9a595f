//! The page's files: those in the binary, or those of a built folder.

use crate::folder::Folder;
use mindwright_core::{Diagnostic, Limits};
use std::path::Path;

include!(concat!(env!("OUT_DIR"), "/page.rs"));

/// Names a folder that Vite has built, to serve in place of what is embedded.
const VARIABLE: &str = "MINDWRIGHT_PAGE";

pub enum Page {
    Embedded,
    Built(Folder),
}

impl Page {
    pub fn find() -> Result<Page, Diagnostic> {
        match std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
            Some(folder) => Folder::open(Path::new(&folder)).map(Page::Built),
            None if LACK.is_empty() => Ok(Page::Embedded),
            None => Err(Diagnostic::error(format!("this mindwright was built without the studio's page: {LACK}"))
                .help(
                    "install Node.js 20.19 or later with npm, and then install mindwright again \
                 (in a checkout, run `cargo clean -p mindwright-studio` first)",
                )),
        }
    }

    /// A file's media type and bytes.
    pub fn file(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        let kind = match name.rsplit_once('.')?.1 {
            "html" => "text/html; charset=utf-8",
            "js" => "text/javascript; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "svg" => "image/svg+xml",
            _ => "application/octet-stream",
        };
        let bytes = match self {
            Page::Embedded => FILES.iter().find(|file| file.0 == name)?.1.to_vec(),
            Page::Built(folder) => folder.read(name, &Limits::default()).ok()??,
        };
        Some((kind, bytes))
    }
}
