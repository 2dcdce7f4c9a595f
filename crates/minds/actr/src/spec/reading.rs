//! Reads the slots and queries that rules and programs write. It goes from left to right, and stops at the first mistake.

use super::{Mistake, Parsed, Pattern, Relation, Token, is_variable, quoting};
use crate::engine::Engine;
use crate::output::written;
use crate::schema::is_name;
use mindwright_core::{Diagnostic, Set};
use mindwright_lisp::{Lisp, Val};

/// Takes the modifier from the front of `items`, if there is one.
fn relation(lisp: &Lisp, items: &mut &[Token]) -> Relation {
    let found = items.first().and_then(|first| Relation::named(lisp.word(first.value)));
    *items = &items[usize::from(found.is_some())..];
    found.unwrap_or(Relation::Is)
}

/// Takes the next item, which should follow `last`.
fn next(lisp: &Lisp, items: &mut &[Token], last: Token, kind: &str) -> Parsed<Token> {
    items.split_off_first().copied().ok_or_else(|| {
        let problem = Diagnostic::error(format!("`{}` needs a value after it", written(lisp, last.value)));
        Mistake::new(format!("Invalid specs in call to define-{kind}-spec - not enough arguments"), last, problem)
    })
}

/// Takes one query from the front of `items`. Its name must be a standard one or among `names`.
pub(crate) fn next_query(lisp: &Lisp, items: &mut &[Token], names: impl Fn() -> Set<String>) -> Parsed<Pattern> {
    let first = items.first().copied().unwrap_or_default();
    let relation = relation(lisp, items);
    if relation.is_order() {
        let problem = Diagnostic::error("a query can only be negated, with `-`");
        return Err(Mistake::new("Query specs only allow = or - modifiers.".into(), first, problem));
    }
    let slot = next(lisp, items, first, "query")?;
    let word = lisp.word(slot.value);
    if !matches!(word, "STATE" | "BUFFER") && !names().contains(word) {
        let name = written(lisp, slot.value);
        let problem = Diagnostic::error(format!("this buffer has no query `{name}`"));
        let problem = problem.suggest(&name, names().iter().map(|known| known.to_lowercase()));
        let warning = format!("Invalid query name {} in call to define-query-spec.", lisp.show(slot.value));
        return Err(Mistake::new(warning, slot, problem));
    }
    Ok(Pattern { relation, slot, value: next(lisp, items, slot, "query")? })
}

/// The warning for a slot that only other types than `kind` have.
pub(crate) fn foreign_slot(lisp: &Lisp, kind: Val, name: Val) -> String {
    format!("Slot {} invalid for type {} but chunk-spec definition still created.", lisp.show(name), lisp.show(kind))
}

impl Engine {
    /// What `[isa type] [modifier] slot value ...` says, with the type's defaults added.
    /// `declare` is given the type and each slot that is unknown, or that the type does not have.
    pub fn describe(
        &mut self,
        lisp: &mut Lisp,
        items: &[Token],
        mut declare: impl FnMut(&mut Engine, &mut Lisp, Option<Val>, Token) -> Parsed<()>,
    ) -> Parsed<Vec<Pattern>> {
        let (kind, mut rest) = self.kind(lisp, items)?;
        let mut patterns = Vec::with_capacity(rest.len() / 2);
        while let Some(&first) = rest.first() {
            let relation = relation(lisp, &mut rest);
            let slot = next(lisp, &mut rest, first, "chunk")?;
            if lisp.is_keyword(slot.value) && relation != Relation::Is {
                let problem = Diagnostic::error("a request parameter cannot be negated or compared");
                return Err(Mistake::new(
                    "Request parameters may not use a modifier other than =.".into(),
                    first,
                    problem,
                ));
            }
            let (schema, name) = (&self.model.schema, slot.value);
            let allowed = || lisp.is_keyword(name) || kind.is_none_or(|kind| schema.allows(kind, name));
            if !(schema.slot(name).is_some() && allowed() || is_variable(lisp, name)) {
                declare(self, lisp, kind, slot)?;
            }
            let value = next(lisp, &mut rest, slot, "chunk")?;
            if relation.is_order() && value.value.is_nil() && !is_variable(lisp, slot.value) {
                let (sign, name) = (relation.sign(), lisp.show(slot.value));
                let warning = format!("A {sign} test for slot {name} with a value of nil not allowed in chunk-spec.");
                return Err(Mistake::new(warning, value, Diagnostic::error(format!("`{sign}` compares numbers"))));
            }
            patterns.push(Pattern { relation, slot, value });
        }
        let schema = &self.model.schema;
        for (slot, default) in kind.iter().flat_map(|kind| &schema.types[kind].slots) {
            let [slot, value] = [schema.name(*slot), *default].map(|value| Token { value, position: 0 });
            let settles =
                |own: &Pattern| own.slot.value == slot.value && own.relation.needs_filled(own.value.value).is_some();
            if default.is_true() && !patterns.iter().any(settles) {
                patterns.push(Pattern { relation: Relation::Is, slot, value });
            }
        }
        Ok(patterns)
    }

    /// The type after a leading `isa`, and the other items.
    fn kind<'t>(&self, lisp: &mut Lisp, items: &'t [Token]) -> Parsed<(Option<Val>, &'t [Token])> {
        match items {
            [isa, kind, rest @ ..] if lisp.word(isa.value) == "ISA" => {
                let schema = &self.model.schema;
                if schema.types.contains_key(&kind.value) {
                    return Ok((Some(kind.value), rest));
                }
                let warning = quoting(lisp, "Element after isa in define-chunk-spec isn't a chunk-type. ", items, "");
                Err(Mistake::new(warning, *kind, schema.no_such_type(lisp, kind.value)))
            }
            [only] => {
                let warning = quoting(lisp, "define-chunk-spec's 1 parameter doesn't name a chunk: ", items, "");
                let problem = Diagnostic::error(format!("`{}` needs a value after it", written(lisp, only.value)));
                Err(Mistake::new(warning, *only, problem))
            }
            _ => Ok((None, items)),
        }
    }

    /// What is wrong with `name` as a slot of the type `kind`.
    pub fn slot_problem(&self, lisp: &Lisp, kind: Option<Val>, name: Val) -> Diagnostic {
        let (schema, shown) = (&self.model.schema, written(lisp, name));
        match lisp.word(name) {
            "ISA" => Diagnostic::error("`isa` must come first"),
            _ if lisp.is_keyword(name) => {
                let known = schema.slots.iter().filter(|slot| lisp.is_keyword(**slot)).map(|slot| written(lisp, *slot));
                Diagnostic::error(format!("there is no request parameter `{shown}`")).suggest(&shown, known)
            }
            _ if is_name(lisp, name) => schema.undeclared(lisp, kind, name),
            _ => Diagnostic::error(format!("expected the name of a slot, found `{shown}`")),
        }
    }

    /// The mistake of a slot that cannot be declared.
    pub fn bad_slot(&self, lisp: &mut Lisp, slot: Token) -> Box<Mistake> {
        let lead = "Invalid slot-name ";
        let warning = match slot.value {
            Val::NIL => "Cannot use nil as a slot name.".into(),
            name => format!("{lead}{} in call to define-chunk-spec.", lisp.print_at(name, true, lead.len())),
        };
        Mistake::new(warning, slot, self.slot_problem(lisp, None, slot.value))
    }
}
