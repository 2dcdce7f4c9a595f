//! Pathnames. One is held as its namestring, and taken apart when a program asks.

use super::streams::Stream;
use crate::builtin::{ANY, Builtin, function, optional};
use crate::heap::Object;
use crate::{Host, Lisp, Res, Val, known};

pub(super) const TABLE: &[Builtin] = &[
    function("pathname", 1, 1, |l, _, a| Ok(l.pathname(&l.namestring(a[0])?))),
    function("parse-namestring", 1, ANY, |l, _, a| Ok(l.pathname(&l.namestring(a[0])?))),
    function("logical-pathname", 1, 1, |l, _, a| Ok(l.pathname(&l.namestring(a[0])?))),
    function("namestring", 1, 1, |l, _, a| Ok(l.string(l.namestring(a[0])?))),
    function("native-namestring", 1, 1, |l, h, a| l.translate(h, &l.namestring(a[0])?).map(|path| l.string(path))),
    function("file-namestring", 1, 1, |l, _, a| Ok(l.string(parts(l, a[0])?.file()))),
    function("directory-namestring", 1, 1, |l, _, a| Ok(l.string(parts(l, a[0])?.folder()))),
    function("enough-namestring", 1, 2, |l, _, a| {
        let (path, base) = (l.namestring(a[0])?, defaults(l, a.get(1))?.folder());
        Ok(l.string(path.strip_prefix(&base).unwrap_or(&path)))
    }),
    function("pathname-name", 1, 3, |l, _, a| Ok(parts(l, a[0])?.name.map(|name| component(l, &name)).into())),
    function("pathname-type", 1, 3, |l, _, a| Ok(parts(l, a[0])?.kind.map(|kind| component(l, &kind)).into())),
    function("pathname-host", 1, 3, |l, _, a| Ok(parts(l, a[0])?.host.map(|host| l.string(host)).into())),
    function("pathname-device", 1, 3, |l, _, a| parts(l, a[0]).map(|_| Val::NIL)),
    function("pathname-version", 1, 1, |l, _, a| Ok(parts(l, a[0])?.name.map(|_| l.keyword("NEWEST")).into())),
    function("pathname-directory", 1, 3, |l, _, a| {
        let Parts { absolute, folders, .. } = parts(l, a[0])?;
        let start =
            (absolute || !folders.is_empty()).then(|| l.keyword(if absolute { "ABSOLUTE" } else { "RELATIVE" }));
        let items: Vec<Val> = start.into_iter().chain(folders.iter().map(|folder| component(l, folder))).collect();
        Ok(l.list(&items))
    }),
    function("wild-pathname-p", 1, 2, |l, _, a| Ok(l.namestring(a[0])?.contains('*').into())),
    function("merge-pathnames", 1, 3, |l, _, a| Ok(l.pathname(&parts(l, a[0])?.merged(defaults(l, a.get(1))?).text()))),
    function("make-pathname", 0, ANY, make_pathname),
    function("user-homedir-pathname", 0, 1, |l, h, _| l.translate(h, "~/").map(|path| l.pathname(&path))),
    function("translate-logical-pathname", 1, 1, |l, h, a| {
        l.translate(h, &l.namestring(a[0])?).map(|path| l.pathname(&path))
    }),
    function("logical-pathname-translations", 1, 1, |l, h, a| {
        let name = l.designated_text(a[0])?.to_uppercase();
        if let Some(own) = l.translations(&name) {
            return Ok(own);
        }
        let root = l.translate(h, &format!("{name}:"))?;
        let rule = [l.string("**;*.*"), l.string(root + "**/*.*")];
        Ok(l.template("(($0 $1))", &rule))
    }),
    function("(setf logical-pathname-translations)", 2, 2, |l, _, a| {
        let name = l.keyword(&l.designated_text(a[1])?.to_uppercase());
        let all = l.list_onto(&[name, a[0]], l.global(known::LOGICAL_HOSTS).into());
        l.set_global(known::LOGICAL_HOSTS, all);
        Ok(a[0])
    }),
];

