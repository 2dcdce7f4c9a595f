//! Opening, finding and loading files.

use super::pathnames::Parts;
use super::streams::Channel;
use crate::builtin::{ANY, Builtin, function};
use crate::fault::over_limit;
use crate::{Bindings, Files, Host, Lisp, Reader, Res, Val, fail, known};
use mindwright_core::{Diagnostic, Source};
use std::sync::Arc;

const DEEPEST_LOAD: usize = 64;
/// The work that one request to the host counts as.
const REQUEST_WORK: usize = 256;

pub(super) const TABLE: &[Builtin] = &[
    function("open", 1, ANY, open),
    function("load", 1, ANY, |l, h, a| {
        let [missing, ..] = l.keywords(&a[1..], [":IF-DOES-NOT-EXIST", ":VERBOSE", ":PRINT", ":EXTERNAL-FORMAT"])?;
        let name = l.namestring(a[0])?;
        if missing == Some(Val::NIL) && l.loadable(h, &name)?.is_none() {
            return Ok(Val::NIL);
        }
        l.load(h, &name).and_then(|()| l.return_values(&[Val::T]))
    }),
    // Loading compiles, so a file stands for its own compiled form.
    function("compile-file", 1, ANY, |l, h, a| match l.loadable(h, &l.namestring(a[0])?)? {
        Some(path) => Ok(l.pathname(&path)),
        None => l.no_such_file(&l.namestring(a[0])?),
    }),
    function("compile-file-pathname", 1, ANY, |l, h, a| path_of(l, h, a[0]).map(|path| l.pathname(&path))),
    function("probe-file", 1, 1, |l, h, a| Ok(truename(l, h, a[0])?.map(|path| l.pathname(&path)).into())),
    function("truename", 1, 1, |l, h, a| match truename(l, h, a[0])? {
        Some(path) => Ok(l.pathname(&path)),
        None => l.no_such_file(&l.namestring(a[0])?),
    }),
    function("delete-file", 1, 1, |l, h, a| {
        let path = path_of(l, h, a[0])?;
        l.on_file(h, "delete", &path, |files| files.delete(&path)).map(|()| Val::T)
    }),
    function("rename-file", 2, 2, |l, h, a| {
        let from = path_of(l, h, a[0])?;
        let (to, source) =
            (Parts::parse(&l.namestring(a[1])?).merged(Parts::parse(&from)).text(), l.read_file(h, &from)?);
        if to != from {
            l.on_file(h, "rename", &from, |files| {
                files.write(&to, source.text(), false).and_then(|()| files.delete(&from))
            })?;
        }
        Ok(l.pathname(&to))
    }),
    function("ensure-directories-exist", 1, 3, |l, h, a| {
        let folder = Parts::parse(&path_of(l, h, a[0])?).folder();
        let missing = !folder.is_empty() && l.truename(h, &folder)?.is_none();
        if missing {
            l.on_file(h, "make", &folder, |files| files.make_directories(&folder))?;
        }
        l.return_values(&[a[0], missing.into()])
    }),
    function("directory", 1, ANY, directory),
];

fn path_of(lisp: &mut Lisp, host: &dyn Host, designator: Val) -> Res<String> {
    lisp.resolve(host, &lisp.namestring(designator)?)
}

fn truename(lisp: &mut Lisp, host: &dyn Host, designator: Val) -> Res<Option<String>> {
    path_of(lisp, host, designator).and_then(|path| lisp.truename(host, &path))
}

