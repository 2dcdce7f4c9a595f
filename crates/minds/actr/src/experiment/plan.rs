//! An experiment's table in a scenario.

use super::columns::Columns;
use super::desk::Access;
use mindwright_core::{Diagnostic, Diagnostics, Entry, Interface, Location, Setting, Severity, WorldRequest};
use mindwright_lisp::Unwind;
use std::sync::Arc;

const OWNER: &str = "an experiment";
const KEYS: [&str; 9] =
    ["name", "files", "call", "columns", "settings", "root", "read", "transcript", "allow_mistakes"];

pub(super) struct Plan {
    /// Each as `load` takes it, with its place in the scenario.
    pub files: Vec<(String, Option<Location>)>,
    pub call: Setting,
    pub columns: Columns,
    pub settings: Vec<Entry>,
    pub access: Arc<Access>,
    /// The file of each run that keeps what it printed.
    pub transcript: Option<String>,
    pub allow_mistakes: bool,
}

impl Plan {
    pub fn read(request: &WorldRequest<'_>, problems: &mut Diagnostics) -> Option<(Plan, Interface)> {
        let (table, shelf) = (request.settings, request.shelf);
        table.allow_keys(OWNER, &KEYS, problems);
        let mut paths = |key| -> Vec<(String, Option<Location>)> {
            let given = table.get(key).map_or(&[][..], Setting::several).iter();
            given.filter_map(|path| Some((problems.keep(path.text())?.replace('\\', "/"), path.locate()))).collect()
        };
        let (files, root, read) = (paths("files"), paths("root"), paths("read"));
        if files.is_empty() {
            let problem = table.get("files").unwrap_or(table).error("an experiment needs `files`");
            problems.push(problem.help("list the Lisp files to load, by their paths from the scenario's folder"));
        }
        if let Some((_, second)) = root.get(1) {
            problems.push(Diagnostic::error("`root` is one folder").at(second.clone()));
        }
        let granted = files.iter().chain(&root).chain(&read).map(|(path, _)| shelf.absolute(path));
        let access = Arc::new(Access {
            shelf: shelf.clone(),
            limits: request.limits,
            root: shelf.absolute(root.first().map_or(".", |(path, _)| path)),
            granted: [shelf.absolute(".")].into_iter().chain(granted).collect(),
        });
        let call = problems.keep(table.require(OWNER, "call").and_then(|call| call.text().map(|_| call.clone())));
        let transcript = table.get("transcript").and_then(|name| problems.keep(file_name(name)));
        let columns = match table.get("columns") {
            None if transcript.is_some() => Some(Default::default()),
            _ => problems.keep(table.require(OWNER, "columns")).and_then(|list| Columns::read(list, problems)),
        };
        let settings = table.get("settings").and_then(|settings| problems.keep(settings.table())).unwrap_or_default();
        // A swept setting comes after a fixed one of the same name, and replaces it.
        let stands = |(at, entry): &(usize, &Entry)| {
            settings[at + 1..].iter().all(|later| !later.key.eq_ignore_ascii_case(&entry.key))
        };
        let settings = settings.iter().enumerate().filter(stands).map(|(_, entry)| entry.clone()).collect();
        let allow_mistakes = table.get("allow_mistakes").and_then(|flag| problems.keep(flag.flag())).unwrap_or(false);
        let (columns, interface) = columns.filter(|_| !problems.has_errors())?;
        Some((Plan { files, call: call?, columns, settings, access, transcript, allow_mistakes }, interface))
    }

    /// A mistake that the reference only warns of, as grave as the scenario wants it.
    pub fn judge(&self, mut mistake: Diagnostic) -> Diagnostic {
        if self.allow_mistakes {
            mistake.severity = Severity::Warning;
        } else if mistake.severity == Severity::Error && mistake.help.is_none() {
            return mistake.help("to go on after such mistakes, as ACT-R does, give [world] `allow_mistakes = true`");
        }
        mistake
    }

    /// What ended the call, placed at the call if it has no place of its own.
    pub fn place(&self, unwind: Unwind) -> Diagnostic {
        super::fault(unwind).at(self.call.locate())
    }
}

fn file_name(setting: &Setting) -> Result<String, Diagnostic> {
    let plain = |name: &&str| !name.trim_matches('.').is_empty() && !name.contains(['/', '\\', ':']);
    let name = setting.text().ok().filter(plain);
    name.map(str::to_owned).ok_or_else(|| setting.expected("a file's name with no folder, such as \"output.txt\""))
}