/// The words that stand for special components, and how a namestring writes them.
const SPECIAL: [(&str, &str); 5] =
    [("WILD", "*"), ("WILD-INFERIORS", "**"), ("UP", ".."), ("BACK", ".."), ("UNSPECIFIC", "")];

#[derive(Clone, Default)]
pub(super) struct Parts {
    /// Only a logical pathname has one.
    pub host: Option<String>,
    pub absolute: bool,
    pub folders: Vec<String>,
    pub name: Option<String>,
    pub kind: Option<String>,
}

impl Parts {
    pub fn parse(text: &str) -> Parts {
        let is_host = |host: &str| host.len() > 1 && host.chars().all(|c| c.is_alphanumeric() || c == '-');
        let (host, rest, separator) = match text.split_once(':') {
            Some((host, rest)) if is_host(host) && !rest.contains('/') => {
                (Some(host.to_uppercase()), rest.to_uppercase(), ';')
            }
            _ => (None, text.to_owned(), '/'),
        };
        let (folders, file) = rest.rsplit_once(separator).unwrap_or(("", &rest));
        let (name, kind) = match file.rsplit_once('.') {
            Some((name, kind)) if !name.is_empty() => (name, Some(kind.to_owned())),
            _ => (file, None),
        };
        Parts {
            absolute: rest.starts_with(separator) != host.is_some(),
            host,
            folders: folders.split(separator).filter(|folder| !folder.is_empty()).map(str::to_owned).collect(),
            name: (!name.is_empty()).then(|| name.to_owned()),
            kind,
        }
    }

    pub fn folder(&self) -> String {
        let separator = if self.host.is_some() { ";" } else { "/" };
        let start = if self.absolute == self.host.is_none() { separator } else { "" };
        self.folders.iter().fold(start.to_owned(), |text, folder| text + folder + separator)
    }

    pub fn file(&self) -> String {
        let name = self.name.clone().unwrap_or_default();
        self.kind.iter().fold(name, |name, kind| name + "." + kind)
    }

    pub fn text(&self) -> String {
        let text = self.folder() + &self.file();
        self.host.iter().fold(text, |text, host| format!("{host}:{}", text.to_uppercase()))
    }

    fn starts_at_home(&self) -> bool {
        !self.absolute && self.folders.first().is_some_and(|folder| folder == "~")
    }

    /// With what is missing taken from `defaults`.
    pub fn merged(self, defaults: Parts) -> Parts {
        let (name, kind) = (self.name.clone().or(defaults.name), self.kind.clone().or(defaults.kind));
        if self.absolute || self.starts_at_home() {
            return Parts { name, kind, ..self };
        }
        let folders = [defaults.folders, self.folders].concat();
        Parts { host: self.host.or(defaults.host), absolute: defaults.absolute, folders, name, kind }
    }
}

fn parts(lisp: &Lisp, designator: Val) -> Res<Parts> {
    lisp.namestring(designator).map(|text| Parts::parse(&text))
}

fn defaults(lisp: &Lisp, given: Option<&Val>) -> Res<Parts> {
    parts(lisp, given.copied().or(lisp.global(known::PATHNAME_DEFAULTS)).into())
}

fn component(lisp: &mut Lisp, text: &str) -> Val {
    match SPECIAL.iter().find(|(_, written)| *written == text && !text.is_empty()) {
        Some((word, _)) => lisp.keyword(word),
        None => lisp.string(text),
    }
}

