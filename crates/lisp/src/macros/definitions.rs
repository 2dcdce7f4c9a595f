//! Macros that define functions, macros and variables.

use super::control::shaped;
use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::{head, macro_function, named_function};
use crate::known::{AND_REST, BODY, OPTIONAL, SPECIAL};
use crate::{Lisp, Res, Val};

pub(super) const TABLE: &[Builtin] = &[
    expander("defun", 2, ANY, |l, _, a| {
        let (symbol, function) = named_function(l, a)?;
        let form = l.template("(%define '$0 $1 nil)", &[symbol, function]);
        Ok(documented(l, form, symbol, "function", a.get(2).filter(|_| a.len() > 3)))
    }),
    expander("defmacro", 2, ANY, |l, _, a| {
        let function = macro_function(l, a)?;
        let body = l.iter(a[1]).filter(|parameter| *parameter != OPTIONAL).position(|parameter| parameter == BODY);
        Ok(l.template("(%define '$0 $1 $2)", &[a[0], function, body.map_or(Val::T, Val::from)]))
    }),
    // The last argument is true for a macro: the number of parameters before its `&body`, if it has one.
    function("%define", 3, 3, |l, _, a| {
        l.define_function(a[0], a[1], a[2].is_true())?;
        l.data_mut(a[0]).before_body = a[2].as_int().and_then(|count| count.try_into().ok());
        Ok(a[0])
    }),
    // A compiler macro may always be ignored.
    expander("define-compiler-macro", 2, ANY, |l, _, a| Ok(l.template("'$0", a))),
    expander("define-symbol-macro", 2, 2, |l, _, a| Ok(l.template("(%define-symbol-macro '$0 '$1)", a))),
    function("%define-symbol-macro", 2, 2, |l, _, a| {
        let name = l.need_variable(a[0])?;
        l.definitions.edit().symbol_macros.insert(name, a[1]);
        Ok(name)
    }),
    expander("define-modify-macro", 3, 4, |l, _, a| {
        let (mut arguments, mut rest) = (l.items(a[1])?, Val::NIL);
        if let Some(at) = arguments.iter().position(|parameter| *parameter == AND_REST) {
            rest = arguments.get(at + 1).copied().into();
            arguments.truncate(at);
        }
        let arguments: Vec<Val> =
            arguments.iter().filter(|parameter| **parameter != OPTIONAL).map(|parameter| head(l, *parameter)).collect();
        let text = "(defmacro $1 (%place @2) (list* '%modify %place '$3 @0 $4))";
        Ok(l.template_with(text, &arguments, &[a[0], a[1], a[2], rest]))
    }),
    expander("defvar", 1, 3, |l, _, a| {
        make_special(l, a[0])?;
        let form = l.template(if a.len() == 1 { "'$0" } else { "(progn (unless (boundp '$0) (set '$0 $1)) '$0)" }, a);
        Ok(documented(l, form, a[0], "variable", a.get(2)))
    }),
    expander("defparameter", 2, 3, |l, _, a| {
        make_special(l, a[0])?;
        let form = l.template("(%initialize '$0 $1)", a);
        Ok(documented(l, form, a[0], "variable", a.get(2)))
    }),
    function("%initialize", 2, 2, |l, _, a| {
        l.set_global(a[0], a[1]);
        l.restore_pin(a[0]);
        Ok(a[0])
    }),
    expander("defconstant", 2, 3, |l, _, a| Ok(l.template("(%constant '$0 $1)", a))),
    function("%constant", 2, 2, |l, _, a| {
        if l.is_literal(l.need_symbol(a[0])?) {
            return l.expected("the name of a variable", a[0]);
        }
        l.set_global(a[0], a[1]);
        l.restore_pin(a[0]);
        l.data_mut(a[0]).constant = true;
        Ok(a[0])
    }),
    expander("declaim", 0, ANY, |l, _, a| a.iter().try_fold(Val::NIL, |_, clause| proclaim(l, *clause))),
    function("proclaim", 1, 1, |l, _, a| proclaim(l, a[0])),
    expander("defsetf", 2, ANY, |l, _, a| {
        if a[1].is_symbol() && a[1].is_true() {
            let holes = [l.setter(l.need_symbol(a[0])?), a[1], a[0]];
            return Ok(
                l.template("(progn (defmacro $0 (%new &rest %all) (cons '$1 (append %all (list %new)))) '$2)", &holes)
            );
        }
        let holes = [l.setter(l.need_symbol(a[0])?), a[1], l.first(a.get(2).copied().into()), a[0]];
        let text = "(progn (defmacro $1 (%new &rest %all)
            (let (($3 (gensym))) (list 'let (list (list $3 %new)) (destructuring-bind $2 %all @0)))) '$4)";
        Ok(l.template_with(text, a.get(3..).unwrap_or_default(), &holes))
    }),
    expander("load-time-value", 1, 2, |l, h, a| {
        let value = l.eval(h, a[0])?;
        shaped(l, "'$1", &[value], 1)
    }),
];

/// `form`, after recording `text` if it is a documentation string.
fn documented(lisp: &mut Lisp, form: Val, name: Val, kind: &str, text: Option<&Val>) -> Val {
    match text.filter(|text| lisp.as_str(**text).is_some()) {
        Some(text) => lisp.template(&format!("(progn (setf (documentation '$0 '{kind}) $1) $2)"), &[name, *text, form]),
        None => form,
    }
}

fn make_special(lisp: &mut Lisp, name: Val) -> Res<()> {
    if !lisp.data(lisp.need_variable(name)?).special {
        lisp.data_mut(name).special = true;
    }
    Ok(())
}

/// Only `special` has an effect; the other declarations are hints to a compiler.
fn proclaim(lisp: &mut Lisp, clause: Val) -> Res<Val> {
    if lisp.first(clause) == SPECIAL {
        lisp.items(lisp.rest(clause))?.into_iter().try_for_each(|name| make_special(lisp, name))?;
    }
    Ok(Val::NIL)
}
