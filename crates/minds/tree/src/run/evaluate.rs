//! Runs scripts.
//!
//! An attribute that is not there is *nothing*: it is false, equals nothing, and makes any arithmetic nothing too.

use super::{Run, Stop, Subject, Ticked};
use crate::datum::{Datum, Sort, as_whole};
use crate::script::{Assignment, Expr, Function, Operator, Prefix, Quick, Relation, Script, Statement};
use crate::tree::{Name, Slot, Status};
use mindwright_core::{Diagnostic, ObjectId, Value};
use std::borrow::Cow;

type Evaluated = Result<Datum, Stop>;

impl<'a> Run<'a, '_> {
    #[inline(always)]
    pub(super) fn run(&mut self, statements: &[Statement]) -> Result<(), Stop> {
        for statement in statements {
            if !self.run_quickly(&statement.quick) {
                self.state(statement)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn run_leaf(&mut self, script: &Script) -> Ticked {
        self.run(&script.statements).map(|()| Status::Success)
    }

    #[inline(never)]
    pub(super) fn test_leaf(&mut self, script: &Script) -> Ticked {
        self.test(script).map(Status::of)
    }

    /// Gives false, and does nothing, if the statement must run the general way.
    #[inline(always)]
    fn run_quickly(&mut self, quick: &Quick) -> bool {
        let entry = match *quick {
            Quick::Store(slot, ref formula) => {
                let (number, entry) = (formula(self.entries), &mut self.entries[slot]);
                let (held, number) = match &mut entry.value {
                    Datum::Number(held, Sort::Whole) if as_whole(number).is_some() => (held, number + 0.0),
                    Datum::Number(held, sort) if *sort != Sort::Whole && !number.is_nan() => (held, number),
                    _ => return false,
                };
                self.effects.has_changed |= std::mem::replace(held, number).to_bits() != number.to_bits();
                entry
            }
            Quick::StoreWord(slot, word) => {
                let entry = &mut self.entries[slot];
                let Datum::Word(held) = &mut entry.value else { return false };
                self.effects.has_changed |= std::mem::replace(held, word) != word;
                entry
            }
            Quick::None | Quick::Compute(_) => return false,
        };
        entry.writes = entry.writes.wrapping_add(1);
        true
    }

    #[inline(never)]
    fn state(&mut self, statement: &Statement) -> Evaluated {
        self.evaluate(&statement.expr).map_err(|Stop| self.blame(statement.place))
    }

    #[inline(never)]
    pub(super) fn value(&mut self, script: &Script) -> Evaluated {
        let Some((last, others)) = script.statements.split_last() else { return Ok(Datum::Nothing) };
        self.run(others)?;
        self.state(last)
    }

    #[inline(always)]
    pub(super) fn test(&mut self, script: &Script) -> Result<bool, Stop> {
        if let [Statement { quick: Quick::Compute(formula), .. }] = &*script.statements {
            let number = formula(self.entries);
            if !number.is_nan() {
                return Ok(number != 0.0);
            }
        }
        self.test_generally(script)
    }

    #[inline(never)]
    fn test_generally(&mut self, script: &Script) -> Result<bool, Stop> {
        self.value(script).map(|value| self.is_true(&value))
    }

    /// A script's value as a score, if it has one.
    pub(super) fn measure(&mut self, script: &Script) -> Result<Option<f64>, Stop> {
        let value = self.value(script)?;
        match self.as_number(&value) {
            None if !value.is_nothing() => {
                let message = format!("expected a number, but this gives {}", self.tree.words.describe(&value));
                Err(self.fail_at(script.statements[script.statements.len() - 1].place, Diagnostic::error(message)))
            }
            number => Ok(number.filter(|number| !number.is_nan())),
        }
    }

    /// Runs a statement outside any tick, if it can be run.
    pub fn attempt(&mut self, statement: &Statement) {
        _ = self.evaluate(&statement.expr);
    }

    pub(super) fn is_true(&self, datum: &Datum) -> bool {
        match datum {
            Datum::Nothing => false,
            Datum::Link(object) => self.percepts.get(*object).is_some(),
            Datum::List(items) => !items.is_empty(),
            _ => match self.as_number(datum) {
                Some(number) => number != 0.0,
                None => self.tree.words.text(datum).is_none_or(|text| !text.is_empty()),
            },
        }
    }

    pub(super) fn evaluate(&mut self, expr: &Expr) -> Evaluated {
        match expr {
            Expr::Constant(datum) => Ok(datum.clone()),
            Expr::Entry(slot) => self.entry(*slot),
            Expr::EntryOr(slot, other) if self.entries[*slot].value.is_nothing() => self.evaluate(other),
            Expr::EntryOr(slot, _) => self.entry(*slot),
            Expr::One(at) => Ok(self.extras.ones[*at].map_or(Datum::Nothing, Datum::Link)),
            Expr::Candidate | Expr::Own(_) | Expr::Reward => Ok(self.of_subject(expr)),
            Expr::Path(start, names) => self.path(start, names),
            Expr::Prefix(prefix, operand) => self.prefixed(*prefix, operand),
            Expr::Fold(first, rest) => self.fold(first, rest),
            Expr::Chain(first, rest) => self.chain(first, rest),
            Expr::Choice(parts) => self.choice(parts),
            Expr::Assign(slot, how, value) => self.assignment(*slot, *how, value),
            Expr::Call(function, arguments) => self.call(*function, arguments),
        }
    }

    fn entry(&mut self, slot: Slot) -> Evaluated {
        match &self.entries[slot].value {
            Datum::Nothing => Err(self.miss(slot)),
            value => Ok(value.clone()),
        }
    }

    #[cold]
    fn miss(&mut self, slot: Slot) -> Stop {
        let name = &self.tree.keys[slot].name;
        self.fail(
            Diagnostic::error(format!("`{name}` has no value yet")).help(format!("create it first: `{name} := 0`")),
        )
    }

    #[cold]
    fn misuse(&mut self, what: &str, operands: &[&Datum]) -> Stop {
        let operands: Vec<String> = operands.iter().map(|it| self.tree.words.describe(it)).collect();
        self.fail(Diagnostic::error(format!("{what} cannot take {}", operands.join(" and "))))
    }

    pub(super) fn import(&self, value: &Value) -> Datum {
        self.tree.words.import(value, self.symbols())
    }

    fn attribute(&self, id: ObjectId, name: &Name) -> Datum {
        let attributes = self.percepts.get(id).map_or(&[][..], |object| &object.attributes);
        let mut found = attributes.iter().filter(|(symbol, _)| name.is(*symbol, self.symbols()));
        match (found.next(), found.next()) {
            (Some((symbol, _)), Some(_)) => Datum::Several(id, *symbol),
            (found, _) => found.map_or(Datum::Nothing, |(_, value)| self.import(value)),
        }
    }

    fn of_subject(&self, expr: &Expr) -> Datum {
        match (self.subject, expr) {
            (Subject::Object(id), Expr::Own(name)) => self.attribute(id, name),
            (Subject::Object(id), _) => Datum::Link(id),
            (Subject::Event(at), Expr::Own(name)) => {
                let found = self.extras.events[at].attributes.iter().find(|it| name.is(it.0, self.symbols()));
                found.map_or(Datum::Nothing, |(_, value)| self.import(value))
            }
            (Subject::Event(at), Expr::Reward) => Datum::Number(self.extras.events[at].reward, Sort::Plain),
            _ => Datum::Nothing,
        }
    }

    fn path(&mut self, start: &Expr, names: &[Name]) -> Evaluated {
        let mut datum = self.look(start)?;
        for name in names {
            datum = match datum {
                Datum::Link(object) => self.attribute(object, name),
                Datum::Several(..) | Datum::List(_) => {
                    let problem = Diagnostic::error("this path leads through several objects");
                    return Err(self.fail(problem.help("choose one of them with <Find among=\"...\">")));
                }
                _ => return Ok(Datum::Nothing),
            };
        }
        Ok(datum)
    }

    /// The items of a list, or an attribute's several values.
    pub(super) fn items<'d>(&self, datum: &'d Datum) -> Option<impl Iterator<Item = &'d Value> + use<'d>>
    where
        'a: 'd,
    {
        let (list, attributes, name) = match datum {
            Datum::List(items) => (&items[..], &[][..], None),
            Datum::Several(object, name) => (&[][..], &self.percepts.get(*object)?.attributes[..], Some(*name)),
            _ => return None,
        };
        Some(list.iter().chain(attributes.iter().filter(move |it| Some(it.0) == name).map(|(_, value)| value)))
    }

    fn prefixed(&mut self, prefix: Prefix, operand: &Expr) -> Evaluated {
        match self.evaluate(operand)? {
            operand if prefix == Prefix::Not => Ok(Datum::flag(!self.is_true(&operand))),
            Datum::Number(number, _) => Ok(Datum::Number(prefix.apply(number), Sort::Real)),
            Datum::Nothing => Ok(Datum::Nothing),
            operand => Err(self.misuse(if prefix == Prefix::Negate { "`-`" } else { "`~`" }, &[&operand])),
        }
    }

    fn fold(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Evaluated {
        let mut left = self.evaluate(first)?;
        for (operator, right) in rest {
            let right = self.evaluate(right)?;
            left = self.operate(*operator, &left, &right)?;
        }
        Ok(left)
    }

    fn operate(&mut self, operator: Operator, left: &Datum, right: &Datum) -> Evaluated {
        let result = match (operator, left, right) {
            (Operator::And, ..) => Some(Datum::flag(self.is_true(left) && self.is_true(right))),
            (Operator::Or, ..) => Some(Datum::flag(self.is_true(left) || self.is_true(right))),
            (_, Datum::Nothing, _) | (.., Datum::Nothing) => Some(Datum::Nothing),
            (Operator::Join, ..) => return self.join(left, right),
            (Operator::Add, ..) if left.is_text() && right.is_text() => return self.join(left, right),
            (Operator::Item, _, Datum::Number(at, _)) => as_whole(*at).map(|at| match self.items(left) {
                Some(mut items) => {
                    let item = usize::try_from(at).ok().and_then(|at| items.nth(at));
                    item.map_or(Datum::Nothing, |item| self.import(item))
                }
                None if at == 0 => left.clone(),
                None => Datum::Nothing,
            }),
            (_, Datum::Number(a, first), Datum::Number(b, second)) => {
                let sort = if *first == Sort::Plain || *second == Sort::Plain { Sort::Plain } else { Sort::Real };
                operator.apply(*a, *b).map(|number| Datum::Number(number, sort))
            }
            _ => None,
        };
        result.ok_or_else(|| self.misuse(&format!("`{}`", operator.sign()), &[left, right]))
    }

    fn join(&mut self, left: &Datum, right: &Datum) -> Evaluated {
        let words = &self.tree.words;
        let [left, right] = [left, right].map(|datum| match (words.text(datum), datum) {
            (Some(text), _) => Cow::from(text.as_str()),
            (_, Datum::Number(number, Sort::Real | Sort::Flag)) => format!("{number:.6}").into(),
            _ => words.show(datum).into(),
        });
        self.afford_text(left.len() + right.len())?;
        Ok(Datum::text([left, right].concat()))
    }

    fn chain(&mut self, first: &Expr, rest: &[(Relation, Expr)]) -> Evaluated {
        let mut left = self.evaluate(first)?;
        for (relation, right) in rest {
            let right = self.evaluate(right)?;
            if let (Datum::Text(text), _) | (_, Datum::Text(text)) = (&left, &right) {
                self.spend(text.len() as u64 / 64)?;
            }
            match self.relate(*relation, &left, &right) {
                Some(true) => left = right,
                Some(false) => return Ok(Datum::flag(false)),
                None => return Err(self.misuse("a comparison", &[&left, &right])),
            }
        }
        Ok(Datum::flag(true))
    }

    /// `None` if the two cannot be compared. A list equals each of its items.
    fn relate(&self, relation: Relation, left: &Datum, right: &Datum) -> Option<bool> {
        let (words, is_ordering) = (&self.tree.words, !matches!(relation, Relation::Equal | Relation::Unequal));
        let is_equal = match (left, right) {
            (Datum::Nothing, _) | (_, Datum::Nothing) => return Some(relation == Relation::Unequal),
            (Datum::List(_), Datum::List(_)) | (Datum::Link(_), _) | (_, Datum::Link(_)) if left == right => true,
            (list @ (Datum::List(_) | Datum::Several(..)), other)
            | (other, list @ (Datum::List(_) | Datum::Several(..))) => {
                self.items(list)?.any(|item| self.relate(Relation::Equal, &self.import(item), other) == Some(true))
            }
            (Datum::Link(_), _) | (_, Datum::Link(_)) => false,
            _ => {
                return Some(match words.text(left).zip(words.text(right)) {
                    Some((left, right)) => relation.holds(f64::from(left.cmp(right) as i8), 0.0),
                    None => relation.holds(self.as_number(left)?, self.as_number(right)?),
                });
            }
        };
        (!is_ordering).then_some(is_equal == (relation == Relation::Equal))
    }

    fn choice(&mut self, [test, then, otherwise]: &[Expr; 3]) -> Evaluated {
        let test = self.evaluate(test)?;
        self.evaluate(if self.is_true(&test) { then } else { otherwise })
    }

    fn assignment(&mut self, slot: Slot, how: Assignment, value: &Expr) -> Evaluated {
        let (key, entry) = (&self.tree.keys[slot], &self.entries[slot]);
        if how != Assignment::Create && entry.writes == 0 && entry.value.is_nothing() && !key.is_declared {
            return Err(self.miss(slot));
        }
        let mut value = self.evaluate(value)?;
        if let Assignment::Update(operator) = how {
            let held = self.entry(slot)?;
            value = self.operate(operator, &held, &value)?;
        }
        self.assign(slot, value)?;
        Ok(self.entries[slot].value.clone())
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> Evaluated {
        let mut numbers = [0.0; 2];
        for (number, argument) in numbers.iter_mut().zip(arguments) {
            *number = match self.evaluate(argument)? {
                datum if function == Function::Size => {
                    self.items(&datum).map_or(usize::from(!datum.is_nothing()), Iterator::count) as f64
                }
                Datum::Number(number, _) => number,
                Datum::Nothing => return Ok(Datum::Nothing),
                other => return Err(self.misuse("this function", &[&other])),
            };
        }
        let [first, second] = numbers;
        let number = match function {
            Function::Abs => first.abs(),
            Function::Floor => libm::floor(first),
            Function::Sqrt => libm::sqrt(first),
            Function::Min => libm::fmin(first, second),
            Function::Max => libm::fmax(first, second),
            Function::Size => first,
            Function::Random => self.dice().unit(),
            Function::Now => {
                self.effects.has_changed = true;
                self.now.0 as f64 / 1000.0
            }
        };
        Ok(Datum::Number(number, Sort::Plain))
    }
}
