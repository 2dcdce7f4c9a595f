//! The text of values that hold no others.

use super::Printer;
use crate::builtin::BUILTINS;
use crate::code::Op;
use crate::heap::Object;
use crate::known::{
    FLOAT_FORMAT, LAMBDA, PACKAGE_TYPE, PRINT_BASE, PRINT_CASE, PRINT_GENSYM, PRINT_RADIX, STANDARD_CLASS,
};
use crate::{Kind, Lisp, Number, Val, format, known};

pub(crate) const CHARACTER_NAMES: &[(&str, char)] = &[
    ("Space", ' '),
    ("Newline", '\n'),
    ("Tab", '\t'),
    ("Return", '\r'),
    ("Page", '\x0c'),
    ("Backspace", '\x08'),
    ("Rubout", '\x7f'),
    ("Esc", '\x1b'),
    ("Nul", '\0'),
    ("Bel", '\x07'),
    ("Linefeed", '\n'),
    ("Escape", '\x1b'),
    ("Null", '\0'),
];

/// What stands where SBCL prints an object's address.
pub(crate) fn identity(value: Val) -> String {
    format!("{{{:X}}}", 0x10_0000_0003 + u64::from(value.index()) * 16)
}

impl Lisp {
    /// Whether the printer variables leave integers and symbols as they are by default.
    #[inline]
    pub(crate) fn prints_plainly(&self) -> bool {
        self.global(PRINT_CASE) == Some(known::UPCASE) && self.global(PRINT_BASE) == Some(Val::int(10))
    }

    pub(crate) fn number_text(&self, number: &Number) -> String {
        let double_default = || self.global(FLOAT_FORMAT) == Some(known::DOUBLE_FLOAT);
        let base = self.global(PRINT_BASE).and_then(Val::as_int).map_or(10, |base| base.clamp(2, 36) as u32);
        let marked = self.global(PRINT_RADIX).is_some_and(Val::is_true);
        let ratio = match number {
            Number::Single(_) => return format::general(number, double_default().then_some('f')),
            Number::Double(_) => return format::general(number, (!double_default()).then_some('d')),
            Number::Int(n) if base == 10 && !marked => return n.to_string(),
            _ => number.to_rational(),
        };
        let mut digits = ratio.numer().to_str_radix(base).to_uppercase();
        if !ratio.is_integer() {
            digits = format!("{digits}/{}", ratio.denom().to_str_radix(base).to_uppercase());
        }
        match base {
            _ if !marked => digits,
            10 if ratio.is_integer() => digits + ".",
            2 => format!("#b{digits}"),
            8 => format!("#o{digits}"),
            16 => format!("#x{digits}"),
            _ => format!("#{base}r{digits}"),
        }
    }
}

impl Printer<'_> {
    pub(super) fn atom(&self, value: Val) -> String {
        let lisp = self.lisp;
        if let Some(number) = lisp.as_number(value) {
            return lisp.number_text(&number);
        }
        let unreadable = |text: &str| format!("#<{text} {}>", identity(value));
        match (value.kind(), lisp.object(value)) {
            (Kind::Symbol(_), _) => self.symbol(value),
            (Kind::Char(c), _) if !self.escape => c.to_string(),
            (Kind::Char(c), _) => match CHARACTER_NAMES[1..].iter().find(|(_, named)| *named == c) {
                Some((name, _)) => format!("#\\{name}"),
                None => format!("#\\{c}"),
            },
            (Kind::Builtin(index), _) => match BUILTINS.get(index as usize) {
                Some(builtin) => format!("#<FUNCTION {}>", builtin.name.to_uppercase()),
                None => {
                    let name = lisp.symbols().find(|symbol| lisp.function(*symbol) == Some(value));
                    format!("#<FUNCTION {}>", lisp.name(name.into()))
                }
            },
            (_, Object::String { text, .. }) if self.escape => escaped(text, '"'),
            (_, Object::Pathname(text)) if self.escape => format!("#P{}", escaped(text, '"')),
            (_, Object::String { text, .. } | Object::Pathname(text)) => text.clone(),
            (_, Object::Closure { entry, .. }) => match lisp.code[*entry] {
                Op::Entry { name, .. } if Val::symbol(name) != LAMBDA => {
                    format!("#<FUNCTION {}>", lisp.name(Val::symbol(name)))
                }
                _ => unreadable("FUNCTION (LAMBDA ())"),
            },
            (_, Object::Table(table)) => {
                unreadable(&format!("HASH-TABLE :TEST {} :COUNT {}", lisp.name(table.test), table.len()))
            }
            (_, Object::Array(array)) => {
                array.active().iter().fold("#*".to_owned(), |text, bit| text + &self.atom(*bit))
            }
            (_, Object::Structure { name, fields }) => match (*name, &fields[..]) {
                (PACKAGE_TYPE, [name, ..]) => format!("#<PACKAGE \"{}\">", lisp.as_str(*name).unwrap_or("")),
                (STANDARD_CLASS, [name]) if lisp.class(*name).is_none() => {
                    format!("#<BUILT-IN-CLASS COMMON-LISP:{}>", lisp.name(*name))
                }
                (STANDARD_CLASS, [name]) => format!("#<STANDARD-CLASS COMMON-LISP-USER::{}>", lisp.name(*name)),
                _ => unreadable(&self.symbol(*name)),
            },
            (_, Object::Random(_)) => unreadable("RANDOM-STATE"),
            (_, Object::Stream(_) | Object::Terminal) => unreadable("STREAM"),
            _ => "#<UNBOUND>".into(),
        }
    }

    pub(super) fn symbol(&self, symbol: Val) -> String {
        let prefix = match () {
            () if !self.escape => "",
            () if self.lisp.is_keyword(symbol) => ":",
            () if !self.lisp.is_interned(symbol) && self.lisp.global(PRINT_GENSYM) != Some(Val::NIL) => "#:",
            () => "",
        };
        self.name(prefix, self.lisp.name(symbol))
    }

    pub(super) fn name(&self, prefix: &str, name: &str) -> String {
        let odd = || {
            name.chars().any(|c| c.is_lowercase() || c.is_whitespace() || "()\"';`,|\\:".contains(c))
                || name.starts_with('#')
                || name.bytes().all(|c| c == b'.')
                || could_be_number(name.as_bytes())
        };
        match self.lisp.global(PRINT_CASE) {
            _ if self.escape && odd() => prefix.to_owned() + &escaped(name, '|'),
            Some(known::DOWNCASE) => prefix.to_owned() + &name.to_lowercase(),
            Some(known::CAPITALIZE) => prefix.to_owned() + &crate::library::capitalize(name, usize::MAX),
            _ => [prefix, name].concat(),
        }
    }
}

/// Whether the standard reserves `name` as a "potential number", so that a symbol of that name needs bars.
fn could_be_number(name: &[u8]) -> bool {
    name.first().is_some_and(|c| c.is_ascii_digit() || b"+-.^_".contains(c))
        && name.iter().all(|c| c.is_ascii_alphanumeric() || b"+-./^_".contains(c))
        && name.iter().any(u8::is_ascii_digit)
        && !name.windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic))
        && !matches!(name.last(), Some(b'+' | b'-'))
}

fn escaped(text: &str, mark: char) -> String {
    format!("{mark}{}{mark}", text.replace('\\', "\\\\").replace(mark, &format!("\\{mark}")))
}
