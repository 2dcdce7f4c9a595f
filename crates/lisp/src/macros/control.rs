//! Macros that branch, iterate and bind.

use crate::builtin::{ANY, Builtin, expander, optional};
use crate::compiler::parameters::{Body, destructure, head};
use crate::known::{LET, LET_STAR, OTHERWISE, SETQ};
use crate::{Lisp, Res, Val};

/// Fills `text` with the first `count` arguments as `$1` onwards and the others as `@0`.
pub(super) fn shaped(lisp: &mut Lisp, text: &str, arguments: &[Val], count: usize) -> Res<Val> {
    Ok(lisp.template_with(text, &arguments[count..], &arguments[..count]))
}

pub(super) const TABLE: &[Builtin] = &[
    expander("lambda", 1, ANY, |l, _, a| shaped(l, "(function (lambda @0))", a, 0)),
    expander("when", 1, ANY, |l, _, a| shaped(l, "(if $1 (progn @0))", a, 1)),
    expander("unless", 1, ANY, |l, _, a| shaped(l, "(if (not $1) (progn @0))", a, 1)),
    expander("cond", 0, ANY, |l, _, a| cond(l, a, Val::NIL)),
    expander("case", 1, ANY, |l, _, a| case(l, a, false, false)),
    expander("ecase", 1, ANY, |l, _, a| case(l, a, false, true)),
    expander("ccase", 1, ANY, |l, _, a| case(l, a, false, true)),
    expander("ctypecase", 1, ANY, |l, _, a| case(l, a, true, true)),
    expander("typecase", 1, ANY, |l, _, a| case(l, a, true, false)),
    expander("etypecase", 1, ANY, |l, _, a| case(l, a, true, true)),
    expander("return", 0, 1, |l, _, a| shaped(l, "(return-from nil @0)", a, 0)),
    expander("prog1", 1, ANY, |l, _, a| shaped(l, "(let ((%first $1)) @0 %first)", a, 1)),
    expander("prog2", 2, ANY, |l, _, a| shaped(l, "(progn $1 (prog1 @0))", a, 1)),
    expander("prog", 1, ANY, |l, _, a| Ok(with_tags(l, "(block nil (let $2 @1 (tagbody @0)))", &a[1..], &a[..1]))),
    expander("prog*", 1, ANY, |l, _, a| Ok(with_tags(l, "(block nil (let* $2 @1 (tagbody @0)))", &a[1..], &a[..1]))),
    expander("dolist", 1, ANY, |l, _, a| {
        let text = "(block nil (let ((%list $3))
            (tagbody %next (if %list (progn
              (let (($2 (car %list))) @1 (setq %list (cdr %list)) (tagbody @0)) (go %next))))
            (let (($2 nil)) $4)))";
        over(l, text, a)
    }),
    expander("dotimes", 1, ANY, |l, _, a| {
        let text = "(block nil (let ((%count $3) ($2 0)) @1
            (tagbody (go %test) %next @0 (setq $2 (1+ $2)) %test (if (< $2 %count) (go %next))) $4))";
        over(l, text, a)
    }),
    expander("do", 2, ANY, |l, _, a| stepping(l, a, false)),
    expander("do*", 2, ANY, |l, _, a| stepping(l, a, true)),
    expander("destructuring-bind", 2, ANY, |l, _, a| {
        let mut bindings = Vec::new();
        destructure(l, a[0], a[1], &mut bindings)?;
        let bindings = l.list(&bindings);
        Ok(l.template_with("(let* $1 @0)", &a[2..], &[bindings]))
    }),
    expander("multiple-value-bind", 2, ANY, |l, _, a| {
        let bindings: Vec<Val> = l.items(a[0])?.iter().map(|name| l.template("($0 (pop %all))", &[*name])).collect();
        let bindings = l.list(&bindings);
        Ok(l.template_with("(let* ((%all (multiple-value-list $1)) @2) @0)", &a[2..], &[a[1], bindings]))
    }),
    expander("multiple-value-setq", 2, 2, |l, _, a| Ok(l.template("(values (setf (values @0) $1))", a))),
    expander("multiple-value-prog1", 1, ANY, |l, _, a| {
        shaped(l, "(let ((%all (multiple-value-list $1))) @0 (values-list %all))", a, 1)
    }),
    expander("multiple-value-call", 1, ANY, |l, _, a| {
        let lists: Vec<Val> = a[1..].iter().map(|form| l.template("(multiple-value-list $0)", &[*form])).collect();
        Ok(l.template_with("(apply $1 (append @0))", &lists, &a[..1]))
    }),
    expander("nth-value", 2, 2, |l, _, a| Ok(l.template("(nth $0 (multiple-value-list $1))", a))),
    expander("catch", 1, ANY, |l, _, a| shaped(l, "(%catch $1 (lambda () @0))", a, 1)),
    expander("unwind-protect", 1, ANY, |l, _, a| shaped(l, "(%protect (lambda () $1) (lambda () @0))", a, 1)),
    expander("progv", 2, ANY, |l, _, a| shaped(l, "(%progv $1 $2 (lambda () @0))", a, 2)),
    expander("step", 1, 1, |_, _, a| Ok(a[0])),
    expander("formatter", 1, 1, |_, _, a| Ok(a[0])),
    expander("without-package-locks", 0, ANY, |l, _, a| shaped(l, "(progn @0)", a, 0)),
    expander("with-compilation-unit", 1, ANY, |l, _, a| shaped(l, "(progn @0)", a, 1)),
    expander("with-standard-io-syntax", 0, ANY, |l, _, a| {
        let text =
            "(let ((*print-pretty* nil) (*print-escape* t) (*print-case* :upcase) (*print-base* 10) (*print-radix* nil)
            (*print-length* nil) (*print-level* nil) (*read-eval* t) (*read-default-float-format* 'single-float)) @0)";
        shaped(l, text, a, 0)
    }),
    expander("with-output-to-string", 1, ANY, |l, _, a| {
        let text = match l.second(a[0]) {
            Val::NIL => "(let (($1 (make-string-output-stream))) @0 (get-output-stream-string $1))",
            _ => "(let (($1 $2)) @0)",
        };
        Ok(l.template_with(text, &a[1..], &[l.first(a[0]), l.second(a[0])]))
    }),
    expander("with-input-from-string", 1, ANY, |l, _, a| {
        let options = l.items(l.rest(l.rest(a[0])))?;
        let [start, end] = l.keywords(&options, [":START", ":END"])?;
        let holes = [l.first(a[0]), l.second(a[0]), start.into(), end.into()];
        Ok(l.template_with("(let (($1 (make-string-input-stream $2 $3 $4))) @0)", &a[1..], &holes))
    }),
    expander("with-open-file", 1, ANY, |l, _, a| {
        Ok(l.template_with("(with-open-stream ($1 (open @2)) @0)", &a[1..], &[l.first(a[0]), l.rest(a[0])]))
    }),
    expander("with-open-stream", 1, ANY, |l, _, a| {
        let text = "(let ((%stream $2)) (unwind-protect (let (($1 %stream)) @0) (if %stream (close %stream))))";
        Ok(l.template_with(text, &a[1..], &[l.first(a[0]), l.second(a[0])]))
    }),
];

