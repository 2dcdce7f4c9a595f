//! The standard functions, a table for each family.

mod arrays;
mod control;
mod lists;
mod matching;
mod numbers;
mod sequences;

mod strings;
mod symbols;
mod tables;
mod types;

pub(crate) use arrays::array_of;
pub(crate) use matching::range;
pub(crate) use numbers::modulo;
pub(crate) use sequences::overwrite;
pub(crate) use strings::capitalize;
pub(crate) use tables::Table;

use crate::heap::Object;
use crate::{Lisp, Val};

pub(crate) const TABLES: &[&[crate::builtin::Builtin]] = &[
    arrays::TABLE,
    control::TABLE,
    lists::TABLE,
    numbers::TABLE,
    sequences::TABLE,
    strings::TABLE,
    symbols::TABLE,
    tables::TABLE,
    types::TABLE,
];

pub(crate) fn define_variables(lisp: &mut Lisp) {
    let terminal = lisp.allocate(Object::Terminal);
    let variables = [
        ("*standard-output*", terminal),
        ("*error-output*", terminal),
        ("*trace-output*", terminal),
        ("*terminal-io*", terminal),
        ("*standard-input*", terminal),
        ("*query-io*", terminal),
        ("*debug-io*", terminal),
        ("*default-pathname-defaults*", lisp.pathname("")),
        ("*load-pathname*", Val::NIL),
        ("*load-truename*", Val::NIL),
        ("*features*", lisp.template("(:mindwright :common-lisp :ansi-cl)", &[])),
        ("*print-pretty*", Val::T),
        ("*print-right-margin*", Val::NIL),
        ("*print-case*", lisp.keyword("UPCASE")),
        ("*read-default-float-format*", lisp.intern("SINGLE-FLOAT")),
    ];
    for (name, value) in variables {
        let symbol = lisp.internal(name);
        lisp.define_special(symbol, value);
    }
    let constants = [
        ("pi", lisp.allocate(Object::Double(std::f64::consts::PI))),
        ("most-positive-fixnum", Val::int(Val::MOST_INT)),
        ("most-negative-fixnum", Val::int(-Val::MOST_INT - 1)),
        ("most-positive-single-float", Val::single(f32::MAX)),
        ("most-negative-single-float", Val::single(f32::MIN)),
        ("most-positive-short-float", Val::single(f32::MAX)),
        ("most-negative-short-float", Val::single(f32::MIN)),
        ("most-positive-double-float", lisp.allocate(Object::Double(f64::MAX))),
        ("most-negative-double-float", lisp.allocate(Object::Double(f64::MIN))),
        ("single-float-epsilon", Val::single((f32::EPSILON / 2.0).next_up())),
        ("double-float-epsilon", lisp.allocate(Object::Double((f64::EPSILON / 2.0).next_up()))),
    ];
    for (name, value) in constants {
        let symbol = lisp.internal(name);
        lisp.set_global(symbol, value);
        lisp.data_mut(symbol).constant = true;
    }
}
