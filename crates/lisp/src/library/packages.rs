//! Packages. All of them share one set of symbols, so importing and exporting have nothing to do.

use crate::builtin::{ANY, Builtin, expander, function, optional};
use crate::known::{PACKAGE, PACKAGE_TYPE, PACKAGES};
use crate::{Host, Lisp, Res, Val};

/// The name of each package that is there from the start, and its nicknames.
const STANDARD: &[&[&str]] =
    &[&["COMMON-LISP-USER", "CL-USER"], &["COMMON-LISP", "CL"], &["KEYWORD"], &["SB-EXT"], &["BORDEAUX-THREADS", "BT"]];

pub(super) const TABLE: &[Builtin] = &[
    expander("in-package", 1, 1, |l, _, a| Ok(l.template("(setq *package* (%package '$0))", a))),
    expander("defpackage", 1, ANY, |l, _, a| {
        let [nicknames, used] = [":NICKNAMES", ":USE"].map(|word| {
            let options = a[1..].iter().filter(|option| l.word(l.first(**option)) == word);
            options.flat_map(|option| l.iter(*option).skip(1)).collect::<Vec<_>>()
        });
        let holes = [a[0], l.list(&nicknames), l.list(&used)];
        Ok(l.template("(or (find-package '$0) (make-package '$0 :nicknames '$1 :use '$2))", &holes))
    }),
    function("make-package", 1, ANY, |l, _, a| {
        let [nicknames, used] = l.keywords(&a[1..], [":NICKNAMES", ":USE"])?;
        l.items(used.into())?.into_iter().try_for_each(|name| l.need_package(name).map(drop))?;
        let names: Vec<String> = [a[0]]
            .into_iter()
            .chain(l.iter(nicknames.into()))
            .map(|name| l.designated_text(name))
            .collect::<Res<_>>()?;
        Ok(l.make_package(&names))
    }),
    function("%package", 1, 1, |l, _, a| l.need_package(a[0])),
    function("find-package", 1, 1, |l, _, a| Ok(l.package(a[0])?.into())),
    function("package-name", 1, 1, |l, _, a| l.need_package(a[0]).map(|package| optional(l.package_names(package), 0))),
    function("package-nicknames", 1, 1, |l, _, a| {
        let package = l.need_package(a[0])?;
        Ok(l.list(&l.package_names(package).iter().skip(1).copied().collect::<Vec<_>>()))
    }),
    function("list-all-packages", 0, 0, |l, _, _| {
        STANDARD.iter().for_each(|names| _ = l.package_named(names[0]));
        Ok(l.global(PACKAGES).into())
    }),
    function("symbol-package", 1, 1, |l, _, a| {
        let name = match l.need_symbol(a[0])? {
            symbol if !l.is_interned(symbol) => return Ok(Val::NIL),
            symbol if l.is_keyword(symbol) => "KEYWORD",
            symbol if l.is_literal(symbol) || l.data(symbol).locked || crate::known::is_special_operator(symbol) => {
                "CL"
            }
            _ => "CL-USER",
        };
        Ok(l.package_named(name).into())
    }),
    function("use-package", 1, 2, |l, _, a| {
        let names = if a[0].is_list() { l.items(a[0])? } else { vec![a[0]] };
        names.into_iter().try_for_each(|name| l.need_package(name).map(drop)).map(|()| Val::T)
    }),
    function("export", 1, 2, share),
    function("unexport", 1, 2, share),
    function("import", 1, 2, share),
    function("shadowing-import", 1, 2, share),
    function("intern", 1, 2, |l, _, a| {
        let (known, status) = find_symbol(l, a)?;
        let symbol = match known {
            Some(symbol) => symbol,
            None if in_keywords(l, a)? => l.keyword(&l.designated_text(a[0])?),
            None => l.intern(&l.designated_text(a[0])?),
        };
        l.return_values(&[symbol, status])
    }),
    function("find-symbol", 1, 2, |l, _, a| {
        find_symbol(l, a).and_then(|(symbol, status)| l.return_values(&[symbol.into(), status]))
    }),
];

fn share(lisp: &mut Lisp, _: &mut dyn Host, arguments: &[Val]) -> Res<Val> {
    arguments.get(1).map_or(Ok(Val::T), |package| lisp.need_package(*package).map(|_| Val::T))
}

/// Whether the optional second argument is the keyword package.
fn in_keywords(lisp: &mut Lisp, arguments: &[Val]) -> Res<bool> {
    arguments
        .get(1)
        .map_or(Ok(false), |package| Ok(Some(lisp.need_package(*package)?) == lisp.package_named("KEYWORD")))
}

/// The symbol of a name, and the keyword that says how it is present.
fn find_symbol(lisp: &mut Lisp, arguments: &[Val]) -> Res<(Option<Val>, Val)> {
    let (keyword, name) = (in_keywords(lisp, arguments)?, lisp.need_str(arguments[0])?);
    Ok(match if keyword { lisp.names.find(&format!(":{name}")).map(Val::symbol) } else { lisp.find_symbol(name) } {
        None => (None, Val::NIL),
        Some(symbol) if keyword => (Some(symbol), lisp.keyword("EXTERNAL")),
        Some(symbol) if lisp.data(symbol).locked => (Some(symbol), lisp.keyword("INHERITED")),
        symbol => (symbol, crate::known::INTERNAL),
    })
}

impl Lisp {
    fn make_package(&mut self, names: &[impl AsRef<str>]) -> Val {
        let names: Vec<Val> = names.iter().map(|name| self.string(name.as_ref())).collect();
        let package = self.record(PACKAGE_TYPE, &names);
        let all = self.cons(package, self.global(PACKAGES).into());
        self.set_global(PACKAGES, all);
        package
    }

    fn package_names(&self, package: Val) -> &[Val] {
        if let Some((PACKAGE_TYPE, names)) = self.as_record(package) { names } else { &[] }
    }

    /// A standard package is made when it is first asked for.
    pub(crate) fn package_named(&mut self, name: &str) -> Option<Val> {
        let is_named = |package: &Val| self.package_names(*package).iter().any(|own| self.as_str(*own) == Some(name));
        let made = self.iter(self.global(PACKAGES).into()).find(is_named);
        made.or_else(|| STANDARD.iter().find(|names| names.contains(&name)).map(|names| self.make_package(names)))
    }

    fn package(&mut self, designator: Val) -> Res<Option<Val>> {
        if self.package_names(designator).is_empty() {
            self.designated_text(designator).map(|name| self.package_named(&name))
        } else {
            Ok(Some(designator))
        }
    }

    fn need_package(&mut self, designator: Val) -> Res<Val> {
        match self.package(designator)? {
            Some(package) => Ok(package),
            None => self.raise("PACKAGE-ERROR", format!("there is no package {}", self.designated_text(designator)?)),
        }
    }

    pub(super) fn start_in_user_package(&mut self) {
        let package = self.package_named("CL-USER").into();
        self.define_special(PACKAGE, package);
    }
}
