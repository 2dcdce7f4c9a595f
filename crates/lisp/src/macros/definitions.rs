//! Macros that define functions, macros and variables.

use super::control::shaped;
use crate::builtin::{ANY, Builtin, expander, function};
use crate::compiler::parameters::{macro_function, named_function};
use crate::known::SPECIAL;
use crate::{Lisp, Res, Val, fail};

pub(super) const TABLE: &[Builtin] = &[
    expander("defun", 2, ANY, |l, _, a| {
        let (symbol, function) = named_function(l, a)?;
        Ok(l.template("(%define '$0 $1 nil)", &[symbol, function]))
    }),
    expander("defmacro", 2, ANY, |l, _, a| {
        let function = macro_function(l, a)?;
        Ok(l.template("(%define '$0 $1 t)", &[a[0], function]))
    }),
    function("%define", 3, 3, |l, _, a| l.define_function(a[0], a[1], a[2].is_true()).map(|()| a[0])),
    expander("defvar", 1, 3, |l, _, a| {
        make_special(l, a[0])?;
        Ok(l.template(if a.len() == 1 { "'$0" } else { "(progn (unless (boundp '$0) (set '$0 $1)) '$0)" }, a))
    }),
    expander("defparameter", 2, 3, |l, _, a| {
        make_special(l, a[0])?;
        Ok(l.template("(%initialize '$0 $1)", a))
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
    expander("in-package", 1, 1, |l, _, a| match &*l.designated_text(a[0])? {
        "CL-USER" | "COMMON-LISP-USER" => Ok(Val::NIL),
        name => fail(format!("there is no package {name}: everything here is in CL-USER")),
    }),
    expander("defsetf", 2, 3, |l, _, a| match a[1].is_symbol() {
        true => Ok(l.template("(defun (setf $0) (%new &rest %others) (apply '$1 (append %others (list %new))))", a)),
        false => fail("the long form of `defsetf` is not supported: define a function named (setf name)"),
    }),
    expander("load-time-value", 1, 2, |l, h, a| {
        let value = l.eval(h, a[0])?;
        shaped(l, "'$1", &[value], 1)
    }),
];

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
