//! How a list is laid out, by what it starts with: as data, as a call, or as one of the standard forms.
//!
//! A shape has a step for each item, between bars, and its last step repeats. A step says what goes before the item:
//! a space; a break that is `f`ill, `l`inear, `m`iser or ma`n`datory; a digit, or `c` for the column reached, as the
//! indentation. `t`, `k` and `w` stand for what a tag, a lambda list and a loop need, and `b` begins an inner block.
//! A capital gives the item a shape of its own, if it is a list.

use crate::{Lisp, Val};

pub(super) const DATA: &str = "| f";
const CALL: &str = "| fc| f";
const SPREAD: &str = "| fc| n";

pub(super) const LOOP_WORDS: &str = "AND WITH FOR INITIALLY FINALLY DO DOING COLLECT COLLECTING APPEND APPENDING NCONC \
    NCONCING COUNT COUNTING SUM SUMMING MAXIMIZE MAXIMIZING MINIMIZE MINIMIZING IF WHEN UNLESS END WHILE UNTIL REPEAT \
    ALWAYS NEVER THEREIS";

/// The shape that a capital stands for.
pub(super) fn inner(letter: u8) -> &'static str {
    match letter {
        b'B' => "T| lT",
        b'D' => "E|nE",
        b'E' => "| mc| l",
        b'F' => "G| lG",
        b'G' => "|3 fL|1n| l",
        b'K' => "P| l",
        b'L' => "kT| kT",
        b'T' => "| l",
        b'V' => "| fc| l",
        _ => DATA,
    }
}

pub(super) fn of(lisp: &Lisp, list: Val) -> String {
    let head = lisp.first(list);
    if !lisp.is_operator(head) {
        return DATA.into();
    }
    match lisp.word(head) {
        "QUOTE" | "FUNCTION" => DATA,
        "LAMBDA" => "|3 fL|1 l",
        "DECLARE" | "DECLAIM" => SPREAD,
        "BLOCK"
        | "CATCH"
        | "RETURN-FROM"
        | "THROW"
        | "EVAL-WHEN"
        | "MULTIPLE-VALUE-CALL"
        | "MULTIPLE-VALUE-PROG1"
        | "UNWIND-PROTECT"
        | "DEFCONSTANT"
        | "DEFPARAMETER"
        | "DEFSTRUCT"
        | "DEFVAR"
        | "MULTIPLE-VALUE-SETQ"
        | "PROG1"
        | "UNLESS"
        | "WHEN"
        | "WITH-INPUT-FROM-STRING"
        | "WITH-OUTPUT-TO-STRING"
        | "WITH-OPEN-FILE"
        | "WITH-OPEN-STREAM"
        | "WITH-SIMPLE-RESTART"
        | "PRINT-UNREADABLE-OBJECT" => "|3 f|1 l",
        "FLET" | "LABELS" | "MACROLET" => "| mF|1n| l",
        "IF" => "| c| n",
        "LET" | "LET*" | "SYMBOL-MACROLET" => "| mB|1n| l",
        "LOCALLY" | "PROGN" | "TIME" | "STEP" | "WITH-STANDARD-IO-SYNTAX" => "| l",
        "PROGV" => "|3 l| l|1 l",
        "SETQ" | "PSETQ" | "SETF" | "PSETF" => {
            return "| mb2".to_owned() + &"| f0| n2".repeat(lisp.iter(list).count() / 2);
        }
        "TAGBODY" => "| t",
        "CASE" | "CCASE" | "ECASE" => "| 3f|1 lK",
        "TYPECASE" | "CTYPECASE" | "ETYPECASE" => "| 3f|1 lT",
        "DEFMETHOD" if !lisp.second(lisp.rest(list)).is_list() => "| mc| | fL|1 l",
        "DEFUN" | "DEFMACRO" | "DEFMETHOD" | "DEFSETF" | "DEFTYPE" | "DEFINE-MODIFY-MACRO" => "| mc| fL|1 l",
        "DESTRUCTURING-BIND" => "|3 lL| l|1 l",
        "DO" | "DO*" => "| cD| lT| t",
        "DOLIST" | "DOTIMES" => "|3 fV| t",
        "LOOP" if lisp.second(list).is_cons() => SPREAD,
        "LOOP" => "| c| w",
        "MULTIPLE-VALUE-BIND" | "PROG2" => "|3 f| l|1 l",
        "PROG" | "PROG*" => "| mP| t",
        _ => match lisp.data(head).before_body {
            Some(0) => "| 1n|n",
            Some(count) => return format!("| {}|1n", "|3n".repeat(count as usize - 1)),
            None => CALL,
        },
    }
    .into()
}
