//! A faster way to run the commonest statements: those that compute on numbers, or test or set a word.
//!
//! Such a statement becomes closures that only read the blackboard. They give NaN for whatever they did not expect,
//! such as text or an entry with no value. The general evaluator then runs the statement, so it alone defines meaning.

use super::{Assignment, Expr, Operator, Relation};
use crate::datum::Datum;
use crate::state::Entry;
use crate::tree::Slot;

/// Bounds how deeply the closures call each other.
const MOST_TERMS: u32 = 64;

pub type Formula = Box<dyn Fn(&[Entry]) -> f64 + Send + Sync>;

pub enum Quick {
    None,
    Compute(Formula),
    Store(Slot, Formula),
    StoreWord(Slot, u32),
}

enum Term {
    Number(f64),
    Entry(Slot),
    Formula(Formula),
}

impl Quick {
    pub fn of(expr: &Expr) -> Quick {
        let room = &mut { MOST_TERMS };
        let quick = match expr {
            Expr::Assign(slot, how, value) => match (how, &**value) {
                (Assignment::Update(operator), _) => {
                    term(value, room).map(|value| Quick::Store(*slot, operate(*operator, Term::Entry(*slot), value)))
                }
                (_, Expr::Constant(Datum::Word(word))) => Some(Quick::StoreWord(*slot, *word)),
                _ => term(value, room).map(|value| Quick::Store(*slot, value.formula())),
            },
            _ => term(expr, room).map(|value| Quick::Compute(value.formula())),
        };
        quick.unwrap_or(Quick::None)
    }
}

#[inline(always)]
fn read(entries: &[Entry], slot: Slot) -> f64 {
    if let Some(Entry { value: Datum::Number(number, _), .. }) = entries.get(slot) { *number } else { f64::NAN }
}

impl Term {
    fn formula(self) -> Formula {
        match self {
            Term::Number(number) => Box::new(move |_| number),
            Term::Entry(slot) => Box::new(move |entries| read(entries, slot)),
            Term::Formula(formula) => formula,
        }
    }

    #[inline(always)]
    fn get(&self, entries: &[Entry]) -> f64 {
        match self {
            Term::Number(number) => *number,
            Term::Entry(slot) => read(entries, *slot),
            Term::Formula(formula) => formula(entries),
        }
    }
}

fn term(expr: &Expr, room: &mut u32) -> Option<Term> {
    *room = room.checked_sub(1)?;
    let formula: Formula = match expr {
        Expr::Constant(Datum::Number(number, _)) => return Some(Term::Number(*number)),
        Expr::Entry(slot) => return Some(Term::Entry(*slot)),
        Expr::Fold(first, rest) => {
            let first = term(first, room)?;
            let apply =
                |left, (operator, right): &(_, Expr)| Some(Term::Formula(operate(*operator, left, term(right, room)?)));
            return rest.iter().try_fold(first, apply);
        }
        Expr::Prefix(prefix, operand) => {
            let (prefix, operand) = (*prefix, term(operand, room)?);
            Box::new(move |entries| match operand.get(entries) {
                number if number.is_nan() => number,
                number => prefix.apply(number),
            })
        }
        Expr::Chain(first, rest) => chain(first, rest, room)?,
        Expr::Choice(parts) => {
            let (test, then, otherwise) = (term(&parts[0], room)?, term(&parts[1], room)?, term(&parts[2], room)?);
            Box::new(move |entries| match test.get(entries) {
                test if test.is_nan() => test,
                0.0 => otherwise.get(entries),
                _ => then.get(entries),
            })
        }
        _ => return None,
    };
    Some(Term::Formula(formula))
}

fn chain(first: &Expr, rest: &[(Relation, Expr)], room: &mut u32) -> Option<Formula> {
    Some(match (first, rest) {
        (
            &Expr::Entry(slot),
            &[(relation @ (Relation::Equal | Relation::Unequal), Expr::Constant(Datum::Word(word)))],
        ) => Box::new(move |entries| match entries[slot].value {
            Datum::Word(held) => f64::from((held == word) == (relation == Relation::Equal)),
            _ => f64::NAN,
        }),
        (_, [(relation, second)]) => relate(*relation, term(first, room)?, term(second, room)?),
        _ => {
            let first = term(first, room)?;
            let rest = rest.iter().map(|(relation, next)| Some((*relation, term(next, room)?)));
            let rest: Vec<(Relation, Term)> = rest.collect::<Option<_>>()?;
            Box::new(move |entries| {
                let mut left = first.get(entries);
                for (relation, next) in &rest {
                    let right = next.get(entries);
                    match known(left, right, f64::from(relation.holds(left, right))) {
                        1.0 => left = right,
                        other => return other,
                    }
                }
                1.0
            })
        }
    })
}

#[inline(always)]
fn known(left: f64, right: f64, result: f64) -> f64 {
    if left.is_nan() || right.is_nan() { f64::NAN } else { result }
}

/// A closure made for the shapes of its operands.
fn pair(left: Term, right: Term, apply: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Formula {
    match (left, right) {
        (Term::Entry(left), Term::Number(right)) => Box::new(move |entries| apply(read(entries, left), right)),
        (Term::Entry(left), Term::Entry(right)) => {
            Box::new(move |entries| apply(read(entries, left), read(entries, right)))
        }
        (Term::Formula(left), Term::Number(right)) => Box::new(move |entries| apply(left(entries), right)),
        (left, right) => Box::new(move |entries| apply(left.get(entries), right.get(entries))),
    }
}

fn operate(operator: Operator, left: Term, right: Term) -> Formula {
    macro_rules! each {
        ($($name:ident)*) => {
            match operator {
                $(Operator::$name => {
                    pair(left, right, |a, b| known(a, b, Operator::$name.apply(a, b).unwrap_or(f64::NAN)))
                })*
                Operator::Join | Operator::Item => Box::new(|_| f64::NAN),
            }
        };
    }
    each!(Add Subtract Multiply Divide BitAnd BitOr BitXor And Or)
}

fn relate(relation: Relation, left: Term, right: Term) -> Formula {
    macro_rules! each {
        ($($name:ident)*) => {
            match relation {
                $(Relation::$name => pair(left, right, |a, b| known(a, b, f64::from(Relation::$name.holds(a, b)))),)*
            }
        };
    }
    each!(Equal Unequal Less Greater AtMost AtLeast)
}
