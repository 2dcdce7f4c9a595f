//! The symbols that the implementation refers to. They are interned first, so each has a fixed number.

use crate::Val;

macro_rules! known {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Order { _Nil, _T, $($name),* }
        $(pub const $name: Val = Val::symbol(Order::$name as u32);)*
        pub const NAMES: &[&str] = &["NIL", "T", $($text),*];
    };
}

known! {
    QUOTE "QUOTE" FUNCTION "FUNCTION" IF "IF" PROGN "PROGN" LET "LET" LET_STAR "LET*" SETQ "SETQ" BLOCK "BLOCK"
    RETURN_FROM "RETURN-FROM" TAGBODY "TAGBODY" GO "GO" FLET "FLET" LABELS "LABELS" MACROLET "MACROLET"
    SYMBOL_MACROLET "SYMBOL-MACROLET" AND "AND" OR "OR" THE "THE" LOCALLY "LOCALLY" EVAL_WHEN "EVAL-WHEN"
    MULTIPLE_VALUE_LIST "MULTIPLE-VALUE-LIST" DECLARE "DECLARE" LAMBDA "LAMBDA" NAMED_LAMBDA "#0:NAMED-LAMBDA"
    SPECIAL "SPECIAL" SETF "SETF" FUNCALL "FUNCALL" VALUES "VALUES" GETF "GETF" OTHERWISE "OTHERWISE"
    PLUS "+" MINUS "-" TIMES "*" MOD "MOD" INCREMENT "1+" DECREMENT "1-" SAME "=" LESS "<" MORE ">" AT_MOST "<=" AT_LEAST ">="
    EQ "EQ" NOT "NOT" NULL "NULL" CAR "CAR" CDR "CDR" FIRST "FIRST" REST "REST" CONS "CONS"
    LIST "LIST" LIST_STAR "LIST*" APPEND "APPEND" COMMA "#0:COMMA" SPLICE "#0:SPLICE" STRUCTURE "#0:STRUCTURE"
    OPTIONAL "&OPTIONAL" AND_REST "&REST" BODY "&BODY" KEY "&KEY" AUX "&AUX" WHOLE "&WHOLE"
    ENVIRONMENT "&ENVIRONMENT" OTHER_KEYS "&ALLOW-OTHER-KEYS"
    STANDARD_OUTPUT "*STANDARD-OUTPUT*" ERROR_OUTPUT "*ERROR-OUTPUT*" FEATURES "*FEATURES*"
    PRINT_PRETTY "*PRINT-PRETTY*" PRINT_CASE "*PRINT-CASE*" RIGHT_MARGIN "*PRINT-RIGHT-MARGIN*"
    FLOAT_FORMAT "*READ-DEFAULT-FLOAT-FORMAT*" DOUBLE_FLOAT "DOUBLE-FLOAT" DOWNCASE ":DOWNCASE"
}

/// Whether the compiler itself handles forms that start with `symbol`.
pub fn is_special_operator(symbol: Val) -> bool {
    symbol.is_symbol() && (QUOTE..=DECLARE).contains(&symbol)
}