fn component_text(lisp: &Lisp, component: Val) -> Res<Option<String>> {
    let text = match SPECIAL.iter().find(|(word, _)| lisp.is_keyword(component) && lisp.name(component) == *word) {
        Some((_, written)) => written,
        None if component.is_nil() => "",
        None => lisp.need_str(component)?,
    };
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

fn make_pathname(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    let names = [":DIRECTORY", ":NAME", ":TYPE", ":DEFAULTS", ":HOST", ":DEVICE", ":VERSION", ":CASE"];
    let [directory, name, kind, base, host, ..] = lisp.keywords(arguments, names)?;
    let mut made = base.map_or(Ok(Parts::default()), |base| parts(lisp, base))?;
    if let Some(directory) = directory {
        let items = if directory.is_list() { lisp.items(directory)? } else { vec![Val::T, directory] };
        made.absolute = directory.is_true() && lisp.word(optional(&items, 0)) != ":RELATIVE";
        made.folders =
            items.iter().skip(1).filter_map(|item| component_text(lisp, *item).transpose()).collect::<Res<_>>()?;
    }
    for (part, given) in [(&mut made.name, name), (&mut made.kind, kind), (&mut made.host, host)] {
        if let Some(given) = given {
            *part = component_text(lisp, given)?;
        }
    }
    Ok(lisp.pathname(&made.text()))
}

impl Lisp {
    pub fn pathname(&mut self, text: &str) -> Val {
        self.allocate(Object::Pathname(Parts::parse(text).text()))
    }

    pub fn is_pathname(&self, value: Val) -> bool {
        matches!(self.object(value), Object::Pathname(_))
    }

    /// The text of a string, a pathname or a file stream's pathname.
    pub fn namestring(&self, designator: Val) -> Res<String> {
        match self.object(designator) {
            Object::String { text, .. } | Object::Pathname(text) => Ok(text.clone()),
            Object::Stream(stream) if let Stream { path: Some(path), .. } = &**stream => Ok(path.clone()),
            _ => self.expected("the name of a file", designator),
        }
    }

    /// Sets `*default-pathname-defaults*`, against which relative names are resolved.
    pub fn set_directory(&mut self, directory: &str) {
        let pathname = self.pathname(&format!("{directory}/"));
        self.set_global(known::PATHNAME_DEFAULTS, pathname);
    }

    /// The path that the host is given for `name`, which may be relative or logical.
    pub fn resolve(&mut self, host: &dyn Host, name: &str) -> Res<String> {
        self.translate(host, &Parts::parse(name).merged(defaults(self, None)?).text())
    }

    /// The rules that the program has given for a logical host.
    fn translations(&mut self, name: &str) -> Option<Val> {
        let key = self.keyword(name);
        self.property(self.global(known::LOGICAL_HOSTS)?, key)
    }

    fn translate(&mut self, host: &dyn Host, name: &str) -> Res<String> {
        let mut path = Parts::parse(name);
        while let Some(logical) = path.host.take() {
            self.spend(1024)?;
            let mut root = None;
            for rule in self.translations(&logical).map_or(Ok(Vec::new()), |rules| self.items(rules))? {
                let from = self.namestring(self.first(rule))?;
                let from = Parts::parse(&format!("{logical}:{}", from.rsplit(':').next().unwrap_or("")));
                let fixed: Vec<String> = from.folders.into_iter().take_while(|folder| !folder.contains('*')).collect();
                if root.is_none() && path.folders.starts_with(&fixed) {
                    path.folders.drain(..fixed.len());
                    root = Some(self.namestring(self.second(rule))?);
                }
            }
            let Some(root) = root.or_else(|| Some(host.files()?.logical_root(&logical)? + "/")) else {
                return self.raise("FILE-ERROR", format!("no directory is set for the logical host {logical}"));
            };
            let mut root = Parts { name: None, kind: None, ..Parts::parse(&root) };
            root.folders.retain(|folder| !folder.contains('*'));
            path = Parts::parse(&Parts { absolute: false, ..path }.text().to_lowercase()).merged(root);
        }
        if path.starts_at_home()
            && let Some(home) = host.files().and_then(|files| files.home())
        {
            path.folders.remove(0);
            path = path.merged(Parts::parse(&(home + "/")));
        }
        Ok(path.text())
    }
}
