//! A host whose files, input and output are in memory.

use mindwright_core::{Diagnostic, Limits, Source};
use mindwright_lisp::{Files, Host, Lisp, Reader, Res, Val, fail};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

#[derive(Default)]
pub struct Console {
    pub printed: String,
    /// The lines of standard input, the first last.
    pub typed: Vec<String>,
    /// The text of each file. A directory's path ends in `/`.
    pub files: Option<RefCell<BTreeMap<String, String>>>,
}

impl Host for Console {
    fn call(&mut self, _: &mut Lisp, _: u32, _: &[Val]) -> Res<Val> {
        fail("this host defines no functions")
    }

    fn roots(&self, _: &mut Vec<Val>) {}

    fn write(&mut self, text: &str) -> Res<()> {
        self.printed.push_str(text);
        Ok(())
    }

    fn files(&self) -> Option<&dyn Files> {
        self.files.as_ref().map(|_| self as &dyn Files)
    }

    fn read_line(&mut self) -> Option<String> {
        self.typed.pop()
    }
}

impl Files for Console {
    fn logical_root(&self, host: &str) -> Option<String> {
        (host == "ACT-R").then(|| "/act-r".into())
    }

    fn home(&self) -> Option<String> {
        Some("/home/ada".into())
    }

    fn truename(&self, path: &str) -> Option<String> {
        [path.to_owned(), format!("{path}/")].into_iter().find(|path| self.all().contains_key(path))
    }

    fn read(&self, path: &str, _: &Limits) -> Result<Arc<Source>, Diagnostic> {
        Ok(Source::new(path, self.all().get(path).ok_or_else(|| Diagnostic::error("no such file"))?))
    }

    fn write(&self, path: &str, text: &str, append: bool) -> io::Result<()> {
        let old = self.all().remove(path).filter(|_| append).unwrap_or_default();
        self.all().insert(path.into(), old + text);
        Ok(())
    }

    fn delete(&self, path: &str) -> io::Result<()> {
        self.all().remove(path).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }

    fn make_directories(&self, path: &str) -> io::Result<()> {
        self.all().extend(path.match_indices('/').map(|(at, _)| (path[..=at].to_owned(), String::new())));
        Ok(())
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        let name = |file: &String| Some(file.strip_prefix(path)?.trim_end_matches('/').to_owned());
        Ok(self.all().keys().filter_map(name).filter(|name| !name.is_empty() && !name.contains('/')).collect())
    }
}

impl Console {
    pub fn with_files(files: &[(&str, &str)]) -> Console {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.to_string()));
        Console { files: Some(RefCell::new(files.collect())), ..Console::default() }
    }

    fn all(&self) -> std::cell::RefMut<'_, BTreeMap<String, String>> {
        self.files.as_ref().unwrap().borrow_mut()
    }

    /// Evaluates `text`, and gives what it printed.
    pub fn run(&mut self, lisp: &mut Lisp, text: &str) -> Result<String, Diagnostic> {
        let mut load = || {
            let mut reader = Reader::new(lisp, &Source::new("test.lisp", text))?;
            while let Some(form) = reader.next(lisp, self)? {
                lisp.eval(self, form)?;
            }
            Res::Ok(())
        };
        load().map_err(|unwind| unwind.into_diagnostic())?;
        Ok(std::mem::take(&mut self.printed))
    }
}

/// What `text` prints when it starts in an empty directory.
pub fn run(lisp: &mut Lisp, text: &str) -> Result<String, Diagnostic> {
    lisp.set_directory("/desk");
    Console::with_files(&[("/desk/", "")]).run(lisp, text)
}
