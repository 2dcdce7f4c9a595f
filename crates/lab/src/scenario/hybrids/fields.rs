//! Reads the names and types in a declaration: of arguments, entries and attributes.

use mindwright_core::{
    Count, Data, Diagnostic, Diagnostics, Entry, Field, Role, Setting, Symbol, Symbols, Type, Value,
};
use mindwright_sim::{Board, is_alike};
use std::sync::Arc;

const TYPES: [(&str, Type); 6] = [
    ("number", Type::Number),
    ("flag", Type::Flag),
    ("text", Type::Text),
    ("any", Type::Any),
    ("link", Type::Link),
    ("array", Type::Array),
];

/// The most entries in one table of a declaration.
const MOST_ENTRIES: usize = 1000;

pub(super) struct Reader<'a> {
    pub symbols: Symbols,
    pub problems: &'a mut Diagnostics,
}

/// A field whose values are to be held one at a time.
fn single(holds: &Type) -> Type {
    if let Type::Several(each) = holds { single(each) } else { holds.clone() }
}

impl Reader<'_> {
    /// The entries of the table under `key`, if there is one.
    pub fn entries<'s>(&mut self, owner: &'s Setting, key: &str) -> &'s [Entry] {
        let entries = owner.get(key).and_then(|table| self.problems.keep(table.table())).unwrap_or_default();
        if let Some(extra) = entries.get(MOST_ENTRIES) {
            self.problems.push(extra.error(format!("`{key}` has more than {MOST_ENTRIES} entries")));
            return &[];
        }
        entries
    }

    /// The name that an entry's key declares. Every technique must be able to write it.
    pub fn name(&mut self, entry: &Entry) -> Symbol {
        let is_plain = entry.key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        if !is_plain || !entry.key.starts_with(char::is_alphabetic) {
            self.problems.push(entry.error("a name starts with a letter, and is made of letters, digits, `-` and `_`"));
        }
        self.symbols.intern(&entry.key)
    }

    /// Notes a problem with what an entry declares.
    pub fn settle(&mut self, entry: &Entry, outcome: Result<(), Diagnostic>) {
        self.problems.keep(outcome.map_err(|problem| problem.at(entry.locate())));
    }

    /// The fields in the table under `key`. None may have one of the `reserved` names.
    pub fn fields(&mut self, owner: &Setting, key: &str, role: &Role, reserved: &[&str]) -> Vec<Field> {
        self.read_fields(owner, key, role, reserved, "optional").0
    }

    /// A blackboard with the entries in the table under `key`.
    pub fn board(&mut self, name: Symbol, owner: &Setting, key: &str, role: &Role) -> Board {
        let (entries, start) = self.read_fields(owner, key, role, &[], "start");
        Board { name, entries, start }
    }

    /// From `{ entries = ... }`.
    pub fn blackboard(&mut self, entry: &Entry, role: &Role) -> Board {
        entry.value.allow_keys("a blackboard", &["entries"], self.problems);
        self.problems.keep(entry.value.require("a blackboard", "entries"));
        let name = self.name(entry);
        self.board(name, &entry.value, "entries", role)
    }

    /// Each field is a type, or a table of `type` and the one `extra` key.
    fn read_fields(
        &mut self,
        owner: &Setting,
        key: &str,
        role: &Role,
        reserved: &[&str],
        extra: &str,
    ) -> (Vec<Field>, Vec<(Symbol, Value)>) {
        let (mut fields, mut start) = (Vec::<Field>::new(), Vec::new());
        for entry in self.entries(owner, key) {
            let (name, mut written) = (self.name(entry), Some(&entry.value));
            let mut taken = reserved.iter().copied().chain(fields.iter().map(|field| self.symbols.name(field.name)));
            if let Some(taken) = taken.find(|taken| is_alike(taken, &entry.key)) {
                self.problems
                    .push(entry.error(format!("there is a `{taken}` here already")).help("choose another name"));
                continue;
            }
            if entry.value.table().is_ok() {
                let owner = format!("`{}`", entry.key);
                entry.value.allow_keys(&owner, &["type", extra], self.problems);
                written = self.problems.keep(entry.value.require(&owner, "type"));
            }
            let holds = written.map_or(Type::Any, |written| self.holds(written, role));
            let mut field = Field { name, about: String::new(), holds, is_optional: false };
            match entry.value.get(extra) {
                Some(value) if extra == "start" => {
                    let fitted = self.value(value, &field).map_err(|problem| problem.at(value.locate()));
                    start.extend(self.problems.keep(fitted).map(|value| (name, value)));
                }
                Some(flag) => field.is_optional = self.problems.keep(flag.flag()).unwrap_or(true),
                None => {}
            }
            fields.push(field);
        }
        (fields, start)
    }

    /// A type that is wrong is taken as `any`, so that it leads to no more problems.
    pub fn holds(&mut self, written: &Setting, role: &Role) -> Type {
        let holds = match &written.data {
            Data::Text(text) => self.named_type(text, role).map_err(|problem| problem.at(written.locate())),
            Data::List(words) if !words.is_empty() => {
                let words = words.iter().map(|word| word.text().map(|word| self.symbols.intern(word)));
                words.collect::<Result<_, _>>().map(Type::Word)
            }
            Data::List(_) => Err(written.error("a list of words needs at least one")),
            _ => Err(written.expected("a type, such as \"number\", \"room.name\" or [\"low\", \"high\"]")),
        };
        self.problems.keep(holds).unwrap_or(Type::Any)
    }

    fn named_type(&self, text: &str, role: &Role) -> Result<Type, Diagnostic> {
        let symbols = &self.symbols;
        if let Some((_, holds)) = TYPES.iter().find(|(name, _)| *name == text) {
            return Ok(holds.clone());
        }
        let Some((owner, field)) = text.rsplit_once('.') else {
            return match role.percept_named(text, symbols) {
                Ok(kind) if kind.count != Count::Event => Ok(Type::LinkTo(kind.name)),
                Ok(_) => Err(Diagnostic::error(format!("`{text}` is an event, and nothing can link to one"))
                    .help(format!("write `{text}.ATTRIBUTE` for the type of one of its attributes"))),
                Err(_) => {
                    let kinds = role.percepts.iter().filter(|kind| kind.count != Count::Event);
                    let known = TYPES.iter().map(|(name, _)| *name).chain(kinds.map(|kind| symbols.name(kind.name)));
                    Err(Diagnostic::error(format!("there is no type `{text}`")).suggest(text, known))
                }
            };
        };
        let percept = role.percept_named(owner, symbols).map(|kind| kind.attribute_named(field, symbols));
        let action = role.action_named(owner, symbols).map(|kind| kind.argument_named(field, symbols));
        match (percept, action) {
            (Ok(Ok(field)), _) | (_, Ok(Ok(field))) => Ok(single(&field.holds)),
            _ if role.open => Ok(Type::Any),
            (Ok(Err(problem)), _) | (_, Ok(Err(problem))) | (Err(problem), _) => Err(problem),
        }
    }

    fn value(&self, setting: &Setting, field: &Field) -> Result<Value, Diagnostic> {
        fn plain(setting: &Setting) -> Result<Value, Diagnostic> {
            Ok(match &setting.data {
                Data::Flag(flag) => Value::Flag(*flag),
                Data::Number(x) if x.fract() == 0.0 && x.abs() < 9e15 => Value::Whole(*x as i64),
                Data::Number(_) => Value::Number(setting.number()?),
                Data::Text(text) => Value::Text(Arc::new(text.clone())),
                Data::List(items) => Value::Array(Arc::new(items.iter().map(plain).collect::<Result<_, _>>()?)),
                Data::Table(_) => return Err(setting.expected("a number, a word, true, false or a list")),
            })
        }
        field.fit(plain(setting)?, &self.symbols)
    }
}
