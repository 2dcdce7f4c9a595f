//! Reads one agent's delegates, wrappers, blackboards and memories into the design of a hybrid.

use super::fields::Reader;
use mindwright_core::{ActionKind, Diagnostic, Entry, Setting, Symbol, Type, is_same_name};
use mindwright_sim::{Design, Fading, Scope, is_alike};
use std::path::Path;

/// The keys that make a hybrid, which a mind in any place may have.
pub(in crate::scenario) const PARTS: [&str; 4] = ["delegates", "wrappers", "blackboards", "memories"];

/// The most delegates and wrappers that may lie around a mind. Calling a task off takes stack for each.
const DEEPEST: usize = 64;

/// The most minds in one hybrid.
const MOST_LAYERS: usize = 1000;

const DEFAULT_FADING: Fading = Fading { decay: 0.5, threshold: -1.5 };

/// A hybrid whose minds have not been loaded.
pub(in crate::scenario) struct Outline<'s> {
    pub design: Design,
    /// Each layer's label, and the table that declares it.
    pub tables: Vec<(String, &'s Setting)>,
}

pub(super) struct Layers<'r, 'p, 's> {
    pub reader: &'r mut Reader<'p>,
    pub outline: Outline<'s>,
    /// The labels of the layers that have been begun.
    pub labels: Vec<String>,
}

fn keys<'k>(own: &[&'k str]) -> Vec<&'k str> {
    [&["mind", "settings", "controls", "body"], own, &PARTS].concat()
}

impl<'s> Layers<'_, '_, 's> {
    pub fn main(&mut self, table: &'s Setting, mut scope: Scope) {
        let (label, mut depth) = (self.label("", "main"), 0);
        self.surround(table, &label, &mut scope, &mut depth);
        let layer = self.add(table, &label, &scope);
        self.delegates(table, layer, &label, &scope, depth);
    }

    /// Labels are paths from the main mind, such as `flee.step`.
    fn label(&mut self, owner: &str, name: &str) -> String {
        let plain = if matches!(owner, "" | "main") { name.to_owned() } else { format!("{owner}.{name}") };
        let mut labels = [plain.clone()].into_iter().chain((2..).map(|number| format!("{plain}-{number}")));
        let label = labels.find(|label| !self.labels.contains(label)).unwrap_or_default();
        self.labels.push(label.clone());
        label
    }

    fn add(&mut self, table: &'s Setting, label: &str, scope: &Scope) -> usize {
        self.outline.tables.push((label.to_owned(), table));
        self.outline.design.add_layer(label, scope)
    }

    /// Whether there is room for the mind that `table` declares, and it names its file.
    fn admits(&mut self, owner: &str, table: &Setting, depth: usize) -> bool {
        let problem = match table.require(owner, "mind") {
            Err(problem) => problem,
            _ if depth >= DEEPEST => table.error(format!("delegates and wrappers nest more than {DEEPEST} deep here")),
            _ if self.labels.len() >= MOST_LAYERS => table.error(format!("a hybrid has at most {MOST_LAYERS} minds")),
            _ => return true,
        };
        self.reader.problems.push(problem);
        false
    }

    /// Turns the scope around a mind's declaration into that of the mind, inside its stores and wrappers.
    fn surround(&mut self, table: &'s Setting, label: &str, scope: &mut Scope, depth: &mut usize) {
        // In the order that they are written, so that each can use the types of those before it.
        for part in table.table().unwrap_or_default().iter().map(|part| part.key.as_str()) {
            match part {
                "blackboards" => {
                    self.reader.entries(table, part).iter().for_each(|it| self.blackboard(it, label, scope))
                }
                "memories" => self.reader.entries(table, part).iter().for_each(|it| self.memory(it, label, scope)),
                _ => {}
            }
        }
        for wrapper in table.get("wrappers").map(Setting::several).unwrap_or_default().iter().rev() {
            self.wrapper(wrapper, label, scope, depth);
        }
    }

    fn blackboard(&mut self, entry: &Entry, owner: &str, scope: &mut Scope) {
        let board = self.reader.blackboard(entry, scope.role());
        let added = self.outline.design.add_blackboard(owner, scope, board, &mut self.reader.symbols);
        self.reader.settle(entry, added);
    }

    fn memory(&mut self, entry: &Entry, owner: &str, scope: &mut Scope) {
        let (table, reader) = (&entry.value, &mut *self.reader);
        table.allow_keys("a memory", &["attributes", "decay", "threshold"], reader.problems);
        reader.problems.keep(table.require("a memory", "attributes"));
        let kind = (reader.name(entry), reader.fields(table, "attributes", scope.role(), &["activation"]));
        let decay = table.get("decay").map(|decay| match decay.number()? as f32 {
            rate if rate > 0.0 && rate < 1.0 => Ok(rate),
            _ => Err(decay.expected("a number above 0 and below 1")),
        });
        let threshold = table.get("threshold").map(|threshold| threshold.number().map(|level| level as f32));
        let [decay, threshold] = [(decay, DEFAULT_FADING.decay), (threshold, DEFAULT_FADING.threshold)]
            .map(|(given, default)| given.and_then(|given| reader.problems.keep(given)).unwrap_or(default));
        let added =
            self.outline.design.add_memory(owner, scope, kind, Fading { decay, threshold }, &mut reader.symbols);
        reader.settle(entry, added);
    }