fn cond(lisp: &mut Lisp, clauses: &[Val], otherwise: Val) -> Res<Val> {
    clauses.iter().try_rfold(otherwise, |otherwise, clause| {
        let Some((test, body)) = lisp.split(*clause) else {
            return lisp.expected("a clause such as (test form)", *clause);
        };
        let text = if body.is_nil() { "(or $0 $2)" } else { "(if $0 (progn @1) $2)" };
        Ok(lisp.template(text, &[test, body, otherwise]))
    })
}

fn case(lisp: &mut Lisp, arguments: &[Val], by_type: bool, exhaustive: bool) -> Res<Val> {
    let mut clauses = Vec::new();
    for clause in &arguments[1..] {
        let Some((keys, body)) = lisp.split(*clause) else {
            return lisp.expected("a clause such as (key form)", *clause);
        };
        let text = match keys {
            Val::T | OTHERWISE if !exhaustive => "(t (progn @1))",
            _ if by_type => "((typep %key '$0) (progn @1))",
            _ if keys.is_list() => "((member %key '$0) (progn @1))",
            _ if keys.is_object() => "((eql %key '$0) (progn @1))",
            _ => "((eq %key '$0) (progn @1))",
        };
        clauses.push(lisp.template(text, &[keys, body]));
    }
    let mut otherwise = Val::NIL;
    if exhaustive {
        let keys = arguments[1..].iter().map(|clause| lisp.first(*clause));
        let keys: Vec<Val> = keys
            .flat_map(|keys| if keys.is_list() && !by_type { lisp.iter(keys).collect() } else { vec![keys] })
            .collect();
        let control = lisp.string(format!(
            "~@<~s fell through E{}CASE expression. ~:_Wanted one of ~:s.~:>",
            if by_type { "TYPE" } else { "" }
        ));
        let text = "(error 'simple-type-error :datum %key :format-control $1 :format-arguments (list %key '$0))";
        otherwise = lisp.template_with(text, &keys, &[control]);
    }
    let choice = cond(lisp, &clauses, otherwise)?;
    Ok(lisp.template("(let ((%key $0)) $1)", &[arguments[0], choice]))
}

/// Fills `text` with the forms of `body` as `@0`, its declarations as `@1`, and `holes` from `$2`.
fn with_tags(lisp: &mut Lisp, text: &str, body: &[Val], holes: &[Val]) -> Val {
    let body = Body::of(lisp, body);
    let declarations = lisp.list(body.declarations);
    lisp.template_with(text, body.forms, &[&[declarations], holes].concat())
}

/// A loop that starts with `(variable source [result])`.
fn over(lisp: &mut Lisp, text: &str, arguments: &[Val]) -> Res<Val> {
    let parts = lisp.items(arguments[0])?;
    if !(2..=3).contains(&parts.len()) {
        return lisp.expected("a variable and a value, such as (i 10)", arguments[0]);
    }
    Ok(with_tags(lisp, text, &arguments[1..], &[parts[0], parts[1], optional(&parts, 2)]))
}

fn stepping(lisp: &mut Lisp, arguments: &[Val], in_turn: bool) -> Res<Val> {
    let (mut bindings, mut steps) = (Vec::new(), Vec::new());
    for variable in lisp.items(arguments[0])? {
        let name = head(lisp, variable);
        bindings.push(lisp.list(&[name, lisp.second(variable)]));
        steps.extend(lisp.iter(variable).nth(2).into_iter().flat_map(|step| [name, step]));
    }
    let (binder, setter) = if in_turn { (LET_STAR, SETQ) } else { (LET, lisp.internal("psetq")) };
    let (bindings, steps, end) = (lisp.list(&bindings), lisp.list(&steps), lisp.need_list(arguments[1])?);
    let text = "(block nil ($2 $3 @1 (tagbody (go %test) %next @0 ($4 @5) %test (if (not $6) (go %next))) @7))";
    Ok(with_tags(lisp, text, &arguments[2..], &[binder, bindings, setter, steps, lisp.first(end), lisp.rest(end)]))
}
