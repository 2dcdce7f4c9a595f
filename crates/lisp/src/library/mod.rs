//! The standard functions, a table for each family, and the standard variables.

mod arrays;
mod bits;
mod control;
mod lists;
mod matching;
mod numbers;
mod packages;
mod random;
mod sequences;
mod sorting;
mod strings;
mod symbols;
mod system;
mod tables;
mod types;

pub(crate) use arrays::array_of;
pub(crate) use matching::range;
pub(crate) use numbers::modulo;
pub(crate) use random::Twister;
pub(crate) use sequences::overwrite;
pub(crate) use strings::capitalize;
pub(crate) use tables::Table;
pub(crate) use types::{is_built_in_class, type_of};

use crate::heap::Object;
use crate::{Lisp, Val, known};

pub(crate) const TABLES: &[&[crate::builtin::Builtin]] = &[
    arrays::TABLE,
    bits::TABLE,
    control::TABLE,
    lists::TABLE,
    numbers::TABLE,
    packages::TABLE,
    random::TABLE,
    sequences::TABLE,
    sorting::TABLE,
    strings::TABLE,
    symbols::TABLE,
    system::TABLE,
    tables::TABLE,
    types::TABLE,
];

pub(crate) fn define_variables(lisp: &mut Lisp) {
    let variables = [
        (
            "*standard-output* *error-output* *trace-output* *terminal-io* *standard-input* *query-io* *debug-io*",
            lisp.allocate(Object::Terminal),
        ),
        ("*print-pretty* *print-escape* *print-array* *print-gensym* *read-eval*", Val::T),
        (
            "*print-right-margin* *print-length* *print-level* *print-radix* *print-circle* *print-readably* \
             *print-miser-width* *print-lines* *load-pathname* *load-truename* *load-verbose* *load-print* *compile-verbose* \
             *compile-print* *compile-file-pathname* *compile-file-truename* *modules* %handlers %restarts",
            Val::NIL,
        ),
        ("*print-base*", Val::int(10)),
        ("*print-case*", known::UPCASE),
        ("*gensym-counter*", Val::int(1)),
        ("*default-pathname-defaults*", lisp.pathname("")),
        ("*features*", lisp.template("(:mindwright :common-lisp :ansi-cl)", &[])),
        ("*read-default-float-format*", lisp.intern("SINGLE-FLOAT")),
        ("*random-state*", lisp.allocate(Object::Random(Box::default()))),
    ];
    for (names, value) in variables {
        for name in names.split_whitespace() {
            let symbol = lisp.internal(name);
            lisp.define_special(symbol, value);
        }
    }
    lisp.start_in_user_package();
}

impl Lisp {
    /// Defines `symbol` if it is a standard constant. They wait until they are read, so as to take no room until then.
    pub(crate) fn define_standard_constant(&mut self, symbol: Val) {
        let name = self.word(symbol);
        let value = match name {
            "PI" => self.allocate(Object::Double(std::f64::consts::PI)),
            "MOST-POSITIVE-FIXNUM" => Val::int(Val::MOST_INT),
            "MOST-NEGATIVE-FIXNUM" => Val::int(-Val::MOST_INT - 1),
            "INTERNAL-TIME-UNITS-PER-SECOND" => Val::int(1_000_000),
            "CHAR-CODE-LIMIT" => Val::int(0x11_0000),
            "CALL-ARGUMENTS-LIMIT" | "ARRAY-DIMENSION-LIMIT" | "ARRAY-TOTAL-SIZE-LIMIT" => Val::int(Val::MOST_INT),
            _ if !name.contains("-FLOAT") => return,
            _ => match float_constant(name) {
                Some((single, _)) if name.contains("SINGLE") || name.contains("SHORT") => Val::single(single),
                Some((_, double)) => self.allocate(Object::Double(double)),
                None => return,
            },
        };
        self.set_global(symbol, value);
        self.data_mut(symbol).constant = true;
    }
}

/// The constant of each size that `name` stands for.
fn float_constant(name: &str) -> Option<(f32, f64)> {
    let sizes = ["SHORT-FLOAT", "SINGLE-FLOAT", "DOUBLE-FLOAT", "LONG-FLOAT"];
    let (before, after) = sizes.iter().find_map(|size| name.split_once(size))?;
    let (single, double) = match (&*before.replace("NEGATIVE", "POSITIVE"), after) {
        ("MOST-POSITIVE-", "") => (f32::MAX, f64::MAX),
        ("LEAST-POSITIVE-", "") => (0f32.next_up(), 0f64.next_up()),
        ("LEAST-POSITIVE-NORMALIZED-", "") => (f32::MIN_POSITIVE, f64::MIN_POSITIVE),
        ("", "-EPSILON") => ((f32::EPSILON / 2.0).next_up(), (f64::EPSILON / 2.0).next_up()),
        ("", "-NEGATIVE-EPSILON") => ((f32::EPSILON / 4.0).next_up(), (f64::EPSILON / 4.0).next_up()),
        _ => return None,
    };
    Some(if before.contains("NEGATIVE") { (-single, -double) } else { (single, double) })
}