    /// Leaves `scope` as it is inside the wrapper.
    fn wrapper(&mut self, table: &'s Setting, owner: &str, scope: &mut Scope, depth: &mut usize) {
        table.allow_keys("a wrapper", &keys(&["takes", "hides", "shows", "result"]), self.reader.problems);
        if !self.admits("a wrapper", table, *depth) {
            return;
        }
        let file = table.get("mind").and_then(|mind| mind.text().ok()).unwrap_or_default();
        let label = self.label(owner, &Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
        *depth += 1;
        self.surround(table, &label, scope, depth);
        let mut around = scope.clone();
        let takes: Vec<ActionKind> = self.listed(table, "takes", |it, name| it.taken(name, &around));
        for kind in self.listed(table, "hides", |it, name| it.hidden(name, &around)) {
            scope.hide(kind, &self.outline.design);
        }
        for entry in self.reader.entries(table, "shows") {
            let (name, shows) = (self.reader.name(entry), table.get("shows").unwrap_or(table));
            let board = self.reader.board(name, shows, &entry.key, around.role());
            let added = self.outline.design.add_shown(&label, [&mut around, scope], board, &mut self.reader.symbols);
            self.reader.settle(entry, added);
        }
        let layer = self.add(table, &label, &around);
        takes.iter().for_each(|action| self.outline.design.take(layer, scope, action.name));
        if let Some(listed) = table.get("takes").filter(|listed| !listed.several().is_empty()) {
            let result = table.get("result").map_or(Type::Any, |result| self.reader.holds(result, around.role()));
            let served = self.outline.design.serve(layer, &takes, result, &mut self.reader.symbols);
            self.reader.problems.keep(served.map_err(|problem| problem.at(listed.locate())));
        } else if let Some(result) = table.get("result") {
            self.reader.problems.push(result.error("a wrapper that takes no action has no result"));
        }
        self.delegates(table, layer, &label, &around, *depth);
    }

    /// What each name in a list stands for, once.
    fn listed<T: PartialEq>(
        &mut self,
        table: &Setting,
        key: &str,
        find: impl Fn(&mut Self, &str) -> Result<T, Diagnostic>,
    ) -> Vec<T> {
        let mut all = Vec::new();
        for item in table.get(key).map(Setting::several).unwrap_or_default() {
            let found = item.text().and_then(|name| find(self, name)).map_err(|problem| problem.at(item.locate()));
            all.extend(self.reader.problems.keep(found).filter(|found| !all.contains(found)));
        }
        all
    }

    fn taken(&mut self, name: &str, scope: &Scope) -> Result<ActionKind, Diagnostic> {
        match scope.role().action_named(name, &self.reader.symbols) {
            Err(_) if scope.role().open => {
                Ok(ActionKind { name: self.reader.symbols.intern(name), about: String::new(), arguments: Vec::new() })
            }
            found => found.cloned(),
        }
    }

    fn hidden(&mut self, name: &str, scope: &Scope) -> Result<Symbol, Diagnostic> {
        let (role, symbols) = (scope.role(), &mut self.reader.symbols);
        let mut cues = role.console.sights.iter().chain(&role.console.sounds).map(|kind| kind.name);
        match role.percept_named(name, symbols) {
            Ok(kind) => Ok(kind.name),
            Err(problem) => {
                let cue = cues.find(|kind| is_same_name(name, symbols.name(*kind)));
                cue.or_else(|| role.open.then(|| symbols.intern(name))).ok_or(problem)
            }
        }
    }

    /// `around` is the scope of their caller, which has none of them.
    fn delegates(&mut self, table: &'s Setting, caller: usize, owner: &str, around: &Scope, depth: usize) {
        let entries = self.reader.entries(table, "delegates");
        for (at, entry) in entries.iter().enumerate() {
            let (table, mut depth) = (&entry.value, depth + 1);
            table.allow_keys("a delegate", &keys(&["arguments", "result", "lasting"]), self.reader.problems);
            let is_repeat = entries[..at].iter().any(|earlier| is_alike(&earlier.key, &entry.key));
            if is_repeat || ["succeed", "fail"].iter().any(|name| is_alike(name, &entry.key)) {
                let problem = entry.error(format!("`{}` means something else here", entry.key));
                self.reader.problems.push(problem.help("give the delegate another name"));
                continue;
            }
            let (reader, role) = (&mut *self.reader, self.outline.design.role(caller));
            let mut action = role.action_named(&entry.key, &reader.symbols).cloned().unwrap_or_else(|_| ActionKind {
                name: reader.name(entry),
                about: "served by a delegate".into(),
                arguments: Vec::new(),
            });
            if table.get("arguments").is_some() {
                action.arguments = reader.fields(table, "arguments", role, &["name"]);
            }
            let result = table.get("result").map_or(Type::Any, |result| reader.holds(result, role));
            let is_lasting = table.get("lasting").and_then(|flag| reader.problems.keep(flag.flag())).unwrap_or(false);
            let mut scope = self.outline.design.add_delegate(caller, around, action.clone(), is_lasting);
            if !self.admits("a delegate", table, depth - 1) {
                continue;
            }
            let label = self.label(owner, &entry.key);
            self.surround(table, &label, &mut scope, &mut depth);
            let layer = self.add(table, &label, &scope);
            let served = self.outline.design.serve(layer, &[action], result, &mut self.reader.symbols);
            self.reader.settle(entry, served);
            self.delegates(table, layer, &label, &scope, depth);
        }
    }
}
