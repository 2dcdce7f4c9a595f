//! Finds included files as a game does: in any letter case, and from the folder above `talker`.

use super::Reader;
use mindwright_core::{Diagnostic, Span};

const DEEPEST: usize = 64;

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

impl Reader<'_> {
    pub(super) fn include(&mut self, written: &str, span: &Span) {
        let (shelf, written) = (self.shelf, written.replace('\\', "/"));
        let (first, own) = (split(&self.open[0]).0, split(&self.open[self.open.len() - 1]).0);
        let folders = [own, first, split(first).0];
        let Some(path) = folders.iter().find_map(|folder| self.find_file(folder, &written)) else {
            let beside = || shelf.list(&format!("{own}/")).unwrap_or_default();
            let problem =
                || Diagnostic::error(format!("there is no file `{written}`")).suggest(split(&written).1, beside());
            return self.report.mistake(span, ", so it is left out", problem);
        };
        if ![&format!("{}/", folders[2]), shelf.home()].iter().any(|place| shelf.is_within(&path, place)) {
            let help = "include files from the scenario's folder, or from the folder above the first file's";
            self.report.error(span, || Diagnostic::error(format!("`{written}` is out of reach")).help(help));
        } else if let Some(at) = self.open.iter().position(|open| *open == path) {
            let ring: Vec<_> = self.open[at..].iter().chain([&path]).map(|path| split(path).1).collect();
            let problem = || Diagnostic::error(format!("the includes go round: {}", ring.join(" includes ")));
            self.report.mistake(span, "", problem);
        } else if self.open.len() > DEEPEST {
            self.report.error(span, || Diagnostic::error(format!("includes nest more than {DEEPEST} deep")));
        } else if !self.seen.contains(&path) {
            match shelf.read(&path, &self.limits) {
                Ok(source) => self.file(&source, path),
                Err(problem) => self.report.error(span, || problem),
            }
        }
    }

    fn find_file(&self, folder: &str, written: &str) -> Option<String> {
        let mut path = format!("{folder}/");
        let exact = self.shelf.absolute(&format!("{path}{written}"));
        if self.shelf.is_file(&exact) {
            return Some(exact);
        }
        for part in written.split('/').filter(|part| !part.is_empty()) {
            let names = if matches!(part, "." | "..") { vec![part.to_owned()] } else { self.shelf.list(&path)? };
            let name = names.iter().find(|name| *name == part);
            path = format!("{path}{}/", name.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(part)))?);
        }
        Some(self.shelf.absolute(&path))
    }
}
