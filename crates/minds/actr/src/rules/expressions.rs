//! The Lisp in rules: compiled once, and called with the values of its variables.

use super::variables::variables_in;
use super::{Expression, Rule, Term, Variable};
use crate::engine::Engine;
use crate::spec::{Token, is_variable};
use mindwright_lisp::{Lisp, Res, Val};
use smallvec::SmallVec;

/// `form` with each of the rule's variables that has a value in `bindings` replaced by it.
pub(super) fn instantiate(lisp: &mut Lisp, rule: &Rule, bindings: &[Val], form: Val) -> Res<Val> {
    let Some((first, rest)) = lisp.split(form).filter(|_| !bindings.is_empty()) else {
        let bound = rule.variables.iter().zip(bindings).find(|(name, _)| **name == form);
        return Ok(bound.and_then(|(_, value)| value.some()).unwrap_or(form));
    };
    let mut part = |form| lisp.descend(|lisp| instantiate(lisp, rule, bindings, form));
    let (first, rest) = (part(first)?, part(rest)?);
    lisp.spend(1).map(|()| lisp.cons(first, rest))
}

/// The function's name and the arguments, if `form` calls a defined function with only variables and numbers.
fn plain_call(lisp: &Lisp, form: Val, variables: &[Val]) -> Option<(Val, SmallVec<[Term; 2]>)> {
    let name = Some(lisp.first(form)).filter(|name| name.is_symbol() && lisp.function(*name).is_some())?;
    let term = |argument: Val| match variables.iter().position(|variable| *variable == argument) {
        Some(variable) => Some(Term::Variable(variable as Variable)),
        None => lisp.is_number(argument).then_some(Term::Constant(argument)),
    };
    Some((name, lisp.iter(lisp.rest(form)).map(term).collect::<Option<_>>()?))
}

/// `form` made to do what it would if its variables were replaced in its text: in quoted data, and as functions.
fn open_up(lisp: &mut Lisp, form: Val) -> Res<Val> {
    let inside = variables_in(lisp, &[Token { value: form, position: 0 }]);
    if !form.is_cons() || inside.is_empty() {
        return Ok(form);
    }
    if lisp.word(lisp.first(form)) == "QUOTE" {
        let pairs: Vec<Val> = inside.iter().map(|token| lisp.template("(cons '$0 $0)", &[token.value])).collect();
        let pairs = lisp.list(&pairs);
        return Ok(lisp.template("(sublis (list @0) $1)", &[pairs, form]));
    }
    if lisp.word(lisp.first(form)) == "FUNCTION" && is_variable(lisp, lisp.second(form)) {
        return Ok(lisp.template("(symbol-function $0)", &[lisp.second(form)]));
    }
    let (tails, mut opened) = (lisp.tails(form).collect::<Vec<_>>(), Val::NIL);
    for (index, tail) in tails.iter().enumerate().rev() {
        let item = lisp.descend(|lisp| open_up(lisp, lisp.first(*tail)))?;
        opened =
            lisp.cons_at(item, if index + 1 == tails.len() { lisp.rest(*tail) } else { opened }, lisp.position(*tail));
    }
    let calls = is_variable(lisp, lisp.first(form)) && tails.len() > 1;
    Ok(if calls { lisp.template("(funcall @0)", &[opened]) } else { opened })
}

/// The form that gives the arguments of a call to a command. Only variables and calls among them are evaluated.
fn argument_list(lisp: &mut Lisp, arguments: Val) -> Res<Val> {
    let mut forms = lisp.items(arguments)?;
    for form in &mut forms {
        let evaluated = is_variable(lisp, *form) || form.is_cons() && lisp.is_operator(lisp.first(*form));
        if !evaluated {
            *form = lisp.template("'$0", &[*form]);
        }
    }
    let forms = lisp.list(&forms);
    Ok(lisp.template("(list @0)", &[forms]))
}