fn open(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let names = [":DIRECTION", ":IF-EXISTS", ":IF-DOES-NOT-EXIST", ":ELEMENT-TYPE", ":EXTERNAL-FORMAT"];
    let options = lisp.keywords(&arguments[1..], names)?;
    if options[3].is_some_and(|kind| !matches!(lisp.word(kind), "CHARACTER" | "BASE-CHAR" | ":DEFAULT")) {
        return fail("only files of characters are supported");
    }
    let [direction, present, absent, ..] = options.map(|option| option.map(|word| lisp.word(word).to_owned()));
    let (direction, present) = (direction.as_deref().unwrap_or(":INPUT"), present.as_deref().unwrap_or(":ERROR"));
    let absent = absent.as_deref().unwrap_or(match direction {
        ":PROBE" => "NIL",
        ":OUTPUT" if !matches!(present, ":APPEND" | ":OVERWRITE") => ":CREATE",
        _ => ":ERROR",
    });
    let path = path_of(lisp, host, arguments[0])?;
    match (lisp.truename(host, &path)?.is_some(), direction, present, absent) {
        (_, ":IO", ..) => return fail("a file is opened for `:input` or for `:output`, but not for both"),
        (true, ":OUTPUT", "NIL", _) | (false, _, _, "NIL") => return Ok(Val::NIL),
        (true, ":OUTPUT", ":ERROR" | ":NEW-VERSION", _) => {
            let problem = Diagnostic::error(format!("the file {path} exists already"));
            return Err(lisp.classify(
                problem.help("give `:if-exists :supersede` or `:append`").into(),
                "FILE-ERROR",
                &[],
            ));
        }
        (false, _, _, ":CREATE") => lisp.on_file(host, "write", &path, |files| files.write(&path, "", true))?,
        (false, ..) => return lisp.no_such_file(&path),
        _ => {}
    }
    if direction == ":OUTPUT" {
        return lisp.open_output(host, &path, present == ":APPEND");
    }
    let source = lisp.read_file(host, &path)?;
    Ok(lisp.new_stream(Channel::Input { source, at: 0 }, Some(path)))
}

/// Whether `text` fits `pattern`, in which `*` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inside = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    middle.split('*').fold(inside, |text, piece| Some(text?.split_once(piece)?.1)).is_some()
}

fn directory(lisp: &mut Lisp, host: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let (pattern, files) = (Parts::parse(&path_of(lisp, host, arguments[0])?), lisp.files(host)?);
    let (mut pending, mut found) = (vec![(if pattern.absolute { "/" } else { "./" }.to_owned(), 0)], Vec::new());
    while let Some((folder, depth)) = pending.pop() {
        let names = || files.list(&folder).unwrap_or_default().into_iter();
        lisp.spend(REQUEST_WORK * 16)?;
        match pattern.folders.get(depth).map(String::as_str) {
            Some("**") => {
                pending.extend(names().map(|name| (format!("{folder}{name}/"), depth)));
                pending.push((folder, depth + 1));
            }
            Some(wild) if wild.contains('*') => {
                pending.extend(
                    names().filter(|name| fits(wild, name)).map(|name| (format!("{folder}{name}/"), depth + 1)),
                );
            }
            Some(name) => pending.push((format!("{folder}{name}/"), depth + 1)),
            None if pattern.name.is_none() => {
                found.extend(lisp.truename(host, &folder)?.filter(|path| path.ends_with('/')))
            }
            None => {
                let wanted = pattern.file();
                let wanted = if wanted == "*.*" { "*" } else { &wanted };
                for name in names().filter(|name| fits(wanted, name) && (pattern.kind.is_some() || !name.contains('.')))
                {
                    found.extend(lisp.truename(host, &format!("{folder}{name}"))?);
                }
            }
        }
    }
    found.sort();
    found.dedup();
    let found: Vec<Val> = found.iter().map(|path| lisp.pathname(path)).collect();
    Ok(lisp.list(&found))
}

