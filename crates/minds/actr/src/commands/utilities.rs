//! The small general functions and macros that ACT-R defines, and that models have come to use.

use super::dispatch::VERSION;
use super::{Command, in_lisp, template};
use mindwright_lisp::{Lisp, Val};

pub(super) const TABLE: &[Command] = &[
    template("while", "(loop (unless $0 (return)) @2)"),
    template("push-last", "(setf $1 (nconc $1 (list $0)))"),
    template("aif", "(let ((it $0)) (if it @2))"),
    template("awhen", "(let ((it $0)) (when it @2))"),
    template("define-constant", "(defparameter @3)"),
    template("expt-coerced", "(expt @3)"),
    template("exp-coerced", "(exp @3)"),
    template("log-coerced", "(log @3)"),
    template("sqrt-coerced", "(sqrt @3)"),
    template("px", "(elt $0 0)"),
    template("py", "(elt $0 1)"),
    template("pz", "(elt $0 2)"),
    template("vr", "(elt $0 0)"),
    template("vtheta", "(elt $0 1)"),
    // The reference has threads, and programs guard their data. Here one thing happens at a time.
    template("with-lock-held", "(progn @2)"),
    template("with-recursive-lock-held", "(progn @2)"),
    in_lisp("make-lock", "(&optional name) (list name)"),
    in_lisp("make-recursive-lock", "(&optional name) (list name)"),
    in_lisp("acquire-lock", "(lock &optional wait) t"),
    in_lisp("acquire-recursive-lock", "(lock) t"),
    in_lisp("release-lock", "(lock) nil"),
    in_lisp("release-recursive-lock", "(lock) nil"),
    in_lisp("tornil", "(x) (typep x 'boolean)"),
    in_lisp("posnum", "(x) (and (realp x) (> x 0))"),
    in_lisp("nonneg", "(x) (and (realp x) (not (minusp x)))"),
    in_lisp("numornil", "(x) (typep x '(or null number))"),
    in_lisp("numorbool", "(x) (typep x '(or boolean number))"),
    in_lisp("posnumornil", "(x) (if x (posnum x) t)"),
    in_lisp("nonnegornil", "(x) (if x (nonneg x) t)"),
    in_lisp("posnumorbool", "(x) (if (symbolp x) (tornil x) (posnum x))"),
    in_lisp("safe>", "(a b) (when (and (realp a) (realp b)) (> a b))"),
    in_lisp("safe>=", "(a b) (when (and (realp a) (realp b)) (>= a b))"),
    in_lisp("safe<", "(a b) (safe> b a)"),
    in_lisp("safe<=", "(a b) (safe>= b a)"),
    in_lisp(
        "dm-act-level",
        "(setting level) (and setting (or (eq level 'low) (and (member setting (list t 'high level)) t)))",
    ),
    in_lisp("neq", "(a b) (if (eq a b) nil t)"),
    in_lisp("mklist", "(x) (if (and x (atom x)) (list x) x)"),
    in_lisp(
        "flatten",
        "(tree) (cond ((consp tree) (nconc (flatten (car tree)) (flatten (cdr tree)))) (tree (list tree)))",
    ),
    in_lisp("mkstr", "(&rest parts) (apply 'concatenate 'string (mapcar 'princ-to-string parts))"),
    in_lisp("sym->key", "(name) (values (intern (string-upcase name) :keyword))"),
    in_lisp("hash-table-keys", "(table) (nreverse (loop for key being the hash-keys of table collect key))"),
    in_lisp("ms-round", "(time) (/ (seconds->ms time) (float 1000))"),
    in_lisp("rad->deg", "(angle) (* angle (/ 180 pi))"),
    in_lisp("deg->rad", "(angle) (* angle (/ pi 180))"),
    in_lisp("round-xy", "(point) (coerce (map 'list 'round point) 'vector)"),
    in_lisp("vpt=", "(a b) (every '= (subseq a 0 2) b)"),
    in_lisp(
        "dist",
        "(a b) (sqrt (loop for p in (coerce a 'list) for q in (coerce b 'list) when (and (realp p) (realp q)) sum (* (- p q) (- p q))))",
    ),
];

pub(super) fn define_variables(lisp: &mut Lisp) {
    ["ACT-R", "ACT-R-7", "ACT-R-7.27", "ACT-R-7.27.7", "SINGLE-THREADED-ACT-R"]
        .into_iter()
        .for_each(|name| lisp.add_feature(name));
    let versions = [
        ("*ACTR-VERSION-STRING*", VERSION),
        ("*ACTR-ARCHITECTURE-VERSION*", "7"),
        ("*ACTR-MAJOR-VERSION-STRING*", "27"),
        ("*ACTR-MINOR-VERSION-STRING*", "7"),
    ];
    for (name, text) in versions {
        let (name, text): (Val, Val) = (lisp.intern(name), lisp.string(text));
        lisp.define_special(name, text);
    }
}