impl Engine {
    /// Gives each of a rule's expressions its function.
    pub(super) fn compile_expressions(&mut self, lisp: &mut Lisp, rule: &mut Rule) -> Res<()> {
        for expression in &mut rule.expressions {
            let head = lisp.first(expression.form);
            expression.command = lisp.as_str(head).map(|_| head).into();
            match plain_call(lisp, expression.form, &rule.variables).filter(|_| !expression.several) {
                Some(call) => (expression.function, expression.arguments) = call,
                None => expression.function = self.compile_expression(lisp, expression, &rule.variables)?,
            }
        }
        Ok(())
    }

    fn compile_expression(&mut self, lisp: &mut Lisp, expression: &Expression, variables: &[Val]) -> Res<Val> {
        let position = lisp.position(expression.form);
        let key = format!("{position} {} {}", expression.several, lisp.show(expression.form));
        if let Some(function) = self.expressions.get(&key) {
            return Ok(*function);
        }
        let form = match expression.form {
            form if expression.command.is_true() => argument_list(lisp, lisp.rest(form))?,
            form if expression.several => lisp.template("(multiple-value-list $0)", &[form]),
            form => form,
        };
        let form = open_up(lisp, form)?;
        let inputs: Vec<Val> = expression.arguments.iter().map(|input| input.value(variables)).collect();
        let function = lisp.compile(self, &inputs, form).map_err(|unwind| lisp.place(unwind, position))?;
        // Objects that print alike may differ.
        if !key.contains("#<") && !key.contains("#:") {
            self.expressions.edit().insert(key, function);
        }
        Ok(function)
    }

    /// Runs an expression and binds its outputs. Gives whether its value is true; or that it has one true value for each.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, lisp: &mut Lisp, rule: &Rule, index: u32, bindings: &mut [Val]) -> Res<bool> {
        let expression = &rule.expressions[index as usize];
        let called =
            lisp.call_with(self, expression.function, expression.arguments.iter().map(|term| term.value(bindings)));
        let result = called.map_err(|unwind| lisp.place(unwind, lisp.position(expression.form)))?;
        if expression.several || expression.command.is_true() {
            return self.bind_values(lisp, rule, expression, result, bindings);
        }
        if let Some(output) = expression.outputs.first() {
            bindings[*output as usize] = result;
        }
        Ok(result.is_true())
    }

    /// Ends an expression whose function has given a `list`: of its values, or of the arguments of its command.
    #[cold]
    fn bind_values(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        expression: &Expression,
        list: Val,
        bindings: &mut [Val],
    ) -> Res<bool> {
        let mut values = lisp.items(list)?;
        if expression.command.is_true() {
            values = self.command_values(lisp, rule, expression, &values, bindings)?;
            for value in values.iter_mut().take(expression.outputs.len()) {
                *value = self.decode_string(lisp, *value)?;
            }
        }
        for (index, output) in expression.outputs.iter().enumerate() {
            bindings[*output as usize] = values.get(index).copied().into();
        }
        let enough = !expression.several || values.len() == expression.outputs.len();
        Ok(enough && values.iter().all(|value| value.is_true()))
    }

    /// The values of an expression's command, as many as it uses. If the command fails, that is a warning and `nil`.
    fn command_values(
        &mut self,
        lisp: &mut Lisp,
        rule: &Rule,
        expression: &Expression,
        arguments: &[Val],
        bindings: &[Val],
    ) -> Res<Vec<Val>> {
        let (name, mut values) = (lisp.need_str(expression.command)?.to_owned(), vec![Val::NIL]);
        lisp.pausing(|lisp| match self.evaluate_command(lisp, &name, arguments)? {
            Ok(first) => {
                values = if expression.several { lisp.all_values(first) } else { vec![first] };
                Ok(first)
            }
            Err(failure) => {
                let quote =
                    |value: &Val| if lisp.as_str(*value).is_some() { *value } else { lisp.template("'$0", &[*value]) };
                let quoted: Vec<Val> = bindings.iter().map(quote).collect();
                let shown = [failure.for_lisp(lisp), instantiate(lisp, rule, &quoted, expression.form)?];
                self.warn(lisp, "Error ~s while attempting to evaluate the form ~s", &shown).map(|()| Val::NIL)
            }
        })?;
        Ok(values)
    }
}