impl Lisp {
    fn files<'a>(&mut self, host: &'a dyn Host) -> Res<&'a dyn Files> {
        self.spend(REQUEST_WORK)?;
        host.files().map_or_else(|| self.raise("FILE-ERROR", "this model has not been given access to files"), Ok)
    }

    /// Makes a request that is described as `verb` if it fails.
    pub(super) fn on_file(
        &mut self,
        host: &dyn Host,
        verb: &str,
        path: &str,
        request: impl FnOnce(&dyn Files) -> std::io::Result<()>,
    ) -> Res<()> {
        request(self.files(host)?).or_else(|error| self.raise("FILE-ERROR", format!("cannot {verb} {path}: {error}")))
    }

    fn truename(&mut self, host: &dyn Host, path: &str) -> Res<Option<String>> {
        Ok(self.files(host)?.truename(if path.is_empty() { "." } else { path }))
    }

    fn no_such_file<T>(&mut self, path: &str) -> Res<T> {
        self.raise("FILE-DOES-NOT-EXIST", format!("there is no file {path}"))
    }

    fn read_file(&mut self, host: &dyn Host, path: &str) -> Res<Arc<Source>> {
        let source = self
            .files(host)?
            .read(path, &self.limits)
            .map_err(|problem| self.classify(problem.into(), "FILE-ERROR", &[]))?;
        self.spend(source.text().len() / 64).map(|()| source)
    }

    /// A stream to the file `name`, which is made if it is missing. Text gets there by `flush` or `close`.
    pub fn open_output(&mut self, host: &dyn Host, name: &str, append: bool) -> Res<Val> {
        let path = self.resolve(host, name)?;
        self.on_file(host, "write", &path, |files| files.write(&path, "", append))?;
        Ok(self.new_stream(Channel::Output { text: String::new(), column: 0 }, Some(path)))
    }

    /// The path of the file that `load` would read for `name`, which may leave out `.lisp`.
    pub fn loadable(&mut self, host: &dyn Host, name: &str) -> Res<Option<String>> {
        let path = self.resolve(host, name)?;
        for candidate in [path.clone(), format!("{}.lisp", path.trim_end_matches(".fasl"))] {
            if self.truename(host, &candidate)?.is_some_and(|found| !found.ends_with('/')) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// Binds `*load-pathname*` and `*load-truename*` for a file whose forms the caller is about to evaluate.
    pub fn begin_load(&mut self, host: &dyn Host, path: &str) -> Res<Bindings> {
        let path = self.resolve(host, path)?;
        let truename = host.files().and_then(|files| files.truename(&path)).unwrap_or_else(|| path.clone());
        let outer = self.global(known::LOADING).into();
        if self.iter(outer).count() >= DEEPEST_LOAD {
            let names: Vec<String> = self.iter(outer).map(|file| self.princ(file)).collect();
            let Some(turn) = names.iter().position(|name| *name == truename) else {
                return over_limit(format!("files load one another more than {DEEPEST_LOAD} deep"), "nesting");
            };
            let cycle = names[..=turn].iter().fold(truename, |cycle, name| format!("{name} loads {cycle}"));
            return fail(format!("loading never ends: {cycle}"));
        }
        let [path, truename] = [path, truename].map(|text| self.pathname(&text));
        let (loading, package) = (self.cons(truename, outer), self.global(known::PACKAGE).into());
        let values = [
            (known::LOAD_PATHNAME, path),
            (known::LOAD_TRUENAME, truename),
            (known::LOADING, loading),
            (known::PACKAGE, package),
        ];
        Ok(self.bind_specials(&values))
    }

    /// Evaluates the forms of the file `name`. Any value without a root may be collected.
    pub fn load(&mut self, host: &mut dyn Host, name: &str) -> Res<()> {
        let Some(path) = self.loadable(host, name)? else { return self.no_such_file(name) };
        let source = self.read_file(host, &path)?;
        let (mut reader, bindings) = (Reader::new(self, &source)?, self.begin_load(host, &path)?);
        let mut evaluate = || {
            while let Some(form) = reader.next(self, host)? {
                if let Err(unwind) = self.eval(host, form) {
                    host.recover(self.place(unwind, reader.form_position()))?;
                }
            }
            Ok(())
        };
        let result = evaluate();
        self.unbind(bindings);
        result
    }
}
