//! A scenario's `settings`: parameters and global variables that hold against the model's own.

use crate::engine::Engine;
use crate::session::Session;
use mindwright_core::{Data, Diagnostic, Entry, Setting, Share, Source};
use mindwright_lisp::{Lisp, Reader, Val};

/// Fixes a parameter or a global variable at a scenario's value.
pub(crate) fn pin(session: &mut Session, entry: &Entry) -> Result<(), Diagnostic> {
    let Session { lisp, engine } = session;
    let (name, value) = (symbol(lisp, &entry.key), lisp_value(lisp, engine, &entry.value)?);
    if name == Val::T || name.is_nil() {
        return Err(entry.error(format!("`{}` is a constant", entry.key)));
    }
    if !lisp.is_keyword(name) {
        lisp.pin_global(name, value);
    }
    engine.pinned.edit().values.insert(name, value);
    Ok(())
}

/// Checks a pinned setting against what `owner` has loaded, since that may define parameters as well as variables.
pub(crate) fn vet(session: &mut Session, entry: &Entry, owner: &str) -> Result<(), Diagnostic> {
    let Session { lisp, engine } = session;
    let name = symbol(lisp, &entry.key);
    if lisp.is_keyword(name) {
        let problem = engine.pinned.values.get(&name).and_then(|value| engine.vet_parameter(lisp, name, *value));
        return problem.map_or(Ok(()), |(_, problem)| Err(problem.at(entry.locate())));
    }
    if lisp.is_special(name) {
        return Ok(());
    }
    let globals = lisp.symbols().filter(|symbol| lisp.is_special(*symbol)).map(|symbol| lisp.name(symbol));
    let help = match mindwright_core::closest(&entry.key, globals) {
        Some(near) => format!("did you mean `{}`?", near.to_lowercase()),
        None => "declare it with `defvar`; a parameter's name starts with a colon, as in \":egs\"".to_owned(),
    };
    Err(entry.error(format!("{owner} has no global variable `{}`", entry.key)).help(help))
}

fn symbol(lisp: &mut Lisp, word: &str) -> Val {
    let word = word.to_uppercase();
    match word.strip_prefix(':') {
        Some(name) => lisp.keyword(name),
        None => lisp.intern(&word),
    }
}

fn lisp_value(lisp: &mut Lisp, engine: &mut Engine, setting: &Setting) -> Result<Val, Diagnostic> {
    Ok(match &setting.data {
        Data::Flag(flag) => (*flag).into(),
        Data::Number(x) if x.fract() == 0.0 && x.abs() < 1e15 => Val::int(*x as i64),
        Data::Number(x) if (*x as f32).is_finite() => Val::single(*x as f32),
        Data::Text(text) if text.starts_with(['(', '"']) => {
            let mut reader = Reader::unplaced(Source::new("setting", text));
            let read = lisp
                .holding(|lisp| [(); 2].map(|()| reader.next(lisp, engine).map(|read| read.map(|it| lisp.hold(it)))));
            let [Ok(Some(datum)), Ok(None)] = read else { return Err(setting.expected("one Lisp list or string")) };
            datum
        }
        Data::Text(text) if text.contains(char::is_whitespace) || text.is_empty() => lisp.string(text),
        Data::Text(word) => symbol(lisp, word),
        Data::List(items) => {
            let items: Vec<Val> = items.iter().map(|item| lisp_value(lisp, engine, item)).collect::<Result<_, _>>()?;
            lisp.list(&items)
        }
        _ => return Err(setting.error("a model's setting is a number, a word, true, false or a list of those")),
    })
}

impl Session {
    /// Makes the present state one that copies share.
    pub(crate) fn freeze_image(&mut self) {
        let newest = self.lisp.make_symbol("NEWEST");
        self.engine.model.chunks.cover(newest);
        self.engine.freeze();
        self.lisp.freeze_image();
    }
}
