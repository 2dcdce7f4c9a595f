//! Whether a call's arguments can fit a function. An argument whose value is not known yet is `nil`.

use crate::builtin::{ANY, Builtin};
use crate::compiler::parameters::{Signature, signature};
use crate::{Cause, Lisp, Res, Val};

/// Standard functions, how many arguments come before their keywords, and the keywords that the standard gives them.
const KEYWORDS: &[(&str, usize, &str)] = &[
    (
        "member assoc rassoc adjoin union nunion intersection nintersection set-difference nset-difference \
         set-exclusive-or subsetp",
        2,
        ":KEY :TEST :TEST-NOT",
    ),
    ("member-if member-if-not assoc-if assoc-if-not rassoc-if rassoc-if-not sort stable-sort", 2, ":KEY"),
    ("find position count", 2, ":KEY :TEST :TEST-NOT :START :END :FROM-END"),
    ("find-if find-if-not position-if position-if-not count-if count-if-not", 2, ":KEY :START :END :FROM-END"),
    ("remove delete", 2, ":KEY :TEST :TEST-NOT :START :END :FROM-END :COUNT"),
    ("remove-if remove-if-not delete-if delete-if-not", 2, ":KEY :START :END :FROM-END :COUNT"),
    ("substitute nsubstitute", 3, ":KEY :TEST :TEST-NOT :START :END :FROM-END :COUNT"),
    ("substitute-if substitute-if-not", 3, ":KEY :START :END :FROM-END :COUNT"),
    ("subst nsubst", 3, ":KEY :TEST :TEST-NOT"),
    ("remove-duplicates delete-duplicates", 1, ":KEY :TEST :TEST-NOT :START :END :FROM-END"),
    ("search mismatch", 2, ":KEY :TEST :TEST-NOT :START1 :END1 :START2 :END2 :FROM-END"),
    ("reduce", 2, ":KEY :START :END :FROM-END :INITIAL-VALUE"),
    ("merge", 4, ":KEY"),
    ("fill", 2, ":START :END"),
    (
        "replace string= string/= string< string> string<= string>= string-equal string-not-equal string-lessp \
         string-greaterp",
        2,
        ":START1 :END1 :START2 :END2",
    ),
    ("string-upcase string-downcase string-capitalize", 1, ":START :END"),
    ("parse-integer", 1, ":START :END :RADIX :JUNK-ALLOWED"),
    ("read-from-string", 3, ":START :END :PRESERVE-WHITESPACE"),
    ("write-string write-line", 2, ":START :END"),
    ("make-list", 1, ":INITIAL-ELEMENT"),
    ("make-sequence", 2, ":INITIAL-ELEMENT"),
    ("make-string", 1, ":INITIAL-ELEMENT :ELEMENT-TYPE"),
    (
        "make-array",
        1,
        ":INITIAL-ELEMENT :INITIAL-CONTENTS :ELEMENT-TYPE :ADJUSTABLE :FILL-POINTER :DISPLACED-TO \
         :DISPLACED-INDEX-OFFSET",
    ),
    // The last two are SBCL's.
    ("make-hash-table", 0, ":TEST :SIZE :REHASH-SIZE :REHASH-THRESHOLD :SYNCHRONIZED :WEAKNESS"),
    ("make-pathname", 0, ":HOST :DEVICE :DIRECTORY :NAME :TYPE :VERSION :DEFAULTS :CASE"),
    ("open", 1, ":DIRECTION :ELEMENT-TYPE :IF-EXISTS :IF-DOES-NOT-EXIST :EXTERNAL-FORMAT"),
    ("load", 1, ":VERBOSE :PRINT :IF-DOES-NOT-EXIST :EXTERNAL-FORMAT"),
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Parameters {
    least: usize,
    positional: usize,
    rest: bool,
    keywords: Option<Vec<Val>>,
}

impl Parameters {
    pub fn of(signature: &Signature) -> Parameters {
        let Signature { required, optional, rest, keywords, .. } = signature;
        let keywords = keywords.clone().filter(|keywords| keywords.iter().all(|keyword| keyword.is_symbol()));
        Parameters { least: *required, positional: required + optional, rest: *rest, keywords }
    }

    pub fn vet(&self, lisp: &Lisp, name: &str, arguments: &[Val]) -> Res<()> {
        Lisp::check_count(name, arguments.len(), self.least, if self.rest { ANY } else { self.positional })?;
        let Some(keywords) = &self.keywords else { return Ok(()) };
        lisp.vet_keywords(arguments, self.positional, keywords.iter().map(|keyword| lisp.word(*keyword)))
    }
}

impl Lisp {
    /// Fails if the function `name`, with this lambda list, could not take `arguments`.
    pub fn vet_arguments(&mut self, name: &str, lambda_list: Val, arguments: &[Val]) -> Res<()> {
        Parameters::of(&signature(self, lambda_list)?).vet(self, name, arguments)
    }

    /// Fails unless the arguments from `start` on could be pairs of one of the `valid` keywords and a value.
    pub fn vet_keywords<'a>(
        &self,
        arguments: &[Val],
        start: usize,
        valid: impl Iterator<Item = &'a str> + Clone,
    ) -> Res<()> {
        let given = arguments.get(start..).unwrap_or_default();
        match given.last().filter(|_| given.len() % 2 == 1) {
            Some(&Val::NIL) => return Cause::Arguments.fail("the keyword arguments of this call are not in pairs"),
            Some(last) => return self.unpaired(*last),
            None => {}
        }
        let mut keys = given.iter().step_by(2).filter(|key| key.is_true());
        let is_lenient = keys.clone().any(|key| self.word(*key) == ":ALLOW-OTHER-KEYS");
        match keys.find(|key| !is_lenient && valid.clone().all(|name| name != self.word(**key))) {
            Some(key) => Err(self.no_such_keyword(*key, valid)),
            None => Ok(()),
        }
    }

    pub(super) fn vet_builtin(&self, builtin: &Builtin, arguments: &[Val]) -> Res<()> {
        Lisp::check_count(builtin.name, arguments.len(), builtin.least, builtin.most)?;
        let is_listed = |names: &str| names.split(' ').any(|name| name == builtin.name);
        match KEYWORDS.iter().find(|(names, ..)| is_listed(names)) {
            Some((_, start, valid)) => self.vet_keywords(arguments, *start, valid.split(' ')),
            None => Ok(()),
        }
    }
}
