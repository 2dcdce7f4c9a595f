//! Conditions: the standard types, how one is made, and the text that reports it.

use super::classes::{Class, Family, Slot};
use crate::builtin::{ANY, Builtin, function};
use crate::known::{CONDITION, MESSAGE};
use crate::{Host, Lisp, Res, Val};

/// Each standard type, its parents and its slots.
const STANDARD: &[(&str, &str, &str)] = &[
    ("CONDITION", "", ""),
    ("SERIOUS-CONDITION", "CONDITION", ""),
    ("STORAGE-CONDITION", "SERIOUS-CONDITION", ""),
    ("ERROR", "SERIOUS-CONDITION", ""),
    ("WARNING", "CONDITION", ""),
    ("STYLE-WARNING", "WARNING", ""),
    ("SIMPLE-CONDITION", "CONDITION", "FORMAT-CONTROL FORMAT-ARGUMENTS"),
    ("SIMPLE-ERROR", "SIMPLE-CONDITION ERROR", ""),
    ("SIMPLE-WARNING", "SIMPLE-CONDITION WARNING", ""),
    ("TYPE-ERROR", "ERROR", "DATUM EXPECTED-TYPE"),
    ("SIMPLE-TYPE-ERROR", "SIMPLE-CONDITION TYPE-ERROR", ""),
    ("PROGRAM-ERROR", "ERROR", ""),
    ("CONTROL-ERROR", "ERROR", ""),
    ("PARSE-ERROR", "ERROR", ""),
    ("PACKAGE-ERROR", "ERROR", "PACKAGE"),
    ("STREAM-ERROR", "ERROR", "STREAM"),
    ("END-OF-FILE", "STREAM-ERROR", ""),
    ("READER-ERROR", "PARSE-ERROR STREAM-ERROR", ""),
    ("FILE-ERROR", "ERROR", "PATHNAME"),
    ("FILE-DOES-NOT-EXIST", "FILE-ERROR", ""),
    ("CELL-ERROR", "ERROR", "NAME"),
    ("UNBOUND-VARIABLE", "CELL-ERROR", ""),
    ("UNDEFINED-FUNCTION", "CELL-ERROR", ""),
    ("UNBOUND-SLOT", "CELL-ERROR", "INSTANCE"),
    ("ARITHMETIC-ERROR", "ERROR", "OPERATION OPERANDS"),
    ("DIVISION-BY-ZERO", "ARITHMETIC-ERROR", ""),
    ("FLOATING-POINT-OVERFLOW", "ARITHMETIC-ERROR", ""),
    ("FLOATING-POINT-UNDERFLOW", "ARITHMETIC-ERROR", ""),
    ("FLOATING-POINT-INVALID-OPERATION", "ARITHMETIC-ERROR", ""),
];

/// How SBCL reports standard types: the text, and the slots that it shows.
const REPORTS: &[(&str, &str, &str)] = &[
    ("TYPE-ERROR", "The value~%  ~s~%is not of type~%  ~s", "DATUM EXPECTED-TYPE"),
    ("UNBOUND-VARIABLE", "The variable ~s is unbound.", "NAME"),
    ("UNDEFINED-FUNCTION", "The function COMMON-LISP-USER::~s is undefined.", "NAME"),
    (
        "DIVISION-BY-ZERO",
        "arithmetic error DIVISION-BY-ZERO signalled~@[~%Operation was (~s ~{~s~^ ~}).~]",
        "OPERATION OPERANDS",
    ),
];

macro_rules! with_readers {
    ($($name:literal $slot:literal)*; $($others:expr,)*) => {
        &[$(function($name, 1, 1, |l, _, a| { let slot = l.intern($slot); l.slot_value(a[0], slot) }),)* $($others,)*]
    };
}

pub(super) const TABLE: &[Builtin] = with_readers![
    "simple-condition-format-control" "FORMAT-CONTROL" "simple-condition-format-arguments" "FORMAT-ARGUMENTS"
    "type-error-datum" "DATUM" "type-error-expected-type" "EXPECTED-TYPE" "cell-error-name" "NAME"
    "arithmetic-error-operation" "OPERATION" "arithmetic-error-operands" "OPERANDS" "file-error-pathname" "PATHNAME"
    "stream-error-stream" "STREAM" "package-error-package" "PACKAGE" "unbound-slot-instance" "INSTANCE";
    function("make-condition", 1, ANY, |l, h, a| l.condition(h, a, "SIMPLE-CONDITION")),
];

