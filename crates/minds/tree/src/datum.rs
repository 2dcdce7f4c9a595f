//! What a blackboard entry holds and a script computes, and how that crosses the seam.

use mindwright_core::{Map, ObjectId, Symbol, Symbols, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Numbers that differ by no more than this are equal.
pub const EPSILON: f64 = f32::EPSILON as f64;

/// Arithmetic is the same for all numbers. The sort says what an entry accepts, and how it turns into text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sort {
    /// Refuses a fraction.
    Whole,
    /// Has six decimals in text.
    Real,
    /// A real that is true or false to a world.
    Flag,
    /// From a world or a scenario. It takes fractions, and has no more decimals in text than it needs.
    Plain,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    #[default]
    Nothing,
    Number(f64, Sort),
    /// Text that is one of the tree's [`Words`].
    Word(u32),
    Text(Arc<String>),
    Link(ObjectId),
    List(Arc<Vec<Value>>),
    /// The values of an attribute that has more than one. An entry holds them as a list.
    Several(ObjectId, Symbol),
}

impl Datum {
    pub fn flag(flag: bool) -> Datum {
        Datum::Number(f64::from(flag), Sort::Flag)
    }

    pub fn text(text: impl Into<String>) -> Datum {
        Datum::Text(Arc::new(text.into()))
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Datum::Word(_) | Datum::Text(_))
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Datum::Nothing)
    }

    /// A literal for a port of no particular type: a number if it reads as one.
    pub fn guess(text: &str) -> Option<Datum> {
        let whole = text.parse::<i64>().ok().filter(|_| !text.starts_with('+'));
        let real = || text.parse().ok().filter(|number: &f64| number.is_finite() && !text.starts_with('+'));
        whole.map(|whole| Datum::Number(whole as f64, Sort::Whole)).or_else(|| Some(Datum::Number(real()?, Sort::Real)))
    }
}

#[inline]
pub fn as_whole(number: f64) -> Option<i64> {
    /// Adding this rounds a smaller number to a whole one, which is then in the low bits. That is quicker than a cast.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let shifted = number + SHIFT;
    if number.abs() < (1u64 << 51) as f64 {
        return (shifted - SHIFT == number).then_some(shifted.to_bits() as i64 - SHIFT.to_bits() as i64);
    }
    let whole = number as i64;
    (whole as f64 == number && whole != i64::MAX).then_some(whole)
}

pub fn read_number(text: &str) -> Option<f64> {
    match text.trim() {
        "true" | "True" | "TRUE" => Some(1.0),
        "false" | "False" | "FALSE" => Some(0.0),
        text => text.parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

/// The number that `text` stands for, if it is of this sort.
pub fn read_as(text: &str, sort: Sort) -> Option<f64> {
    read_number(text).filter(|number| match sort {
        Sort::Whole => as_whole(*number).is_some(),
        Sort::Flag => *number == 0.0 || *number == 1.0,
        Sort::Real | Sort::Plain => true,
    })
}

/// The items of a loop's queue, as in `1;2;3`, or the first that is not of the sort.
pub fn read_queue(text: &str, sort: Option<Sort>) -> Result<Vec<Value>, &str> {
    let item = |item| match sort {
        Some(sort) => read_as(item, sort).map(Value::Number).ok_or(item),
        None => Ok(Value::Text(Arc::new(item.to_owned()))),
    };
    text.split_terminator(';').map(item).collect()
}

/// Texts known at load, each held once. The interface's symbols come first, under their own numbers.
#[derive(Default)]
pub struct Words {
    texts: Map<String, Arc<String>>,
    symbols: u32,
}

impl Words {
    pub fn new(symbols: &Symbols) -> Words {
        let mut words = Words::default();
        symbols.names().for_each(|name| _ = words.intern(name));
        words.symbols = words.texts.len() as u32;
        words
    }

    pub fn intern(&mut self, text: &str) -> Datum {
        self.find(text)
            .unwrap_or_else(|| Datum::Word(self.texts.insert_full(text.into(), Arc::new(text.into())).0 as u32))
    }

    pub fn find(&self, text: &str) -> Option<Datum> {
        self.texts.get_index_of(text).map(|word| Datum::Word(word as u32))
    }

    pub fn text<'a>(&'a self, datum: &'a Datum) -> Option<&'a Arc<String>> {
        match datum {
            Datum::Word(word) => self.texts.get_index(*word as usize).map(|(_, text)| text),
            Datum::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn symbol(&self, datum: &Datum) -> Option<Symbol> {
        if let Datum::Word(word) = *datum { (word < self.symbols).then_some(Symbol(word)) } else { None }
    }

    pub fn import(&self, value: &Value, symbols: &Symbols) -> Datum {
        match value {
            Value::Flag(flag) => Datum::flag(*flag),
            Value::Whole(whole) => Datum::Number(*whole as f64, Sort::Plain),
            Value::Number(number) => Datum::Number(*number, Sort::Plain),
            Value::Word(word) if word.0 < self.symbols => Datum::Word(word.0),
            Value::Word(word) => Datum::text(symbols.name(*word)),
            Value::Text(text) => Datum::Text(text.clone()),
            Value::Array(items) => Datum::List(items.clone()),
            Value::Link(object) => Datum::Link(*object),
        }
    }

    pub fn export(&self, datum: &Datum) -> Option<Value> {
        match datum {
            Datum::Number(number, Sort::Flag) if *number == 0.0 || *number == 1.0 => Some(Value::Flag(*number == 1.0)),
            Datum::Number(number, _) => Some(as_whole(*number).map_or(Value::Number(*number), Value::Whole)),
            Datum::Word(_) | Datum::Text(_) => self.text(datum).cloned().map(Value::Text),
            Datum::Link(object) => Some(Value::Link(*object)),
            Datum::List(items) => Some(Value::Array(items.clone())),
            Datum::Nothing | Datum::Several(..) => None,
        }
    }

    /// As the `tree` command prints it.
    pub fn show(&self, datum: &Datum) -> String {
        match datum {
            Datum::Nothing => "nothing".into(),
            Datum::Number(number, _) if number.fract() == 0.0 => format!("{:.0}", number + 0.0),
            Datum::Number(number, _) => number.to_string(),
            Datum::Word(_) | Datum::Text(_) => self.text(datum).map(|text| text.to_string()).unwrap_or_default(),
            Datum::Link(object) => format!("#{}", object.0),
            Datum::List(_) | Datum::Several(..) => "a list".into(),
        }
    }

    /// For a message.
    pub fn describe(&self, datum: &Datum) -> String {
        match (self.text(datum), datum) {
            (Some(text), _) => format!("the text '{}'", &text[..text.floor_char_boundary(40)]),
            (_, Datum::Link(_)) => "an object".into(),
            _ => self.show(datum),
        }
    }
}
