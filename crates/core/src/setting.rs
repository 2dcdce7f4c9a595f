//! Values from a scenario, each knowing where it was written.

use crate::{Diagnostic, Diagnostics, Location, Span};

#[derive(Clone, Debug)]
pub struct Setting {
    pub data: Data,
    /// `None` for a value from the command line or a program.
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub enum Data {
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Setting>),
    Table(Vec<Entry>),
}

/// A key of a table and its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Option<Span>,
    pub value: Setting,
}

impl Entry {
    /// The place of the key.
    pub fn locate(&self) -> Option<Location> {
        self.key_span.as_ref().map(Span::locate)
    }

    /// An error that points at the key.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate())
    }
}

impl Setting {
    pub fn new(data: Data) -> Setting {
        Setting { data, span: None }
    }

    pub fn locate(&self) -> Option<Location> {
        self.span.as_ref().map(Span::locate)
    }

    /// An error that points at the value.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.locate())
    }

    /// An error that says what should stand here instead.
    pub fn expected(&self, wanted: &str) -> Diagnostic {
        let found = match &self.data {
            Data::Flag(flag) => flag.to_string(),
            Data::Number(number) => number.to_string(),
            Data::Text(text) => format!("the text {:?}", text.chars().take(40).collect::<String>()),
            Data::List(_) => "a list".to_owned(),
            Data::Table(_) => "a table".to_owned(),
        };
        self.error(format!("expected {wanted}, but found {found}"))
    }

    pub fn number(&self) -> Result<f64, Diagnostic> {
        match self.data {
            Data::Number(number) if number.is_finite() => Ok(number),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn positive(&self) -> Result<f64, Diagnostic> {
        self.number().ok().filter(|number| *number > 0.0).ok_or_else(|| self.expected("a number above zero"))
    }

    /// A whole number, at least `least`.
    pub fn whole(&self, least: u64) -> Result<u64, Diagnostic> {
        let exact = |number: &f64| number.fract() == 0.0 && (least as f64..9e15).contains(number);
        let number = self.number().ok().filter(exact);
        number.map(|number| number as u64).ok_or_else(|| self.expected(&format!("a whole number from {least} to 9e15")))
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        if let Data::Flag(flag) = self.data { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.expected("text in quotes")),
        }
    }

    pub fn list(&self) -> Result<&[Setting], Diagnostic> {
        match &self.data {
            Data::List(items) => Ok(items),
            _ => Err(self.expected("a list")),
        }
    }

    /// The items of a list, or else the value alone.
    pub fn several(&self) -> &[Setting] {
        if let Data::List(items) = &self.data { items } else { std::slice::from_ref(self) }
    }

    pub fn table(&self) -> Result<&[Entry], Diagnostic> {
        match &self.data {
            Data::Table(entries) => Ok(entries),
            _ => Err(self.expected("a table")),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Setting> {
        self.table().ok()?.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The value of a key that `owner` cannot do without.
    pub fn require(&self, owner: &str, key: &str) -> Result<&Setting, Diagnostic> {
        self.table()?;
        self.get(key).ok_or_else(|| self.error(format!("{owner} needs `{key}`")))
    }

    /// Reports each key that `owner` does not have.
    pub fn allow_keys(&self, owner: &str, known: &[&str], problems: &mut Diagnostics) {
        for entry in problems.keep(self.table()).unwrap_or_default() {
            if !known.contains(&entry.key.as_str()) {
                problems.push(entry.error(format!("{owner} has no key `{}`", entry.key)).suggest(&entry.key, known));
            }
        }
    }
}