impl Lisp {
    /// Defines `name` if it is a standard type of condition, and gives whether it is.
    pub(super) fn define_standard_condition(&mut self, name: Val) -> Res<bool> {
        let Some((_, parents, slots)) = STANDARD.iter().find(|(known, ..)| *known == self.word(name)) else {
            return Ok(false);
        };
        let parents = parents.split_whitespace().map(|parent| self.intern(parent)).collect();
        let slot = |name| Slot { keys: vec![self.keyword(name)], ..Slot::new(self.intern(name), None) };
        let mut slots: Vec<Slot> = slots.split_whitespace().map(slot).collect();
        // A condition that stands for a fault of ours keeps the fault's message.
        slots.extend((name == CONDITION).then(|| Slot::new(MESSAGE, None)));
        self.define_class(name, Class::new(Family::Condition, parents, slots)).map(|()| true)
    }

    pub(crate) fn is_condition(&self, value: Val) -> bool {
        self.as_record(value).is_some_and(|(name, _)| self.inherits(name, CONDITION))
    }

    /// The condition that the arguments of `error` or `signal` designate. A format string makes one of type `simple`.
    pub(super) fn condition(&mut self, host: &mut dyn Host, arguments: &[Val], simple: &str) -> Res<Val> {
        let (datum, others) = (self.class_name(arguments[0]), &arguments[1..]);
        match self.as_str(datum).map(drop) {
            Some(()) => {
                let given =
                    [self.keyword("FORMAT-CONTROL"), datum, self.keyword("FORMAT-ARGUMENTS"), self.list(others)];
                let class = self.intern(simple);
                self.make_instance(host, class, &given)
            }
            None if self.is_condition(datum) => Ok(datum),
            None if self.is_class(datum)? && self.inherits(datum, CONDITION) => self.make_instance(host, datum, others),
            None => self.expected("a format string, a condition or a type of condition", datum),
        }
    }

    /// A condition of the type `kind` for a fault of ours, with `details` for its slots in their order.
    pub(super) fn fault_condition(
        &mut self,
        host: &mut dyn Host,
        kind: &str,
        message: &str,
        details: &[Val],
    ) -> Res<Val> {
        let (class, message) = (self.intern(kind), self.string(message));
        let condition = self.make_instance(host, class, &[])?;
        let simple = [self.string("~a"), self.list(&[message])];
        let details = if kind == "SIMPLE-ERROR" { &simple } else { details };
        self.fields_mut(condition)
            .iter_mut()
            .zip([&message].into_iter().chain(details))
            .for_each(|(field, value)| *field = *value);
        Ok(condition)
    }

    /// What `princ` prints for a condition that has no method of its own.
    pub(crate) fn report(&mut self, host: &mut dyn Host, condition: Val, column: usize) -> Res<String> {
        let name = self.as_record(condition).map(|(name, _)| name).into();
        let lineage = self.class(name).map(|class| class.lineage.clone()).unwrap_or_default();
        let slot = |lisp: &Lisp, name| {
            lisp.slot(condition, lisp.find_symbol(name)?).ok().filter(|value| *value != Val::UNBOUND)
        };
        for class in lineage {
            if let Some(report) = self.class(class).and_then(|class| class.report) {
                let Some(text) = self.as_str(report) else { return self.written_by(host, report, condition) };
                return Ok(text.to_owned());
            }
            if self.word(class) == "SIMPLE-CONDITION"
                && let Some(control) = slot(self, "FORMAT-CONTROL")
            {
                let (control, arguments) =
                    (self.need_str(control)?.to_owned(), self.items(slot(self, "FORMAT-ARGUMENTS").into())?);
                return self.format_with(host, &control, &arguments, column);
            }
            if let Some((_, control, slots)) = REPORTS.iter().find(|(known, ..)| *known == self.word(class))
                && let Some(arguments) = slots.split(' ').map(|name| slot(self, name)).collect::<Option<Vec<_>>>()
            {
                return self.format_with(host, control, &arguments, column);
            }
        }
        Ok(match self.as_str(self.slot(condition, MESSAGE)?) {
            Some(message) => message.to_owned(),
            None => format!("Condition COMMON-LISP-USER::{} was signalled.", self.show(name)),
        })
    }
}
